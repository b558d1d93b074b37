import { parse } from "node:path";
import type { Frame } from "@mien/core";
import { type PerformanceEvent, performerSettingsSchema, VOICE_RATE } from "@mien/protocol";
import { type Take, type TakeContent, type VoicePiece, writeTake } from "@mien/takes";
import type { Motion, Span } from "../motion/motion.ts";
import { spanOf } from "../motion/motion-frames.ts";
import type { ConvertOptions, Job } from "./job.ts";

const BATCH_SIZE = 120;
/** These set up state, which a take needs from before its start too. */
const LASTING = ["settings", "source", "layer", "release", "leave"];

/** A stretch of everything in a take but its frames. */
type LogPart = Required<Omit<TakeContent, "frames">> & { end: number };

/** Writes the frames with the log that made them, so that the new take can be retuned like any other. */
export async function writeAsTake(path: string, job: Job): Promise<void> {
  const { take, warnings, path: input } = job.motion;
  if (take?.edits.audio) warnings.add("The attached audio is not in the new take. Convert to .wav and attach that.");
  const { slate = parse(input).name, number, recordedAt } = take?.info ?? {};
  const started = recordedAt ? new Date(Date.parse(recordedAt) + 1000 * job.start) : undefined;
  const raw = take ? job.options.raw || take.info.raw : !job.options.smooth;
  await writeTake(path, { slate, number, raw, recordedAt: started }, interleave(job));
}

async function* interleave({ motion, options, frames, start }: Job): AsyncGenerator<TakeContent> {
  const span = { from: start, until: spanOf(motion, options).until };
  const parts = motion.take ? partsOfTake(motion.take) : partsOfCapture(motion);
  let reached = -Infinity;
  async function* logUntil(t: number): AsyncGenerator<LogPart> {
    while (reached < t) {
      const { done, value } = await parts.next();
      reached = done ? Infinity : value.end;
      if (!done) yield cut(value, span, options);
    }
  }

  try {
    let batch: Frame[] = [];
    for await (const frame of frames) {
      if (start + frame.t > reached || batch.length >= BATCH_SIZE) {
        const before = batch;
        batch = [];
        yield { events: [], frames: before };
        for await (const part of logUntil(start + frame.t)) yield { ...part, frames: [] };
      }
      batch.push(frame);
    }
    yield { events: [], frames: batch };
    for await (const part of logUntil(span.until)) yield { ...part, frames: [] };
  } finally {
    await parts.return(undefined);
  }
}

async function* partsOfTake(take: Take): AsyncGenerator<LogPart> {
  const edited = take.edits.markers;
  yield { end: -Infinity, events: take.state, voice: [], markers: edited ?? [] };
  for await (const block of take.blocks(0, ["events"])) yield edited ? { ...block, markers: [] } : block;
}

async function* partsOfCapture(motion: Motion): AsyncGenerator<LogPart> {
  // Smoothing alone, so that the log gives the same frames again.
  const settings = performerSettingsSchema.parse({
    face: { correction: false, idle: false },
    body: { footLock: false },
  });
  const performers = new Set<string>();
  let events: PerformanceEvent[] = [];
  for await (const event of motion.events()) {
    if (event.type !== "tick" && !performers.has(event.performer)) {
      performers.add(event.performer);
      events.push({ type: "settings", at: event.at, performer: event.performer, settings });
    }
    if (events.push(event) < BATCH_SIZE) continue;
    yield { end: event.at, events, voice: [], markers: [] };
    events = [];
  }
  yield { end: Infinity, events, voice: [], markers: [] };
}

/** What of a part belongs in the new take, in that take's times. */
function cut({ end, events, voice, markers }: LogPart, span: Span, { performer, cues }: ConvertOptions): LogPart {
  const { from, until } = span;
  const belongs = (event: PerformanceEvent): boolean =>
    event.at <= until &&
    (event.at >= from || LASTING.includes(event.type)) &&
    (event.type === "tick" || event.performer === (performer ?? event.performer)) &&
    (cues !== false || (event.type !== "layer" && event.type !== "release"));
  return {
    end,
    events: events.filter(belongs).map((event) => ({ ...event, at: event.at - from })),
    voice: voice.flatMap((piece) => cutVoice(piece, span)),
    markers: markers.filter(({ t }) => t >= from && t <= until).map(({ t, label }) => ({ t: t - from, label })),
  };
}

function cutVoice({ t, samples }: VoicePiece, { from, until }: Span): VoicePiece[] {
  const [first, end] = [from, until].map((time) => Math.max(0, Math.round((time - t) * VOICE_RATE)));
  const kept = samples.subarray(2 * first, 2 * end);
  return kept.length > 0 ? [{ t: t + first / VOICE_RATE - from, samples: kept }] : [];
}
