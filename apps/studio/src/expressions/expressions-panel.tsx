import "./expressions.css";
import type { SavedSnapshot } from "@mien/api";
import { Camera, Download, Pencil, Plus, Trash2, Upload, Zap } from "lucide-preact";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { addCue } from "../cues/cues.ts";
import { addFiles } from "../files/add-files.ts";
import { api, call } from "../server/api.ts";
import { inOrder } from "../server/ordering.ts";
import { performerName } from "../server/state.ts";
import { inSeconds, percent } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/inputs.tsx";
import { Panel } from "../ui/layout.tsx";
import { Warnings } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { afterCountdown, WALK_SECONDS } from "../viewport/prompt.tsx";
import { Browser, Card } from "./browser.tsx";
import { ClickOptions, MOTION_EXTENSIONS } from "./clips.tsx";
import { Composer, compose, openDraft } from "./composer.tsx";
import { isApplied, LayerDock, toggleLayer } from "./layer-dock.tsx";
import {
  changeEntry,
  deleteEntry,
  downloadEntry,
  type Entry,
  type FileContent,
  type Kind,
  layersOf,
  readTags,
  shownKind,
} from "./library.ts";

interface FileFieldsProps {
  label: string;
  content: FileContent;
  change(fields: Parameters<typeof changeEntry>[2]): unknown;
}

function FileFields({ label, content, change }: FileFieldsProps): VNode {
  return (
    <>
      <TextField label="Name" value={label} onChange={(text) => change({ name: text.trim() || label })} />
      <TextField label="Tags" value={content.tags.join(", ")} onChange={(text) => change({ tags: readTags(text) })} />
      {"layers" in content ? (
        <p class="muted">
          {layersOf(content)
            .map(({ asset, weight }) => `${asset} at ${percent(weight)}`)
            .join(", ")}
        </p>
      ) : (
        <TextField
          multiline
          label="Description"
          value={content.description}
          onChange={(description) => change({ description })}
        />
      )}
    </>
  );
}

/** Of a pose, a mix or a clip. An expression opens in the composer. */
function DetailsDialog({ kind, opened, onClose }: { kind: Kind; opened: Entry; onClose(): void }): VNode {
  const [entry, setEntry] = useState(opened);
  const file = useRef({ name: opened.name }).current;
  // A click on a button may also have left the name's field, and so follows that renaming.
  const withLatest = async (act: (latest: Entry) => Promise<unknown>): Promise<unknown> =>
    act(await inOrder(async () => ({ ...entry, ...file })));
  const { label, content, builtIn } = entry;
  const footer = (
    <>
      {!builtIn && (
        <Button
          icon={Trash2}
          look="ghost danger"
          onClick={() => withLatest((latest) => deleteEntry(kind, latest)).then(onClose)}
        >
          Delete
        </Button>
      )}
      {kind !== "clip" && (
        <Button icon={Download} onClick={() => withLatest(({ name }) => downloadEntry(kind, name))}>
          Download
        </Button>
      )}
      <Button icon={Zap} onClick={() => withLatest((latest) => addCue(kind, latest))}>
        Make a cue
      </Button>
    </>
  );
  return (
    <Dialog title={label} footer={footer} onClose={onClose}>
      {"seconds" in content ? (
        <p class="muted">
          {content.description || `From ${content.file}.`} It lasts {inSeconds(content.seconds)}, and moves the{" "}
          {content.parts.join(", ")}.
        </p>
      ) : (
        kind !== "clip" && (
          <FileFields
            label={label}
            content={content}
            change={(fields) => changeEntry(kind, file, fields).then(setEntry)}
          />
        )
      )}
      <Warnings messages={entry.warnings} />
    </Dialog>
  );
}

async function snapshot(): Promise<void> {
  const isPose = shownKind.value === "pose";
  const json = { performer: performerName.value, kind: isPose ? "pose" : "expression", save: isPose } as const;
  const take = (): Promise<{ snapshots: SavedSnapshot[] }> => call(api.snapshots.$post, { json });
  const { snapshots } = await (isPose ? afterCountdown("Strike the pose.", WALK_SECONDS, take) : take());
  for (const { name, document } of snapshots) {
    if ("face_units" in document) compose(document);
    else announce(`Saved ${name}`);
  }
}

function LibraryCard({ kind, entry, onDetails }: { kind: Kind; entry: Entry; onDetails(entry: Entry): void }): VNode {
  const { label, content } = entry;
  const edit = { icon: Pencil, label: `Edit ${label}`, look: "small corner" };
  return (
    <Card {...entry} pressed={isApplied(kind, entry)} onClick={() => toggleLayer(kind, entry)}>
      {"face_units" in content ? (
        <Button
          {...edit}
          onClick={() =>
            compose({ ...content, name: label, ...(entry.own && { tags: [] }) }, entry.own ? undefined : entry)
          }
        />
      ) : (
        <Button {...edit} onClick={() => onDetails(entry)} />
      )}
    </Card>
  );
}

export function ExpressionsPanel(): VNode {
  const [detailed, setDetailed] = useState<Entry | null>(null);
  if (openDraft.value) return <Composer draft={openDraft.value} />;
  const kind = shownKind.value;
  const actions = (
    <>
      <FileButton
        icon={Upload}
        label="Import files"
        look="ghost"
        accept={[".json", ...MOTION_EXTENSIONS].join()}
        multiple
        onFiles={addFiles}
      />
      <Button icon={Camera} label={`Snapshot the live ${kind === "pose" ? "body" : "face"}`} onClick={snapshot}>
        <span class="wide-only">Snapshot</span>
      </Button>
      <Button icon={Plus} label="New expression" look="primary" onClick={() => compose({})}>
        New
      </Button>
    </>
  );
  return (
    <>
      <Panel title="Expressions" actions={actions}>
        <Browser
          kind={kind}
          onKind={(next) => (shownKind.value = next)}
          card={(entry) => <LibraryCard key={entry.name} kind={kind} entry={entry} onDetails={setDetailed} />}
          withClips
        >
          {kind === "clip" && <ClickOptions />}
        </Browser>
        {kind === "clip" && <p class="muted">Drop a VRMA, a BVH or another motion file here to add a clip.</p>}
      </Panel>
      <LayerDock />
      {detailed && <DetailsDialog kind={kind} opened={detailed} onClose={() => setDetailed(null)} />}
    </>
  );
}
