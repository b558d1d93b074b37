import type { Span } from "@mien/api";
import type { Frame } from "@mien/core";
import type { StageChange } from "@mien/settings";
import { type AudioTrack, openAudio, openTake, retunedFrames, type Take } from "@mien/takes";
import { isDriven, type Motion, type MotionOptions, WHOLE } from "../motion/motion.ts";
import { CLIP_MARGIN } from "../motion/resample.ts";

const SURVEYED_SECONDS = 5;

export async function openTakeMotion(path: string): Promise<Motion> {
  const take = await openTake(path);
  const { performers, duration, timeOfDay } = take.info;
  return {
    path,
    file: path,
    kind: "take",
    take,
    warnings: new Set(take.warnings),
    performers: [...new Set([await leadOf(take), ...performers])],
    trim: take.edits.trim ?? WHOLE,
    timeOfDay,
    frames: (span, options) => framesOf(take, span, options),
    async *events({ onProgress } = {}) {
      yield* take.state;
      for await (const { events, end } of take.blocks(0, ["events"])) {
        onProgress?.(end / duration);
        yield* events;
      }
    },
  };
}

/** The takes that a motion is made of, each with what to add to its times. */
export function takesOf({ take, second }: Motion): { take: Take; shift: number }[] {
  return [
    ...(take ? [{ take, shift: 0 }] : []),
    ...(second?.motion.take ? [{ take: second.motion.take, shift: second.shift }] : []),
  ];
}

export interface Sound {
  /** Null for the sound of a capture, such as a WAV file. */
  take: Take | null;
  /** What to add to its times. */
  shift: number;
  open(): Promise<AudioTrack | null>;
}

/** The sound of the first of a motion's files that has one. */
export function soundOf(motion: Motion, shift = 0): Sound | undefined {
  const { take, sound, second } = motion;
  if (sound) return { take: null, shift, open: async () => sound };
  if (take?.edits.audio || take?.info.voice) return { take, shift, open: () => openAudio(take) };
  return second && soundOf(second.motion, second.shift);
}

/** The stage that the first of a motion's files to have one recorded, in the motion's times. */
export async function stageOf({ take, stage, second }: Motion): Promise<StageChange[]> {
  const own = stage ?? (await take?.stage()) ?? [];
  if (own.length > 0 || !second) return own;
  return (await stageOf(second.motion)).map(({ t, state }) => ({ t: t + second.shift, state }));
}

/** `main` is in every show, even when the only phone drives someone else. */
async function leadOf(take: Take): Promise<string> {
  const preferred = take.performer();
  if (take.info.performers.length === 1) return preferred;
  const from = take.edits.trim?.from ?? 0;
  const tracked = new Set<string>();
  for await (const frames of take.frames({ from, until: from + SURVEYED_SECONDS })) {
    for (const frame of frames) if (isDriven(frame)) tracked.add(frame.performer);
  }
  return tracked.has(preferred) ? preferred : ([...tracked][0] ?? preferred);
}

async function* framesOf(take: Take, span: Span, options: MotionOptions): AsyncGenerator<Frame> {
  const { performer, raw, cues = true, playback = true, onProgress } = options;
  const from = Math.max(0, span.from - CLIP_MARGIN);
  const until = span.until + CLIP_MARGIN;
  const range = { from, until, performer };
  // Under a pose, life is part of the stored body.
  const life = options.life !== false || take.version === 1;
  const batches =
    raw || !cues || !playback || !life
      ? retunedFrames(take, { raw: raw || undefined, playback, life, removeCues: cues ? [] : "all" }, range)
      : take.frames(range);
  for await (const frames of batches) {
    onProgress?.((frames[0].t - from) / (Math.min(until, take.info.duration) - from));
    for (const frame of frames) yield frame;
  }
}
