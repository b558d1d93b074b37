import { Vector3 } from "three";
import { leftHand } from "./body/hand.ts";
import { hoodie } from "./body/hoodie.ts";
import { leftLeg } from "./body/leg.ts";
import { neck } from "./body/neck.ts";
import { type Part, withTwins } from "./geometry/part.ts";
import { brows } from "./head/brows.ts";
import { ears } from "./head/ears.ts";
import { eyes, glints } from "./head/eyes.ts";
import { hair } from "./head/hair.ts";
import { lashes } from "./head/lashes.ts";
import { skin } from "./head/skin.ts";
import { teethAndTongue } from "./head/teeth.ts";
import { HEAD_ORIGIN } from "./skeleton.ts";
import { writeGlb } from "./write-glb.ts";

/** Moves parts from the head's own space onto the body. */
function onHead(...parts: Part[]): Part[] {
  const origin = new Vector3(...HEAD_ORIGIN);
  const place = (points: Vector3[]): Vector3[] => points.map((point) => point.clone().add(origin));
  return parts.map(({ morph, ...part }) => ({
    ...part,
    points: place(part.points),
    morph: morph && ((unit) => place(morph(unit))),
  }));
}

/** The built-in character as a GLB. The same code always gives the same bytes. */
export function buildCharacter(): Promise<Uint8Array> {
  return writeGlb([
    { name: "Face", parts: onHead(skin()), roughness: 0.62 },
    { name: "Eyes", parts: onHead(...eyes()), roughness: 1 },
    { name: "Glints", parts: onHead(...glints()), roughness: 1, glows: true },
    { name: "BrowsAndLashes", parts: onHead(...brows(), ...lashes()), roughness: 1 },
    { name: "TeethAndTongue", parts: onHead(...teethAndTongue()), roughness: 0.7 },
    { name: "Hair", parts: onHead(...hair()), roughness: 0.5 },
    { name: "Skin", parts: [neck(), ...onHead(...ears()), ...withTwins([leftHand()])], roughness: 0.62 },
    { name: "Clothes", parts: [...hoodie(), ...withTwins(leftLeg())], roughness: 0.9 },
  ]);
}
