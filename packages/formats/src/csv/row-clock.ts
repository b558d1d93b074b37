import { median, quote } from "@mien/core";
import type { Warn } from "../input/input.ts";
import { parseNumber } from "./cells.ts";
import type { Header } from "./header.ts";
import { RowFault } from "./row-fault.ts";
import { APP_TIMECODE_RATE, DAY, measureTimecodeRate, parseTimecode } from "./timecode.ts";

/** Gives each row's time in seconds, when called with the rows in order. */
type RowClock = (cells: string[]) => number;

/** Works out from the first rows how the file tells the time. */
export function createRowClock(header: Header, firstRows: string[][], warn: Warn): RowClock {
  const { names, time, frameNumber, fromApp } = header;
  if (time < 0) {
    warn(`There is no column of times, so the rows were taken as ${APP_TIMECODE_RATE} a second.`);
    let row = 0;
    return (cells) =>
      (frameNumber < 0 ? row++ : parseNumber(cells[frameNumber] ?? "", "The frame")) / APP_TIMECODE_RATE;
  }
  const times = firstRows.map((cells) => cells[time] ?? "");
  const isTimecode = times.some((text) => text.includes(":")) || (fromApp && /code/i.test(names[time]));
  const read = isTimecode ? timecodeReader(times, warn) : numberReader(times, header.secondsPerUnit, warn);
  return (cells) => read(cells[time] ?? "");
}

function timecodeReader(firstTimes: string[], warn: Warn): (text: string) => number {
  const rate = measureTimecodeRate(firstTimes.flatMap((text) => parseTimecode(text) ?? []));
  if (rate !== APP_TIMECODE_RATE) warn(`The timecode counts ${rate} frames a second, not the app's 60.`);
  let midnights = 0;
  let previous = 0;
  return (text) => {
    const timecode = parseTimecode(text);
    if (!timecode || timecode.frames > rate) {
      throw new RowFault(
        `${quote(text)} is not a timecode of the form HH:MM:SS:FF.fff at ${rate} frames a second`,
        "If a spreadsheet changed it, import that column as text.",
      );
    }
    const ofDay = timecode.seconds + timecode.frames / rate;
    if (ofDay < previous - DAY / 2) midnights++;
    previous = ofDay;
    return midnights * DAY + ofDay;
  };
}

function numberReader(firstTimes: string[], secondsPerUnit: number | null, warn: Warn): (text: string) => number {
  const times = firstTimes.map((text) => Number(text.replace(",", "."))).filter(Number.isFinite);
  const step = median(times.slice(1).map((time, index) => time - times[index]));
  if (secondsPerUnit === null && step >= 1 && step < 4) {
    throw new RowFault(
      `the times go up by ${step} a row, which could be seconds or frames`,
      'Head that column "seconds", "milliseconds" or "frame".',
    );
  }
  const inMilliseconds = secondsPerUnit === null && step >= 4;
  if (inMilliseconds) warn(`The times go up by ${step.toFixed(1)} a row, so they were taken as milliseconds.`);
  const scale = secondsPerUnit ?? (inMilliseconds ? 0.001 : 1);
  return (text) => parseNumber(text, "the time") * scale;
}
