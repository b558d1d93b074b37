/** Pieces are laid end to end until that is this far off their arrivals, which is about a frame and a half. */
const TOLERANCE = 0.025;
/** A burst after a stall catches up at once. Pieces that stay late for this long follow a hole in the sound. */
const PATIENCE = 1;

/** Places the pieces of a microphone's stream on the server's clock, through jitter, drift and dropouts. */
export class VoiceClock {
  #next: number | null = null;
  #late: { since: number; least: number } | null = null;

  /** When a piece of this length began to sound, if it arrived `at`. */
  place(seconds: number, at: number): number {
    const latestStart = at - seconds;
    let start = this.#next ?? latestStart;
    const lateness = latestStart - start;

    if (lateness < -TOLERANCE) start = latestStart;
    if (lateness <= TOLERANCE) this.#late = null;
    else {
      this.#late = { since: this.#late?.since ?? at, least: Math.min(this.#late?.least ?? Infinity, lateness) };
      if (at - this.#late.since > PATIENCE) {
        start += this.#late.least;
        this.#late = null;
      }
    }
    this.#next = start + seconds;
    return start;
  }
}
