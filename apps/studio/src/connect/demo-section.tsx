import type { VNode } from "preact";
import { setDemo } from "../server/changes.ts";
import { demoMode } from "../server/state.ts";
import { Segmented } from "../ui/choice.tsx";
import { Section } from "../ui/layout.tsx";

const MODES = [
  ["off", "Off"],
  ["studio", "Studio only"],
  ["on-air", "On air"],
] as const;

export function DemoSection(): VNode {
  return (
    <Section title="No phone at hand?" hint="Put the demo on air to try recording and streaming.">
      <Segmented label="Demo" value={demoMode.value} options={MODES} onChange={setDemo} />
    </Section>
  );
}
