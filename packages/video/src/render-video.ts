import type { VideoPlan } from "@mien/api";
import type { AvatarMapping } from "@mien/avatar";
import { type Frame, UserError } from "@mien/core";
import { withFiles } from "@mien/settings";
import { Stage } from "@mien/stage";
import { unpackFrames } from "@mien/stream";
import { type Encoder, pngEncoder, type WriteAt } from "./encoder.ts";
import { RecordReader } from "./record-reader.ts";

interface RenderOptions {
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/**
 * Draws video data, as `VideoPlan` describes it, and writes the file as it goes. No clock is read, so a slow machine
 * draws the same pictures. If it throws, what was written is no use.
 */
export async function renderVideo(
  data: ReadableStream<Uint8Array>,
  write: WriteAt,
  { onProgress, signal }: RenderOptions = {},
): Promise<void> {
  const records = new RecordReader(data);
  let encoder: Encoder | undefined;
  let scene: Scene | undefined;
  try {
    const plan: VideoPlan = JSON.parse(new TextDecoder().decode(await records.next()));
    const { format, fps, frameCount } = plan;
    encoder =
      format === "png" ? pngEncoder(write) : await (await import("./video-encoder.ts")).videoEncoder(plan, write);
    scene = new Scene(plan);
    await scene.load(records);
    for (let second = 0, index = 0; second < frameCount / fps; second++) {
      const frames = unpackFrames(await records.next());
      if (plan.sound) await encoder.addSound(await records.next(), second);
      for (; index < frameCount && index / fps < second + 1; index++) {
        signal?.throwIfAborted();
        await scene.draw(index, frames, encoder);
        onProgress?.((index + 1) / frameCount);
        await nextTask();
      }
    }
    await encoder.finish();
    signal?.throwIfAborted();
  } catch (error) {
    await encoder?.cancel();
    signal?.throwIfAborted();
    throw error;
  } finally {
    scene?.dispose();
    records.close();
  }
}

/** Lets the page answer clicks. A timer would be slowed to one a second in a hidden tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** A stage that is in no page, and follows a plan. */
class Scene {
  readonly #plan: VideoPlan;
  readonly #stage: Stage;
  readonly #addresses = new Map<string, string>();
  /** A performer who has no frame for a picture holds their last. */
  readonly #newest = new Map<string, Frame>();
  #nextChange = 0;
  #problem: UserError | undefined;

  constructor(plan: VideoPlan) {
    this.#plan = plan;
    this.#stage = new Stage(document.createElement("div"), {
      size: plan,
      onError: (error) => (this.#problem ??= error),
    });
  }

  async load(records: RecordReader): Promise<void> {
    for (const file of this.#plan.files)
      this.#addresses.set(file, URL.createObjectURL(new Blob([await records.next()])));
    await this.#stage.setPerformers(
      this.#plan.performers.map(({ name, file, mapping }) => ({
        name,
        url: this.#addresses.get(file) ?? "",
        mapping: mapping as AvatarMapping | null,
      })),
    );
  }

  /** `frames` are those of the picture's whole second. */
  async draw(index: number, frames: Frame[], encoder: Encoder): Promise<void> {
    const { stage: changes, fps } = this.#plan;
    if (changes[this.#nextChange]?.frame === index) {
      const { state } = changes[this.#nextChange++];
      await this.#stage.setState(withFiles(state, (file) => this.#addresses.get(file) ?? null));
    }
    for (const frame of frames) if (Math.round(frame.t * fps) === index) this.#newest.set(frame.performer, frame);
    this.#stage.step((name) => this.#newest.get(name) ?? null, index === 0 ? 0 : 1 / fps, (1000 * index) / fps);
    // A live stage carries on without what failed, but a video must not be wrong in silence.
    if (this.#problem) {
      const { code, message } = this.#problem;
      throw new UserError(code, message, { hint: "Check that the studio's stage can show it, and export again." });
    }
    const { canvas } = this.#stage;
    if (!canvas) {
      throw new UserError("WEBGL_LOST", "The browser stopped drawing before the video was finished.", {
        hint: "Close other programs that use the GPU, or choose a smaller size, and export again.",
      });
    }
    await encoder.addPicture(canvas, index);
  }

  dispose(): void {
    this.#stage.dispose();
    for (const address of this.#addresses.values()) URL.revokeObjectURL(address);
  }
}
