import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";

export const X = new Vector3(1, 0, 0);
export const Y = new Vector3(0, 1, 0);
export const Z = new Vector3(0, 0, 1);

export const about = (axis: Vector3, radians: number): Quaternion => new Quaternion().setFromAxisAngle(axis, radians);

/** The rotation that takes X along `x`, and Y as near to `y` as it then can. */
export function axesOf(x: Vector3, y: Vector3): Quaternion {
  const first = x.clone().normalize();
  const third = first.clone().cross(y).normalize();
  if (third.lengthSq() === 0) return new Quaternion();
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(first, third.clone().cross(first), third));
}

/** The angle from one direction to another, as seen along a unit axis. */
export function angleAbout(axis: Vector3, from: Vector3, to: Vector3): number {
  return Math.atan2(from.clone().cross(to).dot(axis), from.dot(to) - from.dot(axis) * to.dot(axis));
}

/** A joint's range, in degrees. */
export type Range = readonly [least: number, most: number];

export function limit(radians: number, [least, most]: Range): number {
  return MathUtils.clamp(radians, least * MathUtils.DEG2RAD, most * MathUtils.DEG2RAD);
}

/** The same angle, within half a turn of `middle`. */
export function near(radians: number, middle: number): number {
  return middle + MathUtils.euclideanModulo(radians - middle + Math.PI, 2 * Math.PI) - Math.PI;
}

export const mirrored = ({ x, y, z, w }: Quaternion): Quaternion => new Quaternion(x, -y, -z, w);
