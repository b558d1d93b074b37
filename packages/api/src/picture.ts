import type { Problem } from "@mien/core";
import { stageSettingsSchema } from "@mien/settings";
import * as z from "zod";

/** The workspace's folders of files that the stage shows besides avatars. */
export const STAGE_FILES = {
  backgrounds: { pattern: /\.(png|jpe?g|webp)$/i, kinds: "a PNG, JPEG or WebP picture", maxBytes: 16 * 2 ** 20 },
  props: { pattern: /\.glb$/i, kinds: "a GLB", maxBytes: 16 * 2 ** 20 },
} as const;
export type StageFolder = keyof typeof STAGE_FILES;

export const MAX_PICTURE_SIDE = 8192;
export const MAX_PICTURE_PIXELS = 25e6;

/** `PUT /stage/shot`. */
export const shotRequestSchema = z.strictObject({
  /** A preset or a saved shot. */
  name: z.string(),
  /** Seconds, in place of `stage.glide`. */
  glide: stageSettingsSchema.shape.glide.unwrap().optional(),
});

export interface StageStatus {
  /** The preset or saved shot that viewers see. A cue or a take on air may have put it in the place of the setting. */
  shot: string;
  /** The props that are shown. */
  props: string[];
  /** Why a file cannot be shown, by its path in the workspace. */
  problems: Record<string, Problem>;
}
