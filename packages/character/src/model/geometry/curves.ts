import type { Vec3 } from "@mien/core";
import { CatmullRomCurve3, CubicInterpolant, Vector3 } from "three";
import { around } from "./part.ts";

/** 1 at the centre of an ellipse, easing to exactly 0 at its edge. Each offset is in radii. */
export function blob(u: number, v = 0, w = 0): number {
  return Math.max(1 - u * u - v * v - w * w, 0) ** 2;
}

/** A smooth function of 0..1 through evenly spaced values. */
export function profile(...values: number[]): (t: number) => number {
  const places = Float64Array.from(values, (_, index) => index / (values.length - 1));
  const curve = new CubicInterpolant(places, Float64Array.from(values), 1);
  return (t) => curve.evaluate(t)[0];
}

export function spline(...points: Vec3[]): CatmullRomCurve3 {
  return new CatmullRomCurve3(points.map((point) => new Vector3(...point)));
}

interface TubeOptions {
  sides: number;
  /** The section's two radii, at 0..1 along the path: across `facing`, then toward it. */
  radii: (t: number) => [across: number, deep: number];
  facing: (point: Vector3) => Vector3;
}

/** The loops of a tube along a path, for `loft`. */
export function tube(path: Vector3[], { sides, radii, facing }: TubeOptions): Vector3[][] {
  const isRing = path[0].distanceTo(path[path.length - 1]) < 1e-6;
  const [before, after] = isRing ? [path[path.length - 2], path[1]] : [path[0], path[path.length - 1]];
  return path.map((point, index) => {
    const tangent = (path[index + 1] ?? after)
      .clone()
      .sub(path[index - 1] ?? before)
      .normalize();
    const deep = facing(point).clone().projectOnPlane(tangent).normalize();
    const across = deep.clone().cross(tangent);
    const [width, depth] = radii(index / (path.length - 1));
    return around(sides, (angle) =>
      point
        .clone()
        .addScaledVector(across, width * Math.cos(angle))
        .addScaledVector(deep, depth * Math.sin(angle)),
    );
  });
}

export const FORWARD = new Vector3(0, 0, 1);
export const UP = new Vector3(0, 1, 0);
