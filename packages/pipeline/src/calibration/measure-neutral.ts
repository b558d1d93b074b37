import { FACE_UNITS, type FaceUnit, faceToWeights, median, partHolds, quantile, UNIT } from "@mien/core";
import type { SourceFace } from "@mien/events";
import type { FaceCalibration } from "@mien/settings";
import { Quaternion } from "three";
import { BLINK_SATURATION } from "./measure-range.ts";

export type MeasuredFace = Pick<SourceFace, "units" | "head" | "headPosition">;

/** Rest is set toward the top of a unit's wobble, so that a resting face reads as zero and not as half its noise. */
const REST_QUANTILE = 0.75;
/** Lids this far below their median height are in a blink. */
const BLINKING = 0.1;
/** The median height of real blinks, which stands in until the performer's own are measured. */
const USUAL_BLINK = 0.82;

function medianOfEach(vectors: Float32Array[], size: number): number[] {
  return Array.from({ length: size }, (_, i) => median(vectors.map((vector) => vector[i])));
}

function restingHead(heads: Float32Array[]): FaceCalibration["head"] {
  if (heads.length === 0) return null;
  const first = new Quaternion().fromArray(heads[0]);
  const aligned = heads.map((head) =>
    new Quaternion().fromArray(head).dot(first) < 0 ? head.map((part) => -part) : head,
  );
  const { x, y, z, w } = new Quaternion().fromArray(medianOfEach(aligned, 4)).normalize();
  return [x, y, z, w];
}

function restingPosition(positions: Float32Array[]): FaceCalibration["headPosition"] {
  if (positions.length === 0) return null;
  const [x, y, z] = medianOfEach(positions, 3);
  return [x, y, z];
}

/** Calibrates from a second or two of a resting face, which may blink. The peaks of an `earlier` calibration stay. */
export function measureNeutral(
  faces: readonly MeasuredFace[],
  earlier: FaceCalibration | null = null,
): FaceCalibration {
  const lidsOf = ({ units }: MeasuredFace): number => (units[UNIT.eyeBlinkLeft] + units[UNIT.eyeBlinkRight]) / 2;
  const usualLids = median(faces.map(lidsOf));
  const open = faces.filter((face) => lidsOf(face) < usualLids + BLINKING);
  const neutral = FACE_UNITS.map((name, unit) => {
    const values = open.map(({ units }) => units[unit]);
    return Math.min(Math.max(quantile(values, partHolds("gaze", name) ? 0.5 : REST_QUANTILE), 0), 1);
  });
  const blink = BLINK_SATURATION * USUAL_BLINK;
  return {
    neutral: faceToWeights(neutral),
    peak: { eyeBlinkLeft: blink, eyeBlinkRight: blink, ...earlier?.peak },
    head: restingHead(faces.flatMap(({ head }) => (head ? [head] : []))),
    headPosition: restingPosition(faces.flatMap(({ headPosition }) => (headPosition ? [headPosition] : []))),
  };
}

/** A unit that spreads over more than this, blinks and glances apart, belongs to a face that is not at rest. */
const RESTLESS = 0.25;

/** A unit that moved too much for these faces to be a neutral, if there is one. */
export function findRestlessUnit(faces: readonly MeasuredFace[]): FaceUnit | undefined {
  return FACE_UNITS.find((name, unit) => {
    const values = faces.map(({ units }) => units[unit]);
    return !partHolds("eye", name) && quantile(values, 0.85) - quantile(values, 0.15) > RESTLESS;
  });
}
