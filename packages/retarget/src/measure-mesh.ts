import { Box3, Vector3 } from "three";
import type { ModelMesh, ModelMorph } from "./model.ts";

/** One primitive's vertices, three numbers each, with any quantisation undone. */
export interface PrimitiveData {
  /** The node that draws it. */
  node: number;
  positions: ArrayLike<number>;
  /** Read one morph at a time, because a face's dense morphs are large. */
  deltas(morph: number): ArrayLike<number>;
  /** The skin's nodes, with four places among them and four weights for each vertex. */
  skin?: { joints: number[]; indices: ArrayLike<number>; weights: ArrayLike<number> };
}

export interface MeshData {
  node: number;
  name: string;
  morphs: { name: string; weight: number }[];
  primitives: PrimitiveData[];
}

/** Exporters leave rounding noise in morphs that were never sculpted. As a share of the mesh's size. */
const NOISE = 1e-5;

/** A node that bears less of a morph's movement than this is only grazed by it. */
const CARRIER_SHARE = 0.02;

/** Finds what each morph really moves. */
export function measureMesh({ node, name, morphs, primitives }: MeshData): ModelMesh {
  const box = new Box3();
  const point = new Vector3();
  let vertices = 0;
  // A mesh's primitives often share one list of vertices.
  for (const positions of new Set(primitives.map((primitive) => primitive.positions))) {
    for (let i = 0; i < positions.length; i += 3) box.expandByPoint(point.fromArray(positions, i));
    vertices += positions.length / 3;
  }
  const noise = NOISE * box.getSize(point).length();
  return {
    node,
    name,
    vertices,
    bounds: { min: box.min.toArray(), max: box.max.toArray() },
    morphs: morphs.map((morph, index) => ({ ...morph, ...measureMorph(primitives, index, noise) })),
  };
}

function measureMorph(
  primitives: PrimitiveData[],
  morph: number,
  noise: number,
): Pick<ModelMorph, "centre" | "carriers"> {
  const centre = new Vector3();
  const point = new Vector3();
  const borne = new Map<number, number>();
  let total = 0;
  for (const primitive of primitives) {
    const { positions } = primitive;
    const deltas = primitive.deltas(morph);
    for (let i = 0; i < deltas.length; i += 3) {
      const distance = Math.abs(deltas[i]) + Math.abs(deltas[i + 1]) + Math.abs(deltas[i + 2]);
      if (!(distance > noise)) continue;
      total += distance;
      centre.addScaledVector(point.fromArray(positions, i), distance);
      const node = carrierOf(primitive, i / 3);
      borne.set(node, (borne.get(node) ?? 0) + distance);
    }
  }
  return {
    centre: total > 0 ? centre.divideScalar(total).toArray() : null,
    carriers: [...borne].flatMap(([node, distance]) => (distance > CARRIER_SHARE * total ? node : [])),
  };
}

/** The node that most moves a vertex. */
function carrierOf({ node, skin }: PrimitiveData, vertex: number): number {
  if (!skin) return node;
  let heaviest = 4 * vertex;
  for (let i = heaviest + 1; i < 4 * vertex + 4; i++) if (skin.weights[i] > skin.weights[heaviest]) heaviest = i;
  return skin.joints[skin.indices[heaviest]] ?? node;
}
