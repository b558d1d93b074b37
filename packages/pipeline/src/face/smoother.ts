/** How one kind of value is smoothed, in its own units and seconds. */
export interface SmoothingProfile {
  /** The lasting error at which the filter is half open. */
  noise: number;
  /** The time constant while the value is still. */
  calm: number;
  /** How long a signed error is remembered. */
  memory: number;
}

export const UNIT_SMOOTHING: SmoothingProfile = { noise: 0.008, calm: 0.08, memory: 0.03 };

/**
 * A low-pass filter whose gain opens steeply once the recent signed error exceeds the noise. Noise changes sign and
 * cancels; a movement does not, and so passes almost without lag.
 */
export class Smoother {
  /** For each value: 0 is no smoothing and 1 the profile's. */
  readonly strengths: Float32Array;
  readonly #profile: SmoothingProfile;
  readonly #values: Float32Array;
  readonly #errors: Float32Array;

  constructor(size: number, profile: SmoothingProfile) {
    this.strengths = new Float32Array(size).fill(1);
    this.#profile = profile;
    this.#values = new Float32Array(size);
    this.#errors = new Float32Array(size);
  }

  /** `elapsed` is the seconds since the last input. Infinity starts afresh. `out` may be `input`. */
  step(out: Float32Array, input: Float32Array, elapsed: number): void {
    const { strengths } = this;
    const values = this.#values;
    const errors = this.#errors;
    if (elapsed === Number.POSITIVE_INFINITY) {
      values.set(input);
      errors.fill(0);
    }
    const { noise, calm, memory } = this.#profile;
    const recall = 1 - Math.exp(-elapsed / memory);
    for (let i = 0; i < values.length; i++) {
      const strength = strengths[i];
      const error = input[i] - values[i];
      errors[i] += (error - errors[i]) * recall;
      const excess = (errors[i] / (noise * strength)) ** 2;
      const lag = (calm * strength) / (1 + excess * excess);
      values[i] = lag > 0 ? input[i] - (error * lag) / (lag + elapsed) : input[i];
      out[i] = values[i];
    }
  }
}
