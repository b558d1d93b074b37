import { createFrame, type Frame, interpolateFrame, UserError } from "@mien/core";
import type { Take } from "./take.ts";

/** Wider than any step between the frames of a running show. */
const NEIGHBOUR_SECONDS = 0.5;

/** Moves forward through one performer's frames from any moment, reading as it goes. Close it when done. */
export class FrameCursor {
  readonly #batches: AsyncGenerator<Frame[]>;
  readonly #ahead: Frame[] = [];
  #before: Frame | undefined;

  constructor(take: Take, performer: string, t: number) {
    this.#batches = take.frames({ from: t - NEIGHBOUR_SECONDS, performer });
  }

  /** The time of the first frame that has not been passed; Infinity at the end. */
  get nextTime(): number {
    return this.#ahead[0]?.t ?? Infinity;
  }

  /** Moves to a time, and gives the frames that it passed. */
  async advance(t: number): Promise<Frame[]> {
    while ((this.#ahead.at(-1)?.t ?? -Infinity) <= t) {
      const { value, done } = await this.#batches.next();
      if (done) break;
      for (const frame of value) this.#ahead.push(frame);
    }
    const next = this.#ahead.findIndex((frame) => frame.t > t);
    const passed = this.#ahead.splice(0, next < 0 ? this.#ahead.length : next);
    this.#before = passed.at(-1) ?? this.#before;
    return passed;
  }

  /** The moment to which it has moved, made from the frames on either side. */
  frameAt(t: number): Frame | null {
    const [before, after] = [this.#before, this.#ahead.at(0)];
    if (!before || !after || t <= before.t) return before ?? after ?? null;
    const frame = createFrame();
    interpolateFrame(frame, before, after, (t - before.t) / (after.t - before.t));
    return frame;
  }

  async close(): Promise<void> {
    await this.#batches.return(undefined);
  }
}

export async function frameAt(take: Take, performer: string, t: number): Promise<Frame> {
  const cursor = new FrameCursor(take, performer, t);
  await cursor.advance(t).finally(() => cursor.close());
  const frame = cursor.frameAt(t);
  if (frame) return frame;
  throw new UserError("MOMENT_NOT_FOUND", `${take.path} has no frame at ${t} s.`, {
    hint: `Pick a time from 0 to ${take.info.duration.toFixed(2)} s.`,
  });
}
