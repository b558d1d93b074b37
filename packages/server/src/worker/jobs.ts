import { writeFile } from "node:fs/promises";
import type { PassThrough } from "node:stream";
import { type Span, STAGE_FILES, type StageFolder, type TakeSummary, type TakeTimeline } from "@mien/api";
import type { Frame, Problem } from "@mien/core";
import { readBytes, throwExplained, writeAtomically } from "@mien/files";
import {
  type Conversion,
  type ConvertOptions,
  checkStageFile,
  convert,
  convertToVideo,
  importAvatar,
  MAX_AVATAR_BYTES,
  measureProp,
  motionFrames,
  openMotion,
  type PageOptions,
  readAvatar,
  type VideoOptions,
  writePage,
} from "@mien/formats";
import type { AvatarReport } from "@mien/retarget";
import type { StageChange } from "@mien/settings";
import { packFrames } from "@mien/stream";
import {
  type Moments,
  openTake,
  pickSnapshots,
  putInOrder,
  type RetuneOptions,
  retune,
  type Snapshot,
  type SnapshotOptions,
  spanAround,
  summarizeTake,
  timelineOf,
  writeTake,
} from "@mien/takes";
import { ZipFile } from "yazl";
import { inspectAvatar } from "../avatars/inspect-avatar.ts";
import { blenderCurves, blenderPose } from "../blender/curves.ts";
import { readClip } from "../clips/read-clip.ts";
import { carrySound } from "../takes/carry-sound.ts";

/** Frames this far outside a span come with it, so that its ends can be interpolated. */
const FRAMES_MARGIN = 0.25;

/** Everything that goes through a whole take or avatar. Each job takes and gives plain data, as it runs in another process. */
export const JOBS = {
  blenderCurves,
  blenderPose,
  carrySound,
  inspectAvatar,
  readClip,

  /** An upload comes alone, so it may use no file that lies beside it. */
  async checkUploadedAvatar(path: string, subject: string): Promise<AvatarReport> {
    return (await readAvatar(await readBytes(path, MAX_AVATAR_BYTES), { subject })).report;
  },

  /** Writes one GLB of a model and the files that came with it. */
  async importAvatar(folder: string, asked: { files: string[]; output: string }): Promise<AvatarReport> {
    const { glb, report } = await importAvatar(folder, asked.files);
    await writeAtomically(asked.output, glb);
    return report;
  },

  async checkStageFile(path: string, { folder, subject }: { folder: StageFolder; subject: string }): Promise<void> {
    await checkStageFile(await readBytes(path, STAGE_FILES[folder].maxBytes), folder, subject);
  },

  async measureProp(path: string, subject: string): Promise<number> {
    return measureProp(await readBytes(path, STAGE_FILES.props.maxBytes), subject);
  },

  async stage(path: string): Promise<StageChange[]> {
    return (await openTake(path)).stage();
  },

  async summarize(path: string): Promise<TakeSummary> {
    return summarizeTake(await openTake(path));
  },

  async timeline(
    path: string,
    asked: Span & { performer: string; steps: number; unit?: string },
  ): Promise<TakeTimeline> {
    return timelineOf(await openTake(path), asked.performer, asked, asked.steps, asked.unit);
  },

  async frames(path: string, asked: Span & { performer: string }, signal: AbortSignal) {
    const take = await openTake(path);
    const from = Math.min(asked.from, take.info.duration) - FRAMES_MARGIN;
    async function* frames(): AsyncGenerator<Frame> {
      for await (const batch of take.frames({ ...asked, from, until: asked.until + FRAMES_MARGIN })) {
        signal.throwIfAborted();
        yield* batch;
      }
    }
    return packFrames(frames());
  },

  async doubts(path: string): Promise<string[]> {
    return (await openTake(path)).doubts;
  },

  async snapshots(
    path: string,
    asked: SnapshotOptions & { performer?: string; moments: Moments },
  ): Promise<Snapshot[]> {
    const motion = await openMotion(path);
    const frames = motionFrames(motion, { performer: asked.performer, ...spanAround(asked.moments, motion.take) });
    return pickSnapshots(frames, asked.moments, asked);
  },

  async retune(path: string, asked: RetuneOptions & { output: string }): Promise<void> {
    const take = await openTake(path);
    const { slate, number, timeOfDay } = take.info;
    const header = { slate, number, timeOfDay, raw: asked.raw, madeFrom: take };
    const { state, blocks } = await retune(take, asked);
    await writeAtomically(asked.output, (temporary) =>
      writeTake(temporary, { ...header, state, warnings: take.doubts }, blocks),
    );
  },

  putInOrder,

  async zip(output: string, files: { path: string; name: string }[], signal: AbortSignal): Promise<void> {
    const zip = new ZipFile();
    const stream = zip.outputStream as PassThrough;
    zip.on("error", (error) => stream.destroy(error));
    for (const { path, name } of files) zip.addFile(path, name, { compressionLevel: 1 });
    zip.end();
    await writeFile(output, stream, { signal }).catch(throwExplained(output));
  },

  page(path: string, asked: PageOptions & { folder: string }, signal: AbortSignal) {
    return writePage(path, asked.folder, { ...asked, signal });
  },

  convert(path: string, asked: ConvertOptions & { output: string }, signal: AbortSignal): Promise<Conversion> {
    return convert(path, asked.output, { ...asked, signal });
  },

  videoData(path: string, asked: VideoOptions & { output: string }, signal: AbortSignal): Promise<Conversion> {
    return convertToVideo(path, asked.output, { ...asked, signal });
  },
};

export type Jobs = typeof JOBS;

export type JobRequest = { id: number; job: keyof Jobs; path: string; asked: unknown } | { id: number; job: "cancel" };

/** A `UserError` does not survive being sent, so it travels as its `problem`. Any other error is a `fault`. */
export interface JobResult {
  id: number;
  result?: unknown;
  problem?: Problem;
  fault?: unknown;
}
