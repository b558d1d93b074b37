import type { Frame } from "@mien/core";

const LEAST_GAP = 0.2;
/** In a file of few frames a second, long steps are the rule. */
const LEAST_GAP_STEPS = 5;

/** Says once if a stretch has no frames, as after a dropout or damage, since a player would hide it by interpolating. */
export async function* warnOfGaps(frames: AsyncIterable<Frame>, warnings: Set<string>): AsyncGenerator<Frame> {
  let previous: Frame | undefined;
  let usualStep = 0;
  let warned = false;
  for await (const frame of frames) {
    previous ??= frame;
    const step = frame.t - previous.t;
    if (!warned && usualStep > 0 && step > Math.max(LEAST_GAP, LEAST_GAP_STEPS * usualStep)) {
      const span = `${previous.t.toFixed(2)} to ${frame.t.toFixed(2)} s`;
      warnings.add(`The input has no frames from ${span}. Run mien check on it to list all its gaps.`);
      warned = true;
    }
    if (step > 0) [previous, usualStep] = [frame, usualStep === 0 ? step : (usualStep + step) / 2];
    yield frame;
  }
}
