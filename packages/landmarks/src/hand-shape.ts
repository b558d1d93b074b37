import { createHand, ease, FINGER_JOINTS, storeRotation } from "@mien/core";
import { MathUtils, type Quaternion, Vector3 } from "three";
import { fitFingers, fitThumb } from "./hand-fit.ts";
import { bonesFrom, CLOSING, fingerRanges, fingerRotations, LAST_JOINT_SHARE, pointsOf } from "./hand-joints.ts";
import { about, angleAbout, axesOf, limit, near, X } from "./rotations.ts";

// Everything here is of a left hand, as 21 points: the wrist, and then four for each finger from the thumb on.

export interface HandShape {
  /** How the palm is turned from the T-pose's. */
  palm: Quaternion;
  /** The 15 joints, each turning only about the axes that a real one has, and within its range. */
  fingers: Float32Array;
  /** The canonical hand's points in that shape, in metres from the wrist and in the palm's axes. */
  points: Vector3[];
}

const { DEG2RAD } = MathUtils;
const KNUCKLES = [5, 9, 13, 17];

/** The little finger's knuckle lies lower than the index finger's, which tilts the line through them. */
const KNUCKLE_ARCH = 12 * DEG2RAD;

/** How much the points in metres say about the palm and the thumb: of a flat hand, and of a fist. */
const METRIC_SHARE = [0.2, 0.6] as const;
/** The task understates a fist. */
const FIST_GAIN = 1.15;

const MIDDLE_KNUCKLE = new Vector3(...FINGER_JOINTS[6].offset);

/**
 * Solves a hand from the task's two accounts of it. Its points in the picture are right about a straight finger and
 * flatten a bent one. Its points in metres are right about a bent finger and bend a straight one.
 */
export function solveHand(pictured: Vector3[], metric: Vector3[]): HandShape {
  const [flat, deep] = [pictured, metric].map(inPalm);
  const closed = KNUCKLES.map((first) => closedness(bonesFrom(flat.points, first)));
  const metricShare = MathUtils.lerp(...METRIC_SHARE, closed.reduce((sum, value) => sum + value) / closed.length);
  const guess = {
    palm: flat.palm.slerp(deep.palm, metricShare),
    angles: KNUCKLES.map((first, i) =>
      guessFinger(bonesFrom(flat.points, first), bonesFrom(deep.points, first), closed[i], i),
    ),
    closed,
    points: flat.points.map((point, i) => point.clone().lerp(deep.points[i], metricShare)),
  };
  const { palm, angles } = fitFingers(guess, pictured);
  const rotations = angles.map(fingerRotations);
  const fingerPoints = rotations.flatMap((finger, i) => pointsOf(finger, i + 1));

  const fromGuess = palm.clone().invert().multiply(guess.palm);
  const seen = guess.points.map((point) => point.applyQuaternion(fromGuess));
  const thumb = fitThumb(seen, fingerPoints);
  const fingers = createHand();
  for (const [joint, rotation] of [thumb, ...rotations].flat().entries()) storeRotation(fingers, 4 * joint, rotation);
  return { palm, fingers, points: [new Vector3(), ...pointsOf(thumb, 0), ...fingerPoints] };
}

/** The palm's rotation, and the points in its axes at the canonical hand's size. */
function inPalm(points: Vector3[]): { palm: Quaternion; points: Vector3[] } {
  const fromWrist = points.map((point) => point.clone().sub(points[0]));
  const along = KNUCKLES.reduce((sum, knuckle) => sum.add(fromWrist[knuckle]), new Vector3());
  const palm = axesOf(along, fromWrist[5].clone().sub(fromWrist[17]).cross(along)).multiply(about(X, KNUCKLE_ARCH));
  const toPalm = palm.clone().invert();
  const scale = MIDDLE_KNUCKLE.length() / (fromWrist[9].length() || 1);
  return { palm, points: fromWrist.map((point) => point.applyQuaternion(toPalm).multiplyScalar(scale)) };
}

function closedness([first, second, third]: Vector3[]): number {
  return ease(first.angleTo(X) + first.angleTo(second) + second.angleTo(third), 30 * DEG2RAD, 110 * DEG2RAD);
}

function guessFinger(flat: Vector3[], deep: Vector3[], closed: number, finger: number): number[] {
  const [first, second, third] = [0, 1, 2].map((i) => {
    const [least, most] = [flat, deep].map((bones) => near(angleAbout(CLOSING, bones[i - 1] ?? X, bones[i]), 1));
    return MathUtils.lerp(least, most * MathUtils.lerp(1, FIST_GAIN, ease(most, 0.6, 1.2)), closed);
  });
  const spread = (1 - closed) * Math.asin((flat[0].z + flat[1].z + flat[2].z) / 3.001);
  const angles = [spread, first, (second + third) / (1 + LAST_JOINT_SHARE)];
  return fingerRanges(closed, finger).map((range, i) => limit(angles[i], range));
}
