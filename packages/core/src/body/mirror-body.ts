import { JOINT, JOINT_COUNT, JOINT_IDS, type JointId } from "../canonical-rig.ts";
import type { Body } from "../frame.ts";

const OPPOSITE_JOINT = JOINT_IDS.map(
  (id) => JOINT[id.replace(/left|right/, (side) => (side === "left" ? "right" : "left")) as JointId],
);

/** Makes a body its own reflection, in place. Twice changes nothing. */
export function mirrorBody({ position, rotations }: Body): void {
  position[0] = -position[0];
  for (let joint = 0; joint < JOINT_COUNT; joint++) {
    const twin = OPPOSITE_JOINT[joint];
    if (twin < joint) continue;
    for (let part = 0; part < 4; part++) {
      const sign = part === 1 || part === 2 ? -1 : 1;
      const value = rotations[4 * joint + part];
      rotations[4 * joint + part] = sign * rotations[4 * twin + part];
      rotations[4 * twin + part] = sign * value;
    }
  }
}
