import type { Frame } from "@mien/core";
import type { Show } from "../show.ts";

/** Over a second at 120 Hz. */
const KEPT = 128;

/** Each performer's latest frames, from which a snapshot of this moment is averaged. */
export class RecentFrames {
  readonly #rings = new Map<string, { frames: Frame[]; count: number }>();

  constructor(show: Show) {
    show.frames.subscribe((frame) => {
      if (frame.waiting) return;
      let ring = this.#rings.get(frame.performer);
      if (!ring) {
        ring = { frames: [], count: 0 };
        this.#rings.set(frame.performer, ring);
      }
      ring.frames[ring.count++ % KEPT] = frame;
    });
    show.events.subscribe((event) => event.type === "leave" && this.#rings.delete(event.performer));
  }

  /** Oldest first. */
  of(performer: string): Frame[] {
    return this.#rings.get(performer)?.frames.toSorted((a, b) => a.t - b.t) ?? [];
  }
}
