import { type FaceWeights, faceFromWeights, faceToWeights, quantile, swapFaceSides, UNIT } from "@mien/core";
import type { FaceCalibration, SidesVerdict } from "@mien/protocol";

const SIDED_PAIRS = [
  [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight],
  [UNIT.mouthLeft, UNIT.mouthRight],
];
/** The least that a pair must lean one way, beyond its lean at rest. */
const CLEAR_LEAN = 0.2;

/** Judges a source by faces of someone who was asked to wink their left eye and to push their mouth to their left. */
export function judgeSides(faces: readonly Float32Array[], { neutral }: FaceCalibration): SidesVerdict {
  const rest = faceFromWeights(neutral);
  let left = false;
  let right = false;
  for (const [own, twin] of SIDED_PAIRS) {
    const leans = faces.map((face) => face[own] - face[twin] - (rest[own] - rest[twin]));
    left ||= quantile(leans, 0.9) > CLEAR_LEAN;
    right ||= quantile(leans, 0.1) < -CLEAR_LEAN;
  }
  if (left === right) return "unclear";
  return left ? "correct" : "swapped";
}

function swapWeights(weights: FaceWeights): FaceWeights {
  const face = faceFromWeights(weights);
  swapFaceSides(face, face);
  return faceToWeights(face);
}

/** The same calibration for a source whose sides have since been swapped. */
export function mirrorCalibration({ neutral, peak, head, headPosition }: FaceCalibration): FaceCalibration {
  return {
    neutral: swapWeights(neutral),
    peak: swapWeights(peak),
    head: head && [head[0], -head[1], -head[2], head[3]],
    headPosition: headPosition && [-headPosition[0], headPosition[1], headPosition[2]],
  };
}
