import type { VNode } from "preact";
import { performerNames } from "../server/state.ts";
import { named, Select } from "../ui/choice.tsx";

interface PerformerChoiceProps {
  label: string;
  /** It may name a performer who has been removed. */
  value: string;
  onChange(performer: string): unknown;
}

/** Whose a cue, a prop or an output is. It shows only where there is someone else to choose. */
export function PerformerChoice(props: PerformerChoiceProps): VNode | null {
  const names = [...new Set([...performerNames.value, props.value])];
  return names.length > 1 ? <Select caption="Performer" options={named(names)} {...props} /> : null;
}
