import type { FaceSample } from "../steps.ts";

/** Long enough for a lean to show, and short enough to forget a chair that was moved. */
const SETTLE_SECONDS = 20;
/** Metres. A head that is further than this from its centre takes the centre along. */
const REACH = 0.25;

/** Guesses where an uncalibrated head rests, since apps measure from the phone or from wherever tracking began. */
export class HeadCentre {
  readonly #centre = new Float64Array(3);
  #source: string | null = null;
  #t = 0;

  /** Gives the position as measured from the centre. */
  recentre(position: Float32Array, { source, t }: FaceSample): Float32Array {
    const centre = this.#centre;
    if (source !== this.#source) centre.set(position);
    const distance = Math.hypot(position[0] - centre[0], position[1] - centre[1], position[2] - centre[2]);
    const kept = Math.min(Math.exp(Math.min(this.#t - t, 0) / SETTLE_SECONDS), REACH / distance);
    this.#source = source;
    this.#t = t;

    const offset = new Float32Array(3);
    for (let axis = 0; axis < 3; axis++) {
      offset[axis] = (position[axis] - centre[axis]) * kept;
      centre[axis] = position[axis] - offset[axis];
    }
    return offset;
  }
}
