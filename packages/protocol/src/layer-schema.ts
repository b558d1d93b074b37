import { BODY_PARTS, FACE_PARTS } from "@mien/core";
import * as z from "zod";
import { DEFAULT_LAYER_OPTIONS } from "./layers.ts";

const { weight, mode, fade, mask } = DEFAULT_LAYER_OPTIONS;

export const layerOptionsSchema = z.strictObject({
  weight: z.number().min(0).max(1).default(weight),
  mode: z.enum(["add", "override"]).default(mode),
  fade: z.number().min(0).max(600).default(fade),
  mask: z
    .array(z.enum([...FACE_PARTS, ...BODY_PARTS], "expected a face region, a face unit or a body part"))
    .max(128)
    .nullable()
    .default(mask),
});
