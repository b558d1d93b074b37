import type { Span } from "@mien/api";
import { countOf, messageOf, UserError } from "@mien/core";
import {
  BlobSource,
  BufferTarget,
  CanvasSink,
  Conversion,
  Input,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  Output,
  QTFF,
  UrlSource,
  WavOutputFormat,
  WEBM,
} from "mediabunny";
import { type FetchModel, TrackingWorker } from "./tracking-worker.ts";

const MAX_SECONDS = 30 * 60;
const MAX_FRAMES = 60 * MAX_SECONDS;
const MAX_SIDE = 8192;
/** Pictures are scaled down to this on their longer side as they are decoded. */
const TRACKED_SIDE = 1920;
const SOUND = { sampleRate: 48_000, channels: 2 };
/** Lines are gathered into blobs of this many, which the browser may keep on disk. */
const LINES_A_BLOB = 4000;
const REENCODE = "Save it as an MP4 with H.264, or a WebM, and try again.";

export interface VideoOptions extends Partial<Span> {
  /** What errors and the take's source call it. */
  name: string;
  /** Called once the file is known to be usable, so that nothing is downloaded in vain. */
  models(): Promise<FetchModel>;
  onProgress?(fraction: number): void;
  signal?: AbortSignal;
}

/** Both start with the video's first frame. */
export interface TrackedVideo {
  /** A JSONL file of ingest messages, with a moment for each frame of the video. */
  messages: Blob;
  /** A WAV file. */
  sound: Blob | null;
  warnings: string[];
}

/** Tracks every frame of a video file, given as a blob or by its address. */
export async function trackVideo(file: Blob | string, options: VideoOptions): Promise<TrackedVideo> {
  if (typeof VideoDecoder === "undefined") {
    throw new UserError("VIDEO_UNSUPPORTED", "This browser decodes no video for a page at this address.", {
      hint: "Open the studio in a current browser on the computer that runs Mien, or use mien convert.",
    });
  }
  const source = typeof file === "string" ? new UrlSource(file) : new BlobSource(file);
  const input = new Input({ source, formats: [MP4, QTFF, WEBM, MATROSKA] });
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, options.signal ?? ending.signal]);
  try {
    const { track, span } = await inspect(input, options);
    const worker = new TrackingWorker(signal);
    const warnings: string[] = [];
    const { messages, tracked } = await trackFrames(track, span, worker, warnings, options);
    const sound = await soundOf(input, tracked).catch((error) => {
      warnings.push(`The sound of ${options.name} was left out: ${messageOf(error)}.`);
      return null;
    });
    signal.throwIfAborted();
    return { messages, sound, warnings };
  } catch (cause) {
    if (cause instanceof UserError || signal.aborted) throw cause;
    const message = `${options.name} is damaged, or is not an MP4, MOV, WebM or MKV video.`;
    throw new UserError("VIDEO_INVALID", message, { hint: REENCODE, cause });
  } finally {
    ending.abort();
    input.dispose();
  }
}

/** Finds the pictures, and the span of them to track, in the file's own times. */
async function inspect(input: Input, { name, from = 0, until = Number.POSITIVE_INFINITY }: VideoOptions) {
  const track = await input.getPrimaryVideoTrack();
  if (!track) {
    throw new UserError("VIDEO_INVALID", `${name} has no pictures.`, { hint: "For sound alone, save it as a WAV." });
  }
  if (Math.max(track.codedWidth, track.codedHeight) > MAX_SIDE) {
    throw new UserError("VIDEO_TOO_LARGE", `${name} is over the limit of ${MAX_SIDE} pixels a side.`, {
      hint: "Scale it down. Tracking gains nothing past 1920.",
    });
  }
  if (!(await track.canDecode())) {
    throw new UserError("VIDEO_UNSUPPORTED", `This browser cannot decode ${name} (${track.codec ?? "its codec"}).`, {
      hint: REENCODE,
    });
  }
  // Frames before 0 are there only for later ones to be decoded from.
  const [first, end] = [Math.max(await track.getFirstTimestamp(), 0), await track.computeDuration()];
  const span = { from: first + from, until: Math.min(first + until, end) };
  const seconds = span.until - span.from;
  if (!(seconds > 0)) {
    throw new UserError("SPAN_INVALID", `${name} has no frames there: it lasts ${(end - first).toFixed(3)} s.`, {
      hint: "Check that it is the right file, and that --from comes before its end and before --until.",
    });
  }
  const { averagePacketRate } = await track.computePacketStats(1000);
  if (seconds > MAX_SECONDS || seconds * averagePacketRate > MAX_FRAMES) throw tooLong(name);
  return { track, span };
}

