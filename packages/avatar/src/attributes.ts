import { type BufferAttribute, type BufferGeometry, type InterleavedBufferAttribute, MathUtils } from "three";

/** An attribute's values side by side, with any interleaving and quantisation undone. */
export function toNumbers(attribute: BufferAttribute | InterleavedBufferAttribute | undefined): ArrayLike<number> {
  if (!attribute) return [];
  const { array, count, itemSize, normalized } = attribute;
  const isInterleaved = "isInterleavedBufferAttribute" in attribute;
  if (!normalized && !isInterleaved) return array;
  // `getComponent` does the same, and takes many times as long over a face's morphs.
  const stride = isInterleaved ? attribute.data.stride : itemSize;
  const offset = isInterleaved ? attribute.offset : 0;
  const scale = normalized ? MathUtils.denormalize(1, array as Int16Array) : 1;
  const numbers = new Float32Array(count * itemSize);
  for (let to = 0, from = offset; to < numbers.length; to += itemSize, from += stride) {
    for (let axis = 0; axis < itemSize; axis++) numbers[to + axis] = array[from + axis] * scale;
  }
  return numbers;
}

/** How far a morph moves each position or normal. Empty where it has none. */
export function readDeltas(geometry: BufferGeometry, kind: "position" | "normal", morph: number): ArrayLike<number> {
  const values = toNumbers(geometry.morphAttributes[kind]?.[morph]);
  if (geometry.morphTargetsRelative) return values;
  const base = toNumbers(geometry.attributes[kind]);
  return Float32Array.from(values, (value, i) => value - base[i]);
}
