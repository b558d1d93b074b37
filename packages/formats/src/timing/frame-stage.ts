import type { Frame } from "@mien/core";

/** Turns one performer's frames, given in order of time, into others. */
export interface FrameStage {
  push(frame: Frame): Iterable<Frame>;
  end(): Iterable<Frame>;
}

/** Runs each performer's frames through a stage of their own. */
export async function* throughStage(
  frames: AsyncIterable<Frame>,
  createStage: (first: Frame) => FrameStage,
): AsyncGenerator<Frame> {
  const stages = new Map<string, FrameStage>();
  for await (const frame of frames) {
    const stage = stages.get(frame.performer) ?? createStage(frame);
    stages.set(frame.performer, stage);
    for (const result of stage.push(frame)) yield result;
  }
  for (const stage of stages.values()) yield* stage.end();
}
