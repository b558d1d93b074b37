import type { Span } from "@mien/api";
import { hasPerformer, isCapture, type PerformanceEvent, type SourceEvent, SourceTable } from "@mien/events";
import type { VoiceFace } from "@mien/lipsync";
import { MICROPHONE } from "@mien/settings";
import type { TakeLog } from "../timing/capture-log.ts";
import { samplesOf } from "./cut.ts";
import type { AudioTrack } from "./tracks.ts";
import { strideOf, toMono } from "./wav.ts";

/** Seconds of sound that are heard before a face is wanted, so that it is right from its first frame. */
export const WARM_UP = 0.5;
/** Two faces, so that the last moment has one on either side. */
const OVERRUN = 1 / 30;
/** A tracker that was heard this lately keeps its parts for longer than that again, so no voice is needed. */
const COVERED = 0.1;

/**
 * A talking face for a span of sound, in step with it. The last frame is the first that reaches the span's end.
 * Sound that lies well before `wantedFrom()` is passed over.
 */
export async function* facesOf(track: AudioTrack, span: Span, wantedFrom = () => span.from): AsyncGenerator<VoiceFace> {
  const { LIP_SYNC_DELAY, LipSync } = await import("@mien/lipsync");
  const { format } = track;
  const [first, end] = [span.from, span.until + LIP_SYNC_DELAY + OVERRUN].map((t) => Math.round(t * format.rate));
  let lips: InstanceType<typeof LipSync> | null = null;
  let [start, read] = [span.from, 0];
  for await (const bytes of samplesOf(track, first, end)) {
    read += bytes.length / strideOf(format);
    const heardUntil = span.from + read / format.rate;
    if (heardUntil < wantedFrom() - WARM_UP) {
      [lips, start] = [null, heardUntil];
      continue;
    }
    lips ??= new LipSync(format.rate);
    for (const face of lips.push(toMono(bytes, format))) {
      const t = start + face.t;
      yield { ...face, t };
      if (t >= span.until) return;
    }
  }
}

/** The log with the microphone's faces made from this sound, wherever it was a source, in the place of any that it had. */
export async function withLips(log: TakeLog, track: AudioTrack): Promise<TakeLog> {
  const opening = lipsIn(track);
  const leadIn = await opening.add(log.leadIn).finally(opening.close);
  async function* blocks(): ReturnType<TakeLog["blocks"]> {
    const lips = lipsIn(track);
    try {
      await lips.add(log.leadIn);
      for await (const block of log.blocks()) yield { ...block, events: await lips.add(block.events) };
    } finally {
      await lips.close();
    }
  }
  return { leadIn, blocks };
}

/** Puts faces among a log's events as those pass. It reads no sound for as long as a tracker has the whole face. */
function lipsIn(track: AudioTrack) {
  let speaker: { performer: string; faces: AsyncGenerator<VoiceFace>; next: VoiceFace | null } | null = null;
  let passed = Number.NEGATIVE_INFINITY;
  let opensAt = Number.POSITIVE_INFINITY;
  const sources = new SourceTable<SourceEvent>();
  const coveredAt = new Map<string, number>();

  const close = async (): Promise<void> => {
    await speaker?.faces.return(undefined);
    speaker = null;
  };
  const follow = async (event: Extract<PerformanceEvent, { performer: string }>): Promise<void> => {
    const { type, at, performer } = event;
    const isOwn = "source" in event && event.source === MICROPHONE;
    if (type === "source") sources.set(event.source, event);
    if (type === "face" && event.frame.tracked && event.frame.head) {
      const { parts, kind } = sources.use(event.source) ?? {};
      if (!parts && kind !== "voice") coveredAt.set(performer, at);
    }
    if (performer === speaker?.performer) {
      if (type === "leave" || (isOwn && type === "end")) await close();
    } else if (isOwn && type === "source") {
      await close();
      const span = { from: at < 0 ? -WARM_UP : at, until: Number.POSITIVE_INFINITY };
      speaker = { performer, faces: facesOf(track, span, () => passed), next: null };
    }
  };
  const isNeeded = (performer: string, at: number): boolean =>
    !!sources.get(MICROPHONE)?.parts?.length || at - (coveredAt.get(performer) ?? Number.NEGATIVE_INFINITY) > COVERED;

  const add = async (events: readonly PerformanceEvent[]): Promise<PerformanceEvent[]> => {
    const merged: PerformanceEvent[] = [];
    for (const event of events) {
      const isReplaced = event.type === "face" && event.source === MICROPHONE;
      // A voice that came before a log's first packet would make that ease in.
      const wait = event.type === "tick" ? COVERED : isCapture(event) ? 0 : Number.POSITIVE_INFINITY;
      opensAt = Math.min(opensAt, event.at + wait);
      if (speaker && event.at >= opensAt && isNeeded(speaker.performer, event.at)) {
        const { performer, faces } = speaker;
        let frame: VoiceFace = speaker.next ?? (await faces.next()).value;
        for (; frame.t < event.at || (isReplaced && frame.t === event.at); frame = (await faces.next()).value) {
          if (frame.t >= Math.max(passed, opensAt))
            merged.push({ type: "face", at: frame.t, performer, source: MICROPHONE, frame });
        }
        speaker.next = frame;
      }
      passed = Math.max(passed, event.at);
      if (isReplaced) continue;
      merged.push(event);
      if (hasPerformer(event)) await follow(event);
    }
    return merged;
  };
  return { add, close };
}
