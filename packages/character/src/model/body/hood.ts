import { ease } from "@mien/core";
import { type Color, Vector3 } from "three";
import { profile, spline, tube, UP } from "../geometry/curves.ts";
import { along, around, loft, type Part, skinned } from "../geometry/part.ts";
import { PALETTE, wash } from "../palette.ts";

// biome-ignore format: a path from the throat, around the left of the neck and back
const OPENING = spline(
  [-12, 1168, 76], [34, 1190, 68], [72, 1218, 20], [62, 1232, -48], [0, 1232, -76],
  [-62, 1232, -48], [-72, 1218, 20], [-34, 1190, 70], [10, 1166, 80],
);
const FULLNESS = profile(5, 19, 25, 29, 31, 29, 25, 19, 5);

/** The hood's edge, as a soft roll that crosses over at the throat. */
function roll(): Part {
  const sides = 16;
  const loops = tube(
    along(49, (t) => OPENING.getPoint(t)),
    {
      sides,
      radii: (t) => [1.15 * FULLNESS(t), 0.66 * FULLNESS(t)],
      facing: ({ x, z }) => new Vector3(x, 55, z + 10),
    },
  );
  const paint = (_: Vector3, __: number, column: number): Color =>
    wash(PALETTE.top, [PALETTE.topShade, ease(Math.sin((2 * Math.PI * column) / sides), 0.6, -0.6)]);
  return loft(loops, paint);
}

/** The rest of the hood, hanging down the back. */
function pouch(): Part {
  const loops = along(11, (t) => {
    const size = Math.sin(0.62 * Math.PI * t);
    const y = 1190 - 92 * Math.cos(0.62 * Math.PI * t);
    return around(
      24,
      (angle) => new Vector3(80 * size ** 1.2 * Math.sin(angle), y, -90 + 42 * t * t + 46 * size * Math.cos(angle)),
    );
  });
  return loft(loops, ({ y }) => wash(PALETTE.top, [PALETTE.topShade, 0.8 * ease(y, 1185, 1225)]));
}

/** The neckband of the T-shirt underneath. */
function neckband(): Part {
  const path = along(29, (t) => {
    const angle = Math.PI * (2 * t + 1);
    return new Vector3(42 * Math.sin(angle), 1220 - 11 * Math.cos(angle), 3 + 43 * Math.cos(angle));
  });
  return loft(tube(path, { sides: 8, radii: () => [7, 10], facing: () => UP }), () => PALETTE.cream);
}

export function hood(): Part[] {
  return [roll(), pouch(), neckband()].map((part) => skinned(part, () => ({ spine_upper: 1 })));
}
