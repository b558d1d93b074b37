import { Resampler } from "@mien/core";
import FFT from "fft.js";

/** Frames a second. */
export const FRAME_RATE = 60;
/** The frames that the network is given at once. */
export const CONTEXT = 4;
/** The frames by which its answer trails the sound, since what follows a silence tells a p from a t. */
export const LOOK_AHEAD = 4;

/** Samples: a frame's step, the 21 ms that each of its two spectra covers, and what is kept. */
const STEP = 256;
const WINDOW = 320;
const KEPT = 512;
const RATE = FRAME_RATE * STEP;
const BANDS = 28;
const BANDS_A_GROUP = 4;
const GROUPS = BANDS / BANDS_A_GROUP;
const [LOWEST_HZ, HIGHEST_HZ] = [90, 7200];

/** Two spectra, how far each group of bands stands above the room's noise, and how periodic the sound is. */
export const FEATURE_COUNT = 2 * BANDS + GROUPS + 1;

/** Each frame, the level that all is measured against falls by 8 dB a second, and the noise may rise by 6. */
const LEVEL_FALL = 10 ** (-0.8 / FRAME_RATE);
const NOISE_RISE = 10 ** (0.6 / FRAME_RATE);
/** Power that lies 60 dB under the level counts as none, and so does less than a 24-bit sample can hold. */
const RANGE = 1e-6;
const LEAST_LEVEL = 1e-10;
/** Takes out an offset and rumble under 50 Hz. */
const HIGH_PASS = 0.98;
/** Pitch is looked for at a quarter of the rate, from 480 Hz down to 64. */
const THINNING = 4;
const [SHORTEST_PERIOD, LONGEST_PERIOD] = [8, 60];

const HANN = Float64Array.from({ length: WINDOW }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / WINDOW) ** 2);
/** The corners of triangular bands on the mel scale, in bins. */
const EDGES = Float64Array.from({ length: BANDS + 2 }, (_, i) => {
  const hertz = (700 + LOWEST_HZ) * ((700 + HIGHEST_HZ) / (700 + LOWEST_HZ)) ** (i / (BANDS + 1)) - 700;
  return (hertz * KEPT) / RATE;
});

const fft = new FFT(KEPT);
const windowed = new Float64Array(KEPT);
const spectrum = new Float64Array(2 * KEPT);
const powers = new Float64Array(2 * BANDS);
const thinned = new Float64Array(KEPT / THINNING);

/** Describes sound frame by frame, by ratios alone, so that neither its level nor its sample rate matters. */
export class Features {
  readonly #resampler: Resampler;
  readonly #samples = new Float64Array(KEPT);
  readonly #noise = new Float64Array(GROUPS).fill(Number.POSITIVE_INFINITY);
  readonly #features = new Float32Array(FEATURE_COUNT);
  #filled = KEPT - STEP;
  #offset = 0;
  #level = LEAST_LEVEL;

  /** `onFrame` gets the same array each time. */
  constructor(
    sampleRate: number,
    private readonly onFrame: (features: Float32Array) => void,
  ) {
    this.#resampler = new Resampler(sampleRate, RATE);
  }

  push(samples: Float32Array): void {
    this.#resampler.push(samples, this.#add);
  }

  readonly #add = (sample: number): void => {
    this.#offset = sample + (this.#offset - sample) * HIGH_PASS;
    this.#samples[this.#filled++] = sample - this.#offset;
    if (this.#filled < KEPT) return;
    this.#describe();
    this.#samples.copyWithin(0, STEP);
    this.#filled -= STEP;
    this.onFrame(this.#features);
  };

  #describe(): void {
    const [features, noise] = [this.#features, this.#noise];
    measureBands(0, this.#samples, KEPT - WINDOW - STEP / 2);
    measureBands(BANDS, this.#samples, KEPT - WINDOW);
    let total = 0;
    for (let i = 0; i < powers.length; i++) total += powers[i];
    const level = Math.max(total, this.#level * LEVEL_FALL, LEAST_LEVEL);
    this.#level = level;
    for (let i = 0; i < powers.length; i++) features[i] = 2 + Math.log(powers[i] / level + RANGE) / 4;
    for (let group = 0; group < GROUPS; group++) {
      let power = level * RANGE;
      for (let i = group * BANDS_A_GROUP; i < (group + 1) * BANDS_A_GROUP; i++) power += powers[i] + powers[BANDS + i];
      noise[group] = Math.max(Math.min(power, noise[group] * NOISE_RISE), level * RANGE);
      features[2 * BANDS + group] = Math.log(power / noise[group]) / 4 - 1;
    }
    features[FEATURE_COUNT - 1] = 4 * periodicityOf(this.#samples) - 2;
  }
}

/** Writes the power of each band in one window of the samples into `powers`, from `first` on. */
function measureBands(first: number, samples: Float64Array, start: number): void {
  for (let i = 0; i < WINDOW; i++) windowed[i] = samples[start + i] * HANN[i];
  fft.realTransform(spectrum, windowed);
  for (let band = 0; band < BANDS; band++) {
    const low = EDGES[band];
    const peak = EDGES[band + 1];
    const high = EDGES[band + 2];
    let power = 0;
    for (let bin = Math.ceil(low); bin < high; bin++) {
      const weight = bin < peak ? (bin - low) / (peak - low) : (high - bin) / (high - peak);
      power += weight * (spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2);
    }
    powers[first + band] = power;
  }
}

/** Near 1 for a voice, which repeats itself at its pitch, and far lower for a click or a hiss. */
function periodicityOf(samples: Float64Array): number {
  thinned.fill(0);
  for (let i = 0; i < KEPT; i++) thinned[Math.floor(i / THINNING)] += samples[i];
  let best = 0;
  for (let period = SHORTEST_PERIOD; period <= LONGEST_PERIOD; period++) {
    let shared = 0;
    let power = LEAST_LEVEL * RANGE;
    for (let i = LONGEST_PERIOD; i < thinned.length; i++) {
      shared += thinned[i] * thinned[i - period];
      power += thinned[i] ** 2 + thinned[i - period] ** 2;
    }
    best = Math.max(best, (2 * shared) / power);
  }
  return best;
}
