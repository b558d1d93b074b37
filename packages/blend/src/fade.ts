/** Starts and ends gently: 0 up to `from`, 1 from `to` on. */
export function ease(value: number, from: number, to: number): number {
  const x = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return x * x * (3 - 2 * x);
}

/** A cubic that leaves more steeply than this overshoots its end. */
const STEEPEST_START = 3;

/** Values on their eased way to a target. They start at zero, and a new target takes over without a jump. */
export class Fade {
  /** As of the last `advance`. */
  readonly values: Float32Array;
  readonly #from: Float32Array;
  readonly #distance: Float32Array;
  /** Each value's speed at the start, as a distance covered over the whole duration. */
  readonly #push: Float32Array;
  /** The places of the values that move, which are usually few. */
  #moving: number[] = [];
  #target: Float32Array;
  #start = 0;
  #duration = 0;

  constructor(size: number) {
    this.values = new Float32Array(size);
    this.#from = new Float32Array(size);
    this.#distance = new Float32Array(size);
    this.#push = new Float32Array(size);
    this.#target = new Float32Array(size);
  }

  /** Keeps the speed that it has toward `target`, or a dragged slider would restart it forever and get nowhere. */
  to(target: Float32Array, at: number, duration: number): void {
    this.advance(at);
    const x = this.#progress(at);
    const stretch = x < 1 ? duration / this.#duration : 0;
    this.#moving = [];
    for (let i = 0; i < target.length; i++) {
      const push = (this.#distance[i] * 6 * x * (1 - x) + this.#push[i] * (1 - x) * (1 - 3 * x)) * stretch;
      const distance = target[i] - this.values[i];
      this.#from[i] = this.values[i];
      this.#distance[i] = distance;
      this.#push[i] = distance === 0 ? 0 : distance * Math.min(Math.max(push / distance, 0), STEEPEST_START);
      if (distance !== 0) this.#moving.push(i);
    }
    this.#target = target;
    this.#start = at;
    this.#duration = duration;
  }

  isOver(now: number): boolean {
    return this.#progress(now) === 1;
  }

  advance(now: number): void {
    const x = this.#progress(now);
    const { values } = this;
    if (x === 1) {
      values.set(this.#target);
      return;
    }
    const moving = this.#moving;
    const from = this.#from;
    const distance = this.#distance;
    const push = this.#push;
    const covered = ease(x, 0, 1);
    const pushed = x * (1 - x) * (1 - x);
    for (let k = 0; k < moving.length; k++) {
      const i = moving[k];
      values[i] = from[i] + distance[i] * covered + push[i] * pushed;
    }
  }

  #progress(now: number): number {
    return this.#duration === 0 ? 1 : Math.min(Math.max((now - this.#start) / this.#duration, 0), 1);
  }
}
