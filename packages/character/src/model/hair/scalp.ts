import { ease } from "@mien/core";
// Hair is laid out on the scalp by bearing (degrees from the nose, toward the left ear) and elevation.
import { type Color, MathUtils, Vector3 } from "three";
import { castOutward } from "../geometry/solids.ts";
import { skull } from "../head/skull.ts";
import { PALETTE, wash } from "../palette.ts";

const CENTRE = new Vector3(0, 26, -8);

export function direction(bearing: number, elevation: number): Vector3 {
  return new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(90 - elevation), MathUtils.degToRad(bearing));
}

export function onScalp(toward: Vector3, lift: number): Vector3 {
  const outward = toward.clone().normalize();
  return castOutward(skull, CENTRE, outward).addScaledVector(outward, lift);
}

/** `light` is 1 on the crest of a lock and 0 in the groove beside it. A band of sheen rings the hair at `sheenY`. */
export function hairColor({ y }: Vector3, light: number, sheenY = 108): Color {
  const sheen = ease(Math.abs(y - sheenY), 42, 0) * light ** 2;
  return wash(PALETTE.hairShade, [PALETTE.hair, ease(light, -0.15, 0.75)], [PALETTE.hairLight, 0.85 * sheen]);
}
