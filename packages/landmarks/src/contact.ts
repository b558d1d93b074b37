import { ease } from "@mien/core";
import { Vector3 } from "three";
import { Z } from "./rotations.ts";
import type { Trunk } from "./trunk.ts";

/** A part of the body, in metres. A hand that is over it touches it if within `sure` of its front, and not if past `never`. */
interface Shape {
  centre: Vector3;
  halfSize: Vector3;
  /** 1 is an egg, and 2 a box with round corners. */
  squareness: number;
  sure: number;
  never: number;
}

/** Its centre is given from the mouth. Hands often hover before the chest, and seldom before the face. */
const HEAD: Shape = {
  centre: new Vector3(0, 0.06, -0.09),
  halfSize: new Vector3(0.1, 0.15, 0.11),
  squareness: 1,
  sure: 0.05,
  never: 0.18,
};
const CHEST: Shape = {
  centre: new Vector3(0, -0.28, 0),
  halfSize: new Vector3(0.18, 0.38, 0.157),
  squareness: 2,
  sure: 0.02,
  never: 0.11,
};
/** Metres from the mouth, within which a hand is placed from the face rather than from the shoulders. */
const AT_FACE = { sure: 0.05, never: 0.2 };

/** The shift that brings a hand at the performer's face or chest onto the avatar's, and never into it. */
export function contactShift(hand: Vector3[], { chest, mouth, seenMouth }: Trunk): Vector3 {
  const toMouth = Math.min(...hand.map(({ x, y }) => Math.hypot(x - seenMouth.x, y - seenMouth.y)));
  const shift = mouth.clone().sub(seenMouth).setZ(0);
  shift.multiplyScalar(ease(toMouth, AT_FACE.never, AT_FACE.sure));

  const points = hand.map((point) => point.clone().add(shift));
  const shapes = [{ ...HEAD, centre: mouth.clone().add(HEAD.centre) }, CHEST];
  const gaps = shapes.map((shape) => Math.min(...points.map((point) => gapTo(shape, point))));
  const pull = Math.max(...shapes.map(({ sure, never }, i) => gaps[i] * ease(gaps[i], never, sure)));
  shift.z = -Math.max(Math.min(pull, ...gaps), -CHEST.halfSize.z);
  // This is the body as seen from the front, which says nothing of one that has turned aside.
  return shift.multiplyScalar(ease(Z.clone().applyQuaternion(chest).z, 0.4, 0.8));
}

/** How far a point is before the shape's front. One that is beside the shape counts as far from it. */
function gapTo({ centre, halfSize, squareness }: Shape, point: Vector3): number {
  const { x, y, z } = point.clone().sub(centre);
  const outward = Math.hypot((x / halfSize.x) ** squareness, (y / halfSize.y) ** squareness);
  return z - halfSize.z * Math.sqrt(Math.max(1 - outward ** 2 / squareness, 0)) + 0.5 * Math.max(outward - 1, 0) ** 2;
}
