import type { TrashEntry } from "@mien/api";
import { computed } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import type { VNode } from "preact";
import { api } from "../server/api.ts";
import { restoreFromTrash } from "../server/changes.ts";
import { fetched, revisions } from "../server/fetched.ts";
import { capitalised, dateOf, inBytes } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Empty, TwoLines } from "../ui/layout.tsx";
import { LongList } from "../ui/long-list.tsx";
import { Note } from "../ui/note.tsx";

const anyRevision = computed(() => Object.values(revisions).reduce((sum, { value }) => sum + value, 0));
const trash = fetched(api.trash.$get, () => ({}), anyRevision);

function TrashRow({ entry: { id, name, kind, deletedAt, bytes } }: { entry: TrashEntry }): VNode {
  return (
    <li class="padded">
      <TwoLines title={name} detail={[capitalised(kind), dateOf(deletedAt), inBytes(bytes)].join(" · ")} />
      <Button label={`Restore ${name}`} look="small" onClick={() => restoreFromTrash(id)}>
        Restore
      </Button>
    </li>
  );
}

export function TrashDialog({ onClose }: { onClose(): void }): VNode {
  const { data, problem } = trash.value;
  return (
    <Dialog title="Trash" onClose={onClose}>
      {problem && <Note tone="error" problem={problem} />}
      {data?.entries.length === 0 ? (
        <Empty icon={Trash2} title="The trash is empty" hint="Files and performers that you delete wait here." />
      ) : (
        <LongList label="Deleted" look="rows take-list" items={data?.entries ?? []}>
          {(entry) => <TrashRow key={entry.id} entry={entry} />}
        </LongList>
      )}
    </Dialog>
  );
}
