import { ease } from "@mien/core";
import { CatmullRomCurve3, MathUtils, Quaternion, Vector3 } from "three";
import { FORWARD, tube, UP } from "../geometry/curves.ts";
import { along, around, loft, type Part } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { direction, hairColor, onScalp } from "./scalp.ts";

const BUN = direction(180, 70);

// biome-ignore format: bearing and elevation, from the forehead past the left ear to the nape
const HAIRLINE = [[0, 49], [35, 45], [62, 25], [73, 0], [79, -19], [86, -10], [95, -14], [104, -38], [132, -60]];

const PER_LOCK = 6;

/** 1 on the crest of a lock and 0 in the groove beside it, for columns counted around a mass of hair. */
const ridge = (column: number): number => Math.sin((Math.PI * (column % PER_LOCK)) / PER_LOCK) ** 0.7;

/** The hair that is drawn up from the hairline into the bun, carved into locks of uneven width. */
function upswept(): Part {
  const right = HAIRLINE.slice(1)
    .reverse()
    .map(([bearing, elevation]) => [-bearing, elevation]);
  const outline = [...HAIRLINE, [180, -64], ...right].map(([bearing, elevation]) => direction(bearing, elevation));
  const hairline = new CatmullRomCurve3(outline, true);
  const loops = along(16, (step) =>
    around(17 * PER_LOCK, (angle, column) => {
      const t = 0.92 * step ** 1.5;
      const volume = Math.sqrt(1 - (1 - Math.min(t / 0.3, 1)) ** 2);
      const root = hairline.getPoint((angle + 0.035 * Math.sin(7 * angle)) / (2 * Math.PI));
      // The sides sag backward before they rise, as loosely tied hair does.
      const toward = root
        .clone()
        .lerp(BUN, t)
        .normalize()
        .addScaledVector(FORWARD, -0.22 * Math.sin(Math.PI * t));
      const intoBand = 6 * ease(t, 0.62, 0.9);
      return onScalp(toward, -1 + volume * (9 + 4 * ridge(column)) + intoBand);
    }),
  );
  return loft(loops, (point, _, column) => hairColor(point, 0.2 + 0.8 * ridge(column)));
}

function bun(): Part[] {
  const upright = new Quaternion().setFromUnitVectors(UP, BUN);
  const base = onScalp(BUN, 8);
  const place = (radius: number, angle: number, height: number): Vector3 =>
    new Vector3(radius * Math.sin(angle), height, radius * Math.cos(angle)).applyQuaternion(upright).add(base);
  const coils = along(20, (t) =>
    around(9 * PER_LOCK, (angle, column) => {
      const polar = MathUtils.lerp(0.4, Math.PI, t);
      const size = 0.91 + 0.09 * ridge(column);
      const twist = angle + 0.12 * Math.sin(3 * angle) + 2.3 * t;
      return place(61 * size * Math.sin(polar), twist, 54 - 43 * size * Math.cos(polar) - 9 * ease(t, 0.75, 1));
    }),
  );
  const band = tube(
    along(29, (t) => place(34, 2 * Math.PI * t, 13.5)),
    { sides: 12, radii: () => [10, 10.5], facing: () => BUN },
  );
  return [
    loft(coils, (point, _, column) => hairColor(point, ridge(column), base.y + 70)),
    loft(band, () => PALETTE.accent),
  ];
}

export function updo(): Part[] {
  return [upswept(), ...bun()];
}
