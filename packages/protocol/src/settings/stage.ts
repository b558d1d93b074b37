import * as z from "zod";

export const stageSettingsSchema = z.strictObject({
  framing: z.enum(["face", "bust", "full"]).default("bust"),
  /** Null is transparent. */
  background: z
    .string()
    .regex(/^#[0-9a-f]{6}$/i, "expected a colour such as #00ff00")
    .nullable()
    .default(null),
  /** Seconds by which viewers hold the picture back, to line it up with a voice. */
  delay: z.number().min(0).max(10).default(0),
});
export type StageSettings = z.infer<typeof stageSettingsSchema>;
