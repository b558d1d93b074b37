// What each face unit does to the skin, as a smooth field. Only the left of each pair is written out.
import type { FaceUnit } from "@mien/core";
import { MathUtils, Vector3 } from "three";
import { blob, ramp } from "../geometry/curves.ts";
import { mirrorPoint, oppositeUnit } from "../geometry/part.ts";
import { JAW_MOVES } from "./jaw.ts";
import { MOUTH, type SkinPoint } from "./mouth-shape.ts";

/** A place on the face, in the terms that the fields are written in. */
interface Place {
  at: Vector3;
  x: number;
  y: number;
  /** -1 at the right corner of the mouth and 1 at the left, levelling off beyond them. */
  side: number;
  /** 1 on the lips, fading into the skin around them. */
  lips: number;
  /** The same for one lip, also fading toward the corners. */
  upper: number;
  lower: number;
  /** From the lips' line (0) to their outline (about 1), signed. */
  height: number;
  above: number;
}

function placeOf(at: Vector3, above: number): Place {
  const { x, y } = at;
  const dy = y - MOUTH.y;
  const lips = ramp(Math.hypot(x / 62, dy / (dy > 0 ? 27 : 40)), 1, 0.25);
  const side = (1.06 * x) / MOUTH.halfWidth / (1 + (x / MOUTH.halfWidth / 1.4) ** 4) ** 0.25;
  const [upper, lower] = [above, -above].map((part) => lips * Math.sin((Math.PI / 2) * Math.max(part, 0)) ** 1.3);
  return { at, x, y, side, lips, upper, lower, height: Math.tanh(dy / 8), above };
}

/** The radius of the face's curve around the teeth. */
const DENTAL_ARCH = 75;

/** A shift that follows the curve of the teeth as it goes sideways. */
function slide({ x }: Place, amount: number, dx: number, dy: number, dz: number): Vector3 {
  const sideways = amount * dx;
  return new Vector3(sideways, amount * dy, amount * dz - ((x + sideways) ** 2 - x ** 2) / (2 * DENTAL_ARCH));
}

/** Pulls the left corner of the mouth, bending the lips into a curve and taking the cheek along. */
function pullCorner(place: Place, dx: number, dy: number, dz: number): Vector3 {
  const { x, y, side } = place;
  // Skin gathers ahead of the corner, so the pull reaches further that way than behind it.
  const ahead = (y - MOUTH.y) * dy > 0;
  const reach = blob(Math.max(x - 18, 0) / 58, (y - MOUTH.y) / (ahead ? 48 : 36));
  const bend = Math.max(side, 0) ** 2.4;
  const stretch = side * ramp(side, -0.5, 0.5);
  return slide(place, reach, dx * stretch, dy * bend, dz * bend);
}

const cheek = ({ x, y }: Place): number => blob((x - 55) / 46, (y + 40) / 42);
const leftHalf = ({ side }: Place): number => ramp(side, -0.7, 0.7);

/** The share of the jaw's movement that the skin takes. */
function jawShare({ at, y, above }: Place): number {
  const nearMouth = ramp(above, 1.05, -1.05) ** 1.35;
  return MathUtils.lerp(nearMouth, 1, ramp(y, -68, -104)) * ramp(y, -22, -58) * ramp(at.z, -5, 60);
}

/** Where the lips meet when they close over an open jaw, as a share of its movement. */
const CLOSED_LIPS_SHARE = 0.4;

