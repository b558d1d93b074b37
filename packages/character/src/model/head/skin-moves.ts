// What each face unit does to the skin, as a smooth field. Only the left of each pair is written out.
import { ease, type FaceUnit } from "@mien/core";
import { Vector3 } from "three";
import { blob } from "../geometry/curves.ts";
import { mirrorPoint, oppositeUnit } from "../geometry/part.ts";
import { type Place, placeOf, within } from "./face-place.ts";
import { JAW_MOVES } from "./jaw.ts";
import { MOUTH, type SkinPoint } from "./mouth-shape.ts";

/** The radius of the face's curve around the teeth. */
const DENTAL_ARCH = 75;
/** Where the lips meet when they close over an open jaw, as a share of its movement. */
const CLOSED_LIPS_SHARE = 0.4;

function push(amount: number, dx: number, dy: number, dz: number): Vector3 {
  return new Vector3(dx, dy, dz).multiplyScalar(amount);
}

/** A push that follows the curve of the teeth as it goes sideways. */
function slide({ at }: Place, amount: number, dx: number, dy: number, dz: number): Vector3 {
  const move = push(amount, dx, dy, dz);
  return move.setZ(move.z - ((at.x + move.x) ** 2 - at.x ** 2) / (2 * DENTAL_ARCH));
}

/** Pulls the left corner of the mouth, bending the lips into a curve and taking the cheek along. */
function pullCorner(place: Place, dx: number, dy: number, dz: number): Vector3 {
  const { at, side } = place;
  // Skin gathers ahead of the corner, so the pull reaches further that way than behind it.
  const isAhead = (at.y - MOUTH.y) * dy > 0;
  const reach = blob(Math.max(at.x - 18, 0) / 58, (at.y - MOUTH.y) / (isAhead ? 48 : 36));
  const bend = Math.max(side, 0) ** 2.4;
  return slide(place, reach, dx * side * ease(side, -0.5, 0.5), dy * bend, dz * bend);
}

function puff({ at: { x, y } }: Place): Vector3 {
  const amount = within("jowl", { x: Math.abs(x), y }) * ease(Math.abs(x), 0, 45);
  return push(amount, 13 * Math.tanh(x / 45), 0.16 * (y + 45), 12);
}

/** Takes back the lips' part of `jawOpen`, so that at equal weights they meet exactly. */
function sealLips({ at, jaw }: Place): Vector3 {
  const dy = at.y - MOUTH.y;
  const reach = ease(Math.hypot(at.x / 64, dy / (dy > 0 ? 27 : 48)), 1, 0.4);
  return JAW_MOVES.jawOpen(at).multiplyScalar((CLOSED_LIPS_SHARE - jaw) * reach);
}

/** Thickens the lips most toward their corners, which keeps a pucker round. */
function plump({ height, above }: Place): number {
  return height * (5 * Math.abs(above) ** 0.6 - 3.6 * above ** 2);
}

/** The moves of each unit add up. */
const FIELDS: Partial<Record<FaceUnit, (place: Place) => Vector3[]>> = {
  browDownLeft: (p) => [push(within("innerBrow", p.at), -2, -4, 1)],
  browInnerUp: (p) => [push(within("forehead", p.at), 0, 4, -0.4)],
  browOuterUpLeft: (p) => [push(within("outerBrow", p.at), 0, 4, -0.8)],

  cheekPuff: (p) => [puff(p), slide(p, p.lips, -3 * p.side, 0, 3)],
  cheekSquintLeft: (p) => [push(within("cheek", p.at), 1.5, 4, 1.6)],
  noseSneerLeft: (p) => [push(within("nostril", p.at), 1, 6, 1)],

  jawOpen: (p) => [JAW_MOVES.jawOpen(p.at).multiplyScalar(p.jaw), slide(p, p.lips, -1.5 * p.side, 0, 0)],
  jawForward: (p) => [JAW_MOVES.jawForward().multiplyScalar(p.jaw)],
  jawLeft: (p) => [JAW_MOVES.jawLeft(p.at).multiplyScalar(p.jaw)],
  mouthClose: (p) => [sealLips(p)],

  mouthSmileLeft: (p) => [
    pullCorner(p, 10, 9, 2.5),
    push(within("cheek", p.at), 2, 1, 1.5),
    push(p.lips * p.left, 0, 1.2, -0.6),
  ],
  mouthFrownLeft: (p) => [pullCorner(p, 1, -10, -1.5)],
  mouthDimpleLeft: (p) => [pullCorner(p, 6, 1.5, -3), push(within("dimple", p.at), 0, 0, -2.5)],
  mouthStretchLeft: (p) => [pullCorner(p, 10, -4.5, 0), push(p.lower * p.left, 0, -0.8, -0.5)],
  mouthLeft: (p) => [slide(p, within("muzzle", p.at), 13, 2 * p.side, 0)],
  mouthPressLeft: (p) => [slide(p, p.lips * p.left, 2 * p.side, -3.2 * p.height * Math.abs(p.above), -1.2)],
  mouthUpperUpLeft: (p) => [push(p.upper * p.left, 0, 6, 1)],
  mouthLowerDownLeft: (p) => [push(p.lower * p.left, 0, -6.2, 0.5)],

  mouthPucker: (p) => [slide(p, p.lips, -9.5 * p.side, plump(p) - 1.5 * p.side ** 2, 6)],
  mouthFunnel: (p) => [
    slide(p, p.lips, -5 * p.side, -2.4 * p.side ** 2, 4),
    push(p.upper, 0, 4.2, 2.5),
    push(p.lower, 0, -4.2, 2.5),
  ],
  mouthRollUpper: (p) => [push(p.upper, 0, -4.4 * p.height, -4 + 2.5 * p.height)],
  mouthRollLower: (p) => [push(p.lower, 0, -5.5 * p.height, -4.5 - 2.5 * p.height)],
  mouthShrugUpper: (p) => [push(p.upper, 0, 0.8 + 1.2 * p.height, 3.5), push(p.lips * p.above ** 2, 0, 2.2, 0)],
  mouthShrugLower: (p) => [
    push(p.lips * p.above ** 2, 0, 3, 0),
    push(p.lower, 0, 0, 3.5),
    push(within("chin", p.at), 0, 3, 2),
  ],
  tongueOut: (p) => [push(p.upper, 0, 1.5, 0), push(p.lower, 0, -5.5, 0)],
};

/** How far a face unit moves a point of the skin. */
export function skinMove({ at, above }: SkinPoint, unit: FaceUnit): Vector3 {
  const moves =
    FIELDS[unit]?.(placeOf(at, above)) ??
    FIELDS[oppositeUnit(unit)]?.(placeOf(mirrorPoint(at), above)).map(mirrorPoint);
  // The fields are drawn in the front view, and must not reach through to the back of the head.
  const front = ease(at.z, 0, 45);
  return (moves ?? []).reduce((sum, move) => sum.addScaledVector(move, front), new Vector3());
}
