import { ease } from "@mien/core";
import { Euler, Vector3 } from "three";
import { tube } from "../geometry/curves.ts";
import { along, around, loft, type Part, withTwins } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";

const PLACE = new Vector3(106, -15, 4);
const TILT = new Euler(-0.15, 0.68, -0.2, "YXZ");
const HALF_WIDTH = 17;
const HALF_HEIGHT = 24;

// From the root behind the ear, over its rim and down into the bowl.
// biome-ignore format: a table
const SECTION = [
  { size: 0.6,  depth: -19, shade: 0.6 },
  { size: 0.88, depth: -6,  shade: 0.2 },
  { size: 1,    depth: -1,  shade: 0 },
  { size: 0.97, depth: 3,   shade: 0 },
  { size: 0.84, depth: 5,   shade: 0 },
  { size: 0.7,  depth: 3.4, shade: 0.3 },
  { size: 0.62, depth: 0.4, shade: 0.85 },
  { size: 0.42, depth: 0,   shade: 0.5 },
  { size: 0.25, depth: -3,  shade: 0.9 },
  { size: 0,    depth: -4,  shade: 1 },
];

const place = (point: Vector3): Vector3 => point.applyEuler(TILT).add(PLACE);

function ear(): Part {
  const loops = SECTION.map(({ size, depth }, row) =>
    around(20, (angle) => {
      const up = Math.sin(angle);
      const lobe = row > 3 ? 5 * ease(up, 0, -1) * size : 0;
      const x = HALF_WIDTH * size * Math.cos(angle) * (1 + 0.16 * up) - 4 * (1 - size);
      return place(new Vector3(x + 0.5 * Math.min(depth, 0), HALF_HEIGHT * size * up + lobe, depth));
    }),
  );
  return loft(loops, (_, row) => wash(PALETTE.skin, [PALETTE.blush, 0.35], [PALETTE.skinShade, SECTION[row].shade]));
}

function earring(): Part {
  const path = along(17, (t) =>
    place(new Vector3(1, -28.5 + 9.5 * Math.cos(2 * Math.PI * t), 1 + 9.5 * Math.sin(2 * Math.PI * t))),
  );
  const facing = new Vector3(1, 0, 0).applyEuler(TILT);
  return loft(tube(path, { sides: 6, radii: () => [1.8, 2.2], facing: () => facing }), () => PALETTE.accent);
}

export function ears(): Part[] {
  return withTwins([ear(), earring()]);
}
