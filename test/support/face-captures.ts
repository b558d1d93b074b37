import { statSync } from "node:fs";
import { fileInput, readLiveLinkCsv } from "@mien/formats";
import { dataPath } from "./paths.ts";

/** The real Live Link Face takes, by file name without `.csv`. */
export const FACE_CAPTURES = [
  "range-of-motion-30fps",
  "short-take-60fps",
  "speech-with-head",
  "angry_cal",
  "sad_cal",
  "idle",
];

export const faceCapturePath = (name) => dataPath("face", "livelink-csv", `${name}.csv`);

const loaded = new Map();

async function load(name) {
  const path = faceCapturePath(name);
  const faces = [];
  for await (const face of readLiveLinkCsv(fileInput(path, statSync(path).size), () => {})) faces.push(face);
  return faces.map((face) => ({ ...face, t: face.t - faces[0].t }));
}

/** A take's rows as source faces, unclamped, with `t` from 0. Tests share the result, so none may alter it. */
export function loadFaceCapture(name) {
  if (!loaded.has(name)) loaded.set(name, load(name));
  return loaded.get(name);
}

/** A take as the log of a phone whose every frame arrives the moment it is captured. */
export async function faceCaptureEvents(name, performer = "main") {
  const faces = await loadFaceCapture(name);
  return faces.map((frame) => ({ type: "face", at: frame.t, performer, source: `${performer} face`, frame }));
}
