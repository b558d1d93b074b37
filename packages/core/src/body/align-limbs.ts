import { MathUtils, Quaternion, Vector3 } from "three";
import { JOINT, JOINTS, type JointRole } from "../canonical-rig.ts";
import { LEG_LENGTH } from "./kinematics.ts";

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

export interface LegFit {
  /** Canonical legs over the source's, which keeps steps from sliding. */
  scale: number;
  /** From the source's pelvis to the canonical one, such that the hip joints of both coincide. */
  pelvisShift: Vector3;
}

export function fitLegs(positions: readonly (Vector3 | undefined)[]): LegFit {
  const lengthAbove = (joint: number): number => {
    const above = positions[JOINTS[joint].parent];
    return (above && positions[joint]?.distanceTo(above)) ?? Number.NaN;
  };
  const bones = [JOINT.knee_left, JOINT.ankle_left, JOINT.knee_right, JOINT.ankle_right];
  const length = bones.reduce((sum, joint) => sum + lengthAbove(joint), 0) / 2;
  const [pelvis, left, right] = [JOINT.pelvis, JOINT.hip_left, JOINT.hip_right].map((joint) => positions[joint]);
  if (!pelvis || !left || !right || !(length > 1e-6)) return { scale: 1, pelvisShift: new Vector3() };
  const scale = LEG_LENGTH / length;
  const canonicalHips = new Vector3(...JOINTS[JOINT.hip_left].offset).setX(0);
  return { scale, pelvisShift: left.clone().lerp(right, 0.5).sub(pelvis).multiplyScalar(scale).sub(canonicalHips) };
}
