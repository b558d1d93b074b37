import { basename, parse } from "node:path";
import { type Repair, type Span, VOICE_RATE } from "@mien/api";
import { type Frame, UserError } from "@mien/core";
import { hasPerformer, type PerformanceEvent } from "@mien/events";
import { performerSettingsSchema } from "@mien/settings";
import {
  type AudioTrack,
  logWithMemoriesAt,
  mixAsVoice,
  type Take,
  type TakeContent,
  type VoicePiece,
  withoutLife,
  writeTake,
} from "@mien/takes";
import type { ConvertOptions, Job } from "../job.ts";
import { framesToEvents } from "../motion/frames-to-events.ts";
import { type Motion, spanOf } from "../motion/motion.ts";
import { CLIP_MARGIN } from "../motion/resample.ts";
import { soundOf, stageOf, takesOf } from "./open-take.ts";

/** A reader seeks by time, so the log and the frames are written a short stretch of each at a time. */
const PART_SECONDS = 1;
const MAX_PART_EVENTS = 2000;
const MAX_BATCH_FRAMES = 2000;
/** A reader looks only a second back for the piece of voice that holds a moment. */
const PIECE_SAMPLES = VOICE_RATE / 5;
/** These set up state, which a take needs from before its start too. */
const LASTING = ["settings", "source", "prefer", "memory", "end", "layer", "release", "leave", "stage"];

/** A stretch of everything in a take but its frames. */
type LogPart = Required<Omit<TakeContent, "frames">> & { end: number };
const NOTHING: LogPart = { end: -Infinity, events: [], voice: [], markers: [] };

/** Writes the frames with the log that made them, so that the new take can be retuned like any other. */
export async function writeAsTake(path: string, job: Job): Promise<void> {
  const { motion, options, start } = job;
  const { take, path: input } = motion;
  // No log made frames that were put together, so they get that of a sender that had captured them.
  const isCombined = !!(options.with ?? options.only);
  const logged = isCombined ? null : take;
  const span = { from: start, until: spanOf(motion, options).until };
  const { slate = parse(input).name, number, recordedAt } = take?.info ?? {};
  // A part that starts later keeps only the state, and nothing that was captured outside it.
  const startsLater = spanOf(motion, options).from > 0;
  const leadIn = logged ? (startsLater ? logged.state : logged.leadIn) : [];
  const header = {
    slate,
    number,
    raw: logged ? options.raw || logged.info.raw : isCombined || !options.smooth,
    recordedAt: recordedAt ? new Date(Date.parse(recordedAt) + 1000 * start) : undefined,
    timeOfDay: motion.timeOfDay + start,
    state: cutEvents(leadIn, span, options),
    warnings: takesOf(motion).flatMap(({ take, shift }) =>
      take.doubts.map((doubt) => inNewTimes(doubt, shift - start)),
    ),
    repairs: logged?.repairs.flatMap((repair) => cutRepair(repair, span)),
    madeFrom: take,
  };
  const captured = isCombined ? framesToEvents(atInputTimes(job), basename(input)) : motion.events();
  const sound = soundOf(motion);
  const attached = options.standAlone && sound?.take?.edits.audio ? await sound.open() : null;
  const parts = [
    logged ? eventsOfTake(logged, startsLater ? start : null) : eventsOfCapture(captured),
    ...(isCombined ? [eventsOfStage(motion)] : []),
    ...takesOf(motion).map(({ take, shift }) => voiceAndMarkers(take, shift, !attached && take === sound?.take)),
    ...(attached && sound?.take ? [voiceOfAudio(attached, sound.take, sound.shift)] : []),
  ];
  await writeTake(path, header, interleave(inOrder(parts), span, job)).catch((error) => {
    // Its own words name the temporary file.
    throw error instanceof UserError && error.message.startsWith(path) ? error.cause : error;
  });
}

/** A warning's times are those of the take that first had it. */
function inNewTimes(warning: string, shift: number): string {
  if (Math.abs(shift) < 0.05) return warning;
  return `${warning} In this take, that is ${Math.abs(shift).toFixed(2)} s ${shift < 0 ? "earlier" : "later"}.`;
}

async function* atInputTimes({ frames, start }: Job): AsyncGenerator<Frame> {
  for await (const frame of frames) yield { ...frame, t: start + frame.t };
}

/** Merges streams that are each in the order of their ends. */
async function* inOrder(streams: AsyncGenerator<LogPart>[]): AsyncGenerator<LogPart> {
  try {
    const heads = await Promise.all(streams.map((stream) => stream.next()));
    while (heads.some(({ done }) => !done)) {
      const ends = heads.map(({ done, value }) => (done ? Infinity : value.end));
      const earliest = ends.indexOf(Math.min(...ends));
      yield heads[earliest].value;
      heads[earliest] = await streams[earliest].next();
    }
  } finally {
    await Promise.all(streams.map((stream) => stream.return(undefined)));
  }
}

