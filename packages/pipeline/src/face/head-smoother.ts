import { Quaternion } from "three";
import { Smoother } from "./smoother.ts";

/** The noise is about 0.5° in a quaternion's components, or 4 mm. A calmer filter makes a slow turn stutter. */
const HEAD = { noise: 0.004, calm: 0.03 };

const rotation = new Quaternion();
const previous = new Quaternion();

/** Smooths the head's rotation and position as the units are smoothed. */
export class HeadSmoother {
  readonly #rotation = new Smoother(4, HEAD);
  readonly #position = new Smoother(3, HEAD);
  #last: Float32Array = Float32Array.of(0, 0, 0, 1);

  set strength(strength: number) {
    this.#rotation.strengths.fill(strength);
    this.#position.strengths.fill(strength);
  }

  rotation(head: Float32Array, time: number): Float32Array {
    // q and -q are one rotation, and senders switch between them.
    const sign = rotation.fromArray(head).dot(previous.fromArray(this.#last)) < 0 ? -1 : 1;
    const smoothed = new Float32Array(4);
    for (let i = 0; i < 4; i++) smoothed[i] = sign * head[i];
    this.#rotation.step(smoothed, smoothed, time);
    const length = rotation.fromArray(smoothed).length();
    for (let i = 0; i < 4; i++) smoothed[i] /= length;
    this.#last = smoothed;
    return smoothed;
  }

  position(position: Float32Array, time: number): Float32Array {
    const smoothed = new Float32Array(3);
    this.#position.step(smoothed, position, time);
    return smoothed;
  }
}
