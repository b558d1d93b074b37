import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { useDraft } from "./use-draft.ts";

export type Options<T extends string> = readonly (readonly [value: T, text: string])[];

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Options<T>;
  onChange(value: NoInfer<T>): unknown;
  look?: string;
}

/** A few choices side by side. They are radio buttons, so the arrow keys work. */
export function Segmented<T extends string>({ label, options, look = "", ...props }: ChoiceProps<T>): VNode {
  const [chosen, choose] = useDraft(props.value, props.onChange);
  const group = useId();
  return (
    <div class={`segmented ${look}`} role="radiogroup" aria-label={label}>
      {options.map(([value, text]) => (
        <label key={value}>
          <input type="radio" name={group} checked={value === chosen} onChange={() => choose(value)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Select<T extends string>({ label, options, look = "", ...props }: ChoiceProps<T>): VNode {
  const [chosen, choose] = useDraft(props.value, props.onChange);
  return (
    <select class={look} aria-label={label} value={chosen} onChange={(event) => choose(event.currentTarget.value as T)}>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** Options that are shown as they are named. */
export function named<T extends string>(values: readonly T[]): Options<T> {
  return values.map((value) => [value, value]);
}

interface ChipsProps<T extends string> {
  label: string;
  options: Options<T>;
  chosen: readonly T[];
  onChange(chosen: T[]): unknown;
  look?: string;
}

/** Any number of choices. */
export function Chips<T extends string>({ label, options, look = "", ...props }: ChipsProps<T>): VNode {
  const [chosen, choose] = useDraft(props.chosen, (next) => props.onChange([...next]));
  const toggle = (value: T): void =>
    choose(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
  return (
    <fieldset class={`chips ${look}`} aria-label={label}>
      {options.map(([value, text]) => (
        <button key={value} type="button" aria-pressed={chosen.includes(value)} onClick={() => toggle(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
