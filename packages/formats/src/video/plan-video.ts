import { MAX_VIDEO_SECONDS, type PictureOptions, type VideoFormat, type VideoPlan } from "@mien/api";
import { MAX_PERFORMERS, quote, UserError } from "@mien/core";
import { DEFAULT_STAGE, FRAMINGS, filesOf, stageAt, withDirection, withFiles, withShot } from "@mien/settings";
import type { AudioTrack } from "@mien/takes";
import { type AvatarFile, readAvatarFile } from "../avatar/read-avatar.ts";
import type { Job } from "../job.ts";
import { CLIP_MARGIN } from "../motion/resample.ts";
import { listNames } from "../motion/summary.ts";
import { avatarPathOf, readStageFile, type StageSetting } from "../stage-setting.ts";
import { soundOf, stageOf } from "../take/open-take.ts";

type PlanOptions = StageSetting & PictureOptions & { format: VideoFormat; fps: number };

export interface PlannedVideo {
  plan: VideoPlan;
  /** In the order of the plan's `files`. */
  files: Uint8Array[];
  /** With the time in it of the video's 0. */
  sound: { track: AudioTrack; start: number } | null;
}

/** Behind a transparent stage, in a file that has no alpha. */
const BACKDROP = "#20232b";

export async function planVideo(job: Job, options: PlanOptions): Promise<PlannedVideo> {
  const { format, size, fps, background } = options;
  const { names, frameCount } = await surveyFrames(job, options);
  const transparent = format === "png" || background === "transparent";
  const stage = await stageChanges(job, options, frameCount, transparent);

  const files = new Map<string, Uint8Array>();
  for (const file of new Set(stage.flatMap(({ state }) => filesOf(state)))) {
    const bytes = await readStageFile(options, file, job.motion.warnings);
    if (bytes) files.set(file, bytes);
  }
  for (const change of stage) change.state = withFiles(change.state, (file) => (files.has(file) ? file : null));

  const worn = new Map<string, AvatarFile>();
  const performers: VideoPlan["performers"] = [];
  for (const name of names) {
    const path = avatarPathOf(options, name);
    const avatar = worn.get(path) ?? (await readAvatarFile(path));
    worn.set(path, avatar);
    const file = `avatar ${[...worn.keys()].indexOf(path)}`;
    files.set(file, avatar.glb);
    performers.push({ name, file, mapping: avatar.mapping });
  }

  const voiced = format === "png" || job.options.voice === false ? undefined : soundOf(job.motion);
  const track = await voiced?.open();
  const [width, height] = size;
  return {
    plan: {
      format,
      width,
      height,
      fps,
      frameCount,
      transparent,
      sound: track ? { rate: track.format.rate, channels: track.format.channels } : null,
      files: [...files.keys()],
      performers,
      stage,
    },
    files: [...files.values()],
    sound: voiced && track ? { track, start: job.start - voiced.shift } : null,
  };
}

/** Each frame lasts until the next, so the one at the very end is not drawn, and the video is as long as the motion. */
async function surveyFrames({ frames, motion }: Job, { format, fps }: PlanOptions) {
  const seen = new Set<string>();
  let seconds = 0;
  for await (const { performer, t } of frames) {
    if (format === "png" && t > CLIP_MARGIN) break;
    seen.add(performer);
    seconds = Math.max(seconds, t);
    if (seconds > MAX_VIDEO_SECONDS) {
      throw new UserError("VIDEO_TOO_LONG", `A video lasts at most ${MAX_VIDEO_SECONDS / 3600} hours.`, {
        hint: "Export it in parts, with a trim or with --from and --until.",
      });
    }
    if (seen.size > MAX_PERFORMERS) {
      throw new UserError("VIDEO_TOO_CROWDED", `A video shows at most ${MAX_PERFORMERS} performers.`, {
        hint: "Choose one with --performer.",
      });
    }
  }
  return {
    names: [...new Set([...(motion.take?.info.performers ?? []), ...seen])].filter((name) => seen.has(name)),
    frameCount: format === "png" ? 1 : Math.max(1, Math.round(seconds * fps)),
  };
}

/** The stage as the take recorded it, or else as the workspace has it, with the options laid over that. */
async function stageChanges(
  { motion, start }: Job,
  { workspace, fps, shot, look, background }: PlanOptions,
  frameCount: number,
  transparent: boolean,
): Promise<VideoPlan["stage"]> {
  const present = workspace?.stage ?? DEFAULT_STAGE;
  const recorded = await stageOf(motion);
  const byFrame = new Map([[0, stageAt(recorded, start) ?? present]]);
  for (const { t, state } of recorded) {
    const frame = Math.round((t - start) * fps);
    if (t > start && frame < frameCount) byFrame.set(frame, state);
  }

  const shots = Object.assign({}, ...recorded.map(({ state }) => state.shots), present.shots);
  const shotNames = [...FRAMINGS, ...Object.keys(shots)];
  if (shot !== undefined && !shotNames.includes(shot)) {
    throw new UserError("SHOT_NOT_FOUND", `There is no shot called ${quote(shot)}.`, {
      hint: `Use one of ${listNames(shotNames)}.`,
    });
  }
  return [...byFrame].map(([frame, asRecorded]) => {
    const lit = look === "current" ? withDirection(present, asRecorded) : { ...asRecorded, ...(look && { look }) };
    const state = { ...withShot({ ...lit, shots }, shot ?? null), shots: {} };
    if (background !== undefined)
      Object.assign(state, {
        background: background === "transparent" ? null : background,
        gradient: null,
        picture: null,
      });
    if (!transparent) state.background ??= BACKDROP;
    return { frame, state };
  });
}
