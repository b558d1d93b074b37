import { JOINT, JOINTS, REST_ANKLE_HEIGHT } from "@mien/core";

export interface Leg {
  hip: number;
  knee: number;
  ankle: number;
  toe: number;
}

export const LEGS: readonly Leg[] = (["left", "right"] as const).map((side) => ({
  hip: JOINT[`hip_${side}`],
  knee: JOINT[`knee_${side}`],
  ankle: JOINT[`ankle_${side}`],
  toe: JOINT[`toe_${side}`],
}));

export const THIGH_LENGTH = -JOINTS[JOINT.knee_left].offset[1];
export const SHIN_LENGTH = -JOINTS[JOINT.ankle_left].offset[1];
export const TOE_OFFSET = JOINTS[JOINT.toe_left].offset;
export const REST_TOE_HEIGHT = REST_ANKLE_HEIGHT + TOE_OFFSET[1];
