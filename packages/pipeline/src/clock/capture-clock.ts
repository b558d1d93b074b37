import { LEAST_STEP } from "../timing.ts";
import { SenderClock } from "./sender-clock.ts";
import { SteadyClock } from "./steady-clock.ts";

/** Times the face frames, or the body frames, of whichever source is sending them. */
export class CaptureClock {
  #source = "";
  #sender = new SenderClock();
  #steady = new SteadyClock();
  #latest = Number.NEGATIVE_INFINITY;

  /** A source that is described anew may be a new connection, whose clock starts anywhere. */
  forget(source: string): void {
    if (source === this.#source) this.#source = "";
  }

  /** Strictly increasing times on the server's clock, and null for a late or repeated frame. */
  time(source: string, t: number | null, at: number): number | null {
    if (source !== this.#source) {
      this.#source = source;
      this.#sender = new SenderClock();
      this.#steady = new SteadyClock();
    }
    const time = t === null ? this.#steady.next(at) : this.#sender.map(t, at);
    if (time === null) return null;
    this.#latest = time > this.#latest ? time : this.#latest + LEAST_STEP;
    return this.#latest;
  }
}
