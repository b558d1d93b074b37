import type { ComponentChildren, VNode } from "preact";
import { useAttempt } from "../ui/errors.tsx";
import type { Content } from "./library.ts";
import { Thumbnail } from "./thumbnail.tsx";

interface CardProps {
  label: string;
  content: Content;
  pressed?: boolean;
  onClick(): unknown;
  /** A button for its corner. */
  children?: ComponentChildren;
}

export function Card({ label, content, pressed, onClick, children }: CardProps): VNode {
  const attempt = useAttempt();
  const title = ("description" in content && content.description) || label;
  return (
    <li>
      <button type="button" class="tile" title={title} aria-pressed={pressed} onClick={() => attempt(onClick)}>
        <Thumbnail content={content} />
        <span class="clipped">{label}</span>
      </button>
      {children}
    </li>
  );
}