// biome-ignore format: one field a line
const FIELDS: Partial<Record<FaceUnit, (place: Place) => Vector3>> = {
  browDownLeft: ({ x, y }) => new Vector3(-2, -4, 1).multiplyScalar(blob((x - 20) / 30, (y - 36) / 26)),
  browInnerUp: ({ x, y }) => new Vector3(0, 4, -0.4).multiplyScalar(blob(x / 42, (y - 46) / 26)),
  browOuterUpLeft: ({ x, y }) => new Vector3(0, 4, -0.8).multiplyScalar(blob((x - 60) / 32, (y - 48) / 26)),

  cheekPuff: (p) => new Vector3(13 * Math.tanh(p.x / 45), 0.16 * (p.y + 45), 12).multiplyScalar(blob((Math.abs(p.x) - 62) / 60, (p.y + 56) / 56) * ramp(Math.abs(p.x), 0, 45))
    .add(slide(p, p.lips, -3 * p.side, 0, 3)),
  cheekSquintLeft: (p) => new Vector3(1.5, 4, 1.6).multiplyScalar(cheek(p)),
  noseSneerLeft: (p) => new Vector3(1, 6, 1).multiplyScalar(blob((p.x - 14) / 24, (p.y + 34) / 30)),

  jawOpen: (p) => JAW_MOVES.jawOpen(p.at).multiplyScalar(jawShare(p)).add(slide(p, p.lips, -1.5 * p.side, 0, 0)),
  jawForward: (p) => JAW_MOVES.jawForward().multiplyScalar(jawShare(p)),
  jawLeft: (p) => JAW_MOVES.jawLeft(p.at).multiplyScalar(jawShare(p)),
  mouthClose: (p) => JAW_MOVES.jawOpen(p.at).multiplyScalar((CLOSED_LIPS_SHARE - jawShare(p)) * ramp(Math.hypot(p.x / 64, (p.y - MOUTH.y) / (p.y > MOUTH.y ? 27 : 48)), 1, 0.25)),

  mouthSmileLeft: (p) => pullCorner(p, 10, 9, 2.5).addScaledVector(new Vector3(2, 1, 1.5), cheek(p)).add(slide(p, p.lips * leftHalf(p), 0, 1.2, -0.6)),
  mouthFrownLeft: (p) => pullCorner(p, 1, -10, -1.5),
  mouthDimpleLeft: (p) => pullCorner(p, 6, 1.5, -3).add(new Vector3(0, 0, -2.5 * blob((p.x - 39) / 14, (p.y - MOUTH.y - 3) / 16))),
  mouthStretchLeft: (p) => pullCorner(p, 10, -4.5, 0).add(slide(p, p.lower * leftHalf(p), 0, -0.8, -0.5)),
  mouthLeft: (p) => slide(p, blob(p.x / 85, (p.y - MOUTH.y + 4) / 38), 13, 2 * p.side, 0),
  mouthPressLeft: (p) => slide(p, p.lips * leftHalf(p), 2 * p.side, -3.2 * p.height * Math.abs(p.above), -1.2),
  mouthUpperUpLeft: (p) => slide(p, p.upper * leftHalf(p), 0, 6, 1),
  mouthLowerDownLeft: (p) => slide(p, p.lower * leftHalf(p), 0, -6.2, 0.5),

  mouthPucker: (p) => slide(p, p.lips, -9.5 * p.side, p.height * (5 * Math.abs(p.above) ** 0.6 - 3.6 * p.above ** 2), 6),
  mouthFunnel: (p) => slide(p, p.lips, -5 * p.side, 0, 4).add(new Vector3(0, 4.2 * p.upper - 4.2 * p.lower, 2.5 * (p.upper + p.lower))),
  mouthRollUpper: (p) => slide(p, p.upper, 0, -0.6 - 4 * p.height, -4 + 2.5 * p.height),
  mouthRollLower: (p) => slide(p, p.lower, 0, 1.2 - 5 * p.height, -4.5 - 2.5 * p.height),
  mouthShrugUpper: (p) => slide(p, p.upper, 0, 0.8 + 1.2 * p.height, 3.5).add(slide(p, p.lips * p.above ** 2, 0, 2.2, 0)),
  mouthShrugLower: (p) => slide(p, p.lips * Math.abs(p.above) ** 2, 0, 3, 0).add(new Vector3(0, 1, 3.5).multiplyScalar(p.lower))
    .addScaledVector(new Vector3(0, 3, 2), blob(p.x / 34, (p.y + 90) / 22)),
  tongueOut: (p) => new Vector3(0, 1.5 * p.upper - 5.5 * p.lower, 0),
};

/** How far a face unit moves a point of the skin. */
export function skinMove({ at, above }: SkinPoint, unit: FaceUnit): Vector3 {
  const own = FIELDS[unit];
  const twin = FIELDS[oppositeUnit(unit)];
  const move = own ? own(placeOf(at, above)) : twin && mirrorPoint(twin(placeOf(mirrorPoint(at), above)));
  // The fields are drawn in the front view, and must not reach through to the back of the head.
  return move?.multiplyScalar(ramp(at.z, 0, 45)) ?? new Vector3();
}
