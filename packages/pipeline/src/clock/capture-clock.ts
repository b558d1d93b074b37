import { GAP, LEAST_STEP } from "../timing.ts";
import { SenderClock } from "./sender-clock.ts";
import { SteadyClock } from "./steady-clock.ts";

const STEPS_KEPT = 8;

/** Times one channel's frames. */
export class CaptureClock {
  /** The seconds to expect from one frame to the next: the second longest of late, so that one gap says nothing. */
  spacing = 0;
  /** The seconds by which the newest frame may follow the one before without a gap between them. */
  gap = GAP;
  readonly #steps = new Float64Array(STEPS_KEPT);
  #count = 0;
  #sender = new SenderClock();
  #steady = new SteadyClock();
  #latest = Number.NEGATIVE_INFINITY;

  /** Whether its frames are too far apart for a viewer's buffer to join them. Each then follows a gap, and is eased in. */
  get isSparse(): boolean {
    return this.spacing > GAP;
  }

  /** Forgets what it has learnt of the sender's clock. */
  restart(): void {
    this.#sender = new SenderClock();
    this.#steady = new SteadyClock();
  }

  /** Strictly increasing times on the server's clock, and null for a late or repeated frame. */
  time(t: number | null, at: number): number | null {
    const time = t === null ? this.#steady.next(at) : this.#sender.map(t, at);
    if (time === null) return null;
    if (Number.isFinite(this.#latest)) this.#measure(time - this.#latest);
    this.#latest = time > this.#latest ? time : this.#latest + LEAST_STEP;
    return this.#latest;
  }

  #measure(newest: number): void {
    this.gap = this.isSparse ? 0 : Math.max(GAP, 2 * this.spacing);
    this.#steps[this.#count++ % STEPS_KEPT] = newest;
    let [longest, second] = [0, 0];
    for (const step of this.#steps) {
      second = Math.max(second, Math.min(step, longest));
      longest = Math.max(longest, step);
    }
    this.spacing = second;
  }
}
