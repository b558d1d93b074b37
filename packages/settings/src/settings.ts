import { DEFAULT_PERFORMER, MAX_PERFORMERS, parseJson, performerNameSchema, validate } from "@mien/core";
import * as z from "zod";
import { cueNameSchema, cueSchema, oscSettingsSchema } from "./cues.ts";
import { anyLayerOptionsSchema, clipOptionsSchema, MAX_LAYERS, withMode } from "./layer-options.ts";
import { defaultPerformerSettings, performerSettingsSchema } from "./performer.ts";
import { sourceSettingsSchema } from "./sources.ts";
import { stageSettingsSchema } from "./stage.ts";

const SETTINGS_VERSION = 1;
export const MAX_SETTINGS_BYTES = 4 * 2 ** 20;
const MAX_CUES = 256;

const credit = z.string().max(500).default("");

export const slateSchema = z.string().trim().min(1).max(100);

const takeSettingsSchema = z.strictObject({
  /** Takes are named after it, with the next free number. */
  slate: slateSchema.default("take"),
  /** Seconds that the studio asks for. A request that gives none has none. */
  countIn: z.number().min(0).max(60).default(3),
});

const savedLayerSchema = anyLayerOptionsSchema
  .extend({
    performer: performerNameSchema,
    kind: z.enum(["expression", "pose", "clip"]),
    ...clipOptionsSchema.shape,
    asset: z.string(),
    /** The cue or the mix that owns it. With neither, it was set by hand. */
    cue: z.string().optional(),
    mix: z.string().optional(),
  })
  .refine(({ cue, mix }) => cue === undefined || mix === undefined, "a layer has a cue or a mix, not both")
  .transform(withMode);
export type SavedLayer = z.infer<typeof savedLayerSchema>;

function fitTheirStacks(layers: SavedLayer[]): boolean {
  const counts = new Map<string, number>();
  for (const { performer } of layers) counts.set(performer, (counts.get(performer) ?? 0) + 1);
  return [...counts.values()].every((count) => count <= MAX_LAYERS);
}

/** The workspace's `settings.json`. */
export const settingsSchema = z.strictObject({
  version: z
    .literal(SETTINGS_VERSION, `expected the number ${SETTINGS_VERSION}; a higher one comes from a newer Mien`)
    .default(SETTINGS_VERSION),
  /** Written into new expression files. */
  credits: z.strictObject({ author: credit, copyright: credit, license: credit, homepage: credit }).prefault({}),
  performers: z
    .record(performerNameSchema, performerSettingsSchema)
    // Senders that name no performer drive this one, so it is always there.
    .overwrite((performers) => ({ [DEFAULT_PERFORMER]: defaultPerformerSettings(), ...performers }))
    .refine((performers) => Object.keys(performers).length <= MAX_PERFORMERS, `at most ${MAX_PERFORMERS} performers`)
    .prefault({}),
  /** The studio shows the demo. The first real source turns this off. */
  demo: z.boolean().default(true),
  /** The layers that are on, in stack order. */
  layers: z.array(savedLayerSchema).refine(fitTheirStacks, `at most ${MAX_LAYERS} layers for a performer`).default([]),
  cues: z
    .record(cueNameSchema, cueSchema)
    .refine((cues) => Object.keys(cues).length <= MAX_CUES, `at most ${MAX_CUES} cues`)
    .default({}),
  osc: oscSettingsSchema.prefault({}),
  hotkeys: z.strictObject({ enabled: z.boolean().default(false) }).prefault({}),
  sources: sourceSettingsSchema.prefault({}),
  stage: stageSettingsSchema.prefault({}),
  takes: takeSettingsSchema.prefault({}),
});
export type Settings = z.infer<typeof settingsSchema>;

export function parseSettings(text: string, path: string): Settings {
  const input = {
    code: "SETTINGS_INVALID",
    subject: path,
    hint: "Mend it, or move it away to start from the defaults.",
  };
  return validate(settingsSchema, parseJson(text, input), input);
}
