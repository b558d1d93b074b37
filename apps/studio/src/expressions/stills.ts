import { createFrame, type FaceWeights, type Frame, faceFromWeights, JOINT_IDS, type Pose } from "@mien/core";
import { bodyUnderPoses } from "@mien/pipeline";
import type { Stage } from "@mien/stage";
import { computed } from "@preact/signals";
import { performerName } from "../server/state.ts";
import { scene } from "../viewport/scene.ts";

/** What a thumbnail shows. */
export type Look = { face: FaceWeights } | Pick<Pose, "joints" | "height">;

export const STILL_SIZE = 176;
const MAX_KEPT = 300;
/** A batch stops after this long, so that the live picture goes on. It draws a few even so, as each batch costs a frame. */
const BATCH_MS = 8;
const LEAST_BATCH = 3;

function frameOf(look: Look): Frame {
  if ("face" in look) return { ...createFrame(), face: faceFromWeights(look.face) };
  const body = bodyUnderPoses(createFrame());
  for (const [joint, id] of JOINT_IDS.entries()) body.rotations.set(look.joints[id] ?? [], 4 * joint);
  body.position[1] = look.height ?? body.position[1];
  return { ...createFrame(), body };
}

/** The stage's framings leave room to move in. A thumbnail takes this share of one, starting this far down. */
function cropOf(look: Look): { share: number; top: number } {
  if ("face" in look) return { share: 0.62, top: 0.28 };
  return look.joints.knee_left || look.joints.knee_right ? { share: 1, top: 0 } : { share: 0.68, top: 0.02 };
}

function drawStill(stage: Stage, performer: string, look: Look): HTMLCanvasElement | null {
  const { share, top } = cropOf(look);
  const size = Math.round(STILL_SIZE / share);
  const whole = stage.still(frameOf(look), { performer, framing: "face" in look ? "face" : "full", size });
  if (!whole) return null;
  const still = Object.assign(document.createElement("canvas"), { width: STILL_SIZE, height: STILL_SIZE });
  still.getContext("2d")?.drawImage(whole, Math.round((STILL_SIZE - size) / 2), Math.round(-top * size));
  return still;
}

/** Draws pictures of one avatar a few at a time, and keeps the latest. */
class Stills {
  readonly #kept = new Map<string, HTMLCanvasElement>();
  readonly #waiting = new Set<() => void>();
  #isScheduled = false;

  constructor(
    private readonly stage: Stage,
    private readonly performer: string,
  ) {}

  /** Returns a function that withdraws the request, for a thumbnail that has been scrolled past. */
  request(look: Look, show: (still: HTMLCanvasElement) => void): () => void {
    const key = JSON.stringify(look);
    const draw = (): void => {
      const still = this.#kept.get(key) ?? drawStill(this.stage, this.performer, look);
      if (!still) return;
      this.#kept.set(key, still);
      if (this.#kept.size > MAX_KEPT) this.#kept.delete([...this.#kept.keys()][0]);
      show(still);
    };
    if (this.#kept.has(key)) draw();
    else this.#waiting.add(draw);
    this.#schedule();
    return () => void this.#waiting.delete(draw);
  }

  #schedule(): void {
    if (this.#isScheduled || this.#waiting.size === 0) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      const deadline = performance.now() + BATCH_MS;
      for (const [index, draw] of [...this.#waiting].entries()) {
        if (index >= LEAST_BATCH && performance.now() > deadline) break;
        this.#waiting.delete(draw);
        draw();
      }
      this.#isScheduled = false;
      this.#schedule();
    });
  }
}

/** Of the avatar that the chosen performer wears now. */
export const stills = computed(() => scene.value && new Stills(scene.value.stage, performerName.value));
