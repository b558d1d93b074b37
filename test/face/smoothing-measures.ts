import { FACE_UNIT_COUNT } from "@mien/core";
import { performLog } from "../support/performance.ts";

/** The smoother was tuned on the first three alone. */
export const TUNING_TAKES = ["range-of-motion-30fps", "short-take-60fps", "angry_cal"];
export const REPORTED_TAKES = ["speech-with-head", "sad_cal", "idle"];

const REACH = 6;
const STILL = 0.02;
const SLOW = 0.1;
const FAST_PER_SECOND = 0.5;

/** Sorts each unit's frames by what its input does around them. */
export function classify(events) {
  const times = events.map(({ at }) => at);
  const inputs = events.map(({ frame }) => frame.units.map((value) => Math.min(Math.max(value, 0), 1)));
  const take = { events, times, inputs, still: [], slow: [], fast: [] };
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    const x = inputs.map((face) => face[unit]);
    for (let k = REACH; k < x.length - REACH; k++) {
      const window = x.slice(k - REACH, k + REACH + 1);
      const range = Math.max(...window) - Math.min(...window);
      if (range > 0 && range <= SLOW) take[range < STILL ? "still" : "slow"].push({ k, unit });
      const speed = Math.abs(x[k + 1] - x[k - 1]) / (times[k + 1] - times[k - 1]);
      if (speed > FAST_PER_SECOND) take.fast.push({ k, unit, speed });
    }
  }
  return take;
}

/** Roughness of the output over that of the input where it is still and where it is slow, and its lag in seconds. */
export function measure(takes, filter) {
  const sums = { still: [0, 0], slow: [0, 0], fast: [0, 0] };
  const bend = (faces, { k, unit }) => (faces[k + 1][unit] - 2 * faces[k][unit] + faces[k - 1][unit]) ** 2;
  for (const take of takes) {
    const outputs = filter(take);
    for (const kind of ["still", "slow"]) {
      for (const place of take[kind]) {
        sums[kind][0] += bend(outputs, place);
        sums[kind][1] += bend(take.inputs, place);
      }
    }
    for (const { k, unit, speed } of take.fast) {
      sums.fast[0] += Math.abs(take.inputs[k][unit] - outputs[k][unit]);
      sums.fast[1] += speed;
    }
  }
  const ratio = ([output, input]) => output / input;
  return { jitter: Math.sqrt(ratio(sums.still)), slow: Math.sqrt(ratio(sums.slow)), lag: ratio(sums.fast) };
}

/** The default smoothing, with nothing else that changes a unit. */
export function smoothedByMien({ events }) {
  return performLog(events, { raw: true, smooth: true }).map(({ smoothed }) => smoothed);
}
