import type { Landmarks } from "@mien/landmarks";
import { TASK_NAMES, type TaskName } from "../task-names.ts";
import { FaceFinder } from "./face-finder.ts";
import { HandFinder } from "./hand-finder.ts";
import { createContext, Picture } from "./picture.ts";
import { PoseFinder } from "./pose-finder.ts";
import { hasGpu, type Models, openTasks, type Runtime, type Tasks } from "./tasks.ts";

/** A larger picture is scaled down to this on its longer side. */
const MAX_PIXELS = 1920;
/** The pose says where to look for the rest, so it is found this often even when nobody asks for it. */
const LOCATING_INTERVAL = 0.2;
/** While the hands say where the wrists are, the pose is only for the elbows and the trunk, which move slowly. */
const LED_INTERVAL = 0.09;

/**
 * Finds one performer in the pictures of one camera or video. MediaPipe reports its use to Google, so this must run
 * under a Content-Security-Policy whose `connect-src` stops that.
 */
export class Tracker {
  readonly #face: FaceFinder;
  readonly #hands: HandFinder;
  readonly #pose: PoseFinder;
  readonly #whole: OffscreenCanvasRenderingContext2D;
  readonly #small: OffscreenCanvasRenderingContext2D;

  private constructor(
    tasks: Tasks,
    readonly onGpu: boolean,
    private readonly isLive: boolean,
  ) {
    this.#face = new FaceFinder(tasks.face, onGpu);
    this.#hands = new HandFinder(tasks.hands, onGpu);
    this.#pose = new PoseFinder(tasks.pose, onGpu);
    this.#whole = createContext(1, 1, onGpu);
    this.#small = createContext(1, 1, onGpu);
  }

  /** One that `isLive` saves work where little has moved. One for a file looks at everything in every picture. */
  static async open(runtime: Runtime, models: Models, isLive: boolean): Promise<Tracker> {
    // Some drivers lack what the tasks need of a GPU, and say so only when they are asked for it.
    const onGpu = hasGpu() && (await openTasks(runtime, models, true).catch(() => null));
    return new Tracker(onGpu || (await openTasks(runtime, models, false)), !!onGpu, isLive);
  }

  /** `t` is the picture's time in seconds, and must increase. What is not `wanted` is left out. */
  track(frame: VideoFrame, t: number, wanted: readonly TaskName[] = TASK_NAMES): Landmarks {
    const picture = this.#draw(frame, t);
    const found: Landmarks = { width: picture.width, height: picture.height };
    const pose = this.#pose;
    const needsLocating = wanted.includes("hands") || (wanted.includes("face") && !this.#face.box);
    const isLedByHands = this.isLive && wanted.includes("hands") && this.#hands.hasAll(pose.figure);
    if (wanted.includes("pose") && !(isLedByHands && pose.age(picture) < LED_INTERVAL)) found.pose = pose.find(picture);
    else if (needsLocating && pose.age(picture) > LOCATING_INTERVAL) pose.find(picture);
    if (wanted.includes("hands")) found.hands = this.#hands.find(picture, pose.figure);
    if (wanted.includes("face")) {
      const isRecent = pose.age(picture) <= LOCATING_INTERVAL || !this.#face.box;
      const head = isRecent ? (pose.figure?.head ?? null) : null;
      found.face = isRecent && pose.sawStranger ? this.#face.lose() : this.#face.find(picture, head);
    }
    return found;
  }

  #draw(frame: VideoFrame, t: number): Picture {
    const scale = Math.min(1, MAX_PIXELS / Math.max(frame.displayWidth, frame.displayHeight));
    const [width, height] = [frame.displayWidth, frame.displayHeight].map((side) => Math.ceil(scale * side));
    const { canvas } = this.#whole;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#whole.drawImage(frame, 0, 0, width, height);
    return new Picture(canvas, t, this.#small, this.isLive);
  }
}
