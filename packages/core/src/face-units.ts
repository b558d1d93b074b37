import { roundTo } from "./numbers.ts";
import { capitalize, squash } from "./text.ts";

/** ARKit's blend shapes in alphabetical order, which is the order of every face array. Left is the performer's own. */
export const FACE_UNITS = [
  "browDownLeft",
  "browDownRight",
  "browInnerUp",
  "browOuterUpLeft",
  "browOuterUpRight",
  "cheekPuff",
  "cheekSquintLeft",
  "cheekSquintRight",
  "eyeBlinkLeft",
  "eyeBlinkRight",
  "eyeLookDownLeft",
  "eyeLookDownRight",
  "eyeLookInLeft",
  "eyeLookInRight",
  "eyeLookOutLeft",
  "eyeLookOutRight",
  "eyeLookUpLeft",
  "eyeLookUpRight",
  "eyeSquintLeft",
  "eyeSquintRight",
  "eyeWideLeft",
  "eyeWideRight",
  "jawForward",
  "jawLeft",
  "jawOpen",
  "jawRight",
  "mouthClose",
  "mouthDimpleLeft",
  "mouthDimpleRight",
  "mouthFrownLeft",
  "mouthFrownRight",
  "mouthFunnel",
  "mouthLeft",
  "mouthLowerDownLeft",
  "mouthLowerDownRight",
  "mouthPressLeft",
  "mouthPressRight",
  "mouthPucker",
  "mouthRight",
  "mouthRollLower",
  "mouthRollUpper",
  "mouthShrugLower",
  "mouthShrugUpper",
  "mouthSmileLeft",
  "mouthSmileRight",
  "mouthStretchLeft",
  "mouthStretchRight",
  "mouthUpperUpLeft",
  "mouthUpperUpRight",
  "noseSneerLeft",
  "noseSneerRight",
  "tongueOut",
] as const;

export type FaceUnit = (typeof FACE_UNITS)[number];

/** A face by name. A unit that is left out is 0. */
export type FaceWeights = Partial<Record<FaceUnit, number>>;

export const FACE_UNIT_COUNT = FACE_UNITS.length;

/** Each unit's place in a face array: `face[UNIT.jawOpen]`. */
export const UNIT = Object.fromEntries(FACE_UNITS.map((name, index) => [name, index])) as Record<FaceUnit, number>;

export function isFaceUnit(name: string): name is FaceUnit {
  return Object.hasOwn(UNIT, name);
}

/** For each unit, the place of its twin on the other side; its own where it has no side. */
export const OPPOSITE_UNIT: readonly number[] = FACE_UNITS.map(
  (name) => UNIT[name.replace(/(Left|Right)$/, (side) => (side === "Left" ? "Right" : "Left")) as FaceUnit],
);

const spellings = new Map<string, number>(
  FACE_UNITS.flatMap((name, index) => {
    const rawKey = name.replace(/(L)eft$|(R)ight$/, "_$1$2");
    // The first three are what phones send, so that a frame's names need no squashing.
    return [name, rawKey, capitalize(name), squash(name), squash(rawKey)].map((spelling) => [spelling, index] as const);
  }),
);

/** Finds a unit under any of its spellings (`eyeBlinkLeft`, `EyeBlinkLeft`, `eyeBlink_L`, `eye_blink_left`), or gives -1. */
export function findFaceUnit(name: string): number {
  return spellings.get(name) ?? spellings.get(squash(name)) ?? -1;
}

/** Exchanges the 20 left and right pairs. `out` may be `face`. */
export function swapFaceSides(out: Float32Array, face: Float32Array): void {
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    const twin = OPPOSITE_UNIT[unit];
    if (twin < unit) continue;
    const value = face[unit];
    out[unit] = face[twin];
    out[twin] = value;
  }
}

export function faceFromWeights(weights: FaceWeights): Float32Array {
  return Float32Array.from(FACE_UNITS, (name) => weights[name] ?? 0);
}

/** Names a face's units, rounded to the four decimals of files and messages, and leaves out what rounds to zero. */
export function faceToWeights(face: ArrayLike<number>): FaceWeights {
  const weights: FaceWeights = {};
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    const weight = roundTo(face[unit], 4);
    if (weight !== 0) weights[FACE_UNITS[unit]] = weight;
  }
  return weights;
}
