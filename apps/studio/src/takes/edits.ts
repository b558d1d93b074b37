import type { TakeDetails, TakeEdits } from "@mien/api";
import { call, type Input } from "../server/api.ts";
import { inOrder } from "../server/ordering.ts";
import { dismissMessage } from "../ui/toasts.ts";
import { defineUndo, isSame } from "../ui/undo.ts";
import { markersOf, takeApi } from "./takes.tsx";

type Change = NonNullable<Input<typeof takeApi.$patch>["json"]>;

const editsOf = (take: TakeDetails): TakeEdits => ({ ...take.edits, markers: markersOf(take) });

/** The rows of a list that another lacks. */
export function without<Row>(rows: Row[], others: Row[]): Row[] {
  const unmatched = others.map((row) => JSON.stringify(row));
  return rows.filter((row) => {
    const index = unmatched.indexOf(JSON.stringify(row));
    if (index >= 0) unmatched.splice(index, 1);
    return index < 0;
  });
}

/** A list is taken back row by row, so that later edits of its other rows stay. Undefined if that cannot be done. */
function reverted(before: unknown, after: unknown, now: unknown): unknown {
  if (!(Array.isArray(before) && Array.isArray(after) && Array.isArray(now))) {
    return isSame(now, after) ? before : undefined;
  }
  const [added, removed] = [without(after, before), without(before, after)];
  const isIntact = without(added, now).length === 0 && without(removed, without(now, after)).length === removed.length;
  return isIntact ? [...without(now, added), ...removed] : undefined;
}

interface Edit {
  name: string;
  /** The keys that were sent, as they were and as they became. */
  keys: { key: keyof TakeEdits; before: unknown; after: unknown }[];
}

/** Lists are sent whole, so `change` gets the take as it is by then. */
export function amendTake(name: string, change: (current: TakeDetails) => Change): Promise<Edit> {
  const param = { name };
  return inOrder(async () => {
    const current = await call(takeApi.$get, { param });
    const json = change(current);
    await call(takeApi.$patch, { param, json });
    // Read as an Undo will read it, to be compared with that.
    const [before, after] = [editsOf(current), editsOf(await call(takeApi.$get, { param }))];
    const keys = Object.keys(json) as (keyof TakeEdits)[];
    return { name, keys: keys.map((key) => ({ key, before: before[key], after: after[key] })) };
  });
}

const wayBack = ({ keys }: Edit, now: TakeDetails): Change =>
  Object.fromEntries(keys.map(({ key, before, after }) => [key, reverted(before, after, editsOf(now)[key])]));

const offerEditUndo = defineUndo<Edit>("take edit", {
  target: ({ name }) => `the take ${name}`,
  async isUnchanged(edit) {
    const now = await call(takeApi.$get, { param: { name: edit.name } });
    return Object.values(wayBack(edit, now)).every((value) => value !== undefined);
  },
  revert: (edit) => amendTake(edit.name, (now) => wayBack(edit, now)),
});

let lastMessage = "";

/** Makes an edit and offers its Undo. `message` says what was done, such as "Removed the cue smile". */
export async function editTake(name: string, message: string, change: (current: TakeDetails) => Change): Promise<void> {
  const edit = await amendTake(name, change);
  if (edit.keys.every(({ before, after }) => isSame(before, after))) return;
  // A pile of toasts would hide the face that is being edited. Their Undos stay under Recent changes.
  dismissMessage(lastMessage);
  lastMessage = message;
  offerEditUndo(message, edit);
}
