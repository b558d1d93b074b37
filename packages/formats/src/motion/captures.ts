import { basename } from "node:path";
import { DEFAULT_PERFORMER } from "@mien/core";
import { readBvh } from "../bvh/index.ts";
import { readLiveLinkCsv } from "../csv/read-csv.ts";
import { DAY } from "../csv/timecode.ts";
import { type Input, readLines, type Warn, withProgress } from "../input/input.ts";
import { holdsFrames, readJsonlFrames, readJsonlMessages } from "../jsonl/read-jsonl.ts";
import { firstOf } from "../peek.ts";
import { rateOfFrameTime } from "../timing/frame-rate.ts";
import { framesToEvents } from "./frames-to-events.ts";
import { type Motion, WHOLE } from "./motion.ts";
import { performCapture } from "./perform-capture.ts";

type Capture = Omit<Motion, "path" | "file" | "kind" | "warnings">;

const performer = DEFAULT_PERFORMER;
/** How much of a JSONL is looked at to learn who is in it. */
const SURVEYED_EVENTS = 600;

function captureOf(events: Motion["events"]): Capture {
  return {
    performers: [performer],
    trim: WHOLE,
    timeOfDay: 0,
    take: null,
    events,
    frames: (_span, options) => performCapture(events(options), options.smooth),
  };
}

export async function openCsv(input: Input, warn: Warn): Promise<Capture> {
  const [first] = await firstOf(readLiveLinkCsv(input, warn), 1);
  const start = first?.t ?? 0;
  const capture = captureOf(async function* ({ onProgress } = {}) {
    const source = "face";
    yield { type: "source", at: 0, performer, source, name: basename(input.name), swapSides: false, skeleton: null };
    for await (const frame of readLiveLinkCsv(withProgress(input, onProgress), warn)) {
      frame.t -= start;
      yield { type: "face", at: frame.t, performer, source, frame };
    }
  });
  return { ...capture, timeOfDay: Math.max(0, start % DAY) };
}

export async function openBvh(input: Input, warn: Warn): Promise<Capture> {
  return captureOf(async function* ({ onProgress } = {}) {
    const { skeleton, frames, frameTime, warnings } = await readBvh(
      textsOf(withProgress(input, onProgress)),
      input.name,
    );
    const source = "body";
    yield { type: "source", at: 0, performer, source, name: basename(input.name), swapSides: false, skeleton };
    const fps = rateOfFrameTime(frameTime);
    let count = 0;
    for await (const frame of frames) {
      frame.t = count++ / fps;
      yield { type: "body", at: frame.t, performer, source, frame };
    }
    warnings.forEach(warn);
  });
}

async function* textsOf(input: Input): AsyncGenerator<string> {
  for await (const { text } of readLines(input)) yield text;
}

export async function openJsonl(input: Input, warn: Warn): Promise<Capture> {
  const capture = (await holdsFrames(input))
    ? finishedFrames(input, warn)
    : captureOf(({ onProgress } = {}) => readJsonlMessages(withProgress(input, onProgress), warn));
  const moving = (await firstOf(capture.events(), SURVEYED_EVENTS)).flatMap((event) =>
    event.type === "face" || event.type === "body" ? event.performer : [],
  );
  return { ...capture, performers: [...new Set(moving.includes(performer) ? [performer, ...moving] : moving)] };
}

function finishedFrames(input: Input, warn: Warn): Capture {
  const capture = captureOf(({ onProgress } = {}) =>
    framesToEvents(readJsonlFrames(withProgress(input, onProgress), warn), basename(input.name)),
  );
  return {
    ...capture,
    frames: (span, options) =>
      options.smooth ? capture.frames(span, options) : readJsonlFrames(withProgress(input, options.onProgress), warn),
  };
}
