import { LEAST_STEP } from "../timing.ts";

/** Seconds. A step or a lateness above this is more than the network's jitter. */
const JUMP = 0.25;
/** Packets are not reordered by more than a second in practice, and never by ten. */
const LIKELY_RESTART = 1;
const CERTAIN_RESTART = 10;
/** The quickest packet of the last one or two windows of this length shows the offset between the clocks. */
const WINDOW = 2;
/** The mapping closes on that offset with this time constant, and bends the spacing by this share at most. */
const SETTLING = 2;
const MAX_SLEW = 0.02;
/** How far ahead of the server's clock a sender that outruns real time may get. */
const MAX_LEAD = 2;

/** Maps a sender's timestamps onto the server's clock, keeping their spacing. */
export class SenderClock {
  #senderOrigin = 0;
  #serverOrigin = 0;
  #newest = Number.NaN;
  #arrival = 0;
  #mapped = Number.NEGATIVE_INFINITY;
  // The least lateness in this window and the one before.
  #least = 0;
  #leastBefore = 0;
  #windowEnd = 0;
  // Frames in a row that are older than the newest, yet in order among themselves.
  #behindCount = 0;
  #pacedCount = 0;
  #behindNewest = 0;
  #behindAt = 0;
  // Since when frames have been very late without catching up, and by how much.
  #lateSince = 0;
  #lateBy = 0;

  /** The capture time of a frame stamped `t` that arrived `at`, or null for a late or repeated one. */
  map(t: number, at: number): number | null {
    const step = t - this.#newest;
    if (step <= 0 && !this.#hasRestarted(t, at)) return null;
    const lateness = at - (t - this.#senderOrigin + this.#serverOrigin);
    const jumpedAhead = -lateness > JUMP + Math.max(this.#mapped - this.#arrival, 0);
    if (step > 0 && !jumpedAhead && lateness > -MAX_LEAD && !this.#staysLate(lateness, at)) {
      this.#follow(lateness, step, at);
    } else this.#anchor(t, at);
    this.#newest = t;
    this.#arrival = at;
    this.#behindCount = 0;
    this.#mapped = t - this.#senderOrigin + this.#serverOrigin;
    return this.#mapped;
  }

  #hasRestarted(t: number, at: number): boolean {
    const back = this.#newest - t;
    if (back === 0) return false;
    const step = t - this.#behindNewest;
    this.#behindCount = step > 0 ? this.#behindCount + 1 : 1;
    // Frames that were overtaken come in a burst. Those of a clock that was set back come at their own pace.
    const keepsPace = this.#behindCount > 1 && at - this.#behindAt > step / 2;
    this.#pacedCount = keepsPace ? this.#pacedCount + 1 : 1;
    this.#behindNewest = t;
    this.#behindAt = at;
    const signs = Number(back > LIKELY_RESTART) + Number(at - this.#arrival > JUMP) + Number(this.#behindCount >= 3);
    return back > CERTAIN_RESTART || signs >= 2 || this.#pacedCount > 3;
  }

  /** A burst after a stall catches up. A clock that was paused never does. */
  #staysLate(lateness: number, at: number): boolean {
    if (lateness < JUMP || Math.abs(lateness - this.#lateBy) > JUMP / 4) {
      this.#lateSince = at;
      this.#lateBy = lateness;
    }
    return at - this.#lateSince > 2 * JUMP;
  }

  #follow(lateness: number, step: number, at: number): void {
    if (at > this.#windowEnd) {
      this.#leastBefore = this.#least;
      this.#least = lateness;
      this.#windowEnd = at + WINDOW;
    } else if (lateness < this.#least) this.#least = lateness;
    const error = Math.min(this.#least, this.#leastBefore);
    const shift = Math.min(Math.max(error / SETTLING, -MAX_SLEW), MAX_SLEW) * Math.min(step, SETTLING);
    this.#serverOrigin += shift;
    this.#least -= shift;
    this.#leastBefore -= shift;
  }

  #anchor(t: number, at: number): void {
    this.#senderOrigin = t;
    this.#serverOrigin = Math.max(at, this.#mapped + LEAST_STEP);
    this.#least = at - this.#serverOrigin;
    this.#leastBefore = this.#least;
    this.#windowEnd = at + WINDOW;
    this.#lateBy = 0;
  }
}
