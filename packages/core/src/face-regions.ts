import { FACE_UNITS, type FaceUnit } from "./face-units.ts";

/** MPFB's regions. Every unit's name starts with its region. */
export const FACE_REGIONS = ["brow", "eye", "cheek", "jaw", "mouth", "nose", "tongue"] as const;
export type FaceRegion = (typeof FACE_REGIONS)[number];

/** Every way to name some of the face, from the widest to the narrowest. `lids` and `gaze` divide `eye`. */
export const FACE_PARTS = ["face", ...FACE_REGIONS, "lids", "gaze", ...FACE_UNITS] as const;
export type FacePart = (typeof FACE_PARTS)[number];

export function regionOf(unit: FaceUnit): FaceRegion {
  return unit.replace(/[A-Z].*/, "") as FaceRegion;
}

export function partHolds(part: FacePart, unit: FaceUnit): boolean {
  if (part === "gaze") return unit.startsWith("eyeLook");
  if (part === "lids") return regionOf(unit) === "eye" && !unit.startsWith("eyeLook");
  return part === "face" || part === unit || part === regionOf(unit);
}

/** 1 for each unit in any of the parts, 0 for the rest. */
export function faceMask(parts: readonly FacePart[]): Float32Array {
  return Float32Array.from(FACE_UNITS, (unit) => (parts.some((part) => partHolds(part, unit)) ? 1 : 0));
}
