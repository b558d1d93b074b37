import { Quaternion, Vector3 } from "three";
import { JOINT, JOINT_COUNT, JOINTS } from "../canonical-rig.ts";
import type { Body } from "../frame.ts";
import { storePosition, storeRotation } from "./store.ts";

/** Where each of `JOINTS` is in the world: three numbers a position, four a rotation. */
export interface WorldPose {
  positions: Float32Array;
  rotations: Float32Array;
}

/** From the hip joint to the ankle, in metres. */
export const LEG_LENGTH = -(JOINTS[JOINT.knee_left].offset[1] + JOINTS[JOINT.ankle_left].offset[1]);

const rotation = new Quaternion();
const local = new Quaternion();
const position = new Vector3();
const offset = new Vector3();

export function createWorldPose(): WorldPose {
  return { positions: new Float32Array(3 * JOINT_COUNT), rotations: new Float32Array(4 * JOINT_COUNT) };
}

export function forwardKinematics(out: WorldPose, body: Body): void {
  storeRotation(out.rotations, 0, local.fromArray(body.rotations, 0));
  for (let joint = 1; joint < JOINT_COUNT; joint++) {
    const { parent, offset: restOffset } = JOINTS[joint];
    rotation.fromArray(out.rotations, 4 * parent);
    if (joint === JOINT.pelvis) position.fromArray(body.position);
    else position.fromArray(out.positions, 3 * parent).add(offset.fromArray(restOffset).applyQuaternion(rotation));
    storePosition(out.positions, 3 * joint, position);
    storeRotation(out.rotations, 4 * joint, rotation.multiply(local.fromArray(body.rotations, 4 * joint)));
  }
}

/** A rotation's turn about the vertical, in radians: 0 faces +Z, and more turns to the character's left. */
export function headingOf(rotations: ArrayLike<number>, start = 0): number {
  // The twist about Y, which a deep bow does not upset as it would the direction of the chest.
  const sign = rotations[start + 3] < 0 ? -1 : 1;
  return 2 * Math.atan2(sign * rotations[start + 1], sign * rotations[start + 3]);
}
