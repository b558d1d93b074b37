import { ease, FINGER_JOINTS } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { about, axesOf, type Range, X, Y, Z } from "./rotations.ts";

// How a left hand can move: each joint only about the axes that a real one has, and within its range.

const { DEG2RAD } = MathUtils;

export const CLOSING = new Vector3(0, 0, -1);
/** One tendon bends both outer joints, the last by this share of the other. */
export const LAST_JOINT_SHARE = 0.6;

const KNUCKLE: Range = [-10, 90];
const MIDDLE_JOINT: Range = [0, 105];
/** Toward the thumb, from the index finger on. */
const SPREAD: Range[] = [
  [-5, 22],
  [-12, 12],
  [-16, 4],
  [-30, 6],
];

/** The thumb's bone in the palm swings out from the fingers and down from the palm's plane; then its two joints curl. */
export const THUMB_RANGES: Range[] = [
  [5, 65],
  [0, 55],
  [-15, 60],
  [-15, 75],
];
const FLAT_THUMB = new Vector3(1, 0, 1).normalize();
const FLAT_PAD = new Vector3(0.5, -0.6, -0.6);
const OPPOSED_PAD = new Vector3(0.35, -0.1, -0.92);
const FROM_FLAT_THUMB = axesOf(FLAT_THUMB, FLAT_PAD).invert();
const THUMB_HINGE = FLAT_THUMB.clone().cross(FLAT_PAD).normalize();

/** The ranges of a finger's three angles, from the index finger on. Fingers come together as they close, from 0 to 1. */
export function fingerRanges(closed: number, finger: number): Range[] {
  const [least, most] = SPREAD[finger];
  return [[(1 - closed) * least, (1 - closed) * most], KNUCKLE, MIDDLE_JOINT];
}

export function fingerRotations([spread, knuckle, middle]: number[]): Quaternion[] {
  return [
    about(Y, -spread).multiply(about(CLOSING, knuckle)),
    about(CLOSING, middle),
    about(CLOSING, LAST_JOINT_SHARE * middle),
  ];
}

export function thumbRotations([out, down, ...curls]: number[]): Quaternion[] {
  const along = X.clone().applyAxisAngle(Z, -down).applyAxisAngle(Y, -out);
  // The pad rolls round to face the fingers as the thumb goes under the palm.
  const pad = FLAT_PAD.clone().lerp(OPPOSED_PAD, ease(down, 10 * DEG2RAD, 45 * DEG2RAD));
  return [axesOf(along, pad).multiply(FROM_FLAT_THUMB), ...curls.map((curl) => about(THUMB_HINGE, curl))];
}

/** The four points of a canonical finger with these rotations. The thumb is finger 0. */
export function pointsOf(rotations: Quaternion[], finger: number): Vector3[] {
  const points = [new Vector3().fromArray(FINGER_JOINTS[3 * finger].offset)];
  const turn = new Quaternion();
  for (const [i, rotation] of rotations.entries()) {
    const bone = new Vector3().fromArray(FINGER_JOINTS[3 * finger + i].bone);
    points.push(bone.applyQuaternion(turn.multiply(rotation)).add(points[i]));
  }
  return points;
}

/** The directions of the three bones that start at this place in a hand's 21 points. */
export function bonesFrom(points: Vector3[], first: number): Vector3[] {
  return [first, first + 1, first + 2].map((place) => points[place + 1].clone().sub(points[place]).normalize());
}
