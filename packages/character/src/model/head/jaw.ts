import type { FaceUnit } from "@mien/core";
import { MathUtils, Vector3 } from "three";

const HINGE = new Vector3(0, -25, -5);
const ACROSS = new Vector3(1, 0, 0);
const OPEN_RADIANS = MathUtils.degToRad(16);

/** How each jaw unit shifts a point that is fixed to the jawbone. */
export const JAW_MOVES = {
  jawOpen: (at) =>
    at
      .clone()
      .sub(HINGE)
      .applyAxisAngle(ACROSS, OPEN_RADIANS)
      .add(HINGE)
      .sub(at)
      .add(new Vector3(0, 0, 7)),
  jawForward: () => new Vector3(0, -2.2, 9),
  jawLeft: (at) => new Vector3(11, 0, -0.1 * at.x),
  jawRight: (at) => new Vector3(-11, 0, 0.1 * at.x),
} satisfies Partial<Record<FaceUnit, (at: Vector3) => Vector3>>;

export function isJawUnit(unit: string | null): unit is keyof typeof JAW_MOVES {
  return unit !== null && unit in JAW_MOVES;
}
