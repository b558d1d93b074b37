import { approach } from "@mien/core";

const LENGTH = 16;
const MARGIN = 1.25;
// In seconds, and seconds a second.
const MOST_LATENESS = { quick: 0.1, slow: 0.3 };
const DELAY_SECONDS = 0.25;
const RECOVERY_RATE = 0.02;

/**
 * The last few samples of one channel. When another paces the output, its frames fall between these, and showing the
 * newest would repeat some and skip others. So they are read from just far enough in the past.
 */
export class History<Sample extends { t: number }> {
  samples: Sample[] = [];
  #lateness = 0;
  #delay = 0;
  #now = Number.NEGATIVE_INFINITY;

  add(sample: Sample): void {
    if (this.samples.push(sample) > LENGTH) this.samples.shift();
  }

  /** Where in `samples`, with a fraction, to read for a frame that was captured at `t`. There must be one. */
  find(t: number, now: number, spacing: number): number {
    const { samples } = this;
    let later = samples.length - 1;
    const dt = Math.min(now - this.#now, MOST_LATENESS.quick);
    this.#now = now;
    // Anything later than this is a stall, which must not leave a long delay behind.
    const most = Math.min(Math.max(2 * spacing, MOST_LATENESS.quick), MOST_LATENESS.slow);
    this.#lateness = Math.min(Math.max(t - samples[later].t, this.#lateness - RECOVERY_RATE * dt, 0), most);
    this.#delay += (MARGIN * this.#lateness - this.#delay) * approach(dt, DELAY_SECONDS);

    const moment = t - this.#delay;
    while (later > 0 && samples[later - 1].t >= moment) later--;
    const ahead = samples[later].t - moment;
    return later === 0 || ahead < 1e-5 ? later : later - ahead / (samples[later].t - samples[later - 1].t);
  }
}
