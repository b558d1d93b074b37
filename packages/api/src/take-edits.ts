import {
  DEFAULT_PERFORMER,
  extrasSchema,
  FINGER_JOINT_IDS,
  HAND_SIDES,
  isExtraName,
  JOINT_IDS,
  MASK_PARTS,
  performerNameSchema,
} from "@mien/core";
import { CLIP_PARTS, type ClipTrack } from "@mien/events";
import {
  anyLayerOptionsSchema,
  clipOptionsSchema,
  faceWeightsSchema,
  layerOptionsSchema,
  withMode,
} from "@mien/settings";
import * as z from "zod";
import { assetName, cueId, type Span, seconds, spanSchema } from "./take-fields.ts";

export const MAX_MARKERS = 1000;
export const MAX_REPAIRS = 1000;
const MAX_REPAIR_SECONDS = 60;
export const MAX_CUE_EDITS = 1000;

export const markerSchema = z.strictObject({ t: seconds, label: z.string().max(200).default("") });
export type Marker = z.infer<typeof markerSchema>;

/** Every way to name some of a frame. `body` is its joints without the fingers, and `head` has the neck too. */
export const FRAME_PARTS = ["head", "body", ...MASK_PARTS] as const;
export type FramePart = (typeof FRAME_PARTS)[number];

/** Between `from` and `until`, the parts go straight from the frame at the one to the frame at the other. */
export const repairSchema = spanSchema
  .safeExtend({
    performer: performerNameSchema.default(DEFAULT_PERFORMER),
    parts: z
      .array(z.enum(FRAME_PARTS, "expected face, head, body, hands, extras, a face region or unit, or a body part"))
      .min(1)
      .max(128),
  })
  .refine(({ from, until }) => until - from <= MAX_REPAIR_SECONDS, `a repair spans at most ${MAX_REPAIR_SECONDS} s`);
export type Repair = z.infer<typeof repairSchema>;

const namedLayerSchema = layerOptionsSchema.extend({ name: z.string(), owner: z.string().optional() });
const quaternion = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const clipTrackSchema = z
  .object({
    part: z.enum(Object.keys(CLIP_PARTS) as ClipTrack["part"][]),
    name: z.string(),
    keys: z.array(z.int32()).min(1),
  })
  .refine(
    ({ part, name, keys }) => keys.length % (1 + CLIP_PARTS[part]) === 0 && (part !== "extra" || isExtraName(name)),
  );

/** A layer with its values, as a take and its edits store it. */
export const storedLayerSchema = z.discriminatedUnion("kind", [
  namedLayerSchema.extend({ kind: z.literal("face"), units: faceWeightsSchema, extras: extrasSchema.optional() }),
  namedLayerSchema.extend({
    kind: z.literal("pose"),
    pose: z.object({
      joints: z.partialRecord(z.enum(JOINT_IDS), quaternion),
      height: z.number().optional(),
      hands: z.partialRecord(z.enum(HAND_SIDES), z.partialRecord(z.enum(FINGER_JOINT_IDS), quaternion)).optional(),
    }),
  }),
  namedLayerSchema.extend({
    kind: z.literal("clip"),
    clip: z
      .object({ seconds: z.number().min(0.001), adds: z.boolean().optional(), tracks: z.array(clipTrackSchema) })
      .optional(),
    ...clipOptionsSchema.required().shape,
    from: z.number().min(0),
  }),
]);

/** Adds a cue, gives a recorded one another span, or removes a recorded one. */
const cueEditSchema = z.union([
  spanSchema.safeExtend({ id: cueId, performer: performerNameSchema, layer: storedLayerSchema }),
  spanSchema.safeExtend({ id: cueId }),
  z.strictObject({ id: cueId, removed: z.literal(true) }),
]);
export type CueEdit = z.infer<typeof cueEditSchema>;

/** A cue to add, by the name of its expression, pose or clip in the library. */
export const newCueSchema = anyLayerOptionsSchema
  .extend({
    performer: performerNameSchema.default(DEFAULT_PERFORMER),
    kind: z.enum(["expression", "pose", "clip"]).default("expression"),
    ...clipOptionsSchema.shape,
    asset: assetName,
    from: seconds,
    until: seconds,
  })
  .refine(({ from, until }) => from < until, "from must come before until")
  .transform(withMode);
export type NewCue = z.infer<typeof newCueSchema>;

function cueEditsOf<Edit extends z.ZodType<object>>(edit: Edit) {
  return z
    .array(edit)
    .max(MAX_CUE_EDITS)
    .refine(
      (edits) => new Set(edits.map((each) => ("id" in each ? each.id : each))).size === edits.length,
      "each cue has one entry at most",
    );
}

export interface TakeEdits {
  notes: string;
  star: boolean;
  trim: Span | null;
  /** Null is the markers that were set while recording. */
  markers: Marker[] | null;
  /** An attached WAV file, whose first sample lies at `offset`. It replaces recorded voice. */
  audio: { offset: number } | null;
  repairs: Repair[];
  cues: CueEdit[];
}

export const takeEditsSchema = z
  .strictObject({
    notes: z.string().max(20_000),
    star: z.boolean(),
    trim: spanSchema.nullable(),
    markers: z.array(markerSchema).max(MAX_MARKERS).nullable(),
    audio: z.strictObject({ offset: z.number().min(-1e6).max(1e6) }).nullable(),
    repairs: z.array(repairSchema).max(MAX_REPAIRS),
    cues: cueEditsOf(cueEditSchema),
  })
  .partial();

/** The server gives each new cue its id and its values. */
export const takeEditsChangeSchema = takeEditsSchema.extend({
  cues: cueEditsOf(z.union([...cueEditSchema.options, newCueSchema])).optional(),
});

/** `PATCH /takes/NAME`: edits, a new name, or both. */
export const takeChangeSchema = takeEditsChangeSchema.extend({ name: assetName.optional() });
