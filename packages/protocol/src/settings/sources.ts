import { z } from "zod";
import { performerNameSchema } from "../names.ts";

export const UDP_DIALECTS = ["livelink", "ifacialmocap", "vtubestudio", "facecap", "vmc"] as const;
export type UdpDialect = (typeof UDP_DIALECTS)[number];

export const sourceSettingsSchema = z.strictObject({
  /** Sources that the user accepted or changed. */
  known: z
    .array(z.strictObject({ id: z.string(), performer: performerNameSchema, swapSides: z.boolean().default(false) }))
    .default([]),
  /** Addresses of phones that are asked to send. */
  phones: z.array(z.string()).default([]),
});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;
