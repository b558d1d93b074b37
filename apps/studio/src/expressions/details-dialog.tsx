import { Download, Trash2, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { addCue } from "../cues/cues.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/inputs.tsx";
import { percent } from "../words.ts";
import { changeEntry, deleteEntry, downloadEntry, type Entry, type Kind, readTags } from "./library.ts";

/** Of a pose or a mix. An expression opens in the composer. */
export function DetailsDialog({ kind, entry, onClose }: { kind: Kind; entry: Entry; onClose(): void }): VNode {
  const { name, label, content, builtIn } = entry;
  const change = (fields: object): Promise<unknown> => changeEntry(kind, name, fields);
  const footer = (
    <>
      {!builtIn && (
        <Button icon={Trash2} look="ghost danger" onClick={() => deleteEntry(kind, entry).then(onClose)}>
          Delete
        </Button>
      )}
      <Button icon={Download} onClick={() => downloadEntry(kind, name)}>
        Download
      </Button>
      <Button icon={Zap} onClick={() => addCue(kind, entry)}>
        Make a cue
      </Button>
    </>
  );
  return (
    <Dialog title={label} footer={footer} onClose={onClose}>
      <TextField label="Name" value={label} onChange={(text) => change({ name: text })} />
      <TextField label="Tags" value={content.tags.join(", ")} onChange={(text) => change({ tags: readTags(text) })} />
      {"layers" in content ? (
        <p class="muted">{content.layers.map(({ asset, weight }) => `${asset} at ${percent(weight)}`).join(", ")}</p>
      ) : (
        <TextField
          multiline
          label="Description"
          value={content.description}
          onChange={(description) => change({ description })}
        />
      )}
    </Dialog>
  );
}
