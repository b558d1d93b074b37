import type { VNode } from "preact";
import { call } from "../server/api.ts";
import { inOrder } from "../server/ordering.ts";
import { Dialog } from "../ui/dialog.tsx";
import { AddForm } from "../ui/inputs.tsx";
import { defineUndo } from "../ui/undo.ts";
import { chosenTake, chosenTrack, takeApi } from "./takes.tsx";

/** Gives the name that the take got, in which the server may have replaced characters. */
async function rename(from: string, to: string): Promise<string> {
  const { name } = await inOrder(() => call(takeApi.$patch, { param: { name: from }, json: { name: to } }));
  if (chosenTrack.value.take === from) chosenTrack.value = { ...chosenTrack.value, take: name };
  if (chosenTake.value === from) chosenTake.value = name;
  return name;
}

const offerRenameUndo = defineUndo<{ name: string; given: string }>("take name", {
  revert: ({ name, given }) => rename(given, name),
});

export function RenameDialog({ name, onClose }: { name: string; onClose(): void }): VNode {
  const submit = async (wanted: string): Promise<void> => {
    const given = await rename(name, wanted);
    onClose();
    if (given !== name) offerRenameUndo(`Renamed ${name} to ${given}`, { name, given });
  };
  return (
    <Dialog title="Rename the take" onClose={onClose}>
      <AddForm label="New name" placeholder="scene-1" initial={name} action="Rename" onSubmit={submit} />
    </Dialog>
  );
}
