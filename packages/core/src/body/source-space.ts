import { Matrix3, type Quaternion, Vector3 } from "three";
import { type Axis, METRES_PER_UNIT, type SkeletonDocument } from "./skeleton.ts";

export function axisVector(axis: Axis): Vector3 {
  return new Vector3().setComponent("XYZ".indexOf(axis.slice(-1)), axis.startsWith("-") ? -1 : 1);
}

/** The nearest of the six directions along an axis. A vector with no direction gives `otherwise`. */
export function nearestAxis(direction: Vector3, otherwise: Axis = "Y"): Vector3 {
  const sizes = direction.toArray().map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const sign = Math.sign(direction.getComponent(Math.max(axis, 0)));
  return sign ? new Vector3().setComponent(axis, sign) : axisVector(otherwise);
}

const spin = new Vector3();

/** Converts from a skeleton document's axes, handedness and unit to canonical space, in place. */
export class SourceSpace {
  readonly metres: number;
  readonly #basis: Matrix3;
  readonly #handedness: number;

  constructor({ rightAxis, upAxis, forwardAxis, unit }: SkeletonDocument["coordinateSystem"]) {
    const rows = [rightAxis, upAxis, forwardAxis].flatMap((axis) => axisVector(axis).toArray());
    this.#basis = new Matrix3().fromArray(rows).transpose();
    this.#handedness = this.#basis.determinant();
    this.metres = METRES_PER_UNIT[unit];
  }

  position(position: Vector3): Vector3 {
    return position.applyMatrix3(this.#basis).multiplyScalar(this.metres);
  }

  rotation(rotation: Quaternion): Quaternion {
    // A mirror reverses the sense of a rotation as well as moving its axis.
    spin.set(rotation.x, rotation.y, rotation.z).applyMatrix3(this.#basis).multiplyScalar(this.#handedness);
    return rotation.set(spin.x, spin.y, spin.z, rotation.w);
  }
}
