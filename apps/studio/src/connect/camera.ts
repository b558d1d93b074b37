import type { Seen } from "@mien/camera";
import { DEFAULT_PERFORMER, type Problem, UserError } from "@mien/core";
import { signal } from "@preact/signals";
import { remembered, wasOnBeforeReload } from "../remembered.ts";
import { api, call, problemOf } from "../server/api.ts";
import { performerName, received } from "../server/state.ts";
import { openPanel } from "../shell/navigation.ts";
import { showNotice } from "../ui/toasts.ts";
import { agreeToModels } from "./camera-models.ts";

/** Set from the click until the camera stops. */
export const camera = signal<AbortController | null>(null);
export const cameraStream = signal<MediaStream | null>(null);
/** Null until the first picture is tracked. */
export const seen = signal<Seen | null>(null);
/** Why it did not start, or stopped. */
export const cameraProblem = signal<Problem | null>(null);
export const chosenCamera = remembered<string | null>("camera", null);

/** The server keeps a source's parts and calibration by this, and a second tab of this browser replaces the first. */
const sender = remembered("cameraSender", `camera-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`);

/** Whom it was started for, which outlasts a reload and a look at another performer. */
const performer = remembered("cameraPerformer", DEFAULT_PERFORMER);

const REPLACED = new UserError("CAMERA_REPLACED", "Another tab of the studio took over the camera.", {
  hint: "Carry on there, or start it again here.",
});

/** By this page's own address, which may be a proxy's. */
async function ingestAddress(): Promise<string> {
  const { search } = new URL((await call(api.links.$get)).local.ingest);
  return new URL(`../ingest${search}`, location.href).href.replace("http", "ws");
}

async function run(signal: AbortSignal): Promise<void> {
  const [{ openDevice, sendCamera }, readyModels] = await Promise.all([import("@mien/camera"), agreeToModels()]);
  const fetchModel = await readyModels();
  if (signal.aborted) return;
  const stream = await openDevice(chosenCamera.value);
  if (!signal.aborted) cameraStream.value = stream;
  await sendCamera({
    stream,
    fetchModel,
    address: ingestAddress,
    hello: { device: sender.value, name: "Camera", performer: performer.value },
    status: () => received.status.peek(),
    onPicture: (picture) => (seen.value = picture),
    signal,
  });
}

export function stopCamera(): void {
  camera.value?.abort();
  camera.value = cameraStream.value = seen.value = null;
}

/** Starts it for the performer that the panels are about. It never throws: `cameraProblem` tells. */
export function startCamera(): void {
  performer.value = performerName.value;
  restartCamera();
}

export function restartCamera(): void {
  stopCamera();
  const session = new AbortController();
  camera.value = session;
  cameraProblem.value = null;
  run(session.signal).catch((error) => {
    if (session.signal.aborted) return;
    stopCamera();
    const problem = problemOf(error?.code === "DEVICE_REPLACED" ? REPLACED : error);
    if (problem.code === "QUESTION_CANCELLED") return;
    cameraProblem.value = problem;
    if (openPanel.value !== "Connect") showNotice({ ...problem, level: "error" });
  });
}

export function keepCameraOverReloads(): void {
  if (wasOnBeforeReload("camera", () => cameraStream.value !== null)) restartCamera();
}
