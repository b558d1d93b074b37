import type { Frame } from "@mien/core";

export type MotionPart = "face" | "head" | "body";

/** Takes note of frames as they pass. */
export class Contents {
  frames = 0;
  first = Number.NaN;
  last = -Infinity;
  readonly #holds = { face: false, head: false, body: false };

  add({ t, tracking, face, head, body }: Frame): void {
    if (this.frames++ === 0) this.first = t;
    this.last = Math.max(this.last, t);
    this.#holds.face ||= tracking.face === "live" || face.some((weight) => weight > 0);
    this.#holds.head ||= head !== null;
    this.#holds.body ||= body !== null;
  }

  get seconds(): number {
    return this.last - this.first;
  }

  get holds(): MotionPart[] {
    return (["face", "head", "body"] as const).filter((part) => this.#holds[part]);
  }
}
