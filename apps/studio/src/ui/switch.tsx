import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { useDraft } from "./use-draft.ts";

interface SwitchProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): unknown;
}

export function Switch({ label, hint, checked, onChange }: SwitchProps): VNode {
  const [isOn, change] = useDraft(checked, onChange);
  const hintId = useId();
  return (
    <label class="switch">
      <span>
        {label}
        {hint && <small id={hintId}>{hint}</small>}
      </span>
      <input
        type="checkbox"
        role="switch"
        aria-label={label}
        aria-describedby={hint && hintId}
        aria-checked={isOn}
        checked={isOn}
        onChange={({ currentTarget }) => change(currentTarget.checked)}
      />
    </label>
  );
}
