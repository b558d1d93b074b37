import { findFaceUnit, shapeKeyToFaceUnit } from "@mien/core";

/** Takes off what families put around a name: MPFB's `!ex-`, a Maya deformer, Rocketbox's `AK_09_`, ExPlus's `A14_`. */
function bareName(name: string): string {
  const key = shapeKeyToFaceUnit(name) ?? name;
  // Blender's own `.L` and `.R` are no deformer's dot.
  return key.replace(/^.*\.(?![LR]$)/i, "").replace(/^(AK_\d+|A\d\d)_/i, "");
}

/** The unit that a morph or VRM expression is named for, or -1. */
export function unitOfMorph(name: string): number {
  // MPFB's `$md-` keys shape the body.
  return name.startsWith("$") ? -1 : findFaceUnit(bareName(name));
}

/** A name as the stand-in tables spell it: lower case, without punctuation or a viseme family's prefix. */
export function plainMorphName(name: string): string {
  if (name.startsWith("$")) return "";
  return bareName(name.replace(/^vrc\./i, ""))
    .replace(/^(vrc_)?(v_)?|^t_|_h$/gi, "")
    .replace(/^(viseme|AA_VI_\d+|t)_/i, "")
    .replace(/^.*Fcl_/, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
