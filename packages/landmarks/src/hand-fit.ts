import { ease, FINGER_JOINTS } from "@mien/core";
import { MathUtils, type Quaternion, Vector2, Vector3 } from "three";
import { bonesFrom, fingerRanges, fingerRotations, pointsOf, THUMB_RANGES, thumbRotations } from "./hand-joints.ts";
import { about, limit, type Range, X, Y, Z } from "./rotations.ts";

/** A palm's turn and its four fingers' angles. */
export interface Fingers {
  palm: Quaternion;
  angles: number[][];
}

export interface Guess extends Fingers {
  /** How far each finger is closed, from 0 to 1. */
  closed: number[];
  /** The 21 points in that palm's axes. */
  points: Vector3[];
}

/** In radians. A search tries each angle at each of these steps in turn. */
const STEPS = Array.from({ length: 12 }, (_, i) => 0.3 * 0.77 ** i);

/** How far the palm may turn from its guess: about its length, and then about its other two axes. */
const PALM_RANGES: Range[] = [
  [-70, 70],
  [-40, 40],
  [-40, 40],
];
/** What a radian away from the guess costs, against missing the picture altogether. The palm's twist is the least sure. */
const PALM_COSTS = [0.02, 0.1, 0.1];
const FINGER_COSTS = [0.25, 0.04, 0.04];

/** Metres from the thumb's tip to a finger. */
const THUMB_TOUCH = { sure: 0.02, never: 0.045 };
const THUMB_ROOT = new Vector3().fromArray(FINGER_JOINTS[0].offset);
/** Metres from there to a fingertip that the thumb can touch, and what each square metre beyond costs. */
const THUMB_REACH = { metres: 0.125, cost: 40 };

/**
 * Turns the palm and bends the fingers until they lie where the picture has them. The task is far surer of that than of
 * depth: it understates the turn of a hand that is edge-on, whose fingers then seem to bend sideways.
 */
export function fitFingers(guess: Guess, pictured: Vector3[]): Fingers {
  const seen = [pictured[0], ...pictured.slice(5)].map(({ x, y }) => new Vector2(x, y));
  const middle = seen.reduce((sum, point) => sum.add(point), new Vector2()).divideScalar(seen.length);
  const size = Math.hypot(...seen.map((point) => point.sub(middle).length()));
  for (const point of seen) point.divideScalar(size || 1);

  const start = [[0, 0, 0], ...guess.angles];
  const palmOf = ([x, y, z]: number[]): Quaternion =>
    guess.palm.clone().multiply(about(X, x)).multiply(about(Y, y)).multiply(about(Z, z));
  const fingerOf = (angles: number[], finger: number): Vector3[] => pointsOf(fingerRotations(angles), finger);
  const ranges = [PALM_RANGES, ...guess.closed.map(fingerRanges)];
  const touches = start.map((_, i) => i && touchAt(guess.points[4 + 4 * i].distanceTo(guess.points[4])));
  const fitted = [...start];
  let palm = guess.palm;
  const points = start.map((angles, i) => (i === 0 ? [new Vector3()] : fingerOf(angles, i)));

  // A finger moves only its own points, so each is fitted in turn.
  for (const step of STEPS) {
    for (const [i, own] of ranges.entries()) {
      const costs = i === 0 ? PALM_COSTS : FINGER_COSTS;
      const errorOf = (angles: number[]): number => {
        if (i === 0) palm = palmOf(angles);
        else points[i] = fingerOf(angles, i);
        // A finger that was seen to touch the thumb must be bent far enough to.
        const short = touches[i] && Math.max(points[i][3].distanceTo(THUMB_ROOT) - THUMB_REACH.metres, 0);
        const error = misfit(points, palm, seen) + THUMB_REACH.cost * touches[i] * short ** 2;
        return costs.reduce((sum, cost, k) => sum + cost * (angles[k] - start[i][k]) ** 2, error);
      };
      fitted[i] = improve(fitted[i], own, step, errorOf);
      errorOf(fitted[i]);
    }
  }
  return { palm, angles: fitted.slice(1) };
}

const touchAt = (metres: number): number => ease(metres, THUMB_TOUCH.never, THUMB_TOUCH.sure);

const turned = new Vector3();

/** From 0 to 1, how unlike `seen` the points look at their best place and size. `seen` has a middle of 0 and a size of 1. */
function misfit(fingers: Vector3[][], palm: Quaternion, seen: Vector2[]): number {
  let [count, x, y, squares, likeness] = [0, 0, 0, 0, 0];
  for (const finger of fingers) {
    for (const point of finger) {
      turned.copy(point).applyQuaternion(palm);
      likeness += seen[count].x * turned.x + seen[count].y * turned.y;
      squares += turned.x ** 2 + turned.y ** 2;
      x += turned.x;
      y += turned.y;
      count++;
    }
  }
  return 1 - likeness ** 2 / (squares - (x ** 2 + y ** 2) / count);
}

/** How much each point of the thumb counts in fitting it, from its second joint to its tip. */
const THUMB_WEIGHTS = [0.1, 0.3, 1];

/** Fits the thumb to where it was seen beside the nearest fingers, so that a pinch closes and a fist's thumb lies on it. */
export function fitThumb(seen: Vector3[], fingerPoints: Vector3[]): Quaternion[] {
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
  const end = THUMB_ROOT.clone();
  const targets = bonesFrom(seen, 1).map((bone, i) =>
    end.addScaledVector(bone, Math.hypot(...FINGER_JOINTS[i].bone)).clone(),
  );
  targets[2].lerp(shift.divideScalar(total).add(seen[4]), touchAt(nearest));
  const errorOf = (angles: number[]): number => {
    const points = pointsOf(thumbRotations(angles), 0);
    // The two joints tend to curl alike, which also leaves only one best fit.
    const uneven = (0.01 * (angles[2] - angles[3])) ** 2;
    return targets.reduce((sum, target, i) => sum + THUMB_WEIGHTS[i] * target.distanceToSquared(points[i + 1]), uneven);
  };

  let angles = THUMB_RANGES.map(([least, most]) => MathUtils.degToRad((least + most) / 2));
  for (const step of STEPS) angles = improve(angles, THUMB_RANGES, step, errorOf);
  return thumbRotations(angles);
}

/** Moves each angle by `step`, within its range, wherever that lowers the error. */
function improve(angles: number[], ranges: Range[], step: number, errorOf: (angles: number[]) => number): number[] {
  let [best, least] = [angles, errorOf(angles)];
  for (const [i, range] of ranges.entries()) {
    for (const sign of [1, -1]) {
      const tried = best.with(i, limit(best[i] + sign * step, range));
      const error = errorOf(tried);
      if (error >= least) continue;
      [best, least] = [tried, error];
      break;
    }
  }
  return best;
}
