/** A burst may use this many seconds of the rate at once: two minutes of 60 Hz frames held up by a stall. */
const BURST_SECONDS = 8;

/** A token bucket. */
export class Allowance {
  readonly #perSecond: number;
  #left = 0;
  #at = Number.NEGATIVE_INFINITY;

  constructor(perSecond: number) {
    this.#perSecond = perSecond;
  }

  spend(cost: number, now: number): boolean {
    this.#left = Math.min(BURST_SECONDS * this.#perSecond, this.#left + (now - this.#at) * this.#perSecond);
    this.#at = now;
    if (this.#left < cost) return false;
    this.#left -= cost;
    return true;
  }
}
