import * as z from "zod";

export const slateSchema = z.string().trim().min(1).max(100);

export const takeSettingsSchema = z.strictObject({
  /** Takes are named after it, with the next free number. */
  slate: slateSchema.default("take"),
  /** Seconds that the studio asks for. A request that gives none has none. */
  countIn: z.number().min(0).max(60).default(3),
});
