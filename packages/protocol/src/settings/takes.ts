import { z } from "zod";

export const takeSettingsSchema = z.strictObject({
  slate: z.string().max(100).default("take"),
});
export type TakeSettings = z.infer<typeof takeSettingsSchema>;
