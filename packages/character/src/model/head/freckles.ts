import { around, type Part, withTwins } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";
import { skinAt } from "./eye-shape.ts";
import { skinPoint } from "./mouth-shape.ts";
import { skinColor } from "./skin-color.ts";
import { skinMove } from "./skin-moves.ts";

// biome-ignore format: a table
const FRECKLES = [[29, -28, 0.9], [37, -33, 1.15], [45, -29, 0.85], [52, -35, 1], [60, -29, 1.05], [44, -39, 0.75]];

export function freckles(): Part[] {
  return withTwins(
    FRECKLES.map(([x, y, radius]) => {
      const centre = skinPoint(skinAt(x, y));
      const points = around(7, (angle) => skinAt(x + radius * Math.cos(angle), y + radius * Math.sin(angle), 0.3));
      return {
        points,
        triangles: points.slice(2).flatMap((_, index) => [0, index + 1, index + 2]),
        colors: points.map((point) => wash(skinColor(point), [PALETTE.freckle, 0.8])),
        morph: (unit) => points.map((point) => skinMove(centre, unit).add(point)),
      };
    }),
  );
}
