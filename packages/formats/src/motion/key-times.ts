import { UserError } from "@mien/core";

/** A file of keys is held in memory whole, and two keys can ask for any number of frames between them. */
const MAX_KEYED_SECONDS = 4 * 3600;
/** Keys closer than this are one moment. */
const SHORTEST_STEP = 1e-3;
/** Keys further apart than this were set by hand, and the curve between them matters. */
export const LONGEST_STEP = 1 / 20;
const FILLING_FPS = 60;

/** When to sample keyed tracks: at each key of any of them, and between keys that are far apart. */
export function keyTimes(tracks: readonly { times: ArrayLike<number> }[], subject: string): number[] {
  const distinct = new Set<number>();
  for (const { times } of tracks) for (let key = 0; key < times.length; key++) distinct.add(times[key]);
  const keys = Float64Array.from(distinct).sort();
  const seconds = keys[keys.length - 1] - keys[0];
  if (!(seconds <= MAX_KEYED_SECONDS)) {
    throw new UserError("MOTION_TOO_LONG", `${subject} has keys over ${seconds} s; the limit is 4 hours.`, {
      hint: "Check the animation's length, and export a part of it.",
    });
  }
  const times = [keys[0]];
  for (const key of keys) {
    const last = times[times.length - 1];
    if (key - last < SHORTEST_STEP) continue;
    const steps = key - last > LONGEST_STEP + SHORTEST_STEP ? Math.round((key - last) * FILLING_FPS) : 1;
    for (let step = 1; step < steps; step++) times.push(last + ((key - last) * step) / steps);
    times.push(key);
  }
  return times;
}
