import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { extname } from "node:path";
import { type Span, VIDEO_FORMATS } from "@mien/api";
import { type Frame, UserError } from "@mien/core";
import { explainFileError, writeAtomically } from "@mien/files";
import { companionsOf } from "@mien/takes";
import { writeBvh } from "./bvh/write-bvh.ts";
import { writeCsv } from "./csv/write-csv.ts";
import { writeGlb } from "./gltf/write-glb.ts";
import { writeVrma } from "./gltf/write-vrma.ts";
import type { ConvertOptions, Job } from "./job.ts";
import { writeJsonl } from "./jsonl/write-jsonl.ts";
import { withOnly, withSecond } from "./motion/combine.ts";
import { exactFrameRate, measureFrameRate, RATE_SAMPLE, steadyFrameRate } from "./motion/frame-rate.ts";
import { everyonesFrames, MAX_MOTION_SECONDS, type Motion, motionFrames } from "./motion/motion.ts";
import { openMotion } from "./motion/open-motion.ts";
import { resample } from "./motion/resample.ts";
import { Contents, type MotionPart } from "./motion/summary.ts";
import { peek } from "./streams.ts";
import { replaceCompanions } from "./take/companions.ts";
import { writeAsTake } from "./take/write-take.ts";
import { writeWav } from "./take/write-wav.ts";
import { writeMien } from "./web/write-mien.ts";

export const OUTPUT_FORMATS = ["mcap", "csv", "jsonl", "bvh", "vrma", "glb", "wav", "mien"] as const;

interface Format {
  /** Writes a new file at a temporary `path`. */
  write(path: string, job: Job): Promise<void>;
  /** Runs once the file is in its place. `span` is what it holds of the input. */
  afterward?(output: string, motion: Motion, span: Span): Promise<void>;
  /** Whether it holds several performers. */
  shared?: boolean;
  /** Whether its frames have no times of their own. */
  steady?: boolean;
  /** Whether it has a length of its own, which then need not be a whole number of frames. */
  continuous?: boolean;
  /** Whether it is made for an avatar. */
  forAvatar?: boolean;
  /** Whether its sound can be left out. */
  dropsVoice?: boolean;
  /** Whether it is a picture of an avatar. */
  drawn?: boolean;
  /** What it is for, and what to say of an input with none of that. */
  needs?: [MotionPart[], string];
  lacks?: MotionPart[];
}

const FORMATS: Record<(typeof OUTPUT_FORMATS)[number], Format> = {
  mcap: { write: writeAsTake, afterward: replaceCompanions, shared: true },
  csv: {
    write: writeCsv,
    needs: [["face"], "The input has no face, so the CSV's shapes are all 0, but for any idle blinks."],
    lacks: ["hands", "extras"],
  },
  jsonl: { write: writeJsonl, shared: true },
  bvh: {
    write: writeBvh,
    steady: true,
    lacks: ["extras"],
    needs: [
      ["body", "hands"],
      "The input has no body and a BVH holds no face, so the figure only stands and turns its head.",
    ],
  },
  vrma: { write: writeVrma, continuous: true, forAvatar: true },
  glb: { write: writeGlb, continuous: true, forAvatar: true },
  wav: { write: writeWav, continuous: true },
  mien: { write: writeMien, dropsVoice: true, shared: true, continuous: true },
};

export interface Conversion {
  frames: number;
  seconds: number;
  warnings: string[];
}

/** Converts a motion file to the format of `output`'s extension, as a stream. The output appears whole or not at all. */
export async function convert(
  input: string,
  output: string,
  options: ConvertOptions = {},
  format = formatOf(output),
): Promise<Conversion> {
  const { write, afterward, shared, steady, continuous = false, forAvatar, dropsVoice, drawn, needs, lacks } = format;
  const askedFps = options.fps === undefined ? undefined : exactFrameRate(options.fps);
  const second = typeof options.with === "string" ? { path: options.with } : options.with;
  let motion = await openMotion(input);
  if (second) motion = await withSecond(motion, second, options);
  if (options.only) motion = withOnly(motion, options.only, !!forAvatar);
  const inputs = [motion, ...(motion.second ? [motion.second.motion] : [])];
  await refuseToReplace(output, [
    options.avatar,
    ...inputs.flatMap(({ file, take }) => [file, take ? companionsOf(file).audio : undefined]),
  ]);
  if (options.avatar !== undefined && !forAvatar && !drawn)
    motion.warnings.add("--avatar has no effect, as only a GLB, VRMA, video or PNG is made for one.");
  if (options.reduce && !forAvatar) motion.warnings.add("--reduce has no effect, as only a GLB or VRMA has keys.");
  if (options.animationOnly && !forAvatar)
    motion.warnings.add("--animation-only has no effect, as only a GLB holds an avatar.");
  if (options.voice === false && !dropsVoice)
    motion.warnings.add("--no-voice has no effect, as it is for a .mien or a video.");
  const contents = new Contents();

  async function writeTo(path: string): Promise<void> {
    const read = (): AsyncIterable<Frame> =>
      warnOfGaps((shared ? everyonesFrames : motionFrames)(motion, options), motion.warnings);
    const { first, all } = await peek(read(), RATE_SAMPLE);
    const start = first.reduce((earliest, { t }) => Math.min(earliest, t), Infinity);
    const times = first.flatMap(({ performer, t }) => (performer === first[0].performer ? t : []));
    const fps = askedFps ?? (steady ? steadyFrameRate(times) : undefined);
    let readings = 0;
    async function* frames(): AsyncGenerator<Frame> {
      // A writer may read the frames twice, also at once, and the later reading counts.
      const reading = ++readings;
      const source = reading === 1 ? all : read();
      contents.frames = 0;
      for await (const frame of fps ? resample(source, fps, start, continuous) : source) {
        options.signal?.throwIfAborted();
        if (reading === readings) contents.add(frame);
        const { performer, t, tracking, face, head, headPosition, body, hands, extras, life } = frame;
        yield { performer, t: Math.max(0, t - start), tracking, face, head, headPosition, body, hands, extras, life };
      }
    }
    try {
      if (fps) await refuseTooManyFrames(read, start, fps);
      const usualFps = fps ?? measureFrameRate(times);
      await write(path, {
        motion,
        options,
        frames: { [Symbol.asyncIterator]: frames },
        contents,
        start,
        fps,
        usualFps,
      });
    } finally {
      await all[Symbol.asyncIterator]().return?.();
    }
  }

  await writeAtomically(output, writeTo, { overwrite: options.force }).catch(throwWithForceHint);
  await afterward?.(output, motion, { from: contents.first, until: contents.last });
  const { holds } = contents;
  if (needs && !needs[0].some((part) => holds.includes(part))) motion.warnings.add(needs[1]);
  const lost = holds.filter((part) => lacks?.includes(part)).join(" and ");
  if (lost)
    motion.warnings.add(
      `The input's ${lost} were left out, as the format has no place for them. A GLB, VRMA or JSONL has.`,
    );
  return { frames: contents.frames, seconds: contents.seconds, warnings: [...motion.warnings] };
}

