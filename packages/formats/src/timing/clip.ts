import type { Frame } from "@mien/core";
import { frameBetween } from "./frame-between.ts";

/** Times closer than this are the same moment. Timecodes resolve 17 µs. */
export const SAME_MOMENT = 1e-5;
/** How far outside a clip to look for the frames on either side of its ends. Performers' frames interleave loosely. */
export const CLIP_MARGIN = 2;

/**
 * Keeps the frames from `from` to `until`, and adds one at each end that falls between two, so that the length is exact.
 * A frame that is no later than its performer's last is left out.
 */
export async function* clip(frames: AsyncIterable<Frame>, from: number, until: number): AsyncGenerator<Frame> {
  const newest = new Map<string, Frame>();
  for await (const frame of frames) {
    const previous = newest.get(frame.performer);
    if (previous && frame.t <= previous.t + SAME_MOMENT) continue;
    newest.set(frame.performer, frame);
    const passes = (t: number): boolean => !!previous && previous.t < t - SAME_MOMENT && frame.t > t + SAME_MOMENT;
    if (previous && passes(from)) yield frameBetween(previous, frame, from);
    if (previous && passes(until)) yield frameBetween(previous, frame, until);
    if (frame.t >= from - SAME_MOMENT && frame.t <= until + SAME_MOMENT) yield frame;
    if (frame.t > until + CLIP_MARGIN) return;
  }
}
