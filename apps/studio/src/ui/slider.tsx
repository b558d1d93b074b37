import type { VNode } from "preact";
import { percent } from "../words.ts";
import { useDraft } from "./use-draft.ts";

interface SliderProps {
  label: string;
  value: number;
  onChange(value: number): unknown;
  min?: number;
  max?: number;
  step?: number;
  format?(value: number): string;
  /** Where a double click puts it. */
  initial?: number;
  /** Leaves the label to screen readers. */
  bare?: boolean;
}

export function Slider(props: SliderProps): VNode {
  const { label, min = 0, max = 1, step = 0.01, format = percent, initial, bare } = props;
  const [value, change] = useDraft(props.value, props.onChange);
  return (
    <div class={`slider ${bare ? "bare" : ""}`}>
      {!bare && <span aria-hidden>{label}</span>}
      <input
        type="range"
        aria-label={label}
        aria-valuetext={format(value)}
        min={min}
        max={Math.max(max, value)}
        step={step}
        value={value}
        style={{ "--filled": Math.min((value - min) / (max - min), 1) }}
        onInput={({ currentTarget }) => change(currentTarget.valueAsNumber)}
        onDblClick={() => initial !== undefined && change(initial)}
      />
      <span class="figure" aria-hidden>
        {format(value)}
      </span>
    </div>
  );
}
