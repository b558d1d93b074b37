import { type CanonicalJoint, JOINTS, type JointRole } from "../canonical-rig.ts";
import { parentIndices, parentsFirst, type SkeletonDocument } from "./skeleton.ts";

/** The roles that can drive a canonical joint, best first. The canonical toe is really the ball of the foot. */
const STAND_INS: Partial<Record<JointRole, JointRole[]>> = {
  ROOT: [],
  PELVIS: ["PELVIS", "ROOT"],
  WRIST: ["WRIST", "HAND"],
  TOE_END: ["BALL", "TOE_END"],
};

/**
 * For each of `JOINTS`, the place of the document's joint that drives it, or -1. Joints match by role and side. A
 * tie goes to the canonical id, then to its name, then to depth. Nothing drives `root`.
 */
export function matchJoints({ joints }: SkeletonDocument): number[] {
  const deepestFirst = parentsFirst(parentIndices(joints)).reverse();
  const match = ({ id, name, role, side }: CanonicalJoint): number => {
    for (const wanted of STAND_INS[role] ?? [role]) {
      const found = deepestFirst.filter((index) => joints[index].role === wanted && joints[index].side === side);
      if (found.length === 0) continue;
      return (
        found.find((index) => joints[index].id === id) ??
        found.find((index) => joints[index].name === name) ??
        // Fingers share the hand's role, and do not carry it.
        found[wanted === "HAND" ? found.length - 1 : 0]
      );
    }
    return -1;
  };
  return JOINTS.map(match);
}
