import { MathUtils, Quaternion, Vector3 } from "three";
import type { BvhJoint } from "./header.ts";

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
const turn = new Quaternion();

/** A joint's parent-relative rotation in one frame. */
export function rotationOf(out: Quaternion, { rotations }: BvhJoint, values: ArrayLike<number>): Quaternion {
  out.identity();
  for (const { column, axis } of rotations) {
    if (values[column] !== 0) out.multiply(turn.setFromAxisAngle(AXES[axis], values[column] * MathUtils.DEG2RAD));
  }
  return out;
}

/** A joint's place in its parent in one frame. Position channels replace the offset, as Blender reads them. */
export function translationOf(out: Vector3, { offset, positions }: BvhJoint, values: ArrayLike<number>): Vector3 {
  out.fromArray(offset);
  for (const { column, axis } of positions) out.setComponent(axis, values[column]);
  return out;
}

/** Where all joints are in one frame or, without one, in the zero pose. */
export function positionsOf(joints: readonly BvhJoint[], values: ArrayLike<number> | null): Vector3[] {
  const positions: Vector3[] = [];
  const rotations: Quaternion[] = [];
  for (const joint of joints) {
    const above = rotations[joint.parent] ?? new Quaternion();
    const position = values ? translationOf(new Vector3(), joint, values) : new Vector3(...joint.offset);
    positions.push(position.applyQuaternion(above).add(positions[joint.parent] ?? new Vector3()));
    rotations.push(values ? rotationOf(new Quaternion(), joint, values).premultiply(above) : above);
  }
  return positions;
}
