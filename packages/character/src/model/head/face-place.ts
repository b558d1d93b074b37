import { ease } from "@mien/core";
import { MathUtils, type Vector3 } from "three";
import { blob } from "../geometry/curves.ts";
import { MOUTH, type SkinPoint } from "./mouth-shape.ts";

/** A place on the face, in the terms that its movements are written in. */
export interface Place extends SkinPoint {
  /** -1 at the right corner of the mouth and 1 at the left, levelling off beyond them. */
  side: number;
  /** 0 on the lips' line, about 1 on the upper lip's outline and -1 on the lower's. */
  height: number;
  /** 1 on the lips, fading into the skin around them. */
  lips: number;
  /** The same for one lip, also fading toward the corners. */
  upper: number;
  lower: number;
  /** From 0 at the right corner of the mouth to 1 at the left. With its mirror image it sums to 1. */
  left: number;
  /** The share of the jaw's movement that the skin takes. */
  jaw: number;
}

export function placeOf(at: Vector3, above: number): Place {
  const { x, y, z } = at;
  const dy = y - MOUTH.y;
  const lips = ease(Math.hypot(x / 62, dy / (dy > 0 ? 27 : 40)), 1, 0.25);
  const side = (1.06 * x) / MOUTH.halfWidth / (1 + (x / MOUTH.halfWidth / 1.4) ** 4) ** 0.25;
  const [upper, lower] = [above, -above].map((part) => lips * Math.sin((Math.PI / 2) * Math.max(part, 0)) ** 1.3);
  const jawNearMouth = ease(above, 1.05, -1.05) ** 1.35;
  const jaw = MathUtils.lerp(jawNearMouth, 1, ease(dy, -6, -42)) * ease(dy, 40, 4) * ease(z, -5, 60);
  return { at, above, side, height: Math.tanh(dy / 8), lips, upper, lower, left: ease(side, -0.7, 0.7), jaw };
}

// Soft patches of the left side, in the front view.
// biome-ignore format: a table
const REGIONS = {
  innerBrow: { x: 20, y: 36,  halfWidth: 30, halfHeight: 26 },
  outerBrow: { x: 60, y: 48,  halfWidth: 32, halfHeight: 26 },
  forehead:  { x: 0,  y: 46,  halfWidth: 42, halfHeight: 26 },
  nostril:   { x: 14, y: -34, halfWidth: 24, halfHeight: 30 },
  cheek:     { x: 55, y: -40, halfWidth: 46, halfHeight: 42 },
  jowl:      { x: 62, y: -56, halfWidth: 60, halfHeight: 56 },
  dimple:    { x: 39, y: -59, halfWidth: 14, halfHeight: 16 },
  muzzle:    { x: 0,  y: -66, halfWidth: 85, halfHeight: 38 },
  chin:      { x: 0,  y: -90, halfWidth: 34, halfHeight: 22 },
};

/** 1 in the middle of a region, and 0 from its edge outward. */
export function within(region: keyof typeof REGIONS, { x, y }: { x: number; y: number }): number {
  const patch = REGIONS[region];
  return blob((x - patch.x) / patch.halfWidth, (y - patch.y) / patch.halfHeight);
}
