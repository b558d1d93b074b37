import { type Body, createBody, JOINT } from "@mien/core";
import { Euler, MathUtils, Quaternion } from "three";

const { DEG2RAD } = MathUtils;

/** Left-side angles in degrees, applied about X, then Y, then Z; the right side mirrors them. */
const STANCE_ANGLES = [
  ["shoulder", [0, -2, -76]],
  ["elbow", [0, -16, 0]],
  ["wrist", [0, 0, -6]],
] as const;

/** How much of the head's turn has built up by each joint, from the waist up. */
const HEAD_SHARES = [
  // joint, share of the turn, pitch of a full breath in degrees
  [JOINT.spine_mid, 0.05, -0.4],
  [JOINT.spine_upper, 0.12, -0.9],
  [JOINT.neck_base, 0.4, 0],
  [JOINT.neck_top, 0.65, 0],
  [JOINT.head, 1, 0],
] as const;

const BREATH_SECONDS = 4.2;
const BREATH_SHRUG = 0.9 * DEG2RAD;

const angles = new Euler();
const turn = new Quaternion();
const breathPitch = new Quaternion();
const world = new Quaternion();
const parentWorld = new Quaternion();

const stance = createBody();
for (const [joint, [x, y, z]] of STANCE_ANGLES) {
  for (const [side, sign] of [["left", 1] as const, ["right", -1] as const]) {
    angles.set(x * DEG2RAD, sign * y * DEG2RAD, sign * z * DEG2RAD, "ZYX");
    turn.setFromEuler(angles).toArray(stance.rotations, 4 * JOINT[`${joint}_${side}`]);
  }
}

/**
 * The body of a performer who has none: standing relaxed, breathing, with chest and neck following the head.
 * The head ends up turned by exactly `head`. `t` is in seconds. Allocates nothing.
 */
export function restingBody(out: Body, head: Float32Array | null, t: number): void {
  out.position.set(stance.position);
  out.rotations.set(stance.rotations);
  const breath = Math.sin((2 * Math.PI * t) / BREATH_SECONDS);

  if (head) turn.fromArray(head);
  else turn.identity();
  parentWorld.identity();
  for (const [joint, share, pitch] of HEAD_SHARES) {
    breathPitch.setFromEuler(angles.set(breath * pitch * DEG2RAD, 0, 0));
    world.identity().slerp(turn, share).multiply(breathPitch);
    parentWorld
      .invert()
      .multiply(world)
      .toArray(out.rotations, 4 * joint);
    parentWorld.copy(world);
  }

  world.setFromEuler(angles.set(0, 0, breath * BREATH_SHRUG));
  world.toArray(out.rotations, 4 * JOINT.clavicle_left);
  world.invert().toArray(out.rotations, 4 * JOINT.clavicle_right);
}
