import { type Connection, connect } from "@mien/client";
import { collectExtras, createFrame, type Extras, type Frame, type Problem } from "@mien/core";
import { avatarsOf, Stage, stateOf } from "@mien/stage";
import { computed, effect, signal } from "@preact/signals";
import { fps } from "../address.ts";
import { remembered } from "../remembered.ts";
import { urlOf } from "../server/api.ts";
import { performerName } from "../server/state.ts";
import { reviewedFrame } from "../takes/review.ts";
import { draggedView, followReviewedShots, liveState, shownState } from "./direction.ts";

/** The stage, anew whenever its avatars change; null while nobody is on it. */
export const scene = signal<{ stage: Stage } | null>(null);
export const sceneProblem = signal<Problem | null>(null);
export const showsSkeleton = remembered("skeleton", false);

/** A face that this page alone shows on the performer. It never reaches the server, so no viewer or take gets it. */
export const preview = signal<{ face: Float32Array; extras?: Extras; overLive: boolean } | null>(null);

const isPreviewing = computed(() => preview.value !== null);

/** While another program has the focus, such as a game, the studio leaves the GPU to it. */
const UNFOCUSED_SLOWDOWN = 6;
const USUAL_FPS = 60;

const previewFrame = createFrame();

/** Adds extras up, as layers in Add mode do. */
export function stackExtras(stack: { extras?: Extras | null; weight?: number }[]): Extras | null {
  const sums = new Map<string, number>();
  for (const { extras, weight = 1 } of stack) {
    for (const [name, value] of Object.entries(extras ?? {})) sums.set(name, (sums.get(name) ?? 0) + weight * value);
  }
  return collectExtras(sums);
}

function sample(stream: Connection, name: string, time: number): Frame | null {
  const reviewed = reviewedFrame(name);
  if (reviewed !== undefined) return reviewed;
  const live = stream.sample(name, time);
  if (!preview.value || name !== performerName.value) return live;
  const { face, extras = null, overLive } = preview.value;
  if (!overLive || !live) return { ...previewFrame, face, extras };
  for (let unit = 0; unit < face.length; unit++) previewFrame.face[unit] = Math.min(live.face[unit] + face[unit], 1);
  return { ...live, face: previewFrame.face, extras: stackExtras([live, { extras }]) };
}

/** Draws the preview stream in `container`, until the function that it returns is called. */
export function mountScene(container: HTMLElement): () => void {
  const url = urlOf("/preview/stream");
  const stage = new Stage(container, {
    orbit: true,
    onView: (view) => (draggedView.value = view),
    onPerformers() {
      scene.value = stage.avatars.size > 0 ? { stage } : null;
      sceneProblem.value = null;
    },
    onError: (error) => (sceneProblem.value = error.toJSON()),
  });
  // The viewers' delay is for their sake. A performer needs a mirror.
  const stream = connect(url, { tier: "live", delay: 0 });
  stream.on("stage", (description) => {
    liveState.value = stateOf(description, url);
    void stage.setPerformers(avatarsOf(description, url));
  });
  const stops = [
    followReviewedShots(),
    effect(() => {
      // A file that is still at fault is told of under Stage.
      if (/^(PROP|PICTURE)_/.test(sceneProblem.peek()?.code ?? "")) sceneProblem.value = null;
      if (shownState.value) void stage.setState(shownState.value);
    }),
    effect(() => {
      stage.framing = isPreviewing.value ? "face" : null;
      stage.view = draggedView.value;
      stage.skeleton = showsSkeleton.value;
    }),
  ];
  stage.floor = true;
  const unfocusedFps = Math.min(fps, USUAL_FPS) / UNFOCUSED_SLOWDOWN;
  stage.start(
    (name, time) => sample(stream, name, time),
    () => (document.hasFocus() ? fps : unfocusedFps),
  );
  return () => {
    for (const stop of stops) stop();
    stream.close();
    stage.dispose();
  };
}
