import { type CanonicalJoint, JOINT_ROLES, JOINT_SIDES, JOINTS, LABAN_PARTS } from "./canonical-rig.ts";

/** Every way to name some of the body. */
export const BODY_PARTS = [...LABAN_PARTS, ...JOINT_SIDES, ...JOINT_ROLES] as const;
export type BodyPart = (typeof BODY_PARTS)[number];

function holds(part: BodyPart, { labanPart, side, role }: CanonicalJoint): boolean {
  return part === "WHOLE" || part === labanPart || part === side || part === role;
}

/** 1 for each joint in any of the parts, 0 for the rest. */
export function bodyMask(parts: readonly BodyPart[]): Float32Array {
  return Float32Array.from(JOINTS, (joint) => (parts.some((part) => holds(part, joint)) ? 1 : 0));
}
