import { ease, FACE_UNITS, type FaceWeights, faceToWeights, UNIT } from "@mien/core";
import { MathUtils, type Quaternion, Vector3 } from "three";
import type { Framing } from "./framing.ts";
import type { FaceLandmarks } from "./landmarks.ts";
import { about, axesOf, X } from "./rotations.ts";

/**
 * What the face task scores a unit at rest, and where ARKit would give 1, for both sides of a pair. The rests are those of
 * real faces, and the peaks are from renders of two avatars with known units. The task hardly moves a unit that is left out.
 */
const RANGES: Record<string, [rest: number, full: number]> = {
  browDown: [0.15, 0.85],
  browInnerUp: [0.05, 0.95],
  browOuterUp: [0.05, 0.85],
  eyeLookDown: [0.15, 1],
  eyeLookIn: [0.05, 0.85],
  eyeLookOut: [0.05, 0.85],
  eyeLookUp: [0.04, 0.5],
  eyeSquint: [0.25, 0.95],
  eyeWide: [0.03, 0.5],
  jawOpen: [0.01, 0.78],
  mouth: [0.01, 0.4],
  mouthDimple: [0.04, 1],
  mouthFrown: [0.01, 0.4],
  mouthFunnel: [0.02, 0.4],
  mouthLowerDown: [0.01, 0.65],
  mouthPress: [0.1, 1],
  mouthPucker: [0.1, 1],
  mouthShrugLower: [0.12, 0.9],
  mouthShrugUpper: [0.06, 0.7],
  mouthSmile: [0.01, 1],
  mouthUpperUp: [0.01, 0.85],
};
const SIDES = ["Left", "Right"] as const;
const RANGE_OF = FACE_UNITS.map((unit) => RANGES[unit.replace(/(Left|Right)$/, "")] ?? [0.02, 1]);

/** The task takes a lid that follows a downward look for this much of a blink. A shut lid also squints, and that one does not. */
const LOWERED_LID = 0.7;
/** A shut eye scores at least `least`, and `margin` more than the same eye when open. */
const SHUT = { least: 0.48, margin: 0.27 };
/** Open eyes score anything up to `most`, by their shape. It is learnt at these speeds, a second. */
const OPEN = { most: 0.5, rise: 0.06, fall: 0.3, noise: 0.04 };
/** Lids whose scores differ by less than the first are moving together, and by more than the second, winking. */
const WINK = { never: 0.2, sure: 0.32 };

const between = (score: number, rest: number, full: number): number =>
  MathUtils.clamp((score - rest) / (full - rest), 0, 1) || 0;

/** Turns the task's scores into ARKit's units. Its left is already the performer's own. */
export class FaceUnits {
  #open: number | null = null;

  solve(scores: FaceLandmarks["scores"], dt: number): FaceWeights {
    const face = FACE_UNITS.map((unit, i) => between(scores[unit], RANGE_OF[i][0], RANGE_OF[i][1]));
    const pairOf = (name: string): number[] => SIDES.map((side) => scores[name + side] ?? 0);
    const meanOf = (name: string): number => pairOf(name).reduce((left, right) => (left + right) / 2);
    const lids = Math.max(
      meanOf("eyeBlink") - LOWERED_LID * Math.max(meanOf("eyeLookDown") - meanOf("eyeSquint"), 0),
      0,
    );
    const [left, right] = pairOf("eyeBlink");
    const wink = ((left - right) / 2) * ease(Math.abs(left - right), WINK.never, WINK.sure);

    const open = this.#open ?? Math.min(lids, OPEN.most);
    const shut = Math.max(SHUT.least, open + SHUT.margin);
    // Eyes that are kept shut or winking teach nothing about open ones.
    const rise = lids + Math.abs(wink) < (open + shut) / 2 ? OPEN.rise : 0;
    this.#open = Math.min(MathUtils.clamp(lids, open - OPEN.fall * dt, open + rise * dt), OPEN.most);

    for (const [i, side] of SIDES.entries()) {
      const blink = between(lids + (i ? -wink : wink), open + OPEN.noise, shut);
      face[UNIT[`eyeBlink${side}`]] = blink;
      face[UNIT[`eyeSquint${side}`]] *= 1 - blink;
      face[UNIT[`eyeLookDown${side}`]] *= 1 - blink;
    }
    return faceToWeights(face);
  }
}

/** The face as the body's solving needs it. */
export interface HeadSight {
  /** From facing the camera, if that is level. */
  rotation: Quaternion;
  /** In pixels. */
  mouth: Vector3;
  /** Pixels a metre. */
  scale: number;
  /** In metres from the camera. */
  position: Vector3;
}

/** Points of the mesh that expressions hardly move. */
const MESH = {
  left: [263, 454],
  right: [33, 234],
  forehead: [10, 109, 338],
  cheeks: [205, 425],
  nose: [168],
  lip: [13],
};
/** From the middle of `MESH.left` to that of `MESH.right`, in metres. */
const FACE_SPAN = 0.12;
/** On an upright head, the mesh leans forward by this much from the cheeks to the forehead. */
const BROW_SLOPE = 10 * MathUtils.DEG2RAD;

/** It goes by the mesh and not by the task's own matrix, which understates a turn and depends on the crop. */
export function findHead({ points }: FaceLandmarks, framing: Framing): HeadSight {
  const middle = (places: number[]): Vector3 =>
    places.reduce((sum, place) => sum.add(framing.pixels(points[place])), new Vector3()).divideScalar(places.length);
  const across = middle(MESH.left).sub(middle(MESH.right));
  const scale = Math.max(across.length() / FACE_SPAN, 1);
  const nose = middle(MESH.nose);
  // The task sees a head that is high in the picture from below.
  const height = about(X, Math.atan2(nose.y, framing.focalLength));
  return {
    rotation: height
      .multiply(axesOf(across, middle(MESH.forehead).sub(middle(MESH.cheeks))))
      .multiply(about(X, -BROW_SLOPE)),
    mouth: middle(MESH.lip).setZ(0),
    scale,
    position: nose.setZ(-framing.focalLength).divideScalar(scale),
  };
}
