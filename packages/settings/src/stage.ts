import { DEFAULT_PERFORMER, JOINTS, MAX_PERFORMERS, performerNameSchema } from "@mien/core";
import * as z from "zod";
import { DEFAULT_STAGE, FRAMINGS, isFraming, LOOKS, type StageState } from "./stage-state.ts";

const MAX_SHOTS = 32;
const MAX_PROPS = 32;

const within = (limit: number) => z.number().min(-limit).max(limit);
const vector = (limit: number) => z.tuple([within(limit), within(limit), within(limit)]).default([0, 0, 0]);
const atMost = (limit: number, what: string) =>
  [(record: object) => Object.keys(record).length <= limit, `at most ${limit} ${what}`] as const;

const colour = z
  .string()
  .regex(/^#[0-9a-f]{6}$/i, "expected a colour such as #00ff00")
  .nullable()
  .default(null);
const file = z.string().min(1).max(300);
const glide = z.number().min(0).max(600).default(DEFAULT_STAGE.glide);

const nameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _.-]{0,63}$/u, "a name is 1 to 64 letters, digits, spaces or _.-");
const shotNameSchema = nameSchema.refine(
  (name) => !isFraming(name.toLowerCase()),
  "face, bust and full are the presets' names",
);

/** A camera relative to a preset, so that it follows the performer and fits any avatar and picture. */
export const shotSchema = z.strictObject({
  framing: z.enum(FRAMINGS).default("bust"),
  /** Whom it frames. Null is everyone. */
  performer: performerNameSchema.nullable().default(null),
  /** Degrees round toward the performer's left. */
  orbit: within(180).default(0),
  /** Degrees above the level. */
  tilt: within(89).default(0),
  zoom: z.number().min(0.25).max(4).default(1),
  /** Moves what the camera looks at, in units of the preset's distance. */
  pan: vector(2),
});
export type Shot = z.infer<typeof shotSchema>;

/** Metres from a performer's spot in the row, and degrees toward their own left. */
const placeSchema = z.strictObject({
  x: within(10).default(0),
  z: within(10).default(0),
  turn: within(180).default(0),
});
export type Place = z.infer<typeof placeSchema>;

/** Changes to a look. Null leaves it to the look. */
const lightSchema = z.strictObject({
  /** Degrees by which the key light stands to the right of the picture. */
  direction: within(180).nullable().default(null),
  warmth: within(1).default(0),
  strength: z.number().min(0.25).max(2).default(1),
  shadows: z.boolean().nullable().default(null),
});
export type Light = z.infer<typeof lightSchema>;

/** What a prop can be attached to: the three places that most props go, and then the canonical joints. */
export const PROP_JOINTS = ["crown", "palm_left", "palm_right", ...JOINTS.map(({ id }) => id)] as const;

export const PROP_SCALE = { least: 0.001, most: 1000 };

const propSchema = z.strictObject({
  /** A GLB under `props/`. */
  file,
  performer: performerNameSchema.default(DEFAULT_PERFORMER),
  joint: z.enum(PROP_JOINTS).default("crown"),
  /** Metres and degrees from the joint, along the canonical axes as they are in the T-pose. */
  position: vector(10),
  rotation: vector(180),
  scale: z.number().min(PROP_SCALE.least).max(PROP_SCALE.most).default(1),
  shown: z.boolean().default(false),
});
export type Prop = z.infer<typeof propSchema>;

const shared = {
  glide,
  shots: z
    .record(shotNameSchema, shotSchema)
    .refine(...atMost(MAX_SHOTS, "shots"))
    .default({}),
  places: z
    .record(performerNameSchema, placeSchema)
    .refine(...atMost(MAX_PERFORMERS, "places"))
    .default({}),
  look: z.enum(LOOKS).default("plain"),
  light: lightSchema.prefault({}),
  /** Null is transparent. */
  background: colour,
  /** The colour at the bottom, toward which `background` fades. */
  gradient: colour,
  /** A file under `backgrounds/`, drawn over the colour. */
  picture: file.nullable().default(null),
};

export const stageSettingsSchema = z
  .strictObject({
    /** A preset, or the name of a saved shot. */
    framing: z.string().default(DEFAULT_STAGE.framing),
    ...shared,
    props: z
      .record(nameSchema, propSchema)
      .refine(...atMost(MAX_PROPS, "props"))
      .default({}),
    /** Seconds by which viewers hold the picture back, to line it up with a voice. */
    delay: z.number().min(0).max(10).default(0),
  })
  .refine(({ framing, shots }) => isFraming(framing) || Object.hasOwn(shots, framing), {
    path: ["framing"],
    error: `expected ${FRAMINGS.join(", ")} or the name of a saved shot`,
  });
export type StageSettings = z.infer<typeof stageSettingsSchema>;

/** For a state that comes from a take or another server. */
export const stageStateSchema = z.object({
  framing: shotSchema.shape.framing,
  ...shared,
  shot: z
    .object({ name: shotNameSchema, ...shotSchema.shape })
    .nullable()
    .default(null),
  props: z
    .array(z.object({ name: nameSchema, ...propSchema.omit({ shown: true }).shape }))
    .max(MAX_PROPS * MAX_PERFORMERS)
    .default([]),
}) satisfies z.ZodType<StageState>;
