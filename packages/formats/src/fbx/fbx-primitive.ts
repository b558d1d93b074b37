import type { Accessor, Document, Primitive, TypedArray } from "@gltf-transform/core";
import {
  BufferAttribute,
  type BufferGeometry,
  MathUtils,
  Matrix3,
  type Matrix4,
  Quaternion,
  Triangle,
  Vector3,
} from "three";

interface Conversion {
  /** Is worked into positions, normals and morphs. */
  bake: Matrix4;
  uvTransform: Matrix3;
  isSkinned: boolean;
  /** Beside a colour texture, vertex colours are mostly masks for a game's shader, and would stain it. */
  keepsColours: boolean;
  turnedNormals: TurnedNormals;
}

type Attribute = BufferGeometry["attributes"][string];

/** For a morph, gives each corner's normal at full weight, or null where that stays as it is. */
type TurnedNormals = (morph: Attribute) => (corner: number) => Vector3 | null;

const unturned = new Vector3();

export function accessorOf(document: Document, type: Parameters<Accessor["setType"]>[0], array: TypedArray): Accessor {
  return document.createAccessor().setType(type).setArray(array);
}

/** Makes an indexed primitive of these corners of a geometry from three's FBX loader, which has no shared vertices. */
export function buildPrimitive(
  document: Document,
  geometry: BufferGeometry,
  corners: number[],
  { bake, uvTransform, isSkinned, keepsColours, turnedNormals }: Conversion,
): Primitive {
  const { position, normal, uv, color, skinIndex, skinWeight } = geometry.attributes;
  const morphs = geometry.morphAttributes.position ?? [];
  const { kept, indices } = weld(corners, Object.values(geometry.attributes), morphs);
  const pick = ({ array, itemSize }: Attribute): BufferAttribute => {
    const picked = new Float32Array(kept.length * itemSize);
    for (let i = 0; i < picked.length; i++)
      picked[i] = array[kept[Math.floor(i / itemSize)] * itemSize + (i % itemSize)];
    return new BufferAttribute(picked, itemSize);
  };
  const floats = ({ array, itemSize }: BufferAttribute): Accessor =>
    accessorOf(document, `VEC${itemSize as 2 | 3 | 4}`, array as Float32Array<ArrayBuffer>);

  const primitive = document
    .createPrimitive()
    .setIndices(accessorOf(document, "SCALAR", indices))
    .setAttribute("POSITION", floats(pick(position).applyMatrix4(bake)));
  const normalMatrix = new Matrix3().getNormalMatrix(bake);
  const normals = normal && pick(normal).applyNormalMatrix(normalMatrix);
  if (normals) {
    const direction = new Vector3();
    // A face of no area has no normal, and glTF allows no such thing.
    for (let i = 0; i < normals.count; i++)
      if (!(direction.fromBufferAttribute(normals, i).lengthSq() > 0.5)) normals.setXYZ(i, 0, 1, 0);
    primitive.setAttribute("NORMAL", floats(normals));
  }
  if (color && keepsColours) {
    const colours = pick(color).array.map((value) => MathUtils.clamp(value || 0, 0, 1));
    primitive.setAttribute("COLOR_0", floats(new BufferAttribute(colours, 3)));
  }
  if (uv) primitive.setAttribute("TEXCOORD_0", floats(pick(uv).applyMatrix3(uvTransform)));
  if (isSkinned) {
    const weights = pick(skinWeight);
    const joints = Uint16Array.from(pick(skinIndex).array, (joint, i) => (weights.array[i] > 0 ? joint : 0));
    primitive.setAttribute("JOINTS_0", accessorOf(document, "VEC4", joints)).setAttribute("WEIGHTS_0", floats(weights));
  }
  const linear = new Matrix3().setFromMatrix4(bake);
  for (const morph of morphs) {
    const target = document.createPrimitiveTarget(morph.name);
    target.setAttribute("POSITION", floats(pick(morph).applyMatrix3(linear)).setSparse(true));
    if (normals) {
      const changes = new BufferAttribute(new Float32Array(normals.array.length), 3);
      const turnedAt = turnedNormals(morph);
      for (const [vertex, corner] of kept.entries()) {
        const turned = turnedAt(corner)?.applyNormalMatrix(normalMatrix);
        turned?.sub(unturned.fromBufferAttribute(normals, vertex)).toArray(changes.array, 3 * vertex);
      }
      target.setAttribute("NORMAL", floats(changes).setSparse(true));
    }
    primitive.addTarget(target);
  }
  return primitive;
}

