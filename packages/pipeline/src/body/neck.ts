import { type Body, JOINT, storeRotation } from "@mien/core";
import { Quaternion } from "three";

const NECK = [JOINT.neck_base, JOINT.neck_top, JOINT.head];

const third = new Quaternion();
const rotation = new Quaternion();

/** Hands `share` of the neck to the face tracker. At 1 the head is turned from the chest by exactly `head`. */
export function turnHead({ rotations }: Body, head: Float32Array, share: number): void {
  third.identity().slerp(rotation.fromArray(head), 1 / NECK.length);
  for (const joint of NECK)
    storeRotation(rotations, 4 * joint, rotation.fromArray(rotations, 4 * joint).slerp(third, share));
}
