import { Search } from "lucide-preact";
import type { ComponentChildren, TargetedEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { useDraft } from "./use-draft.ts";

type TextEvent = TargetedEvent<HTMLInputElement | HTMLTextAreaElement>;

interface TextInputProps {
  label: string;
  value: string;
  onChange(value: string): unknown;
  /** Reports each keystroke. Otherwise the text is reported on Enter, or when the field is left. */
  eager?: boolean;
  multiline?: boolean;
  placeholder?: string;
  inputMode?: "decimal" | "url";
  /** The id of a `datalist`. */
  list?: string;
}

export function TextInput({ label, value, onChange, eager, multiline, list, ...rest }: TextInputProps): VNode {
  const [saved, save] = useDraft(value, onChange);
  // What is being typed is kept apart, or news from the server would wipe it.
  const [typed, setTyped] = useState<string | null>(null);
  const shared = {
    ...rest,
    "aria-label": label,
    value: typed ?? (eager ? value : saved),
    onInput: ({ currentTarget }: TextEvent) => (eager ? onChange : setTyped)(currentTarget.value),
    onChange: ({ currentTarget }: TextEvent) => {
      if (!eager) save(currentTarget.value);
      setTyped(null);
    },
    onBlur: () => setTyped(null),
  };
  if (multiline) return <textarea rows={2} {...shared} />;
  return <input {...shared} list={list} autocomplete="off" autocapitalize="off" spellcheck={false} />;
}

interface NumberInputProps {
  label: string;
  value: number;
  unit?: string;
  onChange(value: number): unknown;
}

export function NumberInput({ label, value, unit, onChange }: NumberInputProps): VNode {
  const read = (text: string): unknown => {
    const number = Number.parseFloat(text.replace(",", "."));
    return Number.isFinite(number) && onChange(number);
  };
  return (
    <span class="number-input">
      <TextInput label={label} inputMode="decimal" value={String(Number(value.toFixed(3)))} onChange={read} />
      {unit && <span aria-hidden>{unit}</span>}
    </span>
  );
}

export function SearchInput({ label, value, onChange }: Pick<TextInputProps, "label" | "value" | "onChange">): VNode {
  return (
    <span class="search-input">
      <Search size={15} aria-hidden />
      <TextInput eager label={label} placeholder={label} value={value} onChange={onChange} />
    </span>
  );
}

/** A control with a caption beside it. The control names itself for screen readers. */
export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <span aria-hidden>{label}</span>
      <div class="row">{children}</div>
    </div>
  );
}

export function TextField(props: TextInputProps): VNode {
  return (
    <Field label={props.label}>
      <TextInput {...props} />
    </Field>
  );
}
