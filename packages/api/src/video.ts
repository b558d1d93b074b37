import { LOOKS, type StageState } from "@mien/settings";
import * as z from "zod";

export const VIDEO_FORMATS = ["mp4", "webm", "png"] as const;
export type VideoFormat = (typeof VIDEO_FORMATS)[number];

const VIDEO_SIDE = { min: 16, max: 4096 };
export const VIDEO_FPS = { min: 1, usual: 30, max: 120 };
export const MAX_VIDEO_SECONDS = 4 * 3600;

const isSide = (pixels: number): boolean => pixels >= VIDEO_SIDE.min && pixels <= VIDEO_SIDE.max;

/** How a take is to be drawn. Every value is text, as in a query or a command's arguments. */
export const pictureOptionsSchema = z.object({
  size: z
    .string()
    .regex(/^\d+[x×]\d+$/i, "expected a width and a height, such as 1080x1920")
    .transform((text) => text.split(/\D/).map(Number))
    .refine((sides) => sides.every(isSide), `each side is ${VIDEO_SIDE.min} to ${VIDEO_SIDE.max} pixels`)
    .prefault("1920x1080"),
  /** A preset or a saved shot for the whole video, in place of the take's own shots. */
  shot: z.string().max(64).optional(),
  /** In place of the take's own. `current` is the workspace's look, light and background as they are now. */
  look: z.enum([...LOOKS, "current"]).optional(),
  background: z
    .string()
    .regex(/^(#[\da-f]{6}|transparent)$/i, "expected a colour such as #00ff00, or transparent")
    .toLowerCase()
    .optional(),
});
export type PictureOptions = z.output<typeof pictureOptionsSchema>;

/**
 * Video data is all that a browser needs to draw one video, in the order in which it needs it. It is a run of records,
 * each after its length as a little-endian 32-bit number:
 *
 * 1. This plan, as JSON.
 * 2. Each of its `files`.
 * 3. For each second, everyone's frames as `packFrames` writes them, and then, if there is sound, its 16-bit samples.
 */
export interface VideoPlan {
  format: VideoFormat;
  width: number;
  height: number;
  fps: number;
  frameCount: number;
  /** Whether the file keeps an alpha channel. */
  transparent: boolean;
  sound: { rate: number; channels: number } | null;
  /** The names by which `performers` and `stage` refer to files. */
  files: string[];
  /** From the left of the picture. */
  performers: { name: string; file: string; mapping: unknown }[];
  /** The stage from each of these frames on. The first is at frame 0. */
  stage: { frame: number; state: StageState }[];
}
