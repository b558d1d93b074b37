import { writeFile } from "node:fs/promises";
import { type PictureOptions, VIDEO_FPS, type VideoFormat, type VideoPlan } from "@mien/api";
import { UserError } from "@mien/core";
import { type Conversion, convert } from "../convert.ts";
import type { ConvertOptions, Job } from "../job.ts";
import type { StageSetting } from "../stage-setting.ts";
import { planVideo } from "./plan-video.ts";
import { videoRecords } from "./video-records.ts";

export interface VideoOptions extends Omit<ConvertOptions, "avatar">, PictureOptions, StageSetting {
  format: VideoFormat;
}

/**
 * Makes a motion file's video data, as `VideoPlan` describes it, and has `draw` write the output from that. Drawing needs
 * a browser, so without `draw` the output is the data itself.
 */
export async function convertToVideo(
  input: string,
  output: string,
  options: VideoOptions,
  draw: (path: string, data: AsyncIterable<Uint8Array>) => Promise<void> = writeFile,
): Promise<Conversion> {
  const { format, fps = VIDEO_FPS.usual, size, background } = options;
  const refuse = (message: string, hint: string): UserError =>
    new UserError("VIDEO_OPTIONS_INVALID", message, { hint });
  if (fps < VIDEO_FPS.min || fps > VIDEO_FPS.max)
    throw refuse(`A video cannot have ${fps} frames a second.`, `Give ${VIDEO_FPS.min} to ${VIDEO_FPS.max}.`);
  if (format !== "png" && size.some((side) => side % 2 === 1)) {
    const even = size.map((side) => side + (side % 2)).join("x");
    throw refuse(`A video's sides are even numbers, and ${size.join("x")} has an odd one.`, `Use ${even}.`);
  }
  if (format === "mp4" && background === "transparent")
    throw refuse("An MP4 cannot be transparent.", "Export a WebM or a PNG, or give a colour to key out.");

  let plan: VideoPlan | undefined;
  async function write(path: string, job: Job): Promise<void> {
    const planned = await planVideo(job, { ...options, fps: job.fps ?? fps });
    plan = planned.plan;
    await draw(path, videoRecords(job, planned));
  }
  const { warnings } = await convert(
    input,
    output,
    { ...options, fps },
    { write, shared: true, dropsVoice: true, drawn: true },
  );
  const frames = plan?.frameCount ?? 0;
  return { frames, seconds: frames / (plan?.fps ?? fps), warnings };
}
