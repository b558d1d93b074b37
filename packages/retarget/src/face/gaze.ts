import { UNIT } from "@mien/core";
import { MathUtils } from "three";
import type { Side } from "../model.ts";

/** How far a real eye has turned when ARKit's `eyeLook` unit is at 1, in radians. */
export const FULL_GAZE = 35 * MathUtils.DEG2RAD;

/** From -1 to 1, positive toward the performer's left, which is a positive turn about Y. */
export function gazeYaw(face: Float32Array, eye: Side): number {
  return eye === "left"
    ? face[UNIT.eyeLookOutLeft] - face[UNIT.eyeLookInLeft]
    : face[UNIT.eyeLookInRight] - face[UNIT.eyeLookOutRight];
}

/** From -1 to 1, positive downward, which is a positive turn about X. */
export function gazePitch(face: Float32Array, eye: Side): number {
  return eye === "left"
    ? face[UNIT.eyeLookDownLeft] - face[UNIT.eyeLookUpLeft]
    : face[UNIT.eyeLookDownRight] - face[UNIT.eyeLookUpRight];
}
