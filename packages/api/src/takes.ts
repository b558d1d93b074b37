import { type FaceRegion, type MaskPart, type Problem, performerNameSchema } from "@mien/core";
import { type PartChoice, partChoicesSchema, performerSettingsSchema } from "@mien/settings";
import * as z from "zod";
import { MAX_CUE_EDITS, type Marker, newCueSchema, type Repair, repairSchema, type TakeEdits } from "./take-edits.ts";
import { assetName, cueId, type Span, seconds } from "./take-fields.ts";

/** The longest span of one `GET /takes/NAME/frames`. */
export const MAX_REVIEW_SECONDS = 60;
export const MAX_IMPORT_BYTES = 2 ** 31;
export const MAX_IMPORT_FILES = 100;

/** What can be read of a take without going through it. */
export interface TakeInfo {
  slate: string;
  number: number | null;
  /** ISO 8601; null if the file's beginning is damaged. */
  recordedAt: string | null;
  /** The timecode of its first frame, in seconds since midnight. */
  timeOfDay: number;
  /** Whether it was made of source values and layers alone. */
  raw: boolean;
  duration: number;
  frameCount: number;
  performers: string[];
  /** False while it is recorded, and for good if that was cut short. It opens either way. */
  finished: boolean;
  /** Whether voice was recorded into it. */
  voice: boolean;
  bytes: number;
}

export interface TakeGap extends Span {
  /** `face` and `body`: that tracking was lost. `frames`: none were recorded. `damage`: the file is unreadable there. */
  kind: "face" | "body" | "frames" | "damage";
  /** Null is everyone. */
  performer: string | null;
}

export interface TakeSource {
  id: string;
  name: string;
  performer: string;
  faceFrames: number;
  bodyFrames: number;
  /** Of either hand. */
  handFrames: number;
  /** What it had in view at any time. */
  tracks: ("face" | "body" | "hands")[];
  /** The only parts that it was last allowed to drive; null left the choice to Mien. */
  parts: PartChoice[] | null;
}

/** The time for which an earlier take was on air, in the place of all of a performer but the `live` parts. */
export interface TakePlayback extends Span {
  performer: string;
  live: MaskPart[];
}

/** The time for which a layer was on. */
export interface TakeCue extends Span {
  /** Stays the same when the cue is moved, and whatever else is edited. */
  id: string;
  performer: string;
  name: string;
  /** What turned it on. None for a layer that was set by hand. */
  owner?: string;
  kind: "face" | "pose" | "clip";
}

export interface TakeSummary extends TakeInfo {
  gaps: TakeGap[];
  sources: TakeSource[];
  /** The performers whom a source or an earlier take moved, the one to show and export by default first. */
  tracked: string[];
  playback: TakePlayback[];
  /** As edited, in the order of their starts. */
  cues: TakeCue[];
  /** Likely faults of tracking that are not repaired yet. Each is the repair that would mend it. */
  glitches: Repair[];
  markers: Marker[];
  /** Sentences, such as that the take was cut short. */
  warnings: string[];
}

export interface TakeEntry {
  /** Its path under `takes/`, without `.mcap`. */
  name: string;
  /** Null if the file cannot be read; `problem` then says why. */
  info: TakeInfo | null;
  problem: Problem | null;
  edits: TakeEdits;
  /** Sentences about what is in doubt in its timing. */
  timingWarnings: string[];
}

export interface TakeDetails extends TakeSummary {
  name: string;
  path: string;
  edits: TakeEdits;
  /** Sentences about what new settings cannot change in a retune, and why. */
  retuneWarnings: string[];
}

/** A take's shape, cut into equal steps from `from` to `until`. */
export interface TakeTimeline extends Span {
  performer: string;
  /** The highest value in each step, 0..1, of each face region, the blinks, the extras, and the speed of any joint. */
  curves: Record<FaceRegion | "blink" | "extras" | "body", number[]>;
  /** The highest value in each step of the face unit or extra that was asked for; null if none was. */
  unit: number[] | null;
  /** The loudest sample in each step, 0..1; null without audio. */
  waveform: number[] | null;
}

/** `POST /takes/NAME/combine`. */
export const combineRequestSchema = z.strictObject({
  name: assetName.optional(),
  /** The take from which `parts` come. */
  with: assetName,
  /** Without them, those that this take lacks. */
  parts: repairSchema.shape.parts.optional(),
  /** How many seconds after this take's trim begins that one's does. */
  offset: z.number().min(-86_400).max(86_400).default(0),
  /** Who in this take gets the parts, and who in that one gives them. */
  performer: z.string().optional(),
  track: z.string().optional(),
});

/** In one zip. */
export const MAX_EXPORTED_TAKES = 200;

/** An export's warnings: a JSON array of sentences, percent-encoded. */
export const WARNINGS_HEADER = "Mien-Warnings";

export const retuneRequestSchema = z.strictObject({
  name: assetName.optional(),
  /** Source values and layers alone. Without it, as the take was made. */
  raw: z.boolean().optional(),
  /** False leaves out any take that was on air, which gives back the live performance under it. */
  playback: z.boolean().default(true),
  /** `current` is each performer's settings as they are now. */
  settings: z
    .union([z.enum(["recorded", "current"]), z.record(performerNameSchema, performerSettingsSchema)])
    .default("recorded"),
  /** By source id, the parts that it drives. The others stay as recorded or, with `current` settings, as they are now. */
  parts: z.record(z.string().max(300), partChoicesSchema).default({}),
  /** Adds the microphone as a source to a take that has sound without it. Its faces are always made from the sound. */
  lipSync: z.boolean().default(false),
  removeCues: z
    .union([
      z.literal("all"),
      z
        .array(
          z.object({
            id: cueId.optional(),
            performer: z.string(),
            name: z.string(),
            owner: z.string().optional(),
            from: seconds,
          }),
        )
        .max(10_000),
    ])
    .default([]),
  addCues: z.array(newCueSchema).max(MAX_CUE_EDITS).default([]),
});
