import type { Quaternion, Vector3 } from "three";

// three's own `toArray` turns several times slower once any code in the process has called it with plain arrays too.

export function storeRotation<Out extends Float32Array | Float64Array>(
  out: Out,
  start: number,
  rotation: Quaternion,
): Out {
  out[start] = rotation.x;
  out[start + 1] = rotation.y;
  out[start + 2] = rotation.z;
  out[start + 3] = rotation.w;
  return out;
}

export function storePosition(out: Float32Array, start: number, position: Vector3): void {
  out[start] = position.x;
  out[start + 1] = position.y;
  out[start + 2] = position.z;
}
