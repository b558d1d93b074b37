import { stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { DEFAULT_PERFORMER, HAND_SIDES, UNIT, UserError } from "@mien/core";
import { isCapture } from "@mien/events";
import { explainFileError, readBytes } from "@mien/files";
import { MICROPHONE, withFiles } from "@mien/settings";
import { facesOf, wavTrack } from "@mien/takes";
import { readBvh } from "../bvh/read-bvh.ts";
import { readLiveLinkCsv } from "../csv/read-csv.ts";
import { isFaceCapTxt, readFaceCapTxt } from "../csv/read-face-cap.ts";
import { captureInFolder, captureInZip } from "../csv/take-folder.ts";
import { DAY } from "../csv/timecode.ts";
import { readFbx } from "../fbx/read-fbx.ts";
import { fileInput, type Input, readLines, type Warn, withProgress } from "../input.ts";
import { holdsFrames, readJsonlFrames, readJsonlMessages } from "../jsonl/read-jsonl.ts";
import { performedHands } from "../skeleton/file-hands.ts";
import { firstOf, sharePass } from "../streams.ts";
import { openTakeMotion } from "../take/open-take.ts";
import { readVrma } from "../vrma/read-vrma.ts";
import { readMien, webTakeFrames } from "../web/read-mien.ts";
import { type Capture, captureOf, finishedFrames, openFaces, skeletonCapture } from "./capture.ts";
import { rateOfFrameTime } from "./frame-rate.ts";
import { MAX_MOTION_SECONDS, type Motion, type MotionKind, type Reading } from "./motion.ts";
import { howToConvert } from "./other-formats.ts";

export const MOTION_KINDS = new Map<string, MotionKind>([
  [".mcap", "take"],
  [".csv", "csv"],
  [".tsv", "csv"],
  [".zip", "csv"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".bvh", "bvh"],
  [".vrma", "vrma"],
  [".fbx", "fbx"],
  [".txt", "txt"],
  [".mien", "mien"],
  [".wav", "wav"],
]);

/** Tells by extension, but a folder is a Live Link Face take, and a text must be Face Cap's. Null for anything else. */
export async function motionKindOf(path: string): Promise<MotionKind | null> {
  const stats = await stat(path).catch(() => null);
  if (stats?.isDirectory()) return "csv";
  const kind = MOTION_KINDS.get(extname(path).toLowerCase()) ?? null;
  return kind === "txt" && stats && !(await isFaceCapTxt(fileInput(path, stats.size))) ? null : kind;
}

export async function openMotion(path: string): Promise<Motion> {
  try {
    const stats = await stat(path);
    const kind = await motionKindOf(path);
    if (kind === null) {
      throw new UserError("FORMAT_UNKNOWN", `${path} is not a kind of motion file that Mien reads.`, {
        hint: howToConvert(path),
      });
    }
    if (kind === "take") return await openTakeMotion(path);

    const warnings = new Set<string>();
    const warn = (warning: string): void => void warnings.add(warning);
    let input = fileInput(path, stats.size);
    if (stats.isDirectory()) input = await captureInFolder(path, warn);
    else if (/\.zip$/i.test(path)) input = await captureInZip(path, warn);
    const open = {
      csv: openCsv,
      jsonl: openJsonl,
      bvh: openBvh,
      vrma: openVrma,
      fbx: openFbx,
      txt: openFaceCap,
      mien: openMien,
      wav: openWav,
    }[kind];
    return { path, file: stats.isDirectory() ? input.name : path, kind, warnings, ...(await open(input, warn)) };
  } catch (error) {
    throw explainFileError(error, path);
  }
}

const performer = DEFAULT_PERFORMER;
/** How much of a JSONL is looked at to learn who is in it. */
const SURVEYED_EVENTS = 600;

async function openCsv(input: Input, warn: Warn): Promise<Capture> {
  const { capture, start } = await openFaces(input, (input) => readLiveLinkCsv(input, warn));
  return { ...capture, timeOfDay: Math.max(0, start % DAY) };
}

async function openFaceCap(input: Input, warn: Warn): Promise<Capture> {
  return (await openFaces(input, (input) => readFaceCapTxt(input, warn))).capture;
}

/** Under this, a sound has lost the bands that tell one vowel from another. */
const LEAST_SAMPLE_RATE = 8000;
const LEAST_SPOKEN_JAW = 0.1;
/** More than a conversion looks at before it starts to write. */
const SHARED_FACES = 4000;

async function openWav({ name }: Input, warn: Warn): Promise<Capture> {
  const sound = await wavTrack(name);
  const { until, format } = sound;
  if (until > MAX_MOTION_SECONDS) {
    throw new UserError("MOTION_TOO_LONG", `${name} lasts ${Math.round(until)} s, past the limit of 24 hours.`, {
      hint: "Cut it into shorter files.",
    });
  }
  if (format.rate < LEAST_SAMPLE_RATE) warn(`Its sample rate of ${format.rate} Hz is too low for good lip-sync.`);
  // A take is written from the frames and the log at once.
  const faces = sharePass(() => facesOf(sound, { from: 0, until }), SHARED_FACES);
  const capture = captureOf(async function* ({ onProgress } = {}) {
    const stamp = { performer, source: MICROPHONE };
    yield { type: "source", at: 0, ...stamp, name: basename(name), kind: "voice", swapSides: false, skeleton: null };
    let widest = 0;
    for await (const frame of faces()) {
      onProgress?.(Math.min(1, frame.t / until));
      widest = Math.max(widest, frame.units[UNIT.jawOpen]);
      yield { type: "face", at: frame.t, ...stamp, frame };
    }
    if (widest < LEAST_SPOKEN_JAW) warn("No speech was heard in it, so the mouth stays shut.");
  });
  return { ...capture, sound };
}

async function openBvh(input: Input, warn: Warn): Promise<Capture> {
  const linesOf = (input: Input): AsyncIterable<string> => ({ [Symbol.asyncIterator]: () => textsOf(input) });
  const bvh = await readBvh(linesOf(input), input.name);
  bvh.warnings.forEach(warn);
  const performed = await performedHands(bvh.hands, bvh.frames(), bvh.frameCount);
  const idle = HAND_SIDES.filter((side) => !performed.some((hand) => hand.side === side));
  const fps = rateOfFrameTime(bvh.frameTime);
  return skeletonCapture(input, bvh.skeleton, async function* ({ onProgress } = {}) {
    let count = 0;
    for await (const { hands, ...body } of bvh.frames(linesOf(withProgress(input, onProgress)))) {
      const t = count++ / fps;
      for (const side of idle) hands[side] = null;
      yield { t, body: { ...body, t }, hands };
    }
    bvh.warnings.forEach(warn);
  });
}

const MAX_FBX_BYTES = 256 * 2 ** 20;

async function openFbx(input: Input, warn: Warn): Promise<Capture> {
  const { skeleton, frameCount, frameAt } = await readFbx(await readBytes(input.name, MAX_FBX_BYTES), input.name, warn);
  return skeletonCapture(input, skeleton, (reading) => counted(frameCount, frameAt, reading));
}

async function* counted<T>(count: number, at: (index: number) => T, { onProgress }: Reading = {}): AsyncGenerator<T> {
  for (let index = 0; index < count; index++) {
    onProgress?.((index + 1) / count);
    yield at(index);
  }
}

async function* textsOf(input: Input): AsyncGenerator<string> {
  for await (const { text } of readLines(input)) yield text;
}

async function openJsonl(input: Input, warn: Warn): Promise<Capture> {
  const capture = (await holdsFrames(input))
    ? finishedFrames(input, ({ onProgress } = {}) => readJsonlFrames(withProgress(input, onProgress), warn))
    : captureOf(({ onProgress } = {}) => readJsonlMessages(withProgress(input, onProgress), warn));
  const moving = (await firstOf(capture.events(), SURVEYED_EVENTS)).flatMap((event) =>
    isCapture(event) ? event.performer : [],
  );
  return { ...capture, performers: [...new Set(moving.includes(performer) ? [performer, ...moving] : moving)] };
}

const MAX_VRMA_BYTES = 256 * 2 ** 20;

async function openVrma(input: Input, warn: Warn): Promise<Capture> {
  const { times, frameAt } = await readVrma(await readBytes(input.name, MAX_VRMA_BYTES), input.name, warn);
  return finishedFrames(input, (reading) => counted(times.length, (index) => frameAt(times[index]), reading));
}

async function openMien(input: Input, warn: Warn): Promise<Capture> {
  const { take, sound } = await readMien(input, warn);
  const capture = finishedFrames(input, (reading) => webTakeFrames(take, reading));
  const names = take.performers.map(({ name }) => name);
  // The files that it names lie beside it, and in no workspace.
  const stage = take.stage.map(({ t, state }) => ({ t, state: withFiles(state, () => null) }));
  return {
    ...capture,
    performers: [...new Set(names.includes(performer) ? [performer, ...names] : names)],
    sound,
    stage,
    async *events(reading) {
      let next = 0;
      for await (const event of capture.events(reading)) {
        for (; stage[next]?.t <= event.at; next++) yield { type: "stage", at: stage[next].t, state: stage[next].state };
        yield event;
      }
    },
  };
}
