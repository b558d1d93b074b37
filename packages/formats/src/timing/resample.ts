import { FACE_UNITS, type Frame, regionOf, UNIT } from "@mien/core";
import { SAME_MOMENT } from "./clip.ts";
import { frameBetween } from "./frame-between.ts";
import type { FrameStage } from "./frame-stage.ts";

const BLINKS = [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight];
const MOUTH = FACE_UNITS.filter((unit) => ["jaw", "mouth"].includes(regionOf(unit))).map((unit) => UNIT[unit]);
/** A lid that turns back before this is only following the gaze. */
const LEAST_BLINK = 0.4;
/** Lips that turn back further apart than this did not meet. */
const WIDEST_CLOSURE = 0.15;

const lipGap = ({ face }: Frame): number => face[UNIT.jawOpen] - face[UNIT.mouthClose];

/**
 * Samples at `origin + k / fps`, to the sample nearest the last frame. Each time is worked out from its number, so nothing
 * drifts. A blink, or the lips meeting for a "p", can fall between two samples; its extreme goes to the nearer one.
 */
export class Resampler implements FrameStage {
  #previous: Frame | null = null;
  #current: Frame | null = null;
  #nextIndex: number;
  /** The newest sample, which an extreme soon after it may still change. */
  #held: Frame | null = null;
  /** Changes to the sample that has yet to be made. */
  #waiting: ((sample: Frame) => void)[] = [];

  constructor(
    private readonly fps: number,
    private readonly origin: number,
    firstTime: number,
    /** Whether to end at the last frame's own time, though it lies between two samples. */
    private readonly endsExactly: boolean,
  ) {
    this.#nextIndex = Math.max(0, this.#nearestIndex(firstTime));
  }

  *push(next: Frame): Generator<Frame> {
    const current = this.#current;
    if (current && this.#previous) this.#keepExtremes(this.#previous, current, next);
    while (this.#nextTime <= next.t + SAME_MOMENT) yield* this.#sample(current ?? next, next, this.#nextTime);
    this.#previous = current;
    this.#current = next;
  }

  *end(): Generator<Frame> {
    const last = this.#current;
    if (!last) return;
    if (this.endsExactly) {
      if (!this.#held || last.t > this.#held.t + SAME_MOMENT) yield* this.#sample(last, last, last.t);
    } else if (this.#nearestIndex(last.t) >= this.#nextIndex) yield* this.#sample(last, last, this.#nextTime);
    if (this.#held) yield this.#held;
  }

  get #nextTime(): number {
    return this.origin + this.#nextIndex / this.fps;
  }

  #nearestIndex(t: number): number {
    return Math.round((t - this.origin) * this.fps);
  }

  *#sample(before: Frame, after: Frame, t: number): Generator<Frame> {
    if (this.#held) yield this.#held;
    this.#held = frameBetween(before, after, t);
    this.#nextIndex++;
    for (const change of this.#waiting) change(this.#held);
    this.#waiting = [];
  }

  #keepExtremes(before: Frame, frame: Frame, after: Frame): void {
    for (const unit of BLINKS) {
      const peak = frame.face[unit];
      if (peak < LEAST_BLINK || peak <= before.face[unit] || peak < after.face[unit]) continue;
      this.#changeNearest(frame.t, ({ face }) => {
        face[unit] = Math.max(face[unit], peak);
      });
    }
    const gap = lipGap(frame);
    if (gap > WIDEST_CLOSURE || gap >= lipGap(before) || gap > lipGap(after)) return;
    // The whole mouth moves together, as its units only make sense with each other.
    this.#changeNearest(frame.t, (sample) => {
      if (gap < lipGap(sample)) for (const unit of MOUTH) sample.face[unit] = frame.face[unit];
    });
  }

  #changeNearest(t: number, change: (sample: Frame) => void): void {
    if (this.#nearestIndex(t) >= this.#nextIndex) this.#waiting.push(change);
    else if (this.#held) change(this.#held);
  }
}
