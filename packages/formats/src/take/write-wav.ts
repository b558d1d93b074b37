import { writeFile } from "node:fs/promises";
import { UserError } from "@mien/core";
import { cutWav } from "@mien/takes";
import type { Job } from "../job.ts";
import { soundOf } from "./open-take.ts";

/** The audio from the first frame to the last of what the same options export, so that the two line up. */
export async function writeWav(path: string, { motion, frames, start, options }: Job): Promise<void> {
  const voiced = soundOf(motion);
  const track = await voiced?.open();
  if (!voiced || !track) {
    throw new UserError("AUDIO_NOT_FOUND", `${motion.path} has no audio.`, {
      hint: "A take has audio if it was recorded with the studio's microphone on, or had a WAV attached.",
    });
  }
  let seconds = 0;
  for await (const { t } of frames) seconds = t;
  const from = start - voiced.shift;
  await writeFile(path, cutWav(track, { from, until: from + seconds }).read(), { signal: options.signal });
}
