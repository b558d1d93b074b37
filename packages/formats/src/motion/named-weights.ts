import { collectExtras, FACE_UNIT_COUNT, type Frame, isExtraName, UNIT } from "@mien/core";
import { BLINK, type FACE_BONES, FULL_GAZE, LOOKS, type StandIn, unitOfMorph, VOWELS, WINKS } from "@mien/retarget";
import { Euler, MathUtils, type Quaternion } from "three";

const PRESETS = new Map([...VOWELS, BLINK, ...WINKS, ...LOOKS].map((standIn) => [standIn.preset, standIn]));
const probe = new Float32Array(FACE_UNIT_COUNT);

/**
 * Puts a file's named weights on a frame. ARKit's names and VRM's vowels, blinks and looks become face units, so that
 * any avatar shows them. Every other name is an extra.
 */
export function setNamedWeights(frame: Frame, weights: Iterable<readonly [name: string, weight: number]>): void {
  const extras: [string, number][] = [];
  const raise = (unit: number, level: number): void => {
    frame.face[unit] = Math.max(frame.face[unit], Math.min(level, 1));
  };
  for (const [name, weight] of weights) {
    frame.tracking.face = "live";
    if (!(weight > 0)) continue;
    const [unit, preset] = [unitOfMorph(name), PRESETS.get(name)];
    if (preset) for (const unit of preset.units) raise(UNIT[unit], levelFor(preset, weight));
    else if (unit >= 0) raise(unit, weight);
    else if (isExtraName(name)) extras.push([name, weight]);
  }
  frame.extras = collectExtras(extras);
}

/** How far a jaw has turned when it is wide open. */
const FULL_JAW = 24 * MathUtils.DEG2RAD;
const angles = new Euler(0, 0, 0, "YXZ");

/** The named weights that stand for the turn of an eye or the jaw, from its rest and in the canonical head's axes. */
export function faceBoneWeights(bone: (typeof FACE_BONES)[number], turn: Quaternion): [string, number][] {
  const { x, y } = angles.setFromQuaternion(turn);
  if (bone === "jaw") return [["jawOpen", x / FULL_JAW]];
  const [side, outward] = bone === "eye_left" ? ["Left", y] : ["Right", -y];
  const looks = { Down: x, Up: -x, Out: outward, In: -outward };
  return Object.entries(looks).map(([way, angle]) => [`eyeLook${way}${side}`, angle / FULL_GAZE]);
}

/** The level of a preset's units at which a VRM shows it with this weight. */
function levelFor({ units, weigh }: StandIn, weight: number): number {
  probe.fill(0);
  let level = 1;
  for (let step = 0.5; step > 1e-5; step /= 2) {
    for (const unit of units) probe[UNIT[unit]] = level - step;
    if (weigh(probe) >= Math.min(weight, 1)) level -= step;
  }
  return level;
}
