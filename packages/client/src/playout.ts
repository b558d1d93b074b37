import { createFrame, type Frame, interpolateFrame } from "@mien/core";

/** Turns one performer's frames, as they arrive, into a steady picture. Times are seconds on the caller's clock. */
export class Playout {
  private newest: Frame | null = null;
  private readonly shown = createFrame();

  push(frame: Frame, _arrival: number): void {
    this.newest = frame;
  }

  sample(_now: number, _delay = 0): Frame | null {
    if (!this.newest) return null;
    interpolateFrame(this.shown, this.newest, this.newest, 0);
    return this.shown;
  }
}
