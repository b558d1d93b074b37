import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../ui/dialog.tsx";
import { Browser } from "./browser.tsx";
import { Card } from "./card.tsx";
import type { Entry, Kind } from "./library.ts";

interface PickerProps {
  title: string;
  onPick(kind: Kind, entry: Entry): unknown;
  onClose(): void;
}

/** Asks for one expression, pose or mix. */
export function Picker({ title, onPick, onClose }: PickerProps): VNode {
  const [kind, setKind] = useState<Kind>("expression");
  const pick = async (entry: Entry): Promise<void> => {
    await onPick(kind, entry);
    onClose();
  };
  return (
    <Dialog title={title} look="wide tall" onClose={onClose}>
      <Browser
        kind={kind}
        onKind={setKind}
        card={(entry) => (
          <Card key={entry.name} label={entry.label} content={entry.content} onClick={() => pick(entry)} />
        )}
      />
    </Dialog>
  );
}
