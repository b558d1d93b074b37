// Tuned on three real takes; the smoothing benchmark reports on three others. All in seconds.
/** The time constant while a value is still. */
const CALM = 0.11;
/** How long a signed error is remembered. */
const MEMORY = 0.042;
/** How long the filter takes to close again after a movement. */
const RELEASE = 0.2;

/** An error that is too small to matter, passed through so that a value at rest comes to rest exactly. */
const NEGLIGIBLE = 1e-5;

/**
 * A low-pass filter that opens steeply once the recent signed error exceeds the noise, and closes slowly. Noise
 * changes sign and cancels; a movement does not, so it passes almost without lag, through its turning points too.
 */
export class Smoother {
  /** For each value: 0 is no smoothing and 1 the default. */
  readonly strengths: Float64Array;
  readonly #noise: number;
  readonly #values: Float64Array;
  readonly #errors: Float64Array;
  /** The recent error's slowly falling peak. */
  readonly #activity: Float64Array;
  #time = Number.NaN;

  /** `noise` is the lasting error at which the filter is half open, in the values' own units. */
  constructor(size: number, noise: number) {
    this.strengths = new Float64Array(size).fill(1);
    this.#noise = noise;
    this.#values = new Float64Array(size);
    this.#errors = new Float64Array(size);
    this.#activity = new Float64Array(size);
  }

  /** Times must increase. The first input comes out as it is. `out` may be `input`. */
  step(out: Float32Array, input: Float32Array, time: number): void {
    const { strengths } = this;
    const noise = this.#noise;
    const values = this.#values;
    const errors = this.#errors;
    const activity = this.#activity;
    let elapsed = time - this.#time;
    this.#time = time;
    if (Number.isNaN(elapsed)) {
      values.set(input);
      elapsed = 0;
    }
    const recall = 1 - Math.exp(-elapsed / MEMORY);
    const decay = Math.exp(-elapsed / RELEASE);
    for (let i = 0; i < values.length; i++) {
      const strength = strengths[i];
      const error = input[i] - values[i];
      const recent = errors[i] + (error - errors[i]) * recall;
      const peak = Math.max(Math.abs(recent), activity[i] * decay);
      // Left to decay forever, these would end as subnormal numbers, which are many times slower.
      errors[i] = Math.abs(recent) < NEGLIGIBLE ? 0 : recent;
      activity[i] = peak < NEGLIGIBLE ? 0 : peak;
      let value = input[i];
      if (strength > 0 && Math.abs(error) > NEGLIGIBLE) {
        const excess = peak / (noise * strength);
        const lag = CALM * strength;
        value -= (error * lag) / (lag + elapsed * (1 + excess * excess * excess * excess));
      }
      values[i] = value;
      out[i] = value;
    }
  }
}
