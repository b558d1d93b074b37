import { HOLD, LEAST_STEP } from "../timing.ts";

const USUAL_PERIOD = 1 / 60;
const SHORTEST_PERIOD = 1 / 240;
/** The clock is a straight line fitted to about this many arrivals; to fewer at first, to find the rate quickly. */
const FIRST_MEMORY = 6;
const FULL_MEMORY = 45;
const RATE_CHANGE_FRAMES = 4;
/** An arrival that is further off than this many periods counts as no further, so that a stall bends little. */
const LARGEST_SURPRISE = 2;

/** Gives evenly spaced times to the frames of a source without timestamps, following their arrivals. */
export class SteadyClock {
  #time = Number.NEGATIVE_INFINITY;
  #period = USUAL_PERIOD;
  #memory = FIRST_MEMORY;
  #miss = 0;
  #worsening = 0;

  next(at: number): number {
    const expected = this.#time + this.#period;
    const miss = Math.abs(at - expected);
    if (miss > HOLD) {
      this.#time = Math.max(at, this.#time + LEAST_STEP);
      this.#memory = FIRST_MEMORY;
      return this.#time;
    }
    // After a stall the miss shrinks again. One that keeps growing means that the phone has changed its rate.
    this.#worsening = miss > Math.max(this.#miss, this.#period) ? this.#worsening + 1 : 0;
    this.#miss = miss;
    if (this.#worsening === RATE_CHANGE_FRAMES) this.#memory = FIRST_MEMORY;

    const limit = LARGEST_SURPRISE * this.#period;
    const surprise = Math.min(Math.max(at - expected, -limit), limit);
    // The gains of a running least-squares line through n points.
    const n = this.#memory;
    const share = surprise / (n * (n + 1));
    this.#time = Math.max(expected + (4 * n - 2) * share, this.#time + this.#period / 2);
    this.#period = Math.max(this.#period + 6 * share, SHORTEST_PERIOD);
    this.#memory = Math.min(n + 1, FULL_MEMORY);
    return this.#time;
  }
}
