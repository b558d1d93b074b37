import type { SavedSnapshot, SnapshotRequest, TakeDetails } from "@mien/api";
import type { MaskPart } from "@mien/core";
import { signal } from "@preact/signals";
import { Camera, Sparkles } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Card } from "../expressions/browser.tsx";
import { api, call } from "../server/api.ts";
import { count } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Chips, Segmented, Switch } from "../ui/choice.tsx";
import { Question } from "../ui/dialog.tsx";
import { Field, NumberInput } from "../ui/inputs.tsx";
import { Fold, Section } from "../ui/layout.tsx";
import { LongList } from "../ui/long-list.tsx";
import { BODY_PART_OPTIONS, FACE_PART_OPTIONS } from "../ui/parts.ts";
import { defineUndo } from "../ui/undo.ts";
import { playhead, seek } from "./review.ts";
import { trackOf } from "./takes.tsx";

const KINDS = [
  ["expression", "Face"],
  ["pose", "Body pose"],
] as const;

type Moments = Pick<SnapshotRequest, "at" | "auto" | "every">;
type Options = Pick<SnapshotRequest, "kind" | "blinks" | "gaze"> & { parts: MaskPart[]; auto: number; every: number };

const DEFAULTS: Options = { kind: "expression", blinks: false, gaze: false, parts: [], auto: 6, every: 1 };

const undone = signal<string[]>([]);

/** The files go to the trash, so no later change of one is lost. */
const offerSnapshotUndo = defineUndo<string>("snapshots", {
  async revert(undo) {
    await call(api.snapshots[":undo"].$delete, { param: { undo } });
    undone.value = [...undone.value, undo];
  },
});

export function SnapshotSection({ take }: { take: TakeDetails }): VNode {
  const [{ auto, every, parts, ...options }, setOptions] = useState(DEFAULTS);
  const [saves, setSaves] = useState<{ snapshots: SavedSnapshot[]; undo: string }[]>([]);
  const saved = saves.flatMap(({ snapshots, undo }) => (undone.value.includes(undo) ? [] : snapshots));
  const change = (next: Partial<Options>): void => setOptions((current) => ({ ...current, ...next }));
  /** How many files the series would make, while the user is asked about it. */
  const [seriesSize, setSeriesSize] = useState<number | null>(null);
  const request = (asked: Moments & { save?: false }) => {
    const source = { take: take.name, performer: trackOf(take) };
    return call(api.snapshots.$post, { json: { ...options, ...asked, ...source, ...(parts.length > 0 && { parts }) } });
  };
  const save = async (moments: Moments): Promise<void> => {
    const answer = await request(moments);
    const [snapshots, undo] = [answer.snapshots, answer.undo ?? ""];
    setSaves((earlier) => [{ snapshots, undo }, ...earlier]);
    offerSnapshotUndo(`Saved ${count(snapshots.length, options.kind)} to the library`, undo);
  };
  const countSeries = async (): Promise<void> => setSeriesSize((await request({ every, save: false })).count);
  const isFace = options.kind === "expression";

  return (
    <Section title="Snapshots">
      <div class="row">
        <Button icon={Camera} look="wide" onClick={() => save({ at: playhead.value })}>
          Snapshot here
        </Button>
        <Button icon={Sparkles} look="wide" onClick={() => save({ auto })}>
          Find the best {auto}
        </Button>
      </div>
      <Fold title="Options">
        <Segmented
          label="Snapshot of"
          value={options.kind}
          options={KINDS}
          onChange={(kind) => change({ kind, parts: [] })}
        />
        <Chips
          label="Only these parts"
          options={isFace ? FACE_PART_OPTIONS : BODY_PART_OPTIONS}
          chosen={parts}
          onChange={(next) => change({ parts: next })}
        />
        {isFace && <Switch label="Keep blinks" checked={options.blinks} onChange={(blinks) => change({ blinks })} />}
        {isFace && <Switch label="Keep gaze" checked={options.gaze} onChange={(gaze) => change({ gaze })} />}
        <NumberInput
          caption="Find"
          label="How many to find"
          value={auto}
          onChange={(next) => change({ auto: Math.round(next) })}
        />
        <Field caption="One every">
          <NumberInput
            label="Seconds between snapshots"
            unit="s"
            value={every}
            onChange={(next) => change({ every: next })}
          />
          <Button look="wide" onClick={countSeries}>
            Save a series
          </Button>
        </Field>
      </Fold>
      {seriesSize !== null && (
        <Question
          title={`Save ${count(seriesSize, options.kind)}?`}
          action="Save them"
          look="primary"
          onConfirm={() => save({ every })}
          onClose={() => setSeriesSize(null)}
        >
          Each becomes a file in the library, in a folder that is named after the take.
        </Question>
      )}
      {saved.length > 0 && (
        <LongList label="Saved snapshots" look="cards compact" items={saved}>
          {({ name, t, document }) => (
            <Card key={name} label={document.name} content={document} onClick={() => seek(take, t ?? 0)} />
          )}
        </LongList>
      )}
    </Section>
  );
}
