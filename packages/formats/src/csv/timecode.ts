import { median } from "@mien/core";

export const DAY = 86_400;
/** The app counts 60 frames a second, whatever the rate of capture. */
export const APP_TIMECODE_RATE = 60;
const TIMECODE_RATES = [24, 25, 30, 48, 50, APP_TIMECODE_RATE, 120];

export interface Timecode {
  seconds: number;
  /** Frames past `seconds`, with their fraction. */
  frames: number;
}

const TIMECODE = /^\s*(\d{1,3}):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)(?:[:;](\d{1,3}(?:[.,]\d+)?))?\s*$/;

/** Reads `HH:MM:SS:FF.fff`, where fff is thousandths of a frame, or a plain `HH:MM:SS.sss`. */
export function parseTimecode(text: string): Timecode | null {
  const match = TIMECODE.exec(text);
  if (!match) return null;
  const [hours, minutes, seconds, frames] = match.slice(1).map((part = "0") => Number(part.replace(",", ".")));
  return { seconds: hours * 3600 + minutes * 60 + seconds, frames };
}

/** Timecode from outside may count at another rate than the app's. It shows in where the frames wrap round. */
export function measureTimecodeRate(timecodes: Timecode[]): number {
  const pairs = timecodes.slice(1).map((next, index) => [timecodes[index], next]);
  const steps = pairs.filter(([a, b]) => a.seconds === b.seconds).map(([a, b]) => b.frames - a.frames);
  const wraps = pairs.filter(([a, b]) => a.seconds + 1 === b.seconds).map(([a, b]) => a.frames - b.frames);
  if (steps.length === 0 || wraps.length === 0) return APP_TIMECODE_RATE;

  const measured = median(wraps) + median(steps);
  const highest = Math.max(...timecodes.map(({ frames }) => Math.floor(frames)));
  // A few frames dropped at a wrap must not pass for another rate.
  const tolerance = wraps.length > 2 ? 1.5 : 0.25;
  const fitting = TIMECODE_RATES.filter((rate) => rate > highest && Math.abs(rate - measured) <= tolerance);
  return fitting.sort((a, b) => Math.abs(a - measured) - Math.abs(b - measured))[0] ?? APP_TIMECODE_RATE;
}

const pad = (value: number, digits = 2): string => String(Math.floor(value)).padStart(digits, "0");

/** The app's timecode for a time of day in seconds. It starts again at midnight. */
export function formatTimecode(time: number): string {
  const thousandthsPerSecond = APP_TIMECODE_RATE * 1000;
  const thousandths = Math.round(time * thousandthsPerSecond) % (DAY * thousandthsPerSecond);
  const seconds = thousandths / thousandthsPerSecond;
  const frame = `${pad((thousandths / 1000) % APP_TIMECODE_RATE)}.${pad(thousandths % 1000, 3)}`;
  return `${pad(seconds / 3600)}:${pad((seconds / 60) % 60)}:${pad(seconds % 60)}:${frame}`;
}
