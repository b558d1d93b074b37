import { ease } from "@mien/core";
import { MathUtils, Vector3 } from "three";
import { profile, tube, UP } from "../geometry/curves.ts";
import { along, around, loft, type Part, skinned } from "../geometry/part.ts";
import { PALETTE } from "../palette.ts";
import { JOINT_AT } from "../skeleton.ts";
import { chain } from "./influences.ts";

const ANKLE_X = JOINT_AT.ankle_left[0];
const [HEEL_Z, TOE_Z] = [-52, 168];
const HALF_WIDTH = profile(36, 40, 44, 49, 50, 46);
const SOLE_HEIGHT = 25;
const COLLAR = { y: 102, halfWidth: 31, halfDepth: 36 };
const SIDES = 32;

/** The outline on the floor, a rounded box that is widest at the ball of the foot. The angle is 0 at the toe. */
function footprint(angle: number, grow: number, y: number): Vector3 {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const squareness = (Math.abs(sine) ** 2.9 + Math.abs(cosine) ** 2.9) ** (-1 / 2.9);
  const t = (1 + cosine * squareness) / 2;
  const toeSpring = 7 * ease(t, 0.65, 1.1);
  const x = ANKLE_X + (HALF_WIDTH(t) + grow) * sine * squareness;
  return new Vector3(x, y + toeSpring, MathUtils.lerp(HEEL_Z - grow, TOE_Z + grow, t));
}

function collarAt(angle: number): Vector3 {
  return new Vector3(
    ANKLE_X + COLLAR.halfWidth * Math.sin(angle),
    COLLAR.y + 5 * Math.cos(angle),
    2 + COLLAR.halfDepth * Math.cos(angle),
  );
}

// How far in toward the collar the upper has come at each stage of its rise, and how high.
const INWARD = profile(0, 0.03, 0.17, 0.42, 0.72, 1);
const HEIGHT = profile(0, 0.25, 0.43, 0.53, 0.7, 1);

function upperAt(angle: number, rise: number): Vector3 {
  const [welt, collar] = [footprint(angle, -1, SOLE_HEIGHT - 2), collarAt(angle)];
  const height = MathUtils.lerp(rise, HEIGHT(rise), ease(Math.cos(angle), -0.6, 0.7));
  return welt
    .clone()
    .lerp(collar, INWARD(rise))
    .setY(MathUtils.lerp(welt.y, collar.y, height));
}

export function leftShoe(): Part[] {
  // biome-ignore format: growth of the outline, and height
  const soleRows = [[-5, 0], [-1, 0], [3, 4], [3, SOLE_HEIGHT - 4], [1, SOLE_HEIGHT], [-6, SOLE_HEIGHT]];
  const edge = soleRows.map(([grow, y]) => around(SIDES, (angle) => footprint(angle, grow, y)));
  const sole = [edge[0].map((point) => point.clone().setX(ANKLE_X)), ...edge];
  const upper = along(10, (rise) => around(SIDES, (angle) => upperAt(angle, rise)));
  const cord = (path: Vector3[], radius: number): Vector3[][] =>
    tube(path, { sides: 6, radii: () => [radius, 0.8 * radius], facing: () => UP });
  const collar = cord(
    along(21, (t) => collarAt(Math.PI * (2 * t + 1))),
    6,
  );
  const laces = [0.66, 0.77, 0.87].map((rise) =>
    cord(
      along(7, (t) => upperAt((t - 0.5) * 1.25 * rise, rise).addScaledVector(UP, 6 * Math.sin(Math.PI * t) ** 0.4 - 4)),
      4,
    ),
  );
  return [
    loft(upper, () => PALETTE.accent),
    ...[sole, collar, ...laces].map((loops) => loft(loops, () => PALETTE.cream)),
  ].map((part) => skinned(part, ({ z }) => chain(z, "ankle_left", ["toe_left", 80, 130])));
}
