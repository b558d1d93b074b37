import { z } from "zod";

export const bodySettingsSchema = z.strictObject({
  /** 0 is none and 1 the default. */
  smoothing: z.number().min(0).max(4).default(1),
  footLock: z.boolean().default(true),
});
export type BodySettings = z.infer<typeof bodySettingsSchema>;
