import { BufferAttribute, type BufferGeometry, DataTexture, DataUtils, HalfFloatType, RGBAFormat } from "three";
import { readDeltas } from "../attributes.ts";

/** The texture is this many bits wide, so that a texel's row and column are a shift and a mask. */
export const WIDTH_BITS = 11;
const WIDTH = 2 ** WIDTH_BITS;

/** What every WebGL 2 device takes in the other direction, and within a float's whole numbers. */
const MAX_TEXELS = WIDTH * 2048;

/** Weights are uniforms, four to a vector, and a device may have as few as 256 vectors. */
const MAX_SLOTS = 512;

/** Normals that change by less than this change no pixel. */
const NORMAL_NOISE = 1e-3;

export interface PackedMorphs {
  /** For each vertex in turn, a texel for each morph that moves it: `[dx, dy, dz, slot]`, then its normal's change. */
  texture: DataTexture;
  /** For each geometry, each vertex's first and past-the-last texel. */
  ranges: BufferAttribute[];
  /** The morph that each slot stands for. Empty morphs have none. */
  slots: { geometry: number; morph: number }[];
  hasNormals: boolean;
}

/** Lists for each vertex only the morphs that move it. Null where the lists would not fit every device. */
export function packMorphs(geometries: BufferGeometry[]): PackedMorphs | null {
  const hasNormals = geometries.some(({ morphAttributes }) => morphAttributes.normal);
  const stride = hasNormals ? 2 : 1;
  const lists = geometries.flatMap((geometry, place) => listMoves(geometry).map((list) => ({ ...list, place })));
  const texelCount = stride * lists.reduce((sum, { vertices }) => sum + vertices.length, 0);
  if (lists.length > MAX_SLOTS || texelCount > MAX_TEXELS) return null;

  const ranges = geometries.map(({ attributes }) => new Float32Array(2 * attributes.position.count));
  for (const { place, vertices } of lists) for (const vertex of vertices) ranges[place][2 * vertex + 1] += stride;
  let next = 0;
  for (const range of ranges) {
    for (let i = 0; i < range.length; i += 2) {
      const length = range[i + 1];
      // Each end starts at its start, and grows back as the texels are written.
      range[i] = range[i + 1] = next;
      next += length;
    }
  }

  const height = Math.max(1, Math.ceil(texelCount / WIDTH));
  const width = height > 1 ? WIDTH : Math.max(1, texelCount);
  const texels = new Uint16Array(4 * width * height);
  const write = (texel: number, deltas: ArrayLike<number>, vertex: number): void => {
    for (let axis = 0; axis < 3; axis++)
      texels[4 * texel + axis] = DataUtils.toHalfFloat(deltas[3 * vertex + axis] ?? 0);
  };
  lists.forEach(({ place, morph, vertices }, slot) => {
    const positions = readDeltas(geometries[place], "position", morph);
    const normals = readDeltas(geometries[place], "normal", morph);
    for (const vertex of vertices) {
      const texel = ranges[place][2 * vertex + 1];
      ranges[place][2 * vertex + 1] += stride;
      write(texel, positions, vertex);
      texels[4 * texel + 3] = DataUtils.toHalfFloat(slot);
      if (hasNormals) write(texel + 1, normals, vertex);
    }
  });

  const texture = new DataTexture(texels, width, height, RGBAFormat, HalfFloatType);
  texture.needsUpdate = true;
  return {
    texture,
    ranges: ranges.map((range) => new BufferAttribute(range, 2)),
    slots: lists.map(({ place, morph }) => ({ geometry: place, morph })),
    hasNormals,
  };
}

function listMoves(geometry: BufferGeometry): { morph: number; vertices: number[] }[] {
  // The primitives of a VRM mesh each hold all its vertices and draw a few.
  const isDrawn = new Uint8Array(geometry.attributes.position.count).fill(geometry.index ? 0 : 1);
  for (const vertex of geometry.index?.array ?? []) isDrawn[vertex] = 1;
  const size = (deltas: ArrayLike<number>, i: number): number =>
    i < deltas.length ? Math.abs(deltas[i]) + Math.abs(deltas[i + 1]) + Math.abs(deltas[i + 2]) : 0;

  return (geometry.morphAttributes.position ?? []).flatMap((_, morph) => {
    const positions = readDeltas(geometry, "position", morph);
    const normals = readDeltas(geometry, "normal", morph);
    const vertices: number[] = [];
    for (let vertex = 0; vertex < isDrawn.length; vertex++) {
      if (!isDrawn[vertex]) continue;
      if (size(positions, 3 * vertex) > 0 || size(normals, 3 * vertex) > NORMAL_NOISE) vertices.push(vertex);
    }
    return vertices.length > 0 ? { morph, vertices } : [];
  });
}
