import { FACE_UNIT_COUNT, type FaceUnit, faceFromWeights } from "@mien/core";

type Shape = Partial<Record<FaceUnit, number>>;

const sides = (unit: string, weight: number): Shape => ({ [`${unit}Left`]: weight, [`${unit}Right`]: weight });
const parted = (lower: number, upper: number): Shape => ({
  ...sides("mouthLowerDown", lower),
  ...sides("mouthUpperUp", upper),
});

/** The mouth for each group of sounds that look alike, in the order of the model's outputs. */
const VISEMES = {
  rest: {},
  /** p, b, m */
  p: { jawOpen: 0.05, mouthClose: 0.07, mouthRollLower: 0.15, mouthRollUpper: 0.12, ...sides("mouthPress", 0.35) },
  /** f, v */
  f: { jawOpen: 0.07, mouthRollLower: 0.45, ...parted(0, 0.25) },
  /** t, d, n, l, th */
  t: { jawOpen: 0.14, ...parted(0.2, 0.1) },
  /** s, z */
  s: { jawOpen: 0.08, ...sides("mouthStretch", 0.15), ...parted(0.3, 0.15) },
  /** sh, ch, j */
  sh: { jawOpen: 0.1, mouthFunnel: 0.25, ...parted(0.25, 0.2) },
  /** k, g, ng, h */
  k: { jawOpen: 0.19, ...parted(0.18, 0.08) },
  r: { jawOpen: 0.15, mouthFunnel: 0.14, mouthPucker: 0.1 },
  ah: { jawOpen: 0.55, ...parted(0.3, 0.15) },
  eh: { jawOpen: 0.34, ...sides("mouthStretch", 0.22), ...parted(0.32, 0.18) },
  ee: { jawOpen: 0.16, ...sides("mouthStretch", 0.3), ...parted(0.3, 0.18) },
  uh: { jawOpen: 0.24, ...parted(0.15, 0.08) },
  oh: { jawOpen: 0.32, mouthFunnel: 0.45, mouthPucker: 0.4 },
  /** oo, w */
  oo: { jawOpen: 0.14, mouthFunnel: 0.3, mouthPucker: 0.72 },
} satisfies Record<string, Shape>;

export type Viseme = keyof typeof VISEMES;
export const VISEME_NAMES = Object.keys(VISEMES) as Viseme[];

const FACES = Object.values(VISEMES).map((shape) => faceFromWeights(shape));

/** Adds to a face each viseme by its weight. */
export function addVisemes(face: Float32Array, weights: Float32Array): void {
  for (let viseme = 0; viseme < FACES.length; viseme++) {
    for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) face[unit] += FACES[viseme][unit] * weights[viseme];
  }
}
