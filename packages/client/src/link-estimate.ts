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
export class LinkEstimate {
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
