import {
  FACE_UNIT_COUNT,
  type FaceWeights,
  faceFromWeights,
  faceMask,
  faceToWeights,
  median,
  UNIT,
  UserError,
} from "@mien/core";
import type { Trigger } from "@mien/settings";

const GAZE = faceMask(["gaze"]);
/** A face whose units have a smaller Euclidean length than this cannot be told from one at rest. */
const FAINTEST = 0.3;
/** Uncalibrated, a face at rest is longer than that: half of its units are `STIRRING`, though none is `STRONG`. */
const STIRRING = 0.03;
const MANY_UNITS = 22;
const STRONG = 0.35;

/** The cosine with the taught face that turns a trigger on, at sensitivities 0 and 1. */
const STRICTEST_LIKENESS = 0.96;
const LOOSEST_LIKENESS = 0.77;
/** The share of the taught face's strength that turns it on, likewise. */
const STRICTEST_STRENGTH = 0.75;
const LOOSEST_STRENGTH = 0.3;
/** Once on, it stays on down to this much less of either. */
const LIKENESS_SLACK = 0.13;
const STRENGTH_SLACK = 0.15;
/** Seconds for which the face must be gone before it turns off. */
const LETTING_GO = 0.2;

/** What a trigger looks at: no gaze, and of the lids only a wink, since everyone glances and blinks all the time. */
function describe(out: Float32Array, face: Float32Array): Float32Array {
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) out[unit] = GAZE[unit] ? 0 : face[unit];
  const blink = Math.min(face[UNIT.eyeBlinkLeft], face[UNIT.eyeBlinkRight]);
  out[UNIT.eyeBlinkLeft] -= blink;
  out[UNIT.eyeBlinkRight] -= blink;
  return out;
}

/** The cosine of the squared weights, in which the few strong units of a face outweigh the many that speech stirs. */
function peakLikeness(a: Float32Array, b: Float32Array): number {
  let [both, first, second] = [0, 0, 0];
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    both += (a[unit] * b[unit]) ** 2;
    first += a[unit] ** 4;
    second += b[unit] ** 4;
  }
  return both / Math.sqrt(first * second);
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) sum += a[unit] * b[unit];
  return sum;
}

/** The face that someone held over these frames, for a trigger. */
export function teachTrigger(faces: readonly Float32Array[]): FaceWeights {
  const described = faces.map((face) => describe(new Float32Array(FACE_UNIT_COUNT), face));
  const held = GAZE.map((_, unit) => median(described.map((face) => face[unit])));
  const isUncalibratedRest =
    Math.max(...held) < STRONG && held.filter((weight) => weight >= STIRRING).length >= MANY_UNITS;
  if (Math.hypot(...held) >= FAINTEST && !isUncalibratedRest) return faceToWeights(held);
  throw new UserError("TRIGGER_TOO_FAINT", "That face is too close to a resting one to fire a cue.", {
    hint: "Make a stronger face or calibrate first, and hold the face while it is taught. Gaze and closing both eyes do not count.",
  });
}

const seen = new Float32Array(FACE_UNIT_COUNT);

/** Watches a face for a taught one: alike in direction, strong enough, and held. */
export class TriggerDetector {
  readonly #taught: Float32Array;
  readonly #length: number;
  readonly #likeness: number;
  readonly #strength: number;
  readonly #hold: number;
  #on: boolean;
  /** While the face that it began with lasts. */
  #isSpent: boolean;
  /** Since when the face has disagreed with `#on`. */
  #since: number | null = null;

  /** A face that is being made already, as one is that has just been taught, counts only once it is made again. */
  constructor({ face, sensitivity, hold }: Trigger, present: Float32Array | null = null) {
    this.#taught = describe(new Float32Array(FACE_UNIT_COUNT), faceFromWeights(face));
    this.#length = Math.hypot(...this.#taught);
    this.#likeness = STRICTEST_LIKENESS + (LOOSEST_LIKENESS - STRICTEST_LIKENESS) * sensitivity;
    this.#strength = STRICTEST_STRENGTH + (LOOSEST_STRENGTH - STRICTEST_STRENGTH) * sensitivity;
    this.#hold = hold;
    this.#on = present !== null && this.#matches(present, 1);
    this.#isSpent = this.#on;
  }

  /** Takes the face at time `t`, or null if there is none, and says whether the trigger is on. */
  update(face: Float32Array | null, t: number): boolean {
    if ((face !== null && this.#matches(face, Number(this.#on))) === this.#on) this.#since = null;
    else {
      this.#since ??= t;
      if (t - this.#since >= (this.#on ? LETTING_GO : this.#hold)) {
        this.#on = !this.#on;
        this.#isSpent = false;
        this.#since = null;
      }
    }
    return this.#on && !this.#isSpent;
  }

  #matches(face: Float32Array, slack: number): boolean {
    describe(seen, face);
    const along = dot(seen, this.#taught) / this.#length;
    return (
      along >= this.#length * (this.#strength - slack * STRENGTH_SLACK) &&
      along >= Math.sqrt(dot(seen, seen)) * (this.#likeness - slack * LIKENESS_SLACK) &&
      (slack > 0 || peakLikeness(seen, this.#taught) >= this.#likeness)
    );
  }
}
