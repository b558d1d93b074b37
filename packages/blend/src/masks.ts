import { BODY_PARTS, type BodyPart, bodyMask, FACE_PARTS, type FacePart, faceMask } from "@mien/core";

export interface Masks {
  /** 1 or 0 for each face unit. */
  face: Float32Array;
  /** 1 or 0 for each joint. */
  body: Float32Array;
}

/** Compiles a list that may name parts of both the face and the body. */
export function compileMasks(parts: readonly (FacePart | BodyPart)[]): Masks {
  return {
    face: faceMask(FACE_PARTS.filter((part) => parts.includes(part))),
    body: bodyMask(BODY_PARTS.filter((part) => parts.includes(part))),
  };
}
