import { ArrowLeft, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button, type ButtonProps } from "./button.tsx";
import { Errors, useAttempt } from "./errors.tsx";

interface Titled {
  title: string;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

interface PanelProps extends Titled {
  onBack?(): void;
  footer?: ComponentChildren;
}

/** The column beside the stage. */
export function Panel({ title, actions, onBack, footer, children }: PanelProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // On a phone all panels share one scroller.
    heading.current?.closest("main")?.scrollTo(0, 0);
    // The button that led here is gone, and would take the focus with it.
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <section class="panel" aria-label={title}>
      <Errors>
        <header class="row">
          {onBack && <Button icon={ArrowLeft} label="Back" look="ghost back" onClick={onBack} />}
          <h1 class="clipped grow" ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {actions}
        </header>
        <div class="panel-body">{children}</div>
      </Errors>
      {footer && (
        <footer>
          <Errors>
            <div class="row">{footer}</div>
          </Errors>
        </footer>
      )}
    </section>
  );
}

/** The strip under the stage, for what needs width. */
export function Dock({ title, actions, children }: Titled): VNode {
  return (
    <section class="dock" aria-label={title}>
      <Errors>
        <header class="row">
          <h2>{title}</h2>
          {actions}
        </header>
        {children}
      </Errors>
    </section>
  );
}

/** `drop` names it as the zone of files that are dropped on it. */
export function Section({ title, actions, hint, drop, children }: Titled & { hint?: string; drop?: string }): VNode {
  return (
    <section class="stack section" aria-label={title} data-drop={drop}>
      <Errors>
        <header class="row">
          <h2>{title}</h2>
          {actions}
        </header>
        {hint && <p class="muted">{hint}</p>}
        {children}
      </Errors>
    </section>
  );
}

/** A part that most people never need. */
export function Fold({ title, open, children }: Omit<Titled, "actions"> & { open?: boolean }): VNode {
  return (
    <details class="fold" open={open}>
      <summary>{title}</summary>
      <div class="stack">
        <Errors>{children}</Errors>
      </div>
    </details>
  );
}

/** Stands where a list will be, and leads to its first item. */
export function Empty({ icon: Icon, title, hint, children }: Titled & { icon: LucideIcon; hint: string }): VNode {
  return (
    <div class="empty">
      <Icon size={22} aria-hidden />
      <h3>{title}</h3>
      <p class="muted">{hint}</p>
      {children}
    </div>
  );
}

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

interface TwoLinesProps {
  title: string;
  detail?: string;
}

export function TwoLines({ title, detail }: TwoLinesProps): VNode {
  return (
    <span class="two-lines">
      <strong>{title}</strong>
      <small title={detail}>{detail}</small>
    </span>
  );
}

/** The part of a list's row that is clicked. Its children are tags and icons. */
export function RowButton({ pressed, disabled, onClick, children, ...lines }: TwoLinesProps & ButtonProps): VNode {
  const attempt = useAttempt();
  return (
    <button type="button" class="row-main" aria-pressed={pressed} disabled={disabled} onClick={() => attempt(onClick)}>
      <TwoLines {...lines} />
      {children}
    </button>
  );
}
