import type { Vec3 } from "@mien/core";
import { MathUtils, Vector3 } from "three";

/** Roughly the distance to a surface, negative inside it. */
export type Solid = (x: number, y: number, z: number) => number;

// Math.hypot is many times slower, and these run millions of times.
const length = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

export function ellipsoid([cx, cy, cz]: Vec3, [rx, ry, rz]: Vec3): Solid {
  return (x, y, z) => {
    const u = (x - cx) / rx;
    const v = (y - cy) / ry;
    const w = (z - cz) / rz;
    const scaled = length(u, v, w);
    return scaled === 0 ? -Math.min(rx, ry, rz) : (scaled * (scaled - 1)) / length(u / rx, v / ry, w / rz);
  };
}

/** A round-ended rod whose radius changes evenly from end to end. */
export function rod([ax, ay, az]: Vec3, [bx, by, bz]: Vec3, fromRadius: number, toRadius: number): Solid {
  const [dx, dy, dz] = [bx - ax, by - ay, bz - az];
  const lengthSquared = dx * dx + dy * dy + dz * dz;
  return (x, y, z) => {
    const t = MathUtils.clamp(((x - ax) * dx + (y - ay) * dy + (z - az) * dz) / lengthSquared, 0, 1);
    return length(x - ax - t * dx, y - ay - t * dy, z - az - t * dz) - MathUtils.lerp(fromRadius, toRadius, t);
  };
}

/** The lesser of two distances, rounded where they are within `fillet` of each other. Curvature stays continuous. */
export function smoothMin(a: number, b: number, fillet: number): number {
  const overlap = Math.max(fillet - Math.abs(a - b), 0) / fillet;
  return Math.min(a, b) - (overlap * overlap * overlap * fillet) / 6;
}

export function merge(fillet: number, ...solids: Solid[]): Solid {
  return solids.reduce((a, b) => (x, y, z) => smoothMin(a(x, y, z), b(x, y, z), fillet));
}

/** The solid, and its mirror image on the right. */
export function paired(solid: Solid): Solid {
  return (x, y, z) => solid(Math.abs(x), y, z);
}

export function gradient(solid: Solid, { x, y, z }: Vector3, step: number): Vector3 {
  return new Vector3(
    solid(x + step, y, z) - solid(x - step, y, z),
    solid(x, y + step, z) - solid(x, y - step, z),
    solid(x, y, z + step) - solid(x, y, z - step),
  ).divideScalar(2 * step);
}

/** Where a ray from inside the solid leaves it, within 200 mm. */
export function castOutward(solid: Solid, from: Vector3, direction: Vector3): Vector3 {
  let distance = 100;
  for (let step = 50; step > 0.001; step /= 2) {
    const inside =
      solid(from.x + direction.x * distance, from.y + direction.y * distance, from.z + direction.z * distance) < 0;
    distance += inside ? step : -step;
  }
  return from.clone().addScaledVector(direction, distance);
}
