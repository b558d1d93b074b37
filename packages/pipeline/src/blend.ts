import { ClipLayers, FaceLayers, PoseLayers } from "@mien/blend";
import { allocateBody, copyBody, createFrame, FACE_UNIT_COUNT, type Frame } from "@mien/core";
import { type LayerEvent, layerKey, type ReleaseEvent } from "@mien/events";
import { filter, map, type OperatorFunction, pipe } from "rxjs";
import { bodyUnderPoses } from "./body/body-merge.ts";
import { correctFace } from "./face/correct.ts";
import { Playback } from "./playback.ts";
import type { Draft, MergedStep, PerformedFrame } from "./steps.ts";

const liveFace = new Float32Array(FACE_UNIT_COUNT);

/** Lays expressions, poses and clips over each merged frame, corrects the result, and puts a playback in its place. */
export function blend(raw: boolean): OperatorFunction<MergedStep, PerformedFrame> {
  const layers = new Layers();
  /** Those that lie over a playback too. */
  let added: Layers | undefined;
  const playback = new Playback();
  let correcting = !raw;

  const finish = ({ frame, now }: Draft): PerformedFrame => {
    layers.apply(frame, now, correcting);
    if (frame.cause.type === "playback") playback.set(frame.cause);
    let { played } = playback;
    if (played && added) {
      played = {
        ...played,
        t: frame.t,
        face: played.face.slice(),
        body: played.body && copyBody(allocateBody(), played.body),
      };
      added.apply(played, now, correcting);
    }
    if (played) playback.apply(frame, played, correcting);
    if (frame.body) frame.life = undefined;
    return frame;
  };

  return pipe(
    map((step) => {
      if (step.type === "draft") return finish(step);
      if (step.type === "layer") {
        layers.set(step);
        if (step.isAdded) {
          added ??= new Layers();
          added.set(step);
        }
      } else if (step.type === "release") {
        layers.release(step);
        added?.release(step);
      } else if (step.type === "playback") playback.set(step);
      else if (step.type === "settings") correcting = step.settings.face.correction && !raw;
      return null;
    }),
    filter((output) => output !== null),
  );
}

/** Layers of every kind. */
class Layers {
  readonly #stance = bodyUnderPoses(createFrame());
  readonly #kinds = { face: new FaceLayers(), pose: new PoseLayers(this.#stance), clip: new ClipLayers(this.#stance) };

  set({ layer, at }: LayerEvent): void {
    for (const [kind, layers] of Object.entries(this.#kinds))
      if (kind !== layer.kind) layers.release(layerKey(layer), at, layer.fade);
    if (layer.kind === "face") this.#kinds.face.set(layer, at);
    else if (layer.kind === "pose") this.#kinds.pose.set(layer, at);
    else this.#kinds.clip.set(layer, at);
  }

  release(event: ReleaseEvent): void {
    for (const layers of Object.values(this.#kinds)) layers.release(layerKey(event), event.at, event.fade);
  }

  /** Alters the frame, with its face and body, in place. */
  apply(frame: Frame, now: number, correcting: boolean): void {
    const { face: expressions, pose: poses, clip: clips } = this.#kinds;
    const hasClips = clips.advance(now);
    if (hasClips) clips.applyFace(frame);
    liveFace.set(frame.face);
    expressions.apply(frame.face, liveFace, now);
    frame.extras = expressions.applyExtras(frame.extras, now);
    if (correcting) correctFace(frame.face, liveFace);
    if (poses.advance(now)) {
      frame.body ??= bodyUnderPoses(frame);
      poses.apply(frame.body);
    }
    frame.hands = poses.applyHands(frame.hands);
    if (hasClips) clips.applyBody(frame, bodyUnderPoses);
  }
}
