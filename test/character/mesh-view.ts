// A small depth-buffer renderer that tells which mesh is seen at each pixel, independently of three.js and the GPU.
import { NodeIO } from "@gltf-transform/core";

const PIXEL = 0.0005;
const SIZE = 520;
const OUTSIDE = ["Face"];
const INSIDE = ["Eyes", "Glints", "Mouth", "TeethAndTongue"];

export async function readFace(path) {
  const meshes = (await new NodeIO().read(path)).getRoot().listMeshes();
  return [...OUTSIDE, ...INSIDE].map((name) => {
    const [primitive] = meshes.find((mesh) => mesh.getName() === name).listPrimitives();
    const positions = (part) => part.getAttribute("POSITION").getArray();
    return {
      name,
      rest: positions(primitive),
      indices: primitive.getIndices().getArray(),
      morphs: primitive.listTargets().map((target) => [target.getName(), positions(target)]),
    };
  });
}

/** Pixel x, pixel y and depth for each vertex. */
function project({ rest, morphs }, weights, degrees, eyeHeight) {
  const points = Float32Array.from(rest);
  for (const [unit, shifts] of morphs) {
    const weight = Math.min(weights[unit] ?? 0, 1);
    if (weight > 0) for (let i = 0; i < points.length; i++) points[i] += weight * shifts[i];
  }
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  for (let i = 0; i < points.length; i += 3) {
    const [x, z] = [points[i], points[i + 2]];
    points[i] = (x * cos - z * sin) / PIXEL + SIZE / 2;
    points[i + 1] = (points[i + 1] - eyeHeight) / PIXEL + 0.75 * SIZE;
    points[i + 2] = x * sin + z * cos;
  }
  return points;
}

function draw(points, indices, plot) {
  for (let corner = 0; corner < indices.length; corner += 3) {
    const [a, b, c] = [3 * indices[corner], 3 * indices[corner + 1], 3 * indices[corner + 2]];
    const edge = (from, to, x, y) =>
      (points[to] - points[from]) * (y - points[from + 1]) - (points[to + 1] - points[from + 1]) * (x - points[from]);
    const area = edge(a, b, points[c], points[c + 1]);
    if (area <= 0) continue;
    const range = (axis) => [
      Math.max(Math.ceil(Math.min(points[a + axis], points[b + axis], points[c + axis])), 0),
      Math.min(Math.max(points[a + axis], points[b + axis], points[c + axis]), SIZE - 1),
    ];
    const [[left, right], [bottom, top]] = [range(0), range(1)];
    for (let y = bottom; y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const u = edge(b, c, x, y);
        const v = edge(c, a, x, y);
        const w = edge(a, b, x, y);
        if (u < 0 || v < 0 || w < 0) continue;
        plot(y * SIZE + x, (u * points[a + 2] + v * points[b + 2] + w * points[c + 2]) / area);
      }
    }
  }
}

/**
 * Square millimetres seen of the eyeballs and of the inside of the mouth, and of either poking through the skin:
 * in front of it, more than 2 mm from any opening.
 */
export function look(face, weights, degrees = 0) {
  const eyeHeight = face.find(({ name }) => name === "Glints").rest[1];
  const depths = new Float32Array(SIZE * SIZE).fill(-1);
  const nearest = new Uint8Array(SIZE * SIZE);
  const hasSkin = new Uint8Array(SIZE * SIZE);
  face.forEach((mesh, index) => {
    draw(project(mesh, weights, degrees, eyeHeight), mesh.indices, (pixel, depth) => {
      if (index === 0) hasSkin[pixel] = 1;
      if (depth <= depths[pixel]) return;
      depths[pixel] = depth;
      nearest[pixel] = index;
    });
  });

  const steps = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
  const isFarFromOpenings = (pixel) => steps.every((dy) => steps.every((dx) => hasSkin[pixel + dy * SIZE + dx]));
  const seen = { eyes: 0, mouth: 0, poking: 0 };
  const area = (1000 * PIXEL) ** 2;
  nearest.forEach((index, pixel) => {
    if (index === 0) return;
    seen[/Eyes|Glints/.test(face[index].name) ? "eyes" : "mouth"] += area;
    if (hasSkin[pixel] && isFarFromOpenings(pixel)) seen.poking += area;
  });
  return seen;
}
