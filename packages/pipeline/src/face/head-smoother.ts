import { Quaternion } from "three";
import { Smoother } from "./smoother.ts";

/** In a quaternion's components, about 0.3°; in metres, 2 mm. */
const ROTATION_NOISE = 0.0025;
const POSITION_NOISE = 0.002;

const rotation = new Quaternion();
const previous = new Quaternion();

/** Smooths the head's rotation and position as the units are smoothed. */
export class HeadSmoother {
  readonly #rotation = new Smoother(4, ROTATION_NOISE);
  readonly #position = new Smoother(3, POSITION_NOISE);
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
    rotation.fromArray(smoothed).normalize().toArray(smoothed);
    this.#last = smoothed;
    return smoothed;
  }

  position(position: Float32Array, time: number): Float32Array {
    const smoothed = new Float32Array(3);
    this.#position.step(smoothed, position, time);
    return smoothed;
  }
}
