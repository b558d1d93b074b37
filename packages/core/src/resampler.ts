/** Zero crossings of the filter on each side, and the fractions of a sample that it is tabulated for. */
const LOBES = 6;
const PHASES = 64;

/** Changes a stream's sample rate with a windowed sinc, which delays it by `LOBES` samples of the lower rate. */
export class Resampler {
  readonly #taps: number;
  readonly #filters: Float32Array;
  /** The newest input, twice over, so that it can be read in one run from anywhere. */
  readonly #recent: Float32Array;
  #head = 0;
  /** How far the next output lies after the newest input, in units of `1 / to` input samples. */
  #ahead = 0;

  constructor(
    private readonly from: number,
    private readonly to: number,
  ) {
    const stretch = Math.max(1, from / to);
    const half = Math.ceil(LOBES * stretch);
    this.#taps = 2 * half;
    this.#recent = new Float32Array(2 * this.#taps);
    this.#filters = Float32Array.from({ length: PHASES * this.#taps }, (_, i) => {
      const distance = (i % this.#taps) - half + Math.floor(i / this.#taps) / PHASES;
      const angle = (Math.PI * distance) / stretch;
      return ((angle === 0 ? 1 : Math.sin(angle) / angle) * (1 + Math.cos((Math.PI * distance) / half))) / 2 / stretch;
    });
  }

  /** Calls `emit` with each output sample that these complete. */
  push(samples: Float32Array, emit: (sample: number) => void): void {
    const [taps, filters, recent] = [this.#taps, this.#filters, this.#recent];
    const { from, to } = this;
    let head = this.#head;
    let ahead = this.#ahead;
    for (let i = 0; i < samples.length; i++) {
      // One sample that is no number would stay in every filter after this for good.
      recent[head] = recent[head + taps] = Math.abs(samples[i]) < 1e6 ? samples[i] : 0;
      if (++head === taps) head = 0;
      for (ahead -= to; ahead + from <= 0; ) {
        ahead += from;
        const filter = taps * Math.floor((-ahead * PHASES) / to);
        let sum = 0;
        for (let tap = 0; tap < taps; tap += 2)
          sum += recent[head + tap] * filters[filter + tap] + recent[head + tap + 1] * filters[filter + tap + 1];
        emit(sum);
      }
    }
    this.#head = head;
    this.#ahead = ahead;
  }
}
