import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from "three";

/** An attribute's values side by side, with any interleaving and quantisation undone. */
export function toNumbers(attribute: BufferAttribute | InterleavedBufferAttribute | undefined): ArrayLike<number> {
  if (!attribute) return [];
  const { array, count, itemSize, normalized } = attribute;
  if (!normalized && !("isInterleavedBufferAttribute" in attribute)) return array;
  const numbers = new Float32Array(count * itemSize);
  for (let item = 0; item < count; item++) {
    for (let axis = 0; axis < itemSize; axis++) numbers[item * itemSize + axis] = attribute.getComponent(item, axis);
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
