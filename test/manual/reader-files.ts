// The files that the manual's examples take a reader to have. All are made from the built-in character and its demo.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { demoFrame } from "@mien/character";
import { convert } from "@mien/formats";
import { frameToJson } from "@mien/stream";
import { writeEdits } from "@mien/takes";
import { DIST } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { boxProp } from "../support/stage-files.ts";
import { countingSamples, timesOf, wavOf } from "../support/take-samples.ts";
import { pcmOf, say } from "../voice/sounds.ts";

/** Writes some seconds of the demo in the format that `path` names. `change` may alter each frame. */
export async function writeDemo(path, { from = 0, seconds, change = (_frame) => {} }) {
  const frames = timesOf(seconds).map((t) => ({ ...demoFrame(from + t), t }));
  frames.forEach(change);
  const lines = join(temporaryFolder(), "demo.jsonl");
  writeFileSync(lines, frames.map((frame) => `${JSON.stringify(frameToJson(frame))}\n`).join(""));
  await convert(lines, path);
}

export async function writeReaderFiles() {
  const folder = temporaryFolder();
  const at = (name) => join(folder, name);
  const expression = (name, face_units) => JSON.stringify({ format_version: 1, name, face_units });
  copyFileSync(join(DIST, "character.glb"), at("me.glb"));
  writeFileSync(at("hat.glb"), await boxProp());
  writeFileSync(at("smile.json"), expression("smile", { mouthSmileLeft: 0.6 }));
  writeFileSync(at("wink.json"), expression("wink", { eyeBlinkLeft: 1 }));
  await writeDemo(at("face.csv"), { seconds: 0.3 });
  await writeDemo(at("dance.bvh"), { from: 1, seconds: 1 });
  await writeDemo(at("scene-1.mcap"), { seconds: 2.5 });
  writeFileSync(at("scene-1.audio.wav"), wavOf(countingSamples(0, 20_000)));
  await writeEdits(at("scene-1.mcap"), { audio: { offset: 0 }, repairs: [], cues: [] });
  const { samples, rate } = say("rms", "Hello.");
  mkdirSync(at("lines"));
  for (const name of ["line", "lines/a", "lines/b"]) writeFileSync(at(`${name}.wav`), wavOf(pcmOf(samples), { rate }));
  mkdirSync(at("takes"));
  for (const name of ["a", "b"]) await writeDemo(at(`takes/${name}.mcap`), { seconds: 0.3 });
  return folder;
}
