import { ease } from "@mien/core";
import { type Color, MathUtils, Vector2, Vector3 } from "three";
import { blob } from "../geometry/curves.ts";
import { around } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { frontOf, head } from "./skull.ts";

export const MOUTH = { y: -62, halfWidth: 24.5, upperLip: 6, lowerLip: 8.4, cornerLift: 3.2 };
export const MOUTH_Z = frontOf(head, 0, MOUTH.y);
export const MOUTH_LOOP_POINTS = 48;

/** A point of the skin, with what the face units need to know about it. */
export interface SkinPoint {
  at: Vector3;

  /** 1 straight above the lips' line, -1 straight below it, and 0 at the corners and beyond them. */
  above: number;
}

/** The height at which the lips meet: level beyond the corners, and in a faint smile between them. */
function lipLine(x: number): number {
  return MOUTH.y + MOUTH.cornerLift * ease(Math.abs(x), 0, 1.5 * MOUTH.halfWidth) * 1.35;
}

/**
 * `above` is the sine of the elliptic angle about the mouth's corners. It is smooth everywhere but across the
 * lips' line, so a movement scaled by it parts the lips in an ellipse and leaves no crease in the cheeks.
 */
export function skinPoint(at: Vector3, side = Math.sign(at.y - lipLine(at.x))): SkinPoint {
  const dy = at.y - lipLine(at.x);
  const cosine =
    (Math.hypot(at.x + MOUTH.halfWidth, dy) - Math.hypot(at.x - MOUTH.halfWidth, dy)) / (2 * MOUTH.halfWidth);
  return { at, above: side * Math.sqrt(Math.max(1 - cosine ** 2, 0)) };
}

/** Where the mouth's loops end and the rest of the face begins. */
export function muzzleEdge(angle: number): Vector2 {
  const x = 36 * Math.cos(angle);
  return new Vector2(x, lipLine(x) - 2.5 + 17 * Math.sin(angle));
}

/** A point of the lips in the front view, from their meeting line (0) to their outline (1). */
function lipPoint(angle: number, outward: number): Vector2 {
  const x = (MOUTH.halfWidth + 1.3 * outward) * Math.cos(angle);
  const arch = Math.abs(Math.sin(angle));
  // Full in the middle, and thinning to a line just short of the corners.
  const taper = arch * (0.2 + 0.8 * ease(arch, 0.05, 0.95));
  const cupidsBow = 1 - 0.2 * blob(x / 7);
  const height = Math.sin(angle) > 0 ? MOUTH.upperLip * cupidsBow : -MOUTH.lowerLip;
  return new Vector2(x, lipLine(x) + outward * height * taper);
}

// From the face inward. `outward` is 1 on the lips' outline and 2 at the muzzle's edge.
// biome-ignore format: a table
const LIP_LOOPS = [
  { outward: 2,    swell: 0,    lip: 0,    line: 0 },
  { outward: 1.66, swell: 0.15, lip: 0,    line: 0 },
  { outward: 1.35, swell: 0.7,  lip: 0,    line: 0 },
  { outward: 1.08, swell: 1.8,  lip: 0.04, line: 0 },
  { outward: 0.96, swell: 2.5,  lip: 0.85, line: 0 },
  { outward: 0.68, swell: 3.8,  lip: 1,    line: 0 },
  { outward: 0.38, swell: 3.6,  lip: 1,    line: 0 },
  { outward: 0.13, swell: 2.2,  lip: 1,    line: 0.4 },
  { outward: 0,    swell: -0.6, lip: 1,    line: 1 },
];

/** The loops of the lips, from the muzzle's edge to their meeting line, with the colours that lie over the skin's. */
export function lipLoops(): (SkinPoint & { tint: [Color, number] })[][] {
  return LIP_LOOPS.map(({ outward, swell, lip, line }) =>
    around(MOUTH_LOOP_POINTS, (angle) => {
      const { x, y } = lipPoint(angle, Math.min(outward, 1)).lerp(muzzleEdge(angle), Math.max(outward - 1, 0));
      const fullness = Math.sin(angle) ** 2;
      const cornerDent = -0.8 * ease(outward, 1.7, 0);
      const at = new Vector3(x, y, frontOf(head, x, y) + MathUtils.lerp(cornerDent, swell, fullness));
      const lipColor = Math.sin(angle) > 0 ? PALETTE.upperLip : PALETTE.lowerLip;
      const color = wash(lipColor, [PALETTE.lipLine, line + 0.85 * (1 - fullness) ** 4]);
      // On the meeting line itself, only the angle tells the upper lip from the lower.
      return { ...skinPoint(at, outward === 0 ? Math.sign(Math.sin(angle)) : undefined), tint: [color, lip] };
    }),
  );
}