async function* interleave(
  parts: AsyncIterable<LogPart>,
  span: Span,
  { options, frames, start }: Job,
): AsyncGenerator<TakeContent> {
  const iterator = frames[Symbol.asyncIterator]();
  let next = await iterator.next();
  async function* withFramesUntil(end: number, content: Omit<TakeContent, "frames">): AsyncGenerator<TakeContent> {
    let batch: Frame[] = [];
    for (; !next.done && start + next.value.t <= end; next = await iterator.next()) {
      if (batch.push(next.value) < MAX_BATCH_FRAMES) continue;
      yield { events: [], frames: batch };
      batch = [];
    }
    yield { ...content, frames: batch };
  }

  for await (const part of parts) {
    yield* withFramesUntil(part.end, cut(part, span, options));
    if (part.end > span.until + CLIP_MARGIN) break;
  }
  yield* withFramesUntil(Infinity, { events: [] });
}

async function* eventsOfTake(take: Take, cutAt: number | null): AsyncGenerator<LogPart> {
  const blocks = cutAt === null ? take.blocks(0, ["events"]) : logWithMemoriesAt(take, cutAt);
  for await (const { end, events } of blocks) yield { ...NOTHING, end, events };
}

async function* eventsOfStage(motion: Motion): AsyncGenerator<LogPart> {
  for (const { t, state } of await stageOf(motion)) yield partOf([{ type: "stage", at: t, state }]);
}

async function* voiceAndMarkers(take: Take, shift: number, withVoice: boolean): AsyncGenerator<LogPart> {
  const edited = take.edits.markers;
  const shifted = <Timed extends { t: number }>(items: Timed[]): Timed[] =>
    items.map((item) => ({ ...item, t: item.t + shift }));
  yield { ...NOTHING, markers: shifted(edited ?? []) };
  for await (const { end, voice, markers } of take.blocks(0, [])) {
    yield {
      end: end + shift,
      events: [],
      voice: withVoice ? shifted(voice) : [],
      markers: edited ? [] : shifted(markers),
    };
  }
}

async function* voiceOfAudio(track: AudioTrack, { info }: Take, shift: number): AsyncGenerator<LogPart> {
  for await (const { at, bytes } of mixAsVoice([{ track }]).runs(0, Math.round(info.duration * VOICE_RATE))) {
    for (let first = 0; first < bytes.length; first += 2 * PIECE_SAMPLES) {
      const t = (at + first / 2) / VOICE_RATE + shift;
      yield { ...NOTHING, end: t, voice: [{ t, samples: bytes.subarray(first, first + 2 * PIECE_SAMPLES) }] };
    }
  }
}

async function* eventsOfCapture(captured: AsyncIterable<PerformanceEvent>): AsyncGenerator<LogPart> {
  // Smoothing alone, so that the log gives the same frames again.
  const settings = performerSettingsSchema.parse({
    face: { correction: false, idle: false },
    body: { footLock: false, life: 0 },
  });
  const performers = new Set<string>();
  const events: PerformanceEvent[] = [];
  for await (const event of captured) {
    if (events.length >= MAX_PART_EVENTS || event.at > events[0]?.at + PART_SECONDS) yield partOf(events.splice(0));
    if (hasPerformer(event) && !performers.has(event.performer)) {
      performers.add(event.performer);
      events.push({ type: "settings", at: event.at, performer: event.performer, settings });
    }
    events.push(event);
  }
  if (events.length > 0) yield partOf(events);
}

const partOf = (events: PerformanceEvent[]): LogPart => ({ ...NOTHING, end: events[events.length - 1].at, events });

function cutEvents(
  events: readonly PerformanceEvent[],
  { from, until }: Span,
  { performer, cues, playback, life }: ConvertOptions,
): PerformanceEvent[] {
  const belongs = (event: PerformanceEvent): boolean =>
    event.at <= until &&
    (!hasPerformer(event) || event.performer === (performer ?? event.performer)) &&
    (playback !== false || event.type !== "playback") &&
    (cues !== false || (event.type !== "layer" && event.type !== "release"));
  return events
    .filter(belongs)
    .map((event) => ({ ...(life === false ? withoutLife(event) : event), at: event.at - from }));
}

function cutRepair(repair: Repair, { from, until }: Span): Repair[] {
  if (repair.until <= from || repair.from >= until) return [];
  return [{ ...repair, from: Math.max(0, repair.from - from), until: repair.until - from }];
}

/** What of a part belongs in the new take, in that take's times. */
function cut({ end, events, voice, markers }: LogPart, span: Span, options: ConvertOptions): LogPart {
  const { from, until } = span;
  return {
    end,
    events: cutEvents(
      events.filter(({ at, type }) => at >= from || LASTING.includes(type)),
      span,
      options,
    ),
    voice: voice.flatMap((piece) => cutVoice(piece, span)),
    markers: markers.filter(({ t }) => t >= from && t <= until).map(({ t, label }) => ({ t: t - from, label })),
  };
}

function cutVoice({ t, samples }: VoicePiece, { from, until }: Span): VoicePiece[] {
  const [first, end] = [from, until].map((time) => Math.max(0, Math.round((time - t) * VOICE_RATE)));
  const kept = samples.subarray(2 * first, 2 * end);
  return kept.length > 0 ? [{ t: t + first / VOICE_RATE - from, samples: kept }] : [];
}
