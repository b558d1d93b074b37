import { ease } from "@mien/core";
import type { Influences } from "../geometry/part.ts";

export function mixInfluences(from: Influences, to: Influences, amount: number): Influences {
  const bones = Object.keys({ ...from, ...to });
  return Object.fromEntries(bones.map((bone) => [bone, (from[bone] ?? 0) * (1 - amount) + (to[bone] ?? 0) * amount]));
}

/** Hands a point on from bone to bone along a limb. Each takes over as `place` goes from one mark to the other. */
export function chain(place: number, first: string, ...next: [bone: string, from: number, to: number][]): Influences {
  return next.reduce<Influences>(
    (influences, [bone, from, to]) => mixInfluences(influences, { [bone]: 1 }, ease(place, from, to)),
    { [first]: 1 },
  );
}

export function trunkInfluences(y: number): Influences {
  return chain(y, "pelvis", ["spine_lower", 820, 920], ["spine_mid", 900, 1020], ["spine_upper", 1010, 1130]);
}
