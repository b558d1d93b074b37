import { type Frame, MAX_PERFORMERS, parseJson, performerNameSchema, UserError, validate } from "@mien/core";
import { filesOf, type StageChange, type StageState, stageStateSchema } from "@mien/settings";
import * as z from "zod";
import { ALL_SECTIONS, decodeRun, encodeRun, MAX_RUN_FRAMES, type Run } from "./frame-run.ts";

// A `.mien` file, as docs/mien-format.md describes it.

/** Changes whenever a reader of one version would misread a file of another. */
const VERSION = 1;
const MAGIC = 0x4e45494d;
const PREFIX_BYTES = 12;
const RUN_HEADER_BYTES = 15;

/** A page holds the whole file in memory. */
export const WEB_TAKE_LIMITS = { bytes: 64 * 2 ** 20, seconds: 3600, frames: 1_000_000, stageChanges: 2000 } as const;
const MAX_HEADER_BYTES = 4 * 2 ** 20;

/** A take can name only files beside it or below it, so that playing one sends a visitor to no other site. */
const linkSchema = z
  .string()
  .max(300)
  .regex(/^\w[\w.-]*(\/\w[\w.-]*)*$/, "expected the name of a file beside the take");
const byteCount = z.int().min(0);
const seconds = z.number().min(0).max(WEB_TAKE_LIMITS.seconds);

const headerSchema = z.object({
  duration: seconds,
  performers: z
    .array(
      z.object({
        name: performerNameSchema,
        bytes: byteCount.min(RUN_HEADER_BYTES),
        avatar: z.object({ url: linkSchema, mapping: z.unknown() }).optional(),
      }),
    )
    .min(1)
    .max(MAX_PERFORMERS)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "a name is repeated"),
  voice: byteCount.default(0),
  stage: z
    .array(z.looseObject({ t: seconds }))
    .max(WEB_TAKE_LIMITS.stageChanges)
    .default([]),
});

/** An avatar that lies beside the take. */
export interface LinkedAvatar {
  url: string;
  /** The contents of its mapping file, or null. */
  mapping: unknown;
}

export interface WebTake {
  duration: number;
  performers: WebTakePerformer[];
  stage: StageChange[];
  /** A WebM file of Opus that starts at the take's 0. */
  voice: Uint8Array | null;
}

export interface WebTakePerformer {
  name: string;
  avatar?: LinkedAvatar;
  /** When each run of frames starts. There is at least one. */
  starts: number[];
  /** Decodes one of them. Throws `MIEN_INVALID` if it is damaged. */
  frames(run: number): Frame[];
}

/** Reads a file's layout. Its frames are decoded a run at a time, when asked for. `subject` names it in errors. */
export function readWebTake(bytes: Uint8Array, subject: string): WebTake {
  const input = { code: "MIEN_INVALID", subject, hint: "Export it again, and copy or upload it as a binary file." };
  const invalid = (fault: string): UserError => new UserError(input.code, `${subject} ${fault}.`, input);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < PREFIX_BYTES || view.getUint32(0, true) !== MAGIC) {
    throw new UserError(input.code, `${subject} is not a .mien file.`, {
      hint: "Make one with `mien convert take.mcap line.mien`. On a site, check that the address gives the file and not a page.",
    });
  }
  const version = view.getUint32(4, true);
  if (version !== VERSION) {
    throw new UserError(
      "MIEN_VERSION",
      `${subject} is version ${version} of .mien, and this reads version ${VERSION}.`,
      {
        hint: "Use the release of Mien that wrote it, or a later one.",
      },
    );
  }
  if (bytes.length > WEB_TAKE_LIMITS.bytes) throw webTakeTooLarge(subject);
  let at = PREFIX_BYTES + view.getUint32(8, true);
  if (at > bytes.length) throw invalid("is cut short");
  if (at > MAX_HEADER_BYTES) throw webTakeTooLarge(subject);
  const text = new TextDecoder().decode(bytes.subarray(PREFIX_BYTES, at));
  const header = validate(headerSchema, parseJson(text, input), input);
  const size = header.performers.reduce((sum, performer) => sum + performer.bytes, at + header.voice);
  if (size !== bytes.length) throw invalid(`has ${bytes.length} bytes, and should have ${size}`);

  let frameCount = 0;
  const performers = header.performers.map(({ name, avatar, bytes: length }): WebTakePerformer => {
    const [starts, offsets]: number[][] = [[], []];
    for (const end = at + length; at < end; ) {
      const run = at + RUN_HEADER_BYTES <= end ? readRun(view, at) : undefined;
      const isInOrder = run && run.t >= (starts.at(-1) ?? 0) && run.t <= header.duration;
      if (
        !isInOrder ||
        run.count < 1 ||
        run.count > MAX_RUN_FRAMES ||
        run.sections > ALL_SECTIONS ||
        at + run.size > end
      )
        throw invalid(`is damaged at byte ${at}`);
      frameCount += run.count;
      if (frameCount > WEB_TAKE_LIMITS.frames) throw webTakeTooLarge(subject);
      starts.push(run.t);
      offsets.push(at);
      at += run.size;
    }
    function frames(index: number): Frame[] {
      const [start, run] = [offsets[index], readRun(view, offsets[index])];
      try {
        return decodeRun({ ...run, bytes: bytes.subarray(start + RUN_HEADER_BYTES, start + run.size) }, name);
      } catch (error) {
        throw error instanceof UserError ? invalid(`is damaged after ${run.t.toFixed(2)} s`) : error;
      }
    }
    return { name, avatar, starts, frames };
  });

  // Each change is checked alone, since its unchanged parts are shared with the last.
  const stage: StageChange[] = [];
  for (const { t, ...change } of header.stage) {
    const given = Object.entries(validate(stageStateSchema, change, input));
    const before = stage.at(-1);
    const state = { ...before?.state, ...Object.fromEntries(given.filter(([key]) => !before || key in change)) };
    validate(z.array(linkSchema), filesOf(state as StageState), input);
    if (before && t < before.t) throw invalid("has its stage's changes out of order");
    stage.push({ t, state: state as StageState });
  }
  return { duration: header.duration, performers, stage, voice: header.voice > 0 ? bytes.subarray(at) : null };
}

