import { swapFaceSides } from "@mien/core";
import type { SourceFace } from "../source-frames.ts";

/** Turns ARKit's mirror image into the performer's own face and head, in place. */
export function unmirrorFace({ units, head, headPosition }: SourceFace): void {
  swapFaceSides(units, units);
  // Subtracting from zero never makes a negative zero.
  if (head) {
    head[1] = 0 - head[1];
    head[2] = 0 - head[2];
  }
  if (headPosition) headPosition[0] = 0 - headPosition[0];
}
