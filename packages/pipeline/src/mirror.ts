import { type Frame, mirrorBody, swapFaceSides } from "@mien/core";

export function mirroredRotation(rotation: ArrayLike<number>): Float32Array {
  return Float32Array.of(rotation[0], -rotation[1], -rotation[2], rotation[3]);
}

export function mirroredPosition(position: ArrayLike<number>): Float32Array {
  return Float32Array.of(-position[0], position[1], position[2]);
}

/** Turns a frame into its reflection, in place: units, head and body. Twice changes nothing. */
export function mirrorFrame(frame: Frame): void {
  swapFaceSides(frame.face, frame.face);
  frame.head &&= mirroredRotation(frame.head);
  frame.headPosition &&= mirroredPosition(frame.headPosition);
  if (frame.body) mirrorBody(frame.body);
}
