import { z } from "zod";
import { layerOptionsSchema } from "../layer-schema.ts";
import { MAX_PERFORMERS, performerNameSchema } from "../names.ts";
import { cueNameSchema, cueSchema, oscSettingsSchema } from "./cues.ts";
import { performerSettingsSchema } from "./performer.ts";
import { sourceSettingsSchema } from "./sources.ts";
import { stageSettingsSchema } from "./stage.ts";
import { takeSettingsSchema } from "./takes.ts";

export const SETTINGS_VERSION = 1;

const credit = z.string().max(500).default("");

export const savedLayerSchema = layerOptionsSchema.extend({
  performer: performerNameSchema,
  kind: z.enum(["expression", "pose"]),
  asset: z.string(),
  /** The cue that turned it on. */
  cue: z.string().optional(),
});
export type SavedLayer = z.infer<typeof savedLayerSchema>;

/** The workspace's `settings.json`. */
export const settingsSchema = z.strictObject({
  version: z.literal(SETTINGS_VERSION, "it comes from another version of Mien").default(SETTINGS_VERSION),
  /** Written into new expression files. */
  credits: z.strictObject({ author: credit, copyright: credit, license: credit, homepage: credit }).prefault({}),
  performers: z
    .record(performerNameSchema, performerSettingsSchema)
    .refine((performers) => Object.keys(performers).length <= MAX_PERFORMERS, `at most ${MAX_PERFORMERS} performers`)
    .prefault({ main: {} }),
  /** The studio shows the demo. The first real source turns this off. */
  demo: z.boolean().default(true),
  /** The layers that are on, in stack order. */
  layers: z.array(savedLayerSchema).default([]),
  cues: z.record(cueNameSchema, cueSchema).default({}),
  osc: oscSettingsSchema.prefault({}),
  sources: sourceSettingsSchema.prefault({}),
  stage: stageSettingsSchema.prefault({}),
  takes: takeSettingsSchema.prefault({}),
});
export type Settings = z.infer<typeof settingsSchema>;