/** Refuses now an output that `convert` would, for a caller who has long work to do first. */
export async function checkOutput(output: string, inputs: (string | undefined)[], { force }: ConvertOptions) {
  if (!VIDEO_FORMATS.some((name) => output.toLowerCase().endsWith(`.${name}`))) formatOf(output);
  await refuseToReplace(output, inputs);
  if (!force && existsSync(output)) throwWithForceHint(explainFileError({ code: "EEXIST" }, output));
}

function throwWithForceHint(error: unknown): never {
  if (!(error instanceof UserError) || error.code !== "FILE_EXISTS") throw error;
  throw new UserError(error.code, error.message, { hint: "Pick another name, or add --force to replace it." });
}

function formatOf(output: string): Format {
  const format = OUTPUT_FORMATS.find((name) => `.${name}` === extname(output).toLowerCase());
  if (format) return FORMATS[format];
  throw new UserError("FORMAT_UNKNOWN", `${output} does not end in an extension that Mien writes.`, {
    hint: `Use one of ${[...OUTPUT_FORMATS, ...VIDEO_FORMATS].map((name) => `.${name}`).join(", ")}.`,
  });
}

/** Compares the files themselves, as links and letter case give one file many names. */
async function refuseToReplace(output: string, inputs: (string | undefined)[]): Promise<void> {
  const [written, ...read] = await Promise.all(
    [output, ...inputs].map((path) => (path === undefined ? null : stat(path, { bigint: true }).catch(() => null))),
  );
  if (written && read.some((file) => file?.ino === written.ino && file.dev === written.dev)) {
    throw new UserError("OUTPUT_IS_INPUT", `${output} is one of the files being read, and is never replaced.`, {
      hint: "Pick another name for the output.",
    });
  }
}

/** A day at 120 a second. */
const MAX_OUTPUT_FRAMES = 120 * MAX_MOTION_SECONDS;

/** Reading the input once more costs little beside writing that many frames, and only rates over 120 need it. */
async function refuseTooManyFrames(read: () => AsyncIterable<Frame>, start: number, fps: number): Promise<void> {
  const seconds = MAX_OUTPUT_FRAMES / fps;
  if (seconds >= MAX_MOTION_SECONDS) return;
  for await (const { t } of read()) {
    if (t - start <= seconds) continue;
    throw new UserError(
      "TOO_MANY_FRAMES",
      `At ${fps} fps the output would have over ${MAX_OUTPUT_FRAMES} frames, which is the limit.`,
      {
        hint: `Give a lower --fps, or export up to ${Math.floor(seconds)} s at a time with --from and --until.`,
      },
    );
  }
}

const LEAST_GAP = 0.2;
/** In a file of few frames a second, long steps are the rule. */
const LEAST_GAP_STEPS = 5;

/** Says once if a stretch has no frames, as after a dropout or damage, since a player would hide it by interpolating. */
async function* warnOfGaps(frames: AsyncIterable<Frame>, warnings: Set<string>): AsyncGenerator<Frame> {
  let previous: Frame | undefined;
  let usualStep = 0;
  let warned = false;
  for await (const frame of frames) {
    previous ??= frame;
    const step = frame.t - previous.t;
    if (!warned && usualStep > 0 && step > Math.max(LEAST_GAP, LEAST_GAP_STEPS * usualStep)) {
      const span = `${previous.t.toFixed(2)} to ${frame.t.toFixed(2)} s`;
      warnings.add(`The input has no frames from ${span}. Run mien check on it to list all its gaps.`);
      warned = true;
    }
    if (step > 0) [previous, usualStep] = [frame, usualStep === 0 ? step : (usualStep + step) / 2];
    yield frame;
  }
}
