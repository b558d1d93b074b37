// The head is modelled in millimetres, from a point between the ears at the height of the eyes.
import { Vector3 } from "three";
import { FORWARD } from "../geometry/curves.ts";
import { castOutward, ellipsoid, merge, paired, rod, type Solid } from "../geometry/solids.ts";

const cranium = ellipsoid([0, 26, -8], [103, 108, 110]);
const egg = ellipsoid([0, -18, 10], [97, 94, 85]);

/** An egg that narrows and swings forward toward the chin. */
const jaw: Solid = (x, y, z) => {
  const low = Math.max(-18 - y, 0) / 94;
  return egg(x * (1 + 0.2 * low ** 3), y, z - 30 * low ** 2 - 14 * low ** 4);
};

const cheeks = paired(ellipsoid([47, -42, 55], [36, 32, 34]));

/** The head without its features. */
export const skull = merge(18, merge(30, cranium, jaw), cheeks);

export const NOSE_TIP = new Vector3(0, -33, 117);

const nose = merge(
  9,
  rod([0, -4, 93], [0, -29, 104], 5, 7),
  ellipsoid([0, -33, 106], [9.5, 8.5, 10]),
  paired(ellipsoid([10, -37, 100], [6.5, 5.5, 7])),
);

export const head = merge(11, skull, nose);

/** How far forward a solid reaches at a place in the front view. */
export function frontOf(solid: Solid, x: number, y: number): number {
  return castOutward(solid, new Vector3(x, y, 25), FORWARD).z;
}
