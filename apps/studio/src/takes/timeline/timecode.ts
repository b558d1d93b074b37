import { computed } from "@preact/signals";
import { remembered } from "../../remembered.ts";
import { clock } from "../../text.ts";

export const FRAME_RATES = ["23.976", "24", "25", "29.97", "30", "50", "59.94", "60"];
export const TIME_UNITS = [
  ["seconds", "Seconds"],
  ["frames", "Frames"],
  ["timecode", "Timecode"],
] as const;

export const chosenRate = remembered("frame-rate", "60");
export const timeUnit = remembered<(typeof TIME_UNITS)[number][0]>("time-unit", "seconds");

/** The frames that timecode counts in one of its seconds: 30 at 29.97. */
export const countedRate = computed(() => Math.round(Number(chosenRate.value)));
export const frameRate = computed(() => countedRate.value / (chosenRate.value.includes(".") ? 1.001 : 1));

const DAY = 86_400;

/** The frame that shows at a moment, counted from 0. */
const frameNumberAt = (t: number): number => Math.floor(t * frameRate.value + 1e-3);

/** The start of the frame that lies `frames` after the one at `t`. */
export const stepped = (t: number, frames: number): number => (frameNumberAt(t) + frames) / frameRate.value;

export const nearestFrame = (t: number): number => Math.round(t * frameRate.value) / frameRate.value;

/** Starts at the time of day when the take began, and drops no frames. */
function timecodeAt(t: number, timeOfDay: number): string {
  const rate = countedRate.value;
  const frames = (Math.round(timeOfDay * rate) + frameNumberAt(t)) % (DAY * rate);
  const seconds = frames / rate;
  return [seconds / 3600, (seconds / 60) % 60, seconds % 60, frames % rate]
    .map((part) => String(Math.floor(part)).padStart(2, "0"))
    .join(":");
}

/** A moment of a take, in the unit that the user chose. */
export function timeLabel(t: number, timeOfDay: number, decimals = 2): string {
  if (timeUnit.value === "seconds") return clock(t, decimals);
  return timeUnit.value === "frames" ? String(frameNumberAt(t)) : timecodeAt(t, timeOfDay);
}
