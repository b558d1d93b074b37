import { FACE_PARTS, FACE_UNITS } from "@mien/core";
import * as z from "zod";
import { calibratedSourceSchema, calibrationFields } from "./calibrations.ts";

const fraction = z.number().min(0).max(1);
const coordinate = z.number().min(-1e6).max(1e6);

export const faceWeightsSchema = z.partialRecord(z.enum(FACE_UNITS), fraction);

const faceCalibrationSchema = z.strictObject({
  source: calibratedSourceSchema,
  /** Each unit's value at rest. */
  neutral: faceWeightsSchema.default({}),
  /** The value that counts as 1. */
  peak: faceWeightsSchema.default({}),
  /** The head's rotation and position that count as straight ahead. */
  head: z.tuple([coordinate, coordinate, coordinate, coordinate]).nullable().default(null),
  headPosition: z.tuple([coordinate, coordinate, coordinate]).nullable().default(null),
});
export type FaceCalibration = z.infer<typeof faceCalibrationSchema>;

/** What is left out comes from the next wider part. */
const tuningSchema = z
  .strictObject({
    gain: z.number().min(0).max(4),
    /** The output's lowest and highest value. */
    range: z.tuple([fraction, fraction]),
    /** An exponent: below 1 responds sooner, above 1 later. */
    curve: z.number().min(0.2).max(5),
    /** 0 is none and 1 the default. */
    smoothing: z.number().min(0).max(4),
    mute: z.boolean(),
  })
  .partial();
export type Tuning = z.infer<typeof tuningSchema>;

export const faceSettingsSchema = z.strictObject({
  ...calibrationFields(faceCalibrationSchema),
  tuning: z.partialRecord(z.enum(FACE_PARTS), tuningSchema).default({}),
  /** 0 is none and 1 the default. */
  headSmoothing: z.number().min(0).max(4).default(1),
  /** Rescales the lids of a phone that has no calibration, by its blinks. */
  fitLids: z.boolean().default(true),
  linkBlinks: z.boolean().default(false),
  correction: z.boolean().default(true),
  idle: z.boolean().default(true),
});
export type FaceSettings = z.infer<typeof faceSettingsSchema>;
