import type { Frame } from "@mien/core";
import { packFrames } from "@mien/stream";
import { readSamples } from "@mien/takes";
import type { Job } from "../job.ts";
import { CLIP_MARGIN } from "../motion/resample.ts";
import type { PlannedVideo } from "./plan-video.ts";

/** A video's data, as `VideoPlan` describes it. Only a few seconds of it are in memory at a time. */
export async function* videoRecords(job: Job, { plan, files, sound }: PlannedVideo): AsyncGenerator<Uint8Array> {
  yield* record(Buffer.from(JSON.stringify(plan)));
  for (const file of files) yield* record(file);
  const seconds = plan.frameCount / plan.fps;
  let second = 0;
  for await (const frames of bySecond(job.frames, plan.fps, Math.ceil(seconds))) {
    yield* record(await packFrames(frames));
    if (sound) {
      const { rate } = sound.track.format;
      const first = Math.round(sound.start * rate) + second * rate;
      const samples = await readSamples(sound.track, first, Math.round(Math.min(1, seconds - second) * rate));
      yield* record(new Uint8Array(samples.buffer));
    }
    second++;
  }
}

function record(bytes: Uint8Array): Uint8Array[] {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(bytes.length);
  return [length, bytes];
}

/** Performers' frames interleave loosely, so a second is given only once a later one is well under way. */
async function* bySecond(frames: AsyncIterable<Frame>, fps: number, count: number): AsyncGenerator<Frame[]> {
  const waiting: Frame[][] = [];
  let given = 0;
  for await (const frame of frames) {
    const second = Math.floor(Math.round(frame.t * fps) / fps);
    for (; second > given + CLIP_MARGIN && given < count; given++) yield waiting.shift() ?? [];
    if (given === count) return;
    if (second < given) continue;
    waiting[second - given] ??= [];
    waiting[second - given].push(frame);
  }
  for (; given < count; given++) yield waiting.shift() ?? [];
}
