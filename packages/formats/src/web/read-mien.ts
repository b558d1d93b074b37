import { type Frame, UserError } from "@mien/core";
import { readBytes } from "@mien/files";
import { readWebTake, WEB_TAKE_LIMITS, type WebTake, webTakeTooLarge } from "@mien/stream";
import type { AudioTrack } from "@mien/takes";
import type { Input, Warn } from "../input.ts";
import type { Reading } from "../motion/motion.ts";

export async function readMien({ name, size }: Input, warn: Warn): Promise<{ take: WebTake; sound?: AudioTrack }> {
  if (size > WEB_TAKE_LIMITS.bytes) throw webTakeTooLarge(name);
  const take = readWebTake(await readBytes(name, WEB_TAKE_LIMITS.bytes), name);
  if (!take.voice) return { take };
  try {
    return { take, sound: await (await import("./opus.ts")).decodeVoice(take.voice, name) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warn(`${error.message} It was left out.`);
    return { take };
  }
}

/** Every performer's frames, in the order of their times. */
export async function* webTakeFrames(
  { performers, duration }: WebTake,
  { onProgress }: Reading = {},
): AsyncGenerator<Frame> {
  const tracks = performers.map(function* ({ starts, frames }): Generator<Frame, undefined> {
    let newest = 0;
    for (const run of starts.keys()) {
      if (duration > 0) onProgress?.(starts[run] / duration);
      for (const frame of frames(run)) {
        // Rounding may put a run's last frame a tick past the next one's start, or the end.
        newest = frame.t = Math.min(duration, Math.max(newest, frame.t));
        yield frame;
      }
    }
  });
  const heads = tracks.map((track) => track.next().value);
  for (;;) {
    const times = heads.map((frame) => frame?.t ?? Infinity);
    const earliest = times.indexOf(Math.min(...times));
    const frame = heads[earliest];
    if (!frame) return;
    yield frame;
    heads[earliest] = tracks[earliest].next().value;
  }
}
