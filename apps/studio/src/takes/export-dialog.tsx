import { type TakeDetails, type TakeEntry, VIDEO_FORMATS, type VideoFormat } from "@mien/api";
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { remembered } from "../remembered.ts";
import { api, download } from "../server/api.ts";
import { clock, count } from "../text.ts";
import { Button } from "../ui/button.tsx";
import { named, Select, Switch } from "../ui/choice.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Fold } from "../ui/layout.tsx";
import { Warnings } from "../ui/note.tsx";
import { hasAudio, takeApi, trackOf, trimOf, warnOfExport } from "./takes.tsx";
import { FRAME_RATES } from "./timeline/timecode.ts";
import { exportVideo, runningExport } from "./video-export.tsx";
import { stillTime, VideoOptions, videoQuery } from "./video-options.tsx";

const FORMATS = [
  ["glb", "Your avatar, animated, for Blender"],
  ["mp4", "A video that plays anywhere"],
  ["webm", "A video that can be transparent"],
  ["png", "A picture of the playhead's moment"],
  ["vrma", "Animation for any VRM model"],
  ["bvh", "The body's motion"],
  ["csv", "The face, as Live Link Face writes it"],
  ["jsonl", "Frames as JSON, for scripts"],
  ["wav", "The sound, cut to match"],
  ["page", "A zip to upload, that plays on any site"],
  ["mien", "A small take for a page of your own"],
  ["mcap", "A take of its own"],
] as const;

const RATES = [["", "As recorded"] as const, ...named(FRAME_RATES)];

const lastFormat = remembered<(typeof FORMATS)[number][0]>("export-format", "glb");

const isDrawn = (format: string): format is VideoFormat => VIDEO_FORMATS.includes(format as VideoFormat);

type ExportQuery = Parameters<typeof takeApi.export.$get>[0]["query"];

function describeSpan(take: TakeDetails, format: string): string {
  if (format === "png") return `At ${clock(stillTime(take), 2)}`;
  return `${clock(trimOf(take).from, 2)} to ${clock(trimOf(take).until, 2)}`;
}

/** For the open `take`, or else for the `selection` of the list, which comes as a zip. */
type ExportDialogProps = { onClose(): void } & (
  | { take: TakeDetails; selection?: undefined }
  | { take?: undefined; selection: TakeEntry[] }
);

export function ExportDialog({ take, selection, onClose }: ExportDialogProps): VNode {
  const hasSound = take ? hasAudio(take) : selection.some(({ info, edits }) => info?.voice || edits.audio);
  const formats = FORMATS.filter(
    ([format]) => (format !== "wav" || hasSound) && (take || (format !== "page" && !isDrawn(format))),
  );
  const [format] = formats.find(([known]) => known === lastFormat.value) ?? formats[0];
  const [fps, setFps] = useState("");
  const [cues, setCues] = useState(true);
  const [raw, setRaw] = useState(false);
  const isMotion = format !== "wav";
  const [isAlone, setAlone] = useState(false);
  const [reduce, setReduce] = useState(false);
  const [animationOnly, setAnimationOnly] = useState(false);
  const [voice, setVoice] = useState(true);
  const isForWeb = format === "page" || format === "mien";
  const canDropVoice = isForWeb || format === "mp4" || format === "webm";
  const hasKeys = format === "glb" || format === "vrma";
  const canHoldSeveral =
    !!take && take.performers.length > 1 && (format === "mcap" || format === "jsonl" || isForWeb || isDrawn(format));
  const isWaiting = isDrawn(format) && runningExport.value !== null;

  const save = async (): Promise<void> => {
    const motion = {
      ...(canDropVoice && !voice && { voice: "false" }),
      ...(raw && { raw: "true" }),
      ...(!cues && { cues: "false" }),
    };
    const performer = !take || (canHoldSeveral && !isAlone) ? undefined : trackOf(take);
    if (isDrawn(format)) {
      if (take) await exportVideo(take.name, { ...videoQuery(take, format), ...motion, performer }, onClose);
      return;
    }
    const options: Omit<ExportQuery, "format"> = {
      performer,
      ...(isMotion && { ...motion, ...(fps && { fps }) }),
      ...(hasKeys && reduce && { reduce: "true" }),
      ...(format === "glb" && animationOnly && { animationOnly: "true" }),
    };
    const file = take ? `${take.name}.${format === "page" ? "zip" : format}` : "takes.zip";
    const param = { name: take?.name ?? "" };
    const json = { takes: selection?.map(({ name }) => name) ?? [] };
    const warnings = await (format === "page"
      ? download(file, takeApi.page.$get, { param, query: options })
      : take
        ? download(file, takeApi.export.$get, { param, query: { ...options, format } })
        : download(file, api.takes.export.$post, { query: { ...options, format }, json }));
    onClose();
    if (warnings.length > 0) warnOfExport(file, warnings);
  };
  const footer = (
    <>
      <span class="muted grow">
        {take ? describeSpan(take, format) : "One zip, with each take's trim"}
        {take && take.performers.length > 1 && `, ${canHoldSeveral && !isAlone ? "everyone" : trackOf(take)}`}
      </span>
      <Button icon={Download} look="primary" disabled={isWaiting} onClick={save}>
        {isWaiting ? "An export is running" : "Download"}
      </Button>
    </>
  );
  return (
    <Dialog title={`Export ${take ? take.name : count(selection.length, "take")}`} footer={footer} onClose={onClose}>
      {take && <Warnings messages={take.warnings} />}
      <div class="rows formats" role="radiogroup" aria-label="Format">
        {formats.map(([value, purpose]) => (
          <label key={value}>
            <input type="radio" name="format" checked={value === format} onChange={() => (lastFormat.value = value)} />
            <strong>{value.toUpperCase()}</strong>
            <span class="muted">{purpose}</span>
          </label>
        ))}
      </div>
      <fieldset class="stack" disabled={!isMotion} aria-label="Motion">
        {isDrawn(format) ? (
          <VideoOptions format={format} />
        ) : (
          <Select caption="Frame rate" value={fps} options={RATES} onChange={setFps} />
        )}
        {canHoldSeveral && <Switch label={`Only ${trackOf(take)}`} checked={isAlone} onChange={setAlone} />}
        {canDropVoice && hasSound && <Switch label="With the voice" checked={voice} onChange={setVoice} />}
        <Fold title="More options">
          <Switch label="With cues and layers" checked={cues} onChange={setCues} />
          <Switch label="Raw" hint="Source values, without calibration or smoothing." checked={raw} onChange={setRaw} />
          {hasKeys && (
            <Switch
              label="Fewer keys"
              hint="Within 0.01 of each shape and 0.25° of each joint."
              checked={reduce}
              onChange={setReduce}
            />
          )}
          {format === "glb" && (
            <Switch
              label="Animation alone"
              hint="Without the avatar's geometry and textures."
              checked={animationOnly}
              onChange={setAnimationOnly}
            />
          )}
        </Fold>
      </fieldset>
      {format === "page" && (
        <p class="muted">Visitors can download the avatar's file, so check that its licence lets you share it.</p>
      )}
    </Dialog>
  );
}
