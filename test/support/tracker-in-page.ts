// Runs in the browser, as the global `camera` of tracker-page.ts.
import { Tracker } from "@mien/camera/tracker";
import { ALL_FORMATS, BlobSource, Input, VideoSampleSink } from "mediabunny";

export * as mediapipe from "@mediapipe/tasks-vision";

export const runtime = { wasmLoaderPath: "/vision_wasm_internal.js", wasmBinaryPath: "/vision_wasm_internal.wasm" };

const bytesOf = async (name) => new Uint8Array(await (await fetch(`/${name}.task`)).arrayBuffer());

export async function openTracker(isLive) {
  const [face, hands, pose] = await Promise.all(
    ["face_landmarker", "hand_landmarker", "pose_landmarker_lite"].map(bytesOf),
  );
  return Tracker.open(runtime, { face, hands, pose }, isLive);
}

/** Calls `look` with each frame of a video file and its time, and gives the answers. */
export async function mapFrames(path, look) {
  const blob = await (await fetch(`/video?${new URLSearchParams({ path })}`)).blob();
  const track = await new Input({ formats: ALL_FORMATS, source: new BlobSource(blob) }).getPrimaryVideoTrack();
  const answers = [];
  for await (const sample of new VideoSampleSink(track).samples()) {
    const frame = sample.toVideoFrame();
    answers.push(await look(frame, sample.timestamp));
    frame.close();
    sample.close();
  }
  return answers;
}
