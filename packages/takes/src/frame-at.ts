import { createFrame, type Frame, interpolateFrame, UserError } from "@mien/core";
import type { Take } from "./take.ts";

/** Wider than any step between the frames of a running show. */
export const NEIGHBOUR_SECONDS = 0.5;

/** The moment between two frames, or the nearer of them where it lies outside. */
export function frameBetween(before: Frame, after: Frame, t: number): Frame {
  if (t <= before.t) return before;
  if (t >= after.t) return after;
  const frame = createFrame();
  interpolateFrame(frame, before, after, (t - before.t) / (after.t - before.t));
  return frame;
}

export async function frameAt(take: Take, performer: string, t: number): Promise<Frame> {
  let before: Frame | undefined;
  for await (const frames of take.frames({ from: t - NEIGHBOUR_SECONDS, until: t + NEIGHBOUR_SECONDS, performer })) {
    for (const frame of frames) {
      if (frame.t >= t) return frameBetween(before ?? frame, frame, t);
      before = frame;
    }
  }
  if (before) return before;
  throw new UserError("MOMENT_NOT_FOUND", `${take.path} has no frame at ${t} s.`, {
    hint: `Pick a time from 0 to ${take.info.duration.toFixed(2)} s, outside its gaps.`,
  });
}
