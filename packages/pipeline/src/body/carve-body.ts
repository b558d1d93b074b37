import { type Body, carve, JOINT_COUNT } from "@mien/core";

/** A new body of zeros, to be written in full. */
export function carveBody(): Body {
  return { position: new Float32Array(3), rotations: carve(4 * JOINT_COUNT) };
}

export function copyBody(out: Body, { position, rotations }: Body): void {
  out.position.set(position);
  out.rotations.set(rotations);
}
