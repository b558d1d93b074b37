import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeClip } from "@mien/blend";
import { convert, motionFrames, openMotion } from "@mien/formats";
import { expect } from "vitest";
import { expectReadOrRefused } from "../support/damage.ts";
import { temporaryFolder } from "../support/server.ts";

/** A path in a new, empty folder. */
export const newPath = (name) => join(temporaryFolder(), name);

export function fileWith(name, content) {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const jsonlFile = (values) => fileWith("motion.jsonl", jsonLines(values));

/** Frames at `fps` for `seconds`, with whatever `fieldsAt(t, index)` gives. */
export function jsonFrames(seconds, fps, fieldsAt) {
  const length = Math.round(seconds * fps) + 1;
  return Array.from({ length }, (_, index) => ({ type: "frame", t: index / fps, ...fieldsAt(index / fps, index) }));
}

export async function convertTo(extension, input, options) {
  const path = newPath(`out.${extension}`);
  return { path, ...(await convert(input, path, options)) };
}

export const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");

/** What a file holds, as JSON frames. */
export async function framesOf(input, options) {
  return linesOf((await convertTo("jsonl", input, options)).path).map((line) => JSON.parse(line));
}

/** A file's frames, unrounded, and its warnings. */
export async function readMotion(path, options) {
  const [motion, frames] = [await openMotion(path), []];
  for await (const frame of motionFrames(motion, options)) frames.push(frame);
  return { frames, warnings: [...motion.warnings] };
}

/** Each damaged file is refused in words, or gives frames and a clip whose numbers are all finite. */
export function fuzzMotion(name, damaged, runs = 100) {
  const path = newPath(name);
  const read = async (content) => {
    writeFileSync(path, content);
    const frames = [];
    // A damaged time can make a motion of hours.
    for await (const frame of motionFrames(await openMotion(path))) if (frames.push(frame) === 20) break;
    const parts = frames.flatMap(({ t, face, head, headPosition, body, hands, extras }) => [
      [t, ...Object.values(extras ?? {})],
      ...[face, head, headPosition, body?.position, body?.rotations, hands?.left, hands?.right],
    ]);
    const keys = makeClip(frames).clip.tracks.map((track) => track.keys);
    expect([...parts, ...keys].every((numbers) => numbers?.every(Number.isFinite) ?? true)).toBe(true);
  };
  return expectReadOrRefused(damaged, read, runs);
}
