import { FACE_UNITS, type FaceUnit, faceToWeights, median, OPPOSITE_UNIT, partHolds, UNIT } from "@mien/core";
import type { FaceCalibration } from "@mien/settings";

/** Blinks vary a lot in height, so a lid counts as shut at this share of the median one. */
export const BLINK_SATURATION = 0.8;
/** A rise from rest of less than this was not an attempt at the unit. */
const LEAST_RISE = 0.3;
/** No unit is magnified beyond the inverse of this. */
const LEAST_SPAN = 0.4;
/** The highest frames are passed over, as they may be glitches. */
const GLITCH_FRAMES = 3;

/** The height of one lid in each blink of both. */
function blinkHeights(faces: readonly Float32Array[], rest: number[], lid: number): number[] {
  const heights: number[] = [];
  let height = 0;
  for (const face of faces) {
    const rise = Math.min(face[lid] - rest[lid], face[OPPOSITE_UNIT[lid]] - rest[OPPOSITE_UNIT[lid]]);
    if (rise > LEAST_RISE) height = Math.max(height, face[lid]);
    else if (height > 0) {
      heights.push(height);
      height = 0;
    }
  }
  return heights;
}

/** 0 for a unit that was not tried. */
function peakOf(faces: readonly Float32Array[], rest: number[], name: FaceUnit): number {
  const unit = UNIT[name];
  // Gaze is an angle, and mouthClose takes jawOpen's gain.
  if (partHolds("gaze", name) || name === "mouthClose") return 0;
  if (name === "eyeBlinkLeft" || name === "eyeBlinkRight") {
    const heights = blinkHeights(faces, rest, unit);
    return heights.length > 0 ? BLINK_SATURATION * median(heights) : 0;
  }
  const highest =
    Float32Array.from(faces, (face) => face[unit])
      .sort()
      .at(-1 - GLITCH_FRAMES) ?? 0;
  return highest - rest[unit] < LEAST_RISE ? 0 : Math.max(highest, rest[unit] + LEAST_SPAN);
}

/** The units that left their rest by enough to count as tried. */
export function findMovedUnits(faces: readonly Float32Array[], { neutral }: FaceCalibration): FaceUnit[] {
  return FACE_UNITS.filter((name, unit) => faces.some((face) => face[unit] - (neutral[name] ?? 0) >= LEAST_RISE));
}

/** Adds to a neutral calibration the peaks that a performer reached while making faces. Untried units keep theirs. */
export function measureRange(faces: readonly Float32Array[], calibration: FaceCalibration): FaceCalibration {
  const rest = FACE_UNITS.map((name) => calibration.neutral[name] ?? 0);
  const peaks = FACE_UNITS.map((name) => peakOf(faces, rest, name));
  // A side that was not tried takes its twin's peak, or the face would be lopsided.
  const reached = peaks.map((peak, unit) => Math.min(peak || peaks[OPPOSITE_UNIT[unit]], 1));
  return { ...calibration, peak: { ...calibration.peak, ...faceToWeights(reached) } };
}
