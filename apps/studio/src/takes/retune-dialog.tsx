import type { TakeDetails, TakeSource } from "@mien/api";
import { expandParts, MICROPHONE, type SourcePart } from "@mien/settings";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { labelOfSourcePart, PART_MODES, PartChips } from "../connect/parts.tsx";
import { LIP_PARTS } from "../connect/voice-section.tsx";
import { call } from "../server/api.ts";
import { nameAmong } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { Segmented, Select, Switch } from "../ui/choice.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Section, TwoLines } from "../ui/layout.tsx";
import { Warnings } from "../ui/note.tsx";
import { announce } from "../ui/toasts.ts";
import { chosenTake, takeApi } from "./takes.tsx";

const BASES = [
  ["current", "Today's settings"],
  ["recorded", "As recorded"],
  ["raw", "Raw"],
] as const;

interface SourcePartsProps {
  source: TakeSource;
  name: string;
  isCurrent: boolean;
  /** Undefined leaves its parts as recorded or as they are today, and null leaves them to Mien. */
  parts: SourcePart[] | null | undefined;
  onChange(parts: SourcePart[] | null | undefined): void;
}

function SourceParts({ source, name, isCurrent, parts, onChange }: SourcePartsProps): VNode {
  const tracks = expandParts([
    ...(source.faceFrames > 0 || source.id === MICROPHONE ? (["face", "head"] as const) : []),
    ...(source.bodyFrames > 0 ? (["body", "head", "hands"] as const) : []),
    ...(source.handFrames > 0 ? (["hands"] as const) : []),
  ]);
  const recorded = source.parts ? expandParts(source.parts) : null;
  const recordedNames = recorded ? recorded.map(labelOfSourcePart).join(", ") || "No parts" : "Automatic";
  return (
    <>
      <div class="row take-source">
        <TwoLines title={name} detail={`Recorded: ${recordedNames}`} />
        <Select
          label={`How the parts of ${name} are chosen`}
          value={parts === undefined ? "unchanged" : parts ? "chosen" : "automatic"}
          options={[["unchanged", isCurrent ? "As today" : "As recorded"], ...PART_MODES]}
          onChange={(mode) => onChange({ unchanged: undefined, automatic: null, chosen: recorded ?? [] }[mode])}
        />
      </div>
      {parts && <PartChips label={`Parts of ${name}`} tracks={tracks} parts={parts} onChange={onChange} />}
    </>
  );
}

export function RetuneDialog({ take, onClose }: { take: TakeDetails; onClose(): void }): VNode {
  const [basis, setBasis] = useState<(typeof BASES)[number][0]>("current");
  const [wantsLive, setWantsLive] = useState(false);
  const [lipSync, setLipSync] = useState(false);
  const [parts, setParts] = useState<Record<string, SourcePart[] | null>>({});
  const sharing = take.sources.filter(
    ({ id, performer, parts: recorded }) =>
      recorded || take.sources.some((other) => other.performer === performer && other.id !== id),
  );
  const choose = (id: string, chosen?: SourcePart[] | null): void =>
    setParts(({ [id]: _, ...others }) => (chosen === undefined ? others : { ...others, [id]: chosen }));

  const retune = async (): Promise<void> => {
    const tuning = basis === "raw" ? { raw: true } : { settings: basis, ...(basis === "current" && { raw: false }) };
    const hasOtherFace = take.sources.some(({ id, faceFrames }) => id !== MICROPHONE && faceFrames > 0);
    const lips = lipSync && hasOtherFace && { [MICROPHONE]: LIP_PARTS };
    const json = { ...tuning, parts: { ...lips, ...parts }, lipSync, playback: !wantsLive };
    const { name } = await call(takeApi.retune.$post, { param: { name: take.name }, json });
    announce(`Saved ${name}`);
    chosenTake.value = name;
    onClose();
  };
  const footer = (
    <Button look="primary" onClick={retune}>
      Make the new take
    </Button>
  );

  return (
    <Dialog title={`Retune ${take.name}`} footer={footer} onClose={onClose}>
      <p class="muted">
        Runs the capture again with other calibration, tuning or sources. The original stays as it is.
      </p>
      <Segmented label="Calibration and tuning" value={basis} options={BASES} onChange={setBasis} />
      {take.playback.length > 0 && (
        <Switch
          label="Only the live performance"
          hint="Leaves out the take that was on air, and gives back what was performed under it."
          checked={wantsLive}
          onChange={setWantsLive}
        />
      )}
      {(take.voice || take.edits.audio) && (
        <Switch
          label="Lips from the sound"
          hint="Makes the mouth anew from what is said in the take."
          checked={lipSync}
          onChange={setLipSync}
        />
      )}
      {!wantsLive && <Warnings messages={take.retuneWarnings} />}
      {sharing.length > 0 && (
        <Section title="What drives each part" hint="A source comes first for its chosen parts, and drives no others.">
          {sharing.map((source) => (
            <SourceParts
              key={`${source.performer} ${source.id}`}
              source={source}
              name={nameAmong(sharing, source)}
              isCurrent={basis === "current"}
              parts={parts[source.id]}
              onChange={(chosen) => choose(source.id, chosen)}
            />
          ))}
        </Section>
      )}
    </Dialog>
  );
}
