import { createHand, ease, FINGER_JOINTS, storeRotation } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { about, angleAbout, axesOf, limit, near, type Range, X, Y, Z } from "./rotations.ts";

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
const CLOSING = new Vector3(0, 0, -1);

/** The little finger's knuckle lies lower than the index finger's, which tilts the line through them. */
const KNUCKLE_ARCH = 12 * DEG2RAD;

const KNUCKLE: Range = [-10, 90];
const MIDDLE_JOINT: Range = [0, 105];
/** One tendon bends both outer joints, the last by this share of the other. */
const LAST_JOINT_SHARE = 0.6;
/** How much the points in metres say about the palm and the thumb: of a flat hand, and of a fist. */
const METRIC_SHARE = [0.2, 0.6] as const;
/** The task understates a fist. */
const FIST_GAIN = 1.15;
/** Toward the thumb, from the index finger on. */
const SPREAD: Range[] = [
  [-5, 22],
  [-12, 12],
  [-16, 4],
  [-30, 6],
];

/** The thumb's bone in the palm swings out from the fingers and down from the palm's plane; then its two joints curl. */
const THUMB: Range[] = [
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
/** How much each point of the thumb counts in fitting it, from its second joint to its tip. */
const THUMB_WEIGHTS = [0.1, 0.3, 1];

/** Metres from the thumb's tip to a finger. */
const THUMB_TOUCH = { sure: 0.02, never: 0.045 };

const MIDDLE_KNUCKLE = new Vector3(...FINGER_JOINTS[6].offset);

/**
 * Solves a hand from the task's two accounts of it. Its points in the picture are right about a straight finger and
 * flatten a bent one. Its points in metres are right about a bent finger and bend a straight one.
 */
export function solveHand(pictured: Vector3[], metric: Vector3[]): HandShape {
  const [flat, deep] = [pictured, metric].map(inPalm);
  const closed = KNUCKLES.map((first) => closedness(bonesFrom(flat.points, first)));
  const rotations = KNUCKLES.map((first, i) =>
    solveFinger(bonesFrom(flat.points, first), bonesFrom(deep.points, first), closed[i], SPREAD[i]),
  );
  const fingerPoints = rotations.flatMap((finger, i) => pointsOf(finger, i + 1));

  const metricShare = MathUtils.lerp(...METRIC_SHARE, closed.reduce((sum, value) => sum + value) / closed.length);
  const seen = flat.points.map((point, i) => point.clone().lerp(deep.points[i], metricShare));
  const thumb = solveThumb(seen, fingerPoints);
  const fingers = createHand();
  for (const [joint, rotation] of [thumb, ...rotations].flat().entries()) storeRotation(fingers, 4 * joint, rotation);
  return {
    palm: flat.palm.slerp(deep.palm, metricShare),
    fingers,
    points: [new Vector3(), ...pointsOf(thumb, 0), ...fingerPoints],
  };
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

const bonesFrom = (points: Vector3[], first: number): Vector3[] =>
  [0, 1, 2].map((i) =>
    points[first + i + 1]
      .clone()
      .sub(points[first + i])
      .normalize(),
  );

/** The four points of a canonical finger with these rotations. */
function pointsOf(rotations: Quaternion[], finger: number): Vector3[] {
  const points = [new Vector3(...FINGER_JOINTS[3 * finger].offset)];
  const turn = new Quaternion();
  for (const [i, rotation] of rotations.entries())
    points.push(
      new Vector3(...FINGER_JOINTS[3 * finger + i].bone).applyQuaternion(turn.multiply(rotation)).add(points[i]),
    );
  return points;
}

function closedness([first, second, third]: Vector3[]): number {
  return ease(first.angleTo(X) + first.angleTo(second) + second.angleTo(third), 30 * DEG2RAD, 110 * DEG2RAD);
}

function solveFinger(flat: Vector3[], deep: Vector3[], closed: number, spreadRange: Range): Quaternion[] {
  const [first, second, third] = [0, 1, 2].map((i) => {
    const [least, most] = [flat, deep].map((bones) => near(angleAbout(CLOSING, bones[i - 1] ?? X, bones[i]), 1));
    return MathUtils.lerp(least, most * MathUtils.lerp(1, FIST_GAIN, ease(most, 0.6, 1.2)), closed);
  });
  const knuckle = limit(first, KNUCKLE);
  const middle = limit((second + third) / (1 + LAST_JOINT_SHARE), MIDDLE_JOINT);
  // Fingers come together as they close.
  const spread = (1 - closed) * limit(Math.asin((flat[0].z + flat[1].z + flat[2].z) / 3.001), spreadRange);
  return [
    about(Y, -spread).multiply(about(CLOSING, knuckle)),
    about(CLOSING, middle),
    about(CLOSING, LAST_JOINT_SHARE * middle),
  ];
}

function thumbRotations([out, down, ...curls]: number[]): Quaternion[] {
  const along = X.clone().applyAxisAngle(Z, -down).applyAxisAngle(Y, -out);
  // The pad rolls round to face the fingers as the thumb goes under the palm.
  const pad = FLAT_PAD.clone().lerp(OPPOSED_PAD, ease(down, 10 * DEG2RAD, 45 * DEG2RAD));
  return [axesOf(along, pad).multiply(FROM_FLAT_THUMB), ...curls.map((curl) => about(THUMB_HINGE, curl))];
}

/** Fits the thumb to where it was seen beside the nearest fingers, so that a pinch closes and a fist's thumb lies on it. */
function solveThumb(seen: Vector3[], fingerPoints: Vector3[]): Quaternion[] {
  const shift = new Vector3();
  let total = 0;
  let nearest = Number.POSITIVE_INFINITY;
  for (const [i, point] of fingerPoints.entries()) {
    const distance = seen[5 + i].distanceTo(seen[4]);
    const weight = 1 / (distance + 0.003) ** 4;
    shift.addScaledVector(point, weight).addScaledVector(seen[5 + i], -weight);
    total += weight;
    nearest = Math.min(nearest, distance);
  }
  // A thumb that touches nothing only points as it was seen to, since the canonical one has lengths of its own.
  const end = new Vector3(...FINGER_JOINTS[0].offset);
  const targets = bonesFrom(seen, 1).map((bone, i) =>
    end.addScaledVector(bone, Math.hypot(...FINGER_JOINTS[i].bone)).clone(),
  );
  targets[2].lerp(shift.divideScalar(total).add(seen[4]), ease(nearest, THUMB_TOUCH.never, THUMB_TOUCH.sure));
  const errorOf = (angles: number[]): number => {
    const points = pointsOf(thumbRotations(angles), 0);
    // The two joints tend to curl alike, which also leaves only one best fit.
    const uneven = (0.01 * (angles[2] - angles[3])) ** 2;
    return targets.reduce((sum, target, i) => sum + THUMB_WEIGHTS[i] * target.distanceToSquared(points[i + 1]), uneven);
  };

  let best = THUMB.map(([least, most]) => ((least + most) / 2) * DEG2RAD);
  let least = errorOf(best);
  for (let step = 0.3; step > 0.015; step *= 0.8) {
    for (const [i, range] of THUMB.entries()) {
      for (const sign of [1, -1]) {
        const tried = best.with(i, limit(best[i] + sign * step, range));
        const error = errorOf(tried);
        if (error < least) [best, least] = [tried, error];
      }
    }
  }
  return thumbRotations(best);
}
