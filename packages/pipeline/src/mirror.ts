import { type Body, type Frame, JOINT, JOINT_IDS, type JointId, swapFaceSides } from "@mien/core";

const OPPOSITE_JOINT = JOINT_IDS.map(
  (id) => JOINT[id.replace(/left|right/, (side) => (side === "left" ? "right" : "left")) as JointId],
);

export function mirroredRotation(rotation: Float32Array): Float32Array {
  return Float32Array.of(rotation[0], -rotation[1], -rotation[2], rotation[3]);
}

export function mirroredPosition(position: Float32Array): Float32Array {
  return Float32Array.of(-position[0], position[1], position[2]);
}

/** Turns a body into its reflection, in place. */
export function mirrorBody({ position, rotations }: Body): void {
  position[0] = -position[0];
  for (let joint = 0; joint < OPPOSITE_JOINT.length; joint++) {
    const twin = OPPOSITE_JOINT[joint];
    if (twin < joint) continue;
    for (let axis = 0; axis < 4; axis++) {
      const sign = axis === 1 || axis === 2 ? -1 : 1;
      const value = rotations[4 * joint + axis];
      rotations[4 * joint + axis] = sign * rotations[4 * twin + axis];
      rotations[4 * twin + axis] = sign * value;
    }
  }
}

/** Turns a frame into its reflection, in place: units, head and body. Twice changes nothing. */
export function mirrorFrame(frame: Frame): void {
  swapFaceSides(frame.face, frame.face);
  frame.head &&= mirroredRotation(frame.head);
  frame.headPosition &&= mirroredPosition(frame.headPosition);
  if (frame.body) mirrorBody(frame.body);
}
