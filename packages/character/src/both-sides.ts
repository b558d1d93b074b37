import { type FaceUnit, type FaceWeights, isFaceUnit } from "@mien/core";

type Stem<Unit> = Unit extends `${infer Name}Left` ? Name : never;

/** A pair of units without its side, such as `mouthSmile`. */
type UnitPair = Exclude<Stem<FaceUnit>, "jaw" | "mouth">;

export type FaceSketch = Partial<Record<FaceUnit | UnitPair, number>>;

/** Spells out each pair as its left and right unit. */
export function bothSides(sketch: FaceSketch): FaceWeights {
  return Object.fromEntries(
    Object.entries(sketch).flatMap(([name, weight]) =>
      (isFaceUnit(name) ? [name] : [`${name}Left`, `${name}Right`]).map((unit) => [unit, weight]),
    ),
  );
}
