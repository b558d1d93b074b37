import { ease, UNIT } from "@mien/core";

/** Lids that differ by less than the first are blinking together, and by more than the second, winking. */
const TOGETHER = 0.25;
const WINKING = 0.5;

/** Makes both lids move as one, in place, unless they differ enough to be a wink. */
export function linkBlinks(face: Float32Array): void {
  const left = face[UNIT.eyeBlinkLeft];
  const right = face[UNIT.eyeBlinkRight];
  const mean = (left + right) / 2;
  const most = Math.max(left, right);
  // Open eyes meet in the middle; closing ones follow the further lid, so that a blink still shuts.
  const linked = mean + (most - mean) * most;
  const link = 1 - ease(Math.abs(left - right), TOGETHER, WINKING);
  face[UNIT.eyeBlinkLeft] = left + (linked - left) * link;
  face[UNIT.eyeBlinkRight] = right + (linked - right) * link;
}
