import { Playout } from "@mien/client";
import { createFrame, interpolateFrame } from "@mien/core";
import { seededRandom } from "three/src/math/MathUtils.js";

const DISPLAY_HZ = 60;
/** The viewer's clock has nothing to do with the server's. */
const CLOCK_OFFSET = 1234.5;
const SETTLING_SECONDS = 1;

/** The other way to show a stream. */
export class NewestFrame {
  push(frame) {
    this.frame = frame;
  }

  sample() {
    return this.frame ?? null;
  }
}

function faceAt(frames, t) {
  const next = Math.max(
    1,
    frames.findIndex((frame) => frame.t >= t),
  );
  const [from, to] = [frames[next - 1], frames[next]];
  const moment = createFrame();
  interpolateFrame(moment, from, to, (t - from.t) / (to.t - from.t));
  return moment.face;
}

/**
 * Plays frames over a simulated link that keeps their order and holds each for up to `jitter` seconds, onto a display
 * whose refreshes are `phase` of a frame after the captures. Gives the mean delay, and the roughness that was added:
 * the RMS second difference of what was shown less the source at that mean delay.
 */
export function playoutTrial(frames, { jitter, phase, player = new Playout() }) {
  seededRandom(7420);
  let latest = -Infinity;
  const arrivals = frames.map(({ t }) => {
    latest = Math.max(latest, t + jitter * seededRandom());
    return latest;
  });
  const shown = [];
  let next = 0;
  for (let now = phase / DISPLAY_HZ; now < frames.at(-1).t; now += 1 / DISPLAY_HZ) {
    for (; arrivals[next] <= now; next++) player.push(frames[next], arrivals[next] + CLOCK_OFFSET);
    const frame = player.sample(now + CLOCK_OFFSET);
    if (now >= SETTLING_SECONDS) shown.push({ now, delay: now - frame.t, face: frame.face.slice() });
  }
  const delay = shown.reduce((sum, each) => sum + each.delay, 0) / shown.length;
  const errors = shown.map(({ now, face }) => faceAt(frames, now - delay).map((value, unit) => face[unit] - value));
  let squares = 0;
  for (let k = 2; k < errors.length; k++) {
    for (const [unit, error] of errors[k].entries())
      squares += (error - 2 * errors[k - 1][unit] + errors[k - 2][unit]) ** 2;
  }
  return { delay, roughness: Math.sqrt(squares / ((errors.length - 2) * errors[0].length)) };
}
