import type { Span } from "@mien/api";
import { DEFAULT_PERFORMER, type Frame, quote, UserError } from "@mien/core";
import type { PerformanceEvent } from "@mien/events";
import type { StageChange } from "@mien/settings";
import { type AudioTrack, noSuchPerformer, type Take } from "@mien/takes";
import type { OnProgress } from "../input.ts";
import { clip } from "./resample.ts";

export type MotionKind = "take" | "csv" | "jsonl" | "bvh" | "vrma" | "fbx" | "txt" | "mien" | "wav";

export const WHOLE: Span = { from: -Infinity, until: Infinity };

export interface Reading {
  onProgress?: OnProgress;
}

export interface MotionOptions extends Reading {
  performer?: string;
  /** Gives a capture what a live source gets: smoothing, correction and planted feet. */
  smooth?: boolean;
  /** Re-runs a take from its source values and layers alone. */
  raw?: boolean;
  /** False re-runs a take without its layers. */
  cues?: boolean;
  /** False leaves out the swaying and gesturing of a performer who has only a face. */
  life?: boolean;
  /** False re-runs a take without any earlier take that was on air in it. */
  playback?: boolean;
  /** Seconds from the file's start. Each replaces that end of a take's trim. */
  from?: number;
  until?: number;
}

/** A motion file of any kind. It holds nothing open, and each reading streams it afresh. */
export interface Motion {
  path: string;
  /** The file that is read, which for a folder is one inside it. */
  file: string;
  kind: MotionKind;
  /** Grows as the file is read. */
  warnings: Set<string>;
  /** Those who appear near the start, the one to take by default first. */
  performers: string[];
  /** The part that counts, unless another is asked for. */
  trim: Span;
  /** When it starts, in seconds since midnight; 0 if the file does not say. */
  timeOfDay: number;
  /** The log that makes the performance, with `at` in seconds from the start. */
  events(reading?: Reading): AsyncIterable<PerformanceEvent>;
  /** The finished frames, in the file's own times. Those outside the span, or of other performers, may be left out. */
  frames(span: Span, options: MotionOptions): AsyncIterable<Frame>;
  /** Null for a capture. */
  take: Take | null;
  /** The sound of a capture that has one. */
  sound?: AudioTrack;
  /** The changes of the stage in a file that is no take and has them. */
  stage?: StageChange[];
  /** The file that some of its parts come from, and what to add to that one's times. */
  second?: { motion: Motion; shift: number };
}

/** Whether a frame shows anyone: a performer whom nothing has driven still has frames. */
export function isDriven({ tracking, hands, extras }: Frame): boolean {
  return tracking.face !== "none" || tracking.body !== "none" || !!hands || !!extras;
}

/** Float32 times, as glTF has, no longer tell frames apart much past this. */
export const MAX_MOTION_SECONDS = 24 * 3600;

/** One performer's frames, with `t` in seconds from the file's start. */
export function motionFrames(motion: Motion, options: MotionOptions = {}): AsyncIterable<Frame> {
  const [first = DEFAULT_PERFORMER, ...others] = motion.performers;
  if (options.performer === undefined && others.length > 0) {
    const names = others.map(quote).join(", ");
    motion.warnings.add(`Only ${quote(first)} was used. The file also holds ${names}: choose with --performer.`);
  }
  return everyonesFrames(motion, { ...options, performer: options.performer ?? first });
}

/** As `motionFrames`, but of all performers unless one is named. */
export async function* everyonesFrames(motion: Motion, options: MotionOptions): AsyncGenerator<Frame> {
  if (options.smooth && (options.raw || motion.take)) {
    throw new UserError("OPTIONS_CONFLICT", `--smooth does not go with ${options.raw ? "--raw" : "a take"}.`, {
      hint: "A take comes out smoothed as it was seen, and --raw removes all smoothing. Leave --smooth out.",
    });
  }
  const span = spanOf(motion, options);
  const performers = new Set<string>();
  let latest = motion.take?.info.duration ?? -Infinity;
  async function* chosen(): AsyncGenerator<Frame> {
    for await (const frame of motion.frames(span, options)) {
      performers.add(frame.performer);
      if (frame.t > MAX_MOTION_SECONDS) throw tooLong(motion, frame.t);
      if (frame.performer !== (options.performer ?? frame.performer)) continue;
      latest = frame.t;
      yield options.life === false ? { ...frame, life: undefined } : frame;
    }
  }

  let empty = true;
  for await (const frame of clip(chosen(), span.from, span.until)) {
    empty = false;
    yield frame;
  }
  if (empty) throw nothingIn(motion, [...new Set([...motion.performers, ...performers])], latest, options);
}

export function spanOf({ trim, path }: Motion, { from = trim.from, until = trim.until }: MotionOptions): Span {
  if (from < until) return { from, until };
  throw new UserError("SPAN_INVALID", `The part of ${path} from ${Math.max(0, from)} s until ${until} s is empty.`, {
    hint: "Put --from before --until. Both count from the file's start; one left out is the end of a take's trim.",
  });
}

function tooLong({ path }: Motion, t: number): UserError {
  return new UserError("MOTION_TOO_LONG", `${path} has a frame at ${Math.round(t)} s, past the limit of 24 hours.`, {
    hint: "Check the file's times, or take an earlier part with --until.",
  });
}

function nothingIn({ path }: Motion, performers: string[], latest: number, options: MotionOptions): UserError {
  const { performer, from = 0 } = options;
  if (performer !== undefined && performers.length > 0 && !performers.includes(performer)) {
    return noSuchPerformer(path, performer, performers);
  }
  if (latest > -Infinity && latest < from) {
    return new UserError("SPAN_INVALID", `${path} ends at ${latest.toFixed(3)} s, before --from ${from}.`, {
      hint: "Give seconds from the file's start.",
    });
  }
  return new UserError("MOTION_EMPTY", `${path} has no frames${from > 0 ? ` after ${from} s` : ""}.`, {
    hint: "Check that it is the right file, and that something was recorded.",
  });
}
