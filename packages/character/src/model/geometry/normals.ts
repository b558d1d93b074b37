import { Vector3 } from "three";

const toNext = new Vector3();
const toLast = new Vector3();

/**
 * Smooth normals with Nelson Max's weights, which are exact on a sphere however uneven the triangles are.
 * three's own go by area, and show every change of mesh density as a dent.
 */
export function smoothNormals(points: Vector3[], triangles: number[]): Vector3[] {
  const normals = points.map(() => new Vector3());
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = corner - (corner % 3);
    const point = points[triangles[corner]];
    toNext.subVectors(points[triangles[first + ((corner + 1) % 3)]], point);
    toLast.subVectors(points[triangles[first + ((corner + 2) % 3)]], point);
    const lengths = toNext.lengthSq() * toLast.lengthSq();
    if (lengths > 1e-12) normals[triangles[corner]].addScaledVector(toNext.cross(toLast), 1 / lengths);
  }
  return normals.map((normal) => (normal.lengthSq() > 0 ? normal.normalize() : normal.set(0, 0, 1)));
}
