import { FACE_UNITS, type FaceUnit, regionOf, UNIT } from "@mien/core";

const NOTABLE = 0.3;
/** Another action goes into the name if it is at least this share of the strongest. */
const NAMED_SHARE = 0.6;
const ONE_SIDED = 0.45;

/** What the face does, by the unit or the pair of units that shows it. The number says how much it tells. */
// biome-ignore format: a table
const ACTIONS: readonly (readonly [name: string, unit: string, telling: number])[] = [
  ["smile",        "mouthSmile",      1.2],
  ["frown",        "mouthFrown",      1.2],
  ["mouth-open",   "jawOpen",         1.2],
  ["tongue-out",   "tongueOut",       1.5],
  ["puffed-cheeks", "cheekPuff",      1.4],
  ["pucker",       "mouthPucker",     1],
  ["funnel",       "mouthFunnel",     1],
  ["sneer",        "noseSneer",       1],
  ["brows-up",     "browOuterUp",     1],
  ["worried",      "browInnerUp",     0.8],
  ["brows-down",   "browDown",        1],
  ["wide-eyes",    "eyeWide",         0.9],
  ["eyes-closed",  "eyeBlink",        1.1],
  ["squint",       "eyeSquint",       0.7],
  ["mouth-left",   "mouthLeft",       1.1],
  ["mouth-right",  "mouthRight",      1.1],
  ["jaw-left",     "jawLeft",         1.1],
  ["jaw-right",    "jawRight",        1.1],
  ["jaw-forward",  "jawForward",      1],
  ["lips-in",      "mouthRollLower",  0.9],
  ["pout",         "mouthShrugLower", 0.8],
  ["lips-pressed", "mouthPress",      0.8],
  ["stretch",      "mouthStretch",    0.8],
  ["upper-teeth",  "mouthUpperUp",    0.7],
  ["lower-teeth",  "mouthLowerDown",  0.7],
  ["dimples",      "mouthDimple",     0.7],
];

const ONE_SIDED_NAMES: Record<string, string> = {
  smile: "smirk",
  "eyes-closed": "wink",
  "brows-up": "brow-up",
  "brows-down": "brow-down",
  sneer: "sneer",
  frown: "frown",
};

/** Names a face after its one or two strongest actions, and tags it with all that are notable, and their regions. */
export function describeFace(face: Float32Array): { name: string; tags: string[] } {
  const weight = (unit: string): number => face[UNIT[unit as FaceUnit]] ?? 0;
  const actions = ACTIONS.map(([action, unit, telling]) => {
    const [left, right] = [weight(`${unit}Left`), weight(`${unit}Right`)];
    let strength = Math.max(weight(unit), left, right);
    // Brows that rise as a whole are not worried, and a jaw that drops behind closed lips is no open mouth.
    if (action === "worried") strength -= Math.max(weight("browOuterUpLeft"), weight("browOuterUpRight"));
    if (action === "mouth-open") strength -= weight("mouthClose");
    const isOneSided = action in ONE_SIDED_NAMES && Math.min(left, right) < ONE_SIDED * strength;
    const name = isOneSided ? `${ONE_SIDED_NAMES[action]}-${left > right ? "left" : "right"}` : action;
    return { name, strength, score: strength * telling };
  }).sort((a, b) => b.score - a.score);

  const notable = actions.filter(({ strength }) => strength >= NOTABLE);
  const named = notable.slice(0, 2).filter(({ score }) => score >= NAMED_SHARE * notable[0].score);
  const regions = FACE_UNITS.filter((_, unit) => face[unit] >= NOTABLE).map(regionOf);
  const faint = actions[0].strength >= NOTABLE / 2 ? `slight-${actions[0].name}` : "subtle";
  return {
    name: named.map(({ name }) => name).join("-") || faint,
    tags: [...new Set([...notable.map(({ name }) => name), ...regions])],
  };
}
