import { createFrame, type Frame, interpolateFrame } from "@mien/core";
import { MathUtils } from "three";

/** A new frame for the time `t`, which holds the nearer one if it lies outside the two. */
export function frameBetween(before: Frame, after: Frame, t: number): Frame {
  const frame = createFrame();
  const span = after.t - before.t;
  interpolateFrame(frame, before, after, span > 0 ? MathUtils.clamp((t - before.t) / span, 0, 1) : 1);
  frame.t = t;
  return frame;
}
