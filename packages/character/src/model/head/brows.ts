import type { FaceUnit } from "@mien/core";
import type { Vector3 } from "three";
import { profile } from "../geometry/curves.ts";
import { along, around, morphingLoft, type Part, type Shape, withTwins } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { skinAt } from "./eye-shape.ts";

// The left brow. Every profile runs from its inner end to its outer.
const INNER_X = 21;
const OUTER_X = 75;
const HEIGHT = profile(38, 42, 43.5, 41.5, 34.5);
const HALF_THICKNESS = profile(3.6, 3.9, 3.6, 2.8, 1);

type Move = [sideways: (t: number) => number, up: (t: number) => number];

const MOVES: Partial<Record<FaceUnit, Move>> = {
  browDownLeft: [profile(-6, -4, -2), profile(-15, -11.5, -6.5, -2.5, 0)],
  browInnerUp: [profile(-1.5, -1, 0), profile(17, 9, 2.5, -1.5, -3)],
  browOuterUpLeft: [profile(0, 0, -1), profile(2, 6, 9.5, 11, 11)],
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