/**
 * Most FBX files hold no normals for their morphs, and three's loader reads none. So each normal is turned as far as
 * the faces around it turn, which keeps hard edges and edited normals, and leaves no seam between UVs or materials.
 */
export function findTurnedNormals({ attributes, morphAttributes }: BufferGeometry): TurnedNormals {
  const { position, normal } = attributes;
  if (!normal || !morphAttributes.position) return () => () => null;
  const corners = Array.from({ length: position.count }, (_, corner) => corner);
  const { kept, indices: vertexOf } = weld(corners, [position, normal], morphAttributes.position);
  const triangle = new Triangle();
  const [before, after, turn] = [new Vector3(), new Vector3(), new Quaternion()];

  /** Adds a face's normal, as long as its area, to the sums of its vertices. */
  const addFace = (sums: Float64Array, first: number, sign: number, morph?: Attribute): void => {
    const { a, b, c } = triangle.setFromAttributeAndIndices(position, first, first + 1, first + 2);
    if (morph) for (const [i, point] of [a, b, c].entries()) point.add(after.fromBufferAttribute(morph, first + i));
    const face = b.sub(a).cross(c.sub(a)).multiplyScalar(sign);
    for (let corner = first; corner < first + 3; corner++) {
      const at = 3 * vertexOf[corner];
      after.fromArray(sums, at).add(face).toArray(sums, at);
    }
  };
  const resting = new Float64Array(3 * kept.length);
  for (let first = 0; first < position.count; first += 3) addFace(resting, first, 1);

  return (morph) => {
    const changes = new Float64Array(resting.length);
    for (let i = 0; i < morph.array.length; i++) {
      if (!morph.array[i]) continue;
      const face = Math.floor(i / 9);
      addFace(changes, 3 * face, 1, morph);
      addFace(changes, 3 * face, -1);
      i = 9 * face + 8;
    }
    return (corner) => {
      if (after.fromArray(changes, 3 * vertexOf[corner]).lengthSq() === 0) return null;
      after.add(before.fromArray(resting, 3 * vertexOf[corner]));
      if (!(before.lengthSq() > 0 && after.lengthSq() > 0)) return null;
      turn.setFromUnitVectors(before.normalize(), after.normalize());
      return after.fromBufferAttribute(normal, corner).applyQuaternion(turn).lengthSq() > 0 ? after : null;
    };
  };
}

/** Joins corners that are alike in everything. Closed lips touch, and only their morphs tell them apart. */
function weld(
  corners: number[],
  attributes: Attribute[],
  morphs: Attribute[],
): { kept: number[]; indices: Uint32Array<ArrayBuffer> } {
  const morphSums = new Float64Array(corners.length);
  for (const [morph, { array }] of morphs.entries()) {
    const [x, y, z] = [1, 2, 3].map((axis) => Math.sin(3 * morph + axis));
    for (const [i, corner] of corners.entries())
      morphSums[i] += x * array[3 * corner] + y * array[3 * corner + 1] + z * array[3 * corner + 2];
  }
  const places = new Map<string, number>();
  const kept: number[] = [];
  const indices = Uint32Array.from(corners, (corner, i) => {
    const values = attributes.map(({ array, itemSize }) => array.subarray(corner * itemSize, (corner + 1) * itemSize));
    const key = `${morphSums[i]} ${values.join(" ")}`;
    const place = places.get(key) ?? kept.push(corner) - 1;
    places.set(key, place);
    return place;
  });
  return { kept, indices };
}
