import type { FaceUnit } from "@mien/core";
import type { Vector3 } from "three";
import { profile } from "../geometry/curves.ts";
import { along, around, morphingLoft, type Part, type Shape, withTwins } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { skinAt } from "./eye-shape.ts";

// The left brow. Every profile runs from its inner end to its outer.
const INNER_X = 19;
const OUTER_X = 77;
const HEIGHT = profile(36.5, 40, 41.5, 40, 33);
const HALF_THICKNESS = profile(3.9, 4, 3.6, 2.8, 0.9);

type Move = [sideways: (t: number) => number, up: (t: number) => number];

const MOVES: Partial<Record<FaceUnit, Move>> = {
  browDownLeft: [profile(-6, -4, -2), profile(-15, -11.5, -6.5, -2.5, 0)],
  browInnerUp: [profile(-1.5, -1, 0), profile(16, 10, 4, 0.5, -1)],
  browOuterUpLeft: [profile(0, 0, -1), profile(2, 7, 11.5, 13.5, 13)],
  noseSneerLeft: [profile(-1.5, 0), profile(-4, -1.5, 0, 0)],
  eyeWideLeft: [profile(0, 0), profile(2, 2.5, 1.5)],
  eyeBlinkLeft: [profile(0, 0), profile(-1, -2, -1)],
};

function browLoops(shape: Shape): Vector3[][] {
  const move = shape && MOVES[shape];
  return along(18, (step) => {
    // Loops crowd at the ends, to round them off.
    const t = (1 - Math.cos(Math.PI * step)) / 2;
    const size = Math.sqrt(1 - (1 - Math.min(t / 0.06, (1 - t) / 0.03, 1)) ** 2);
    const x = INNER_X + (OUTER_X - INNER_X) * t + (move?.[0](t) ?? 0);
    const y = HEIGHT(t) + (move?.[1](t) ?? 0);
    return around(6, (angle) =>
      skinAt(x, y + size * HALF_THICKNESS(t) * Math.cos(angle), 1.2 + 1.6 * size * Math.sin(angle)),
    );
  });
}

export function brows(): Part[] {
  return withTwins([morphingLoft(browLoops, () => PALETTE.brows)]);
}