function readRun(view: DataView, at: number): Omit<Run, "bytes"> & { size: number } {
  return {
    t: view.getFloat64(at, true),
    count: view.getUint16(at + 8, true),
    sections: view.getUint8(at + 10),
    size: RUN_HEADER_BYTES + view.getUint32(at + 11, true),
  };
}

export function webTakeTooLarge(subject: string): UserError {
  const { bytes, seconds, frames, stageChanges } = WEB_TAKE_LIMITS;
  const limits = `${seconds / 60} minutes, ${frames} frames, ${stageChanges} changes of the stage and ${bytes / 2 ** 20} MB`;
  return new UserError("MIEN_TOO_LARGE", `${subject} is past a .mien file's limits of ${limits}.`, {
    hint: "Export it in parts, with a trim or with --from and --until.",
  });
}

interface Track {
  waiting: Frame[];
  /** Its newest frame's time. */
  t: number;
  chunks: Uint8Array[];
}

/** Makes a `.mien` file. It keeps one run of each performer's frames, and the coded bytes of the rest. */
export class WebTakeWriter {
  /** Of the frames so far. */
  duration = 0;
  readonly #tracks = new Map<string, Track>();
  readonly #subject: string;
  #frameCount = 0;
  #bytes = 0;

  /** `subject` names the input in errors. */
  constructor(subject: string) {
    this.#subject = subject;
  }

  get performers(): string[] {
    return [...this.#tracks.keys()];
  }

  /** A frame from before its performer's last is left out. */
  add(frame: Frame): void {
    const track = this.#tracks.get(frame.performer) ?? { waiting: [], t: 0, chunks: [] };
    this.#tracks.set(frame.performer, track);
    if (frame.t < track.t) return;
    track.t = frame.t;
    this.duration = Math.max(this.duration, frame.t);
    if (++this.#frameCount > WEB_TAKE_LIMITS.frames || frame.t > WEB_TAKE_LIMITS.seconds)
      throw webTakeTooLarge(this.#subject);
    if (track.waiting.push(frame) === MAX_RUN_FRAMES) this.#writeRun(track);
  }

  /** The file, in pieces. Performers stand in the `order` given, and then in that of their first frames. */
  finish({ order = [], avatars = new Map(), stage = [], voice }: WebTakeParts = {}): Uint8Array[] {
    const tracks = [...new Set([...order, ...this.performers])].flatMap((name) => {
      const track = this.#tracks.get(name);
      while (track?.waiting.length) this.#writeRun(track);
      return track ? { name, chunks: track.chunks } : [];
    });
    const header = {
      duration: this.duration,
      performers: tracks.map(({ name, chunks }) => ({ name, bytes: sizeOf(chunks), avatar: avatars.get(name) })),
      voice: voice?.length,
      stage:
        stage.length > 0 ? stage.map(({ t, state }, i) => ({ t, ...changed(stage[i - 1]?.state, state) })) : undefined,
    };
    const text = new TextEncoder().encode(JSON.stringify(header));
    const prefix = new DataView(new ArrayBuffer(PREFIX_BYTES));
    for (const [place, value] of [MAGIC, VERSION, text.length].entries()) prefix.setUint32(4 * place, value, true);
    const pieces = [
      new Uint8Array(prefix.buffer),
      text,
      ...tracks.flatMap(({ chunks }) => chunks),
      ...(voice ? [voice] : []),
    ];
    const isTooLarge =
      sizeOf(pieces) > WEB_TAKE_LIMITS.bytes ||
      PREFIX_BYTES + text.length > MAX_HEADER_BYTES ||
      stage.length > WEB_TAKE_LIMITS.stageChanges;
    if (isTooLarge) throw webTakeTooLarge(this.#subject);
    return pieces;
  }

  #writeRun({ waiting, chunks }: Track): void {
    const { t, count, sections, bytes } = encodeRun(waiting);
    waiting.splice(0, count);
    const chunk = new Uint8Array(RUN_HEADER_BYTES + bytes.length);
    const view = new DataView(chunk.buffer);
    view.setFloat64(0, t, true);
    view.setUint16(8, count, true);
    view.setUint8(10, sections);
    view.setUint32(11, bytes.length, true);
    chunk.set(bytes, RUN_HEADER_BYTES);
    chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > WEB_TAKE_LIMITS.bytes) throw webTakeTooLarge(this.#subject);
  }
}

interface WebTakeParts {
  order?: readonly string[];
  avatars?: ReadonlyMap<string, LinkedAvatar>;
  stage?: readonly StageChange[];
  voice?: Uint8Array;
}

const sizeOf = (chunks: Uint8Array[]): number => chunks.reduce((sum, { length }) => sum + length, 0);

function changed(before: StageState | undefined, state: StageState): Partial<StageState> {
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before?.[key as keyof StageState]);
  return Object.fromEntries(Object.entries(state).filter(differs));
}
