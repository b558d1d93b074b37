import { basename } from "node:path";
import { DEFAULT_PERFORMER, type Frame, HAND_SIDES, type SkeletonDocument } from "@mien/core";
import type { PerformanceEvent, SourceFace } from "@mien/events";
import { learnLids, perform, SAME_CAPTURE } from "@mien/pipeline";
import { Subject } from "rxjs";
import { type Input, withProgress } from "../input.ts";
import type { Moment } from "../skeleton/file-hands.ts";
import { firstOf } from "../streams.ts";
import { framesToEvents } from "./frames-to-events.ts";
import { type Motion, type Reading, WHOLE } from "./motion.ts";

/** What the reader of a file that is no take gives of its motion. */
export type Capture = Omit<Motion, "path" | "file" | "kind" | "warnings">;

const performer = DEFAULT_PERFORMER;
/** Enough for a few blinks. */
const SURVEYED_FACES = 900;

export function captureOf(events: Motion["events"]): Capture {
  return {
    performers: [performer],
    trim: WHOLE,
    timeOfDay: 0,
    take: null,
    events,
    frames: (_span, options) => performCapture(events(options), options.smooth),
  };
}

/** A file of faces, and the time that it gives its first. */
export async function openFaces(
  input: Input,
  read: (input: Input) => AsyncIterable<SourceFace & { t: number }>,
): Promise<{ capture: Capture; start: number }> {
  const opening = await firstOf(read(input), SURVEYED_FACES);
  const start = opening[0]?.t ?? 0;
  const seen = opening.filter(({ tracked }) => tracked);
  const lids = seen.length > 0 ? learnLids(seen) : null;
  const capture = captureOf(async function* ({ onProgress } = {}) {
    const source = "face";
    yield { type: "source", at: 0, performer, source, name: basename(input.name), swapSides: false, skeleton: null };
    if (lids?.blinks.length) yield { type: "memory", at: 0, performer, source, memory: { lids } };
    for await (const frame of read(withProgress(input, onProgress))) {
      frame.t -= start;
      yield { type: "face", at: frame.t, performer, source, frame };
    }
  });
  return { capture, start };
}

/** Each moment goes from the hands to the face, since the last of those paces the output. */
export function skeletonCapture(
  input: Input,
  skeleton: SkeletonDocument | null,
  read: (reading?: Reading) => AsyncIterable<Moment>,
): Capture {
  return captureOf(async function* (reading) {
    const source = "body";
    yield { type: "source", at: 0, performer, source, name: basename(input.name), swapSides: false, skeleton };
    for await (const { t, body, hands, face } of read(reading)) {
      for (const side of HAND_SIDES) {
        const rotations = hands[side];
        if (rotations) yield { type: "hand", at: t, performer, source, frame: { t, tracked: true, side, rotations } };
      }
      if (body) yield { type: "body", at: t, performer, source, frame: body };
      if (face) yield { type: "face", at: t, performer, source, frame: face };
    }
  });
}

/** A file of canonical frames, which need the pipeline only to be smoothed. */
export function finishedFrames(input: Input, read: (reading?: Reading) => AsyncIterable<Frame>): Capture {
  const capture = captureOf((reading) => framesToEvents(read(reading), basename(input.name)));
  return { ...capture, frames: (span, options) => (options.smooth ? capture.frames(span, options) : read(options)) };
}

/** Runs a capture's log through the pipeline, which only maps it, unless it is to be treated as a live source is. */
async function* performCapture(events: AsyncIterable<PerformanceEvent>, smooth = false): AsyncGenerator<Frame> {
  const log = new Subject<PerformanceEvent>();
  const fresh: Frame[] = [];
  let failure: unknown;
  log
    .pipe(perform({ raw: true, smooth, refine: smooth }))
    .subscribe({ next: (frame) => fresh.push(frame), error: (error) => (failure = error) });

  // A face, a body and hands of one moment may each give a frame. The last has all, so each waits for the next.
  const waiting = new Map<string, Frame>();
  for await (const event of events) {
    log.next(event);
    if (failure) throw failure;
    for (const frame of fresh) {
      const earlier = waiting.get(frame.performer);
      const replaces = earlier && frame.t - earlier.t < SAME_CAPTURE;
      waiting.set(frame.performer, replaces ? { ...frame, t: earlier.t } : frame);
      if (earlier && !replaces) yield earlier;
    }
    fresh.length = 0;
  }
  yield* waiting.values();
}
