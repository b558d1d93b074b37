import { ease, UNIT } from "@mien/core";

/** Real speech presses the lips this much further than the jaw has opened them. */
const LIP_PRESS = 0.07;
/** A live lid that passes from the first to the second is blinking, and takes over from any override. */
const BLINK_BEGINS = 0.4;
const BLINK_WINS = 0.7;

function correctLid(face: Float32Array, live: Float32Array, blink: number, wide: number, squint: number): void {
  const held = live[blink] - face[blink];
  if (held > 0) face[blink] += held * ease(live[blink], BLINK_BEGINS, BLINK_WINS);
  const open = 1 - face[blink];
  if (face[wide] > open) face[wide] = open;
  // A tracked squint belongs with its blink. One from a layer would push the lids through each other.
  if (face[squint] > open) face[squint] = Math.min(face[squint], Math.max(open, live[squint]));
}

export function correctLips(face: Float32Array): void {
  face[UNIT.mouthClose] = Math.min(face[UNIT.mouthClose], face[UNIT.jawOpen] + LIP_PRESS);
}

/** Mends, in place, what sums of units break in a blended face. `live` is that face before its layers. */
export function correctFace(face: Float32Array, live: Float32Array): void {
  correctLips(face);
  correctLid(face, live, UNIT.eyeBlinkLeft, UNIT.eyeWideLeft, UNIT.eyeSquintLeft);
  correctLid(face, live, UNIT.eyeBlinkRight, UNIT.eyeWideRight, UNIT.eyeSquintRight);
}