function tooLong(name: string): UserError {
  return new UserError(
    "VIDEO_TOO_LARGE",
    `${name} is over the limit of ${MAX_SECONDS / 60} minutes or ${MAX_FRAMES} frames.`,
    {
      hint: "Cut it, or track a part at a time with mien convert --from and --until.",
    },
  );
}

async function trackFrames(
  track: InputVideoTrack,
  span: Span,
  worker: TrackingWorker,
  warnings: string[],
  { name, models, onProgress }: VideoOptions,
): Promise<{ messages: Blob; tracked: Span }> {
  const { hello } = await worker.open(await models(), false);
  const scale = Math.min(1, TRACKED_SIDE / Math.max(track.displayWidth, track.displayHeight));
  // This sink turns a phone's upright video the right way up.
  const sink = new CanvasSink(track, { width: Math.ceil(scale * track.displayWidth), poolSize: 1 });
  const blobs: Blob[] = [];
  const lines = [`${JSON.stringify({ ...hello, name })}\n`];
  let tracked: Span | undefined;
  let [frames, empty, last] = [0, 0, Number.NEGATIVE_INFINITY];
  try {
    for await (const { canvas, timestamp, duration } of sink.canvases(span.from, span.until)) {
      if (timestamp <= last) continue;
      if (++frames > MAX_FRAMES) throw tooLong(name);
      last = timestamp;
      tracked = { from: tracked?.from ?? timestamp, until: timestamp + duration };
      const frame = new VideoFrame(canvas, { timestamp: 0 });
      const { landmarks, messages } = await worker.call("track", frame, timestamp - tracked.from);
      if (!landmarks.face && !landmarks.pose) empty++;
      for (const message of messages) lines.push(`${JSON.stringify(message)}\n`);
      if (lines.length >= LINES_A_BLOB) blobs.push(new Blob(lines.splice(0)));
      onProgress?.((tracked.until - span.from) / (span.until - span.from));
    }
  } catch (error) {
    if (error instanceof UserError || !tracked || (error as Error).name === "AbortError") throw error;
    const seconds = (tracked.until - tracked.from).toFixed(2);
    warnings.push(`${name} cannot be decoded past ${seconds} s, so the take ends there.`);
  }
  if (!tracked) throw new Error("It has no frames.");
  if (empty === frames) {
    throw new UserError("NOBODY_IN_VIDEO", `Nobody was found in ${name}.`, {
      hint: "Use a well-lit video of one person, upright, with their head and shoulders in view.",
    });
  }
  if (empty > 0) warnings.push(`Nobody was found in ${empty} of the video's ${countOf(frames, "frame")}.`);
  return { messages: new Blob([...blobs, ...lines]), tracked };
}

async function soundOf(input: Input, { from, until }: Span): Promise<Blob | null> {
  const track = await input.getPrimaryAudioTrack();
  if (!track) return null;
  const output = new Output({ format: new WavOutputFormat(), target: new BufferTarget() });
  const conversion = await Conversion.init({
    input,
    output,
    video: { discard: true },
    audio: (other) => ({
      discard: other !== track,
      codec: "pcm-s16",
      sampleRate: Math.min(track.sampleRate, SOUND.sampleRate),
      numberOfChannels: Math.min(track.numberOfChannels, SOUND.channels),
      forceTranscode: true,
    }),
    trim: { start: from, end: until },
    tags: {},
    showWarnings: false,
  });
  if (!conversion.isValid) throw new Error(`this browser cannot decode ${track.codec ?? "its codec"}`);
  await conversion.execute();
  return output.target.buffer && new Blob([output.target.buffer]);
}
