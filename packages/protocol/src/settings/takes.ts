import * as z from "zod";

export const slateSchema = z.string().trim().min(1).max(100);

export const takeSettingsSchema = z.strictObject({
  /** Takes are named after it, with the next free number. */
  slate: slateSchema.default("take"),
});
export type TakeSettings = z.infer<typeof takeSettingsSchema>;
