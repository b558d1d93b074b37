import type { Vec3 } from "@mien/core";
import { type Color, Vector3 } from "three";
import type { Part } from "./part.ts";
import { gradient, type Solid } from "./solids.ts";

interface Lattice {
  /** Opposite corners of a box that holds the solid with a cell to spare. */
  min: Vec3;
  max: Vec3;
  cell: number;
}

/** Meshes a solid by surface nets: a point in each cell that the surface crosses, and a quad across each crossed edge. */
export function meshSolid(solid: Solid, { min, max, cell }: Lattice, paint: (point: Vector3) => Color): Part {
  const [nx, ny, nz] = min.map((low, axis) => Math.ceil((max[axis] - low) / cell) + 1);
  const strides = [1, nx, nx * ny];
  const nodeAt = (node: number): Vector3 =>
    new Vector3(node % nx, Math.floor(node / nx) % ny, Math.floor(node / (nx * ny)))
      .multiplyScalar(cell)
      .add(new Vector3(...min));
  const distances = Float32Array.from({ length: nx * ny * nz }, (_, node) => solid(...nodeAt(node).toArray()));

  const cells = new Map<number, { index: number; sum: Vector3; crossings: number }>();
  const quads: number[][] = [];
  distances.forEach((distance, node) => {
    strides.forEach((stride, axis) => {
      const next = distances[node + stride] ?? distance;
      if (distance < 0 === next < 0) return;
      const crossing = nodeAt(node).lerp(nodeAt(node + stride), distance / (distance - next));
      const [u, v] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
      const [a, b, c, d] = [node - u - v, node - v, node, node - u].map((key) => {
        const entry = cells.get(key) ?? { index: cells.size, sum: new Vector3(), crossings: 0 };
        cells.set(key, entry);
        entry.sum.add(crossing);
        entry.crossings++;
        return entry.index;
      });
      quads.push(distance < 0 ? [a, b, c, d] : [d, c, b, a]);
    });
  });

  const points = [...cells.values()].map(({ sum, crossings }) => {
    const point = sum.divideScalar(crossings);
    const slope = gradient(solid, point, cell / 8);
    return point.addScaledVector(slope, -solid(...point.toArray()) / Math.max(slope.lengthSq(), 0.5));
  });
  const normals = points.map((point) => gradient(solid, point, cell / 3).normalize());
  // Splitting each quad along its shorter diagonal keeps outlines from looking serrated.
  const triangles = quads.flatMap(([a, b, c, d]) =>
    points[a].distanceTo(points[c]) < points[b].distanceTo(points[d]) ? [a, b, c, a, c, d] : [a, b, d, b, c, d],
  );
  return { points, triangles, normals, colors: points.map(paint) };
}
