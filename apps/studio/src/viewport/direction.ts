import { type StageState, shotNameOf, withDirection, withFiles } from "@mien/settings";
import type { View } from "@mien/stage";
import { computed, effect, signal } from "@preact/signals";
import { remembered } from "../remembered.ts";
import { api, call, urlOf } from "../server/api.ts";
import { inOrder } from "../server/ordering.ts";
import { received, view } from "../server/state.ts";
import { reviewedStage } from "../takes/review.ts";

export const stageSettings = view((_, { stage }) => stage);

/** What viewers have. Null until the preview stream has said. */
export const liveState = signal<StageState | null>(null);

/** Where the user has dragged the camera to. It is this page's alone until it is saved as a shot. */
export const draggedView = remembered<View | null>("view", null);

/** As on air, whoever picked a shot last has the camera: the take under review, or the user. */
const takeHasCamera = signal(true);

const liveShot = computed(() => received.status.value?.stage.shot ?? "");
const reviewedShot = computed(() => reviewedStage.value && shotNameOf(reviewedStage.value.state));

/** The name of the preset or the saved shot that this page shows. */
export const shownShot = computed(() => (takeHasCamera.value && reviewedShot.value) || liveShot.value);

export const shownState = computed((): StageState | null => {
  const [live, take] = [liveState.value, reviewedStage.value];
  if (!live || !take) return live;
  const recorded = withFiles(take.state, (file) => urlOf(`/${file.split("/").map(encodeURIComponent).join("/")}`));
  const { framing, shot, glide } = live;
  return { ...withDirection(live, recorded, take), ...(!takeHasCamera.value && { framing, shot, glide }) };
});

/** Passes the camera to a take under review at each of its shots, until the function that it returns is called. */
export function followReviewedShots(): () => void {
  return effect(() => {
    void reviewedShot.value;
    takeHasCamera.value = true;
  });
}

export async function goToShot(name: string): Promise<void> {
  await inOrder(() => call(api.stage.shot.$put, { json: { name } }));
  takeHasCamera.value = false;
  draggedView.value = null;
}
