import { MathUtils, Quaternion, Vector3 } from "three";
import { FOREARM, UPPER_ARM } from "./proportions.ts";
import { about, angleAbout, axesOf, limit, near, type Range, X, Y, Z } from "./rotations.ts";

// Everything here is of a left arm, in the chest's axes and from the shoulder.

const { DEG2RAD } = MathUtils;

const ELBOW: Range = [4, 150];
/** About the line from the shoulder to the wrist: from under it, outward and up. */
const SWIVEL: Range = [-20, 120];
const USUAL_SWIVEL = 20 * DEG2RAD;
/** An elbow that is this many metres off that line says as much about the swivel as habit does. */
const HABIT = 0.04;
/** From thumb-up to palm-down. A little more than a forearm has, since the elbow's place is only estimated. */
const TWIST: Range = [-115, 115];
const WRIST_BACK: Range = [-80, 75];
const WRIST_TO_LITTLE: Range = [-28, 42];

const FORWARD = new Vector3(0.3, 0, 1).normalize();

/** The shoulder's rotation and the elbow's bend that put the wrist at `wrist`, with the elbow toward `elbow` if it can. */
export function reach(wrist: Vector3, elbow: Vector3 | null): { shoulder: Quaternion; bend: Quaternion } {
  const cosine = (wrist.lengthSq() - UPPER_ARM ** 2 - FOREARM ** 2) / (2 * UPPER_ARM * FOREARM);
  const bend = limit(Math.acos(MathUtils.clamp(cosine, -1, 1)), ELBOW);
  const line = wrist.lengthSq() > 0 ? wrist.clone().normalize() : FORWARD;
  const under = Y.clone().negate().applyQuaternion(new Quaternion().setFromUnitVectors(FORWARD, line));
  const wanted = under.clone().applyAxisAngle(line, USUAL_SWIVEL).multiplyScalar(HABIT);
  if (elbow) wanted.add(elbow);
  const pole = under.applyAxisAngle(line, limit(near(angleAbout(line, under, wanted), 50 * DEG2RAD), SWIVEL));

  const lift = Math.atan2(FOREARM * Math.sin(bend), UPPER_ARM + FOREARM * Math.cos(bend));
  const upper = line.clone().multiplyScalar(Math.cos(lift)).addScaledVector(pole, Math.sin(lift));
  return { shoulder: axesOf(upper, line.clone().cross(pole)), bend: about(Y, -bend) };
}

/** A hand's turn on the end of its forearm, in radians: about the forearm, then back, and toward the little finger. */
export function wristAngles(onForearm: Quaternion, lastTwist: number): Vector3 {
  // Past its range a twist could be either way round, so it stays on the side that it came from.
  const twist = limit(near(2 * Math.atan2(onForearm.x, onForearm.w), lastTwist / 3), TWIST);
  const { x, y, z } = X.clone().applyQuaternion(onForearm).applyAxisAngle(X, -twist);
  return new Vector3(
    twist,
    limit(Math.atan2(y, Math.hypot(x, z)), WRIST_BACK),
    limit(Math.atan2(-z, Math.abs(x)), WRIST_TO_LITTLE),
  );
}

/** The elbow's and the wrist's rotations. Each has half of the twist, so that neither wrings the skin. */
export function turnHand(bend: Quaternion, { x: twist, y: back, z: aside }: Vector3): [Quaternion, Quaternion] {
  const half = about(X, twist / 2);
  const swing = new Quaternion().setFromUnitVectors(X, X.clone().applyAxisAngle(Z, back).applyAxisAngle(Y, aside));
  return [bend.clone().multiply(half), half.multiply(swing)];
}
