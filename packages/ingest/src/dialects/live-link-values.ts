import { FACE_UNIT_COUNT, type FaceUnit, UNIT } from "@mien/core";
import type { SourceFace } from "@mien/protocol";
import { Euler, Quaternion } from "three";

/** Live Link Face's first 52 values, in packets and in its CSV alike. Left is the performer's own. */
// biome-ignore format: grouped by region
export const LIVE_LINK_UNITS: readonly FaceUnit[] = [
  "eyeBlinkLeft", "eyeLookDownLeft", "eyeLookInLeft", "eyeLookOutLeft", "eyeLookUpLeft", "eyeSquintLeft", "eyeWideLeft",
  "eyeBlinkRight", "eyeLookDownRight", "eyeLookInRight", "eyeLookOutRight", "eyeLookUpRight", "eyeSquintRight", "eyeWideRight",
  "jawForward", "jawLeft", "jawRight", "jawOpen", "mouthClose", "mouthFunnel", "mouthPucker",
  "mouthLeft", "mouthRight", "mouthSmileLeft", "mouthSmileRight", "mouthFrownLeft", "mouthFrownRight",
  "mouthDimpleLeft", "mouthDimpleRight", "mouthStretchLeft", "mouthStretchRight", "mouthRollLower", "mouthRollUpper",
  "mouthShrugLower", "mouthShrugUpper", "mouthPressLeft", "mouthPressRight",
  "mouthLowerDownLeft", "mouthLowerDownRight", "mouthUpperUpLeft", "mouthUpperUpRight",
  "browDownLeft", "browDownRight", "browInnerUp", "browOuterUpLeft", "browOuterUpRight",
  "cheekPuff", "cheekSquintLeft", "cheekSquintRight", "noseSneerLeft", "noseSneerRight", "tongueOut",
];

/** The nine values after the units, in radians. */
// biome-ignore format: grouped by joint
export const LIVE_LINK_ANGLES = [
  "HeadYaw", "HeadPitch", "HeadRoll",
  "LeftEyeYaw", "LeftEyePitch", "LeftEyeRoll",
  "RightEyeYaw", "RightEyePitch", "RightEyeRoll",
] as const;

export const LIVE_LINK_VALUE_COUNT = LIVE_LINK_UNITS.length + LIVE_LINK_ANGLES.length;

/**
 * Where each yaw, pitch, roll triple starts, and the signs that make canonical x, y, z of its pitch, yaw and roll.
 * The app swaps the sides of its units but not of its eye angles, so `RightEye` is the performer's left.
 */
const AXES = {
  order: "ZYX",
  head: { at: 52, signs: [-1, 1, 1] },
  leftEye: { at: 58, signs: [1, -1, -1] },
  rightEye: { at: 55, signs: [1, -1, -1] },
} as const;

/** How far an eye turns at weight 1 of an `eyeLook` unit. */
const GAZE_RADIANS = 0.61;

const PLACES = LIVE_LINK_UNITS.map((name) => UNIT[name]);
const euler = new Euler();
const rotation = new Quaternion();

type Values = Float32Array | Float64Array | number[];

/**
 * Makes a tracked face of 61 finite values. The eye angles only repeat the `eyeLook` units, and are left out.
 * Head angles that are all exactly 0 mean that head rotation is off in the app, and give no head.
 */
export function faceFromLiveLink(values: ArrayLike<number>, t: number | null): SourceFace {
  const units = new Float32Array(FACE_UNIT_COUNT);
  for (let i = 0; i < FACE_UNIT_COUNT; i++) units[PLACES[i]] = values[i];
  const { at, signs } = AXES.head;
  const yaw = values[at];
  const pitch = values[at + 1];
  const roll = values[at + 2];
  let head: Float32Array | null = null;
  if (yaw !== 0 || pitch !== 0 || roll !== 0) {
    head = new Float32Array(4);
    rotation.setFromEuler(euler.set(signs[0] * pitch, signs[1] * yaw, signs[2] * roll, AXES.order)).toArray(head);
  }
  return { t, tracked: true, units, head, headPosition: null };
}

/** Writes a canonical face and head as the app's 61 values, with eye angles derived from the `eyeLook` units. */
export function faceToLiveLink(out: Values, units: ArrayLike<number>, head: ArrayLike<number> | null): void {
  for (let i = 0; i < FACE_UNIT_COUNT; i++) out[i] = units[PLACES[i]];
  writeAngles(out, AXES.head, head ? rotation.fromArray(head) : rotation.identity());
  const span = (plus: FaceUnit, minus: FaceUnit): number => (units[UNIT[plus]] - units[UNIT[minus]]) * GAZE_RADIANS;
  euler.set(span("eyeLookDownLeft", "eyeLookUpLeft"), span("eyeLookOutLeft", "eyeLookInLeft"), 0, "XYZ");
  writeAngles(out, AXES.leftEye, rotation.setFromEuler(euler));
  euler.set(span("eyeLookDownRight", "eyeLookUpRight"), span("eyeLookInRight", "eyeLookOutRight"), 0, "XYZ");
  writeAngles(out, AXES.rightEye, rotation.setFromEuler(euler));
}

function writeAngles(out: Values, { at, signs }: { at: number; signs: readonly number[] }, turn: Quaternion): void {
  euler.setFromQuaternion(turn, AXES.order);
  // Adding zero turns a negative zero into zero.
  out[at] = signs[1] * euler.y + 0;
  out[at + 1] = signs[0] * euler.x + 0;
  out[at + 2] = signs[2] * euler.z + 0;
}
