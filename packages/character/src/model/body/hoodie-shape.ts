import { ease } from "@mien/core";
import { MathUtils, Vector3 } from "three";
import { profile } from "../geometry/curves.ts";
import type { Influences } from "../geometry/part.ts";
import { merge, paired, rod, type Solid, smoothMin } from "../geometry/solids.ts";
import { JOINT_AT } from "../skeleton.ts";
import { chain, mixInfluences, trunkInfluences } from "./influences.ts";

/** The sleeves are cut at this slope and then raised into the T-pose, so that the shoulders look best near it. */
export const DROOP = MathUtils.degToRad(52);
export const SHOULDER = new Vector3(...JOINT_AT.shoulder_left);
const ARM = new Vector3(Math.cos(DROOP), -Math.sin(DROOP), 0);
const ELBOW = JOINT_AT.elbow_left[0] - SHOULDER.x;
const WRIST = JOINT_AT.wrist_left[0] - SHOULDER.x;
export const HEM_Y = 858;

const TRUNK_HALF_WIDTH = profile(125, 120, 109, 109, 113, 108);
const TRUNK_HALF_DEPTH = profile(90, 86, 81, 88, 89, 78);

/** A loose tube from the hem to the chest, rounded off over the shoulders. */
const torso: Solid = (x, y, z) => {
  const t = MathUtils.clamp((y - HEM_Y) / 340, 0, 1);
  const top = Math.max(y - 1095, 0) / 130;
  return 95 * (Math.sqrt((x / TRUNK_HALF_WIDTH(t)) ** 2 + (z / TRUNK_HALF_DEPTH(t)) ** 2 + top ** 2.6) - 1);
};
const yoke = merge(40, torso, paired(rod([20, 1196, -10], [116, 1158, -6], 36, 36)));
export const trunk: Solid = (x, y, z) => -smoothMin(-yoke(x, y, z), y - HEM_Y, 50);

const SLEEVE_RADIUS = profile(42, 45, 43, 43, 45, 44);
export const sleeve = paired((x, y, z) => {
  const [dx, dy] = [x - SHOULDER.x, y - SHOULDER.y];
  const [from, to] = [17, WRIST - 72];
  const reach = MathUtils.clamp(dx * ARM.x + dy * ARM.y, from, to);
  const distance = Math.sqrt((dx - reach * ARM.x) ** 2 + (dy - reach * ARM.y) ** 2 + (z - SHOULDER.z) ** 2);
  return distance - SLEEVE_RADIUS((reach - from) / (to - from));
});
export const garment: Solid = (x, y, z) => smoothMin(trunk(x, y, z), sleeve(x, y, z), 18 + 14 * ease(y, 1120, 1180));

export function hoodieInfluences(point: Vector3): Influences {
  const side = point.x < 0 ? "right" : "left";
  const x = Math.abs(point.x);
  const reach = point.clone().setX(x).sub(SHOULDER).dot(ARM);
  const arm = chain(reach, `shoulder_${side}`, [`elbow_${side}`, ELBOW - 34, ELBOW + 30]);
  const body = mixInfluences(
    trunkInfluences(point.y),
    { [`clavicle_${side}`]: 1 },
    ease(x, 35, 130) * ease(point.y, 1060, 1170),
  );
  return mixInfluences(body, arm, armShare(point));
}

/** How much a point belongs to the sleeve rather than the trunk, 0..1. */
export function armShare({ x, y, z }: Vector3): number {
  const width = 22 + 14 * ease(y, 1040, 1130);
  return ease(trunk(x, y, z) - sleeve(x, y, z), -width, width);
}
