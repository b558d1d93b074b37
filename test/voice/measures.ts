// What counts as a missed mouth shape. The tests, the benchmark and its peers all go by these thresholds.
import { FACE_UNITS, UNIT } from "@mien/core";

export const FPS = 60;

const LIPS_MEET = 0.06;
const OPEN = 0.35;
const ROUND = 0.3;
const MOVES = 0.1;
/** A mouth may get ready for a word, and relax after it. */
const PAUSE_MARGIN = 0.1;
const LEAST_PAUSE = 0.25;

const MOUTH = FACE_UNITS.flatMap((name, unit) => (/^(jaw|mouth)/.test(name) ? unit : []));

export const gapOf = (face) =>
  face[UNIT.jawOpen] - face[UNIT.mouthClose] + (face[UNIT.mouthLowerDownLeft] + face[UNIT.mouthUpperUpLeft]) / 4;
export const moves = (face) => MOUTH.some((unit) => face[unit] > MOVES);
const meets = (face) => gapOf(face) <= LIPS_MEET;
const opens = (face) => gapOf(face) >= OPEN;
const rounds = (face) => Math.max(face[UNIT.mouthPucker], face[UNIT.mouthFunnel]) >= ROUND;

/** For each fault, the sounds that it can happen in, and whether their faces have it. */
const FAULTS = {
  closing: [/^[pbm]$/, (faces) => !faces.some(meets)],
  opening: [/^(aa|ae|aw|ay)$/, (faces) => !faces.some(opens)],
  rounding: [/^(uw|ow|w)$/, (faces) => !faces.some(rounds)],
  pause: [/^(pau|sil)$/, (faces) => faces.some(moves)],
  // A mouth that always closed and rounded would miss little, so these two are counted beside the four.
  needlessClosing: [/^([tdnlkgsz]|ng)$/, (faces) => faces.some(meets)],
  needlessRounding: [/^(iy|ih|ey|eh|ae)$/, (faces) => faces.some(rounds)],
};

/** The share of the sounds that have each fault, and the mean of the four misses. `faces[k]` is shown at `k / FPS`. */
export function faultRates(clips) {
  const rates = {};
  const counts = {};
  for (const [fault, [sounds, isFaulty]] of Object.entries(FAULTS)) {
    const margin = fault === "pause" ? PAUSE_MARGIN : 0;
    const judged = clips.flatMap(({ phones, faces }) =>
      phones
        .filter(({ name, from, until }) => sounds.test(name) && (margin === 0 || until - from >= LEAST_PAUSE))
        .map(({ from, until }) =>
          isFaulty(faces.slice(Math.ceil((from + margin) * FPS), Math.floor((until - margin) * FPS) + 1)),
        ),
    );
    counts[fault] = judged.length;
    rates[fault] = judged.filter(Boolean).length / judged.length;
  }
  return { ...rates, missed: (rates.closing + rates.opening + rates.rounding + rates.pause) / 4, counts };
}
