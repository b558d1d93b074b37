import { createFrame, type Frame, interpolateFrame } from "@mien/core";

const BUCKET_SECONDS = 0.25;
const BUCKETS = 16;
/** The worst buckets are passed over, so that one stall is not mistaken for a link that needs a deep buffer. */
const OUTLIER_SHARE = 0.2;
/** A link worse than this stutters instead of falling further behind. */
const MAX_BUFFER_SECONDS = 0.25;
/** A frame this little overdue makes a pause that nobody sees. It keeps a clean link under one frame of delay. */
const OVERDUE_SECONDS = 0.002;

interface Bucket {
  start: number;
  quickest: number;
  needed: number;
}

/**
 * What the last four seconds of arrivals say about a link. Both results are lags: seconds to take off the viewer's
 * clock to get a frame time, so they include the offset between the two clocks and follow its drift.
 */
class LinkEstimate {
  /** The lag of the quickest frame: the clock offset, as nearly as one-way traffic can show it. */
  quickest = Infinity;
  /** The least lag at which the next frame has arrived by the time it is needed. */
  steady = Infinity;
  readonly #buckets: Bucket[] = [];

  /** A frame for time `t` has arrived, and the one before it was for `previousT`. */
  observe(arrival: number, t: number, previousT: number): void {
    const transit = arrival - t;
    const needed = Math.max(transit, arrival - previousT - OVERDUE_SECONDS);
    let bucket = this.#buckets.at(-1);
    if (!bucket || arrival - bucket.start >= BUCKET_SECONDS) {
      bucket = { start: arrival, quickest: Infinity, needed: -Infinity };
      if (this.#buckets.push(bucket) > BUCKETS) this.#buckets.shift();
    }
    if (transit >= bucket.quickest && needed <= bucket.needed) return;
    bucket.quickest = Math.min(bucket.quickest, transit);
    bucket.needed = Math.max(bucket.needed, needed);

    const worstFirst = this.#buckets.map((each) => each.needed).sort((a, b) => b - a);
    this.quickest = Math.min(...this.#buckets.map((each) => each.quickest));
    this.steady = Math.min(
      worstFirst[Math.floor(worstFirst.length * OUTLIER_SHARE)],
      this.quickest + MAX_BUFFER_SECONDS,
    );
  }
}

/** The buffer deepens quickly, to stop a stutter, and drains slowly, so that the change of speed goes unseen. */
const DEEPEN_SECONDS = 0.25;
const DRAIN_SECONDS = 0.75;
/** A lag this far from where it should be jumps there. */
const JUMP_SECONDS = 0.3;
/** Frame times that leap by more than this, back in time or ahead of the link, are from another clock. */
const NEW_CLOCK_SECONDS = 0.5;
/** Kept besides the fixed delay: more than the deepest buffer and the largest lag that does not jump. */
const KEPT_SECONDS = 1;
const MAX_FRAMES = 4096;
/** While the server waits for a silent phone, its frames barely advance. They say nothing about the link. */
const HELD_STEP_SECONDS = 0.001;

/** Turns one performer's frames, as they arrive, into a steady picture. Times are seconds on the caller's clock. */
export class Playout {
  /** Holds the picture this many seconds behind the quickest frames, unless the link needs more. */
  delay = 0;
  readonly #frames: Frame[] = [];
  readonly #shown = createFrame();
  #link = new LinkEstimate();
  #lag = Infinity;
  #sampledAt = 0;

  push(frame: Frame, arrival: number): void {
    const frames = this.#frames;
    const newestT = frames.at(-1)?.t ?? frame.t;
    if (newestT - frame.t > NEW_CLOCK_SECONDS || this.#link.quickest - (arrival - frame.t) > NEW_CLOCK_SECONDS) {
      frames.length = 0;
      this.#link = new LinkEstimate();
      this.#lag = Infinity;
    }
    if (frames.length === 0 || frame.t - newestT > HELD_STEP_SECONDS) {
      this.#link.observe(arrival, frame.t, frames.length > 0 ? newestT : frame.t);
      this.#dropHeld();
    }
    // The newer word on a moment wins.
    frames.length = frames.findLastIndex(({ t }) => t < frame.t) + 1;
    frames.push(frame);
    const oldestT = frame.t - this.delay - KEPT_SECONDS;
    while (frames.length > MAX_FRAMES || (frames.length > 2 && frames[1].t < oldestT)) frames.shift();
  }

  /** What to show at `now`, in an object that the next call reuses. It holds the newest frame when frames stop. */
  sample(now: number): Frame | null {
    const frames = this.#frames;
    if (frames.length === 0) return null;
    const t = now - this.#steerLag(now);
    let next = frames.length - 1;
    while (next > 0 && frames[next - 1].t > t) next--;
    const from = frames[Math.max(0, next - 1)];
    const to = frames[next];
    interpolateFrame(this.#shown, from, to, t >= to.t || from === to ? 1 : (t - from.t) / (to.t - from.t));
    return this.#shown;
  }

  /** Played after the wait, the fades that went on during it would be a cut. What was shown stays, so nothing runs back. */
  #dropHeld(): void {
    const frames = this.#frames;
    const shownT = this.#sampledAt - this.#lag;
    for (let last = frames.length - 1; last > 0 && frames[last - 1].t > shownT; last--) {
      if (frames[last].t - frames[last - 1].t > HELD_STEP_SECONDS) return;
      frames.pop();
    }
  }

  /** Moves the lag gently enough that time never runs backwards, unless it has far to go. */
  #steerLag(now: number): number {
    const wanted = Math.max(this.#link.steady, this.#link.quickest + this.delay);
    const elapsed = Math.max(0, now - this.#sampledAt);
    const gap = wanted - this.#lag;
    this.#sampledAt = now;
    if (Math.abs(gap) > JUMP_SECONDS) this.#lag = wanted;
    else
      this.#lag += Math.min(elapsed / 2, gap * (1 - Math.exp(-elapsed / (gap > 0 ? DEEPEN_SECONDS : DRAIN_SECONDS))));
    return this.#lag;
  }
}
