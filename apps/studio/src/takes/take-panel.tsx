import type { Marker, TakeDetails } from "@mien/api";
import type { MaskPart } from "@mien/core";
import { Circle, Combine, Download, Flag, Paperclip, Pencil, Trash2, WandSparkles, X } from "lucide-preact";
import type { VNode } from "preact";
import { remembered } from "../remembered.ts";
import { call } from "../server/api.ts";
import { offerRestore } from "../server/changes.ts";
import { findRow, replaceRow } from "../server/ordering.ts";
import { clock, dateOf, inBytes } from "../text.ts";
import { Button, FileButton } from "../ui/button.tsx";
import { Chips } from "../ui/choice.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { NumberInput, TextInput } from "../ui/inputs.tsx";
import { Panel, Section } from "../ui/layout.tsx";
import { Warnings } from "../ui/note.tsx";
import { FACE_PART_OPTIONS } from "../ui/parts.ts";
import { AirButton } from "./air.tsx";
import { CombineDialog } from "./combine-dialog.tsx";
import { amendTake, editTake } from "./edits.ts";
import { ExportDialog } from "./export-dialog.tsx";
import { performOver } from "./recording.tsx";
import { RenameDialog } from "./rename-dialog.tsx";
import { RetuneDialog } from "./retune-dialog.tsx";
import { playhead, seek } from "./review.ts";
import { SnapshotSection } from "./snapshot-section.tsx";
import { chosenTake, DeleteButton, markersOf, patchTake, recordingName, StarButton, takeApi } from "./takes.tsx";
import { TimelineDock } from "./timeline/timeline-dock.tsx";

function AudioSection({ take: { name, voice, edits } }: { take: TakeDetails }): VNode {
  const input = { param: { name } };
  const upload = ([file]: File[]): Promise<unknown> => call(takeApi.audio.$put, input, file);
  const remove = (): Promise<void> => offerRestore(`the audio of ${name}`, call(takeApi.audio.$delete, input));
  if (!edits.audio) {
    const attach = (
      <FileButton icon={Paperclip} look="ghost small" accept=".wav" onFiles={upload}>
        Attach a WAV
      </FileButton>
    );
    return <Section title="Audio" actions={attach} hint={voice ? "Your voice is in the take." : undefined} />;
  }
  const detach = (
    <Button icon={Trash2} look="ghost small" onClick={remove}>
      Detach
    </Button>
  );
  return (
    <Section title="Audio" actions={detach}>
      <NumberInput
        caption="File starts at"
        unit="s"
        value={edits.audio.offset}
        onChange={(offset) => editTake(name, `Moved the audio of ${name}`, () => ({ audio: { offset } }))}
      />
    </Section>
  );
}

function MarkerSection({ take }: { take: TakeDetails }): VNode {
  const markers = markersOf(take);
  const change = (edit: (current: Marker[]) => Marker[]): Promise<unknown> =>
    amendTake(take.name, (current) => ({ markers: edit(markersOf(current)) }));
  const relabel = (index: number, label: string): Promise<unknown> =>
    replaceRow(change, { shown: markers, index, keyOf: ({ t }) => t }, (marker) => [{ ...marker, label }]);
  const remove = (index: number): Promise<void> =>
    editTake(take.name, `Removed the marker at ${clock(markers[index].t, 2)}`, (current) => {
      const rows = markersOf(current);
      const found = findRow(rows, { shown: markers, index, keyOf: ({ t }) => t });
      return { markers: rows.filter((row) => row !== found) };
    });
  const insert = (t = playhead.peek()): Promise<void> =>
    editTake(take.name, `Added a marker at ${clock(t, 2)}`, (current) => ({
      markers: [...markersOf(current), { t, label: "" }],
    }));
  const add = (
    <Button icon={Flag} look="ghost small" onClick={() => insert()}>
      Mark here
    </Button>
  );
  return (
    <Section title="Markers" actions={add}>
      {markers.map(({ t, label }, index) => (
        <div key={`${index} ${t}`} class="row">
          <Button look="figure" label={`Go to ${clock(t, 2)}`} onClick={() => seek(take, t)}>
            {clock(t, 2)}
          </Button>
          <TextInput
            autosave
            label="Marker label"
            placeholder="Label"
            value={label}
            onChange={(text) => relabel(index, text)}
          />
          <Button icon={X} label="Remove the marker" look="ghost" onClick={() => remove(index)} />
        </div>
      ))}
    </Section>
  );
}

const LIVE_PARTS = [...FACE_PART_OPTIONS, ["HEAD_NECK", "Head"], ["WHOLE", "Body"], ["hands", "Fingers"]] as const;

const liveParts = remembered<MaskPart[]>("live-parts", []);

function PerformOverSection({ take }: { take: TakeDetails }): VNode {
  const live = liveParts.value;
  return (
    <Section title="Perform over it" hint="Choose the parts to do again. The rest plays along.">
      <Chips label="Live parts" options={LIVE_PARTS} chosen={live} onChange={(next) => (liveParts.value = next)} />
      <Button
        icon={Circle}
        disabled={live.length === 0 || recordingName.value !== null}
        onClick={() => performOver(take, live)}
      >
        Perform over it
      </Button>
    </Section>
  );
}

export function TakePanel({ take }: { take: TakeDetails }): VNode {
  const { name, edits } = take;
  const facts = [
    dateOf(take.recordedAt),
    clock(take.duration),
    inBytes(take.bytes),
    ...take.sources.map((source) => source.name),
  ];
  const actions = (
    <>
      <DialogButton
        icon={Pencil}
        label={`Rename ${name}`}
        look="ghost"
        dialog={(onClose) => <RenameDialog name={name} onClose={onClose} />}
      />
      <StarButton name={name} isStarred={edits.star} />
      <DeleteButton name={name} />
    </>
  );
  const footer = (
    <>
      <DialogButton
        icon={WandSparkles}
        look="wide"
        dialog={(onClose) => <RetuneDialog take={take} onClose={onClose} />}
      >
        Retune
      </DialogButton>
      <DialogButton
        icon={Download}
        look="wide primary"
        dialog={(onClose) => <ExportDialog take={take} onClose={onClose} />}
      >
        Export
      </DialogButton>
    </>
  );
  return (
    <>
      <Panel title={name} actions={actions} footer={footer} onBack={() => (chosenTake.value = null)}>
        <div class="stack">
          <p class="muted take-facts">{[...new Set(facts)].filter(Boolean).join(" · ")}</p>
          <Warnings messages={take.warnings} />
          <TextInput
            multiline
            autosave
            label="Notes"
            placeholder="Notes"
            value={edits.notes}
            onChange={(notes) => patchTake(name, { notes })}
          />
          <div class="row">
            <AirButton take={take} />
            <DialogButton
              icon={Combine}
              look="wide"
              dialog={(onClose) => <CombineDialog take={take} onClose={onClose} />}
            >
              Combine
            </DialogButton>
          </div>
        </div>
        <PerformOverSection take={take} />
        <SnapshotSection take={take} />
        <AudioSection take={take} />
        <MarkerSection take={take} />
      </Panel>
      <TimelineDock take={take} />
    </>
  );
}
