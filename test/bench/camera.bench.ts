// The tracker against MediaPipe's three tasks as they come, on the real clips. They take turns, clip by clip.
import { readdirSync } from "node:fs";
import { dataPath } from "../support/paths.ts";
import { openTrackerPage } from "../support/tracker-page.ts";
import { report } from "./report.ts";

const CLIPS = readdirSync(dataPath("camera", "clips")).map((name) => dataPath("camera", "clips", name));

/** Runs in the page. Gives the number of frames and of those with a face, and the browser's CPU seconds. */
async function measure([variant, path]) {
  const { mediapipe, runtime, openTracker, mapFrames } = camera;
  const open = (Task, model, options) =>
    Task.createFromOptions(runtime, {
      baseOptions: { modelAssetPath: `/${model}.task` },
      runningMode: "VIDEO",
      ...options,
    });
  let hasFace = () => false;
  if (variant === "peer") {
    const tasks = [
      await open(mediapipe.FaceLandmarker, "face_landmarker", { outputFaceBlendshapes: true }),
      await open(mediapipe.HandLandmarker, "hand_landmarker", { numHands: 2 }),
      await open(mediapipe.PoseLandmarker, "pose_landmarker_lite"),
    ];
    // Without a GPU, a decoded frame is as slow to upload as to track, so the tasks get a canvas, as Mien's do.
    const context = new OffscreenCanvas(640, 480).getContext("2d", { willReadFrequently: true });
    hasFace = (frame, t) => {
      context.drawImage(frame, 0, 0);
      return tasks.map((task) => task.detectForVideo(context.canvas, 1000 * t))[0].faceLandmarks.length > 0;
    };
  } else if (variant !== "decoding") {
    const tracker = await openTracker(true);
    const tasks = variant === "alone" ? ["face", "hands", "pose"] : ["hands", "pose"];
    hasFace = (frame, t) => !!tracker.track(frame, t, tasks).face;
  }
  // The first frames compile code and shaders, so they are tracked but not timed.
  let [count, started] = [0, 0];
  const faces = await mapFrames(path, async (frame, t) => {
    if (count++ === 3) started = await cpuSeconds();
    return hasFace(frame, t);
  });
  return { frames: count, timed: count - 3, faces: faces.filter(Boolean).length, cpu: (await cpuSeconds()) - started };
}

const { browser, page, close } = await openTrackerPage();
const session = await browser.newBrowserCDPSession();
await page.exposeFunction("cpuSeconds", async () => {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
});
const totals = {};
for (const path of CLIPS) {
  for (const variant of ["decoding", "peer", "alone", "withPhone"]) {
    const measured = await page.evaluate(measure, [variant, path]);
    totals[variant] ??= { frames: 0, timed: 0, faces: 0, cpu: 0 };
    for (const key in measured) totals[variant][key] += measured[key];
    await page.reload();
  }
}
await close();

const { decoding, peer, alone, withPhone } = totals;
const found = ({ faces, frames }) => `${faces} of ${frames}`;
const ms = ({ cpu, timed }) => (1000 * (cpu - decoding.cpu)) / timed;
report({
  what: "Camera: frames with a face",
  mien: found(alone),
  peer: `MediaPipe's face task: ${found(peer)}`,
  result: `${((100 * alone.faces) / alone.frames).toFixed(1)}%`,
  target: "≥ 95%",
  met: alone.faces >= 0.95 * alone.frames,
});
for (const [what, own, least] of [
  ["Camera: CPU a frame", alone, 1],
  ["Camera: CPU a frame while a phone gives the face", withPhone, 2],
]) {
  report({
    what,
    mien: `${ms(own).toFixed(1)} ms`,
    peer: `The three tasks on every frame: ${ms(peer).toFixed(1)} ms`,
    result: `${(ms(peer) / ms(own)).toFixed(2)}× less`,
    target: `≥ ${least}×`,
    met: ms(peer) >= least * ms(own),
  });
}
