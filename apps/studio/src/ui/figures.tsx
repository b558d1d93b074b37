import type { VNode } from "preact";

/** A few readings side by side, each under its name. */
export function Figures({ figures }: { figures: Record<string, string> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
