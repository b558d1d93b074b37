import { parseJson, validate } from "@mien/core";
import { layerOptionsSchema, MAX_LAYERS, type Mix } from "@mien/protocol";
import { z } from "zod";

const layerSchema = z.object({ asset: z.string().min(1), ...layerOptionsSchema.omit({ fade: true }).shape });

const mixSchema = z.object({
  format_version: z.literal(1).default(1),
  name: z.string().default(""),
  tags: z.array(z.string()).default([]),
  layers: z.array(layerSchema).min(1).max(MAX_LAYERS),
});

/** Reads a mix file, or the bare list that MPFB stores. */
export function parseMix(text: string, subject: string): Mix {
  const input = { code: "MIX_INVALID", subject, hint: 'A mix looks like [{"asset":"smile.json","weight":0.5}].' };
  const document = parseJson(text, input);
  return validate(mixSchema, Array.isArray(document) ? { layers: document } : document, input);
}

export function serializeMix(mix: Mix): string {
  return `${JSON.stringify(mix, null, 4)}\n`;
}
