import { MathUtils, Quaternion, Vector3 } from "three";
import { JOINTS, type JointRole } from "../canonical-rig.ts";

const LIMB_ROLES: readonly JointRole[] = ["HIP", "KNEE", "SHOULDER", "ELBOW"];

/** Nobody models flat feet under legs spread wider than this: such feet were swung out with the legs, as CMU's are. */
const WIDEST_STANCE = MathUtils.degToRad(15);

/**
 * For each of `JOINTS`, the world rotation that puts the straight T-pose into a source's rest pose, whose joints are at
 * `positions`. Arms and legs are swung onto the source's; the spine, clavicles and flat feet keep their own shape.
 */
export function alignLimbs(positions: readonly (Vector3 | undefined)[]): Quaternion[] {
  const alignments: Quaternion[] = [];
  for (const [joint, { role, parent }] of JOINTS.entries()) {
    const above = alignments[parent]?.clone() ?? new Quaternion();
    if (LIMB_ROLES.includes(role)) alignments.push(swingOnto(positions, joint, above));
    else if (role !== "ANKLE") alignments.push(above);
    else alignments.push(isSpread(above) ? swingOnto(positions, joint, above) : new Quaternion());
  }
  return alignments;
}

/** Starts from the parent's alignment, so that a bent elbow adds no twist. In `JOINTS`, a limb's child comes next. */
function swingOnto(positions: readonly (Vector3 | undefined)[], joint: number, above: Quaternion): Quaternion {
  const [start, end] = [positions[joint], positions[joint + 1]];
  if (!start || !end || start.distanceTo(end) < 1e-6) return above;
  const straight = new Vector3(...JOINTS[joint + 1].offset).normalize().applyQuaternion(above);
  return new Quaternion().setFromUnitVectors(straight, end.clone().sub(start).normalize()).multiply(above);
}

function isSpread(shinAlignment: Quaternion): boolean {
  const shin = new Vector3(0, -1, 0).applyQuaternion(shinAlignment);
  return Math.abs(Math.atan2(shin.x, -shin.y)) > WIDEST_STANCE;
}
