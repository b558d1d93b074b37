import type { BufferGeometry } from "three";
import { readDeltas } from "../attributes.ts";

/** Normals that change by less than this change no pixel. */
const NORMAL_NOISE = 1e-3;

interface MoveList {
  morph: number;
  vertices: Uint32Array;
  /** Three numbers for each of `vertices`: the change of its position, and of its normal. */
  moves: Float32Array;
  turns: Float32Array;
  largestMove: number;
  largestNormal: number;
}

/** The vertices that each morph moves. Empty morphs are left out. */
export function listMoves(geometry: BufferGeometry): MoveList[] {
  // The primitives of a VRM mesh each hold all its vertices and draw a few.
  const isDrawn = new Uint8Array(geometry.attributes.position.count).fill(geometry.index ? 0 : 1);
  for (const vertex of geometry.index?.array ?? []) isDrawn[vertex] = 1;
  const moved = new Uint32Array(isDrawn.length);

  return (geometry.morphAttributes.position ?? []).flatMap((_, morph) => {
    const positions = readDeltas(geometry, "position", morph);
    const normals = readDeltas(geometry, "normal", morph);
    const hasNormals = normals.length > 0;
    let count = 0;
    let largestMove = 0;
    let largestNormal = 0;
    for (let vertex = 0; vertex < isDrawn.length; vertex++) {
      if (!isDrawn[vertex]) continue;
      const i = 3 * vertex;
      // Most are untouched, and this test costs far less than finding the largest.
      const isStill = !(positions[i] || positions[i + 1] || positions[i + 2]);
      if (isStill && !(hasNormals && (normals[i] || normals[i + 1] || normals[i + 2]))) continue;
      const move = largestAt(positions, i);
      const normal = largestAt(normals, i);
      if (!(move > 0 || normal > NORMAL_NOISE)) continue;
      moved[count++] = vertex;
      if (move > largestMove) largestMove = move;
      if (normal > largestNormal) largestNormal = normal;
    }
    if (count === 0) return [];
    const vertices = moved.slice(0, count);
    return {
      morph,
      vertices,
      moves: pick(positions, vertices),
      turns: pick(normals, vertices),
      largestMove,
      largestNormal,
    };
  });
}

function largestAt(deltas: ArrayLike<number>, i: number): number {
  return i < deltas.length ? Math.max(Math.abs(deltas[i]), Math.abs(deltas[i + 1]), Math.abs(deltas[i + 2])) : 0;
}

function pick(deltas: ArrayLike<number>, vertices: Uint32Array): Float32Array {
  const picked = new Float32Array(3 * vertices.length);
  if (deltas.length === 0) return picked;
  for (let k = 0; k < vertices.length; k++) {
    for (let axis = 0; axis < 3; axis++) picked[3 * k + axis] = deltas[3 * vertices[k] + axis];
  }
  return picked;
}
