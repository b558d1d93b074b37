import { Fade, type Scaled } from "./fade.ts";

interface Entry {
  name: string;
  fade: Fade;
  /** The layer's own fade time, for its release. */
  seconds: number;
  released: boolean;
  moving: boolean;
}

/**
 * Named layers in order, each a vector of numbers that are already multiplied by its weight and mask, so that all
 * zeros means no effect. Any change, be it of weight, mode, mask or values, is then one fade between two vectors.
 */
export class LayerStack {
  /** Each layer's vector as of the last `advance`, the lowest first. */
  layers: Scaled[] = [];
  #entries: Entry[] = [];
  #moving = false;

  /** Adds a layer on top, or changes the one of that name in its place. One that was released has lost its place. */
  set(name: string, vector: Float32Array, at: number, seconds: number): void {
    this.#dropReleased(at);
    let entry = this.#entries.findLast((other) => other.name === name);
    if (entry?.released && entry !== this.#entries.at(-1)) {
      // What is left of it goes as the new one comes, so that nothing jumps.
      this.release(name, at, seconds);
      entry = undefined;
    }
    if (!entry) {
      entry = { name, fade: new Fade(vector.length), seconds, released: false, moving: true };
      this.#entries.push(entry);
      this.layers.push(entry.fade);
    }
    entry.seconds = seconds;
    entry.released = false;
    this.#start(entry, vector, at, seconds);
  }

  /** Fades a layer out, over its own fade time if `seconds` is null, and then forgets it. */
  release(name: string, at: number, seconds: number | null): void {
    const entry = this.#entries.findLast((other) => other.name === name);
    if (!entry) return;
    entry.released = true;
    this.#start(entry, new Float32Array(entry.fade.values.length), at, seconds ?? entry.seconds);
  }

  /** Brings `layers` up to `now`, and says whether they changed, so that steady layers need summing only once. */
  advance(now: number): boolean {
    if (!this.#moving) return false;
    this.#moving = false;
    let hasReleased = false;
    for (const entry of this.#entries) {
      if (!entry.moving) continue;
      entry.fade.advance(now);
      entry.moving = !entry.fade.isOver(now);
      this.#moving ||= entry.moving;
      hasReleased ||= entry.released;
    }
    if (hasReleased) this.#dropReleased(now);
    return true;
  }

  #start(entry: Entry, vector: Float32Array, at: number, seconds: number): void {
    entry.fade.to(vector, at, seconds);
    entry.moving = true;
    this.#moving = true;
  }

  #dropReleased(now: number): void {
    const isGone = ({ released, fade }: Entry): boolean => released && fade.isOver(now);
    if (!this.#entries.some(isGone)) return;
    this.#entries = this.#entries.filter((entry) => !isGone(entry));
    this.layers = this.#entries.map(({ fade }) => fade);
  }
}
