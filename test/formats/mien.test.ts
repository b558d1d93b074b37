import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createFrame, UNIT, UserError } from "@mien/core";
import { openMotion, summarizeMotion } from "@mien/formats";
import { DEFAULT_STAGE, stageStateSchema } from "@mien/settings";
import { readWebTake } from "@mien/stream";
import { changeEdits, companionsOf, openTake } from "@mien/takes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { damagedJson, expectReadOrRefused } from "../support/damage.ts";
import { hatOf } from "../support/stage-files.ts";
import {
  gesturingFrame,
  largestExtras,
  movingFrame,
  withinStatedErrors,
  worstErrors,
} from "../support/stream-frames.ts";
import { clockFrame, samplesOfWav, takeOf, timesOf, wavOf } from "../support/take-samples.ts";
import { beeps, beepTimes, joinMien, mienOf, splitMien } from "../support/web-takes.ts";
import { convertTo, fileWith, readMotion } from "./files.ts";

const framesIn = (bytes, place = 0) => {
  const { starts, frames } = readWebTake(bytes, "line.mien").performers[place];
  return starts.flatMap((_, run) => frames(run));
};
const refusal = (code, message = "") => expect.objectContaining({ code, message: expect.stringMatching(message) });
const soundIn = async (path) => samplesOfWav(readFileSync((await convertTo("wav", path)).path));
const near = (times) => times.map((t) => expect.closeTo(t, 2));

test("frames come back within the stream's errors, through changes of shape, gaps and many runs", () => {
  const frames = Array.from({ length: 1500 }, (_, i) => ({
    ...gesturingFrame(i),
    ...(i > 700 && i < 720 && clockFrame(i / 60, { body: true })),
    ...(i > 900 && i < 904 && { extras: largestExtras(i - 900) }),
    t: i / 60 + (i > 1000 ? 30 : 0),
  }));
  const copies = framesIn(mienOf(frames));
  expect(copies).toHaveLength(frames.length);
  expect(worstErrors(frames, copies)).toSatisfy(withinStatedErrors);
  expect(copies.map(({ tracking }) => tracking)).toEqual(frames.map(({ tracking }) => tracking));
});

test("a file of version 1 reads as it always has", () => {
  const { duration, performers, stage, voice } = readWebTake(
    readFileSync(new URL("version-1.mien", import.meta.url)),
    "",
  );
  const written = Array.from({ length: 90 }, (_, i) => gesturingFrame(i));
  expect(worstErrors(written, performers[0].frames(0))).toSatisfy(withinStatedErrors);
  expect([duration, performers[0].name, voice]).toEqual([89 / 60, "main", null]);
  expect(stage.map(({ t, state }) => [t, state.framing, state.background])).toEqual([
    [0, "bust", "#00ff00"],
    [1, "face", "#00ff00"],
  ]);
});

test("a take's performers, trim, shots and voice go into a .mien, and come back as a take", async () => {
  const hat = hatOf("props/hat.glb");
  const stage = (at, state) => ({ type: "stage", at, state: { ...DEFAULT_STAGE, look: "night", ...state } });
  const take = await takeOf({
    frames: timesOf(4).flatMap((t) => ["main", "anna"].map((performer) => clockFrame(t, { performer }))),
    events: [stage(0, {}), stage(0.5, { framing: "full" }), stage(2, { framing: "face", props: [hat] })],
    voice: [{ t: 0, samples: beeps(4, [0.3, 1.5, 3.2]) }],
  });
  await changeEdits(take, { trim: { from: 1, until: 3.5 } });
  const { path, warnings } = await convertTo("mien", take);
  expect(warnings).toEqual([expect.stringContaining('"props/hat.glb" stayed out')]);
  expect(await summarizeMotion(path)).toMatchObject({ kind: "mien", seconds: 2.5, performers: ["main", "anna"] });
  expect(splitMien(readFileSync(path)).header.stage[1]).toEqual({ t: 1, framing: "face" });
  expect(splitMien(readFileSync(path)).voice.length / 2.5).toBeLessThan(3300);

  const again = (await convertTo("mcap", path)).path;
  for (const file of [path, again]) {
    const { frames } = await readMotion(file, { performer: "anna" });
    expect([frames[60].t, frames[60].face[UNIT.jawOpen]]).toEqual(near([1, 0.2]));
    expect(beepTimes(await soundIn(file))).toEqual(near([0.5, 2.2]));
  }
  for (const file of [again, (await convertTo("mcap", take, { only: ["face"] })).path]) {
    const shots = (await (await openTake(file)).stage()).map(({ t, state }) => [t, state.framing, state.look]);
    expect(shots).toEqual([
      [0, "full", "night"],
      [1, "face", "night"],
    ]);
  }
  const later = await convertTo("wav", path, { from: 2 });
  expect(beepTimes(samplesOfWav(readFileSync(later.path)))).toEqual(near([0.2]));
  expect((await openMotion((await convertTo("mien", take, { voice: false })).path)).sound).toBeUndefined();
});

test("attached audio of another rate keeps its place, and its two channels", async () => {
  const take = await takeOf({ frames: timesOf(2).map((t) => clockFrame(t)) });
  const [left, right] = [[0.2], [1.2]].map((times) => new Int16Array(new Uint8Array(beeps(1.5, times, 44_100)).buffer));
  const stereo = Int16Array.from({ length: 2 * left.length }, (_, i) => (i % 2 ? right : left)[i >> 1]);
  writeFileSync(companionsOf(take).audio, wavOf(Buffer.from(stereo.buffer), { rate: 44_100, channels: 2 }));
  await changeEdits(take, { audio: { offset: 0.25 } });
  const samples = await soundIn((await convertTo("mien", take)).path);
  const heard = [0, 1].map((channel) => beepTimes(samples.filter((_, i) => i % 2 === channel)));
  expect(heard).toEqual([near([0.45]), near([1.45])]);
});

test("what is no whole .mien of this version, or is past a limit, is refused with the cause", async () => {
  const bytes = mienOf([movingFrame(0), movingFrame(1)]);
  const { header, body } = splitMien(bytes);
  const reading = (file) => () => readWebTake(file, "line.mien");
  expect(reading(Buffer.from("<!doctype html><title>Not found"))).toThrow(refusal("MIEN_INVALID", /not a \.mien/));
  expect(reading(bytes.subarray(0, -1))).toThrow(refusal("MIEN_INVALID", /should have/));
  expect(reading(joinMien(header, body, 2))).toThrow(refusal("MIEN_VERSION", /version 2/));
  for (const url of ["https://example.com/a.glb", "//example.com/a.glb", "/a.glb", "../a.glb", "a/../../b.glb"]) {
    const performers = [{ ...header.performers[0], avatar: { url, mapping: null } }];
    expect(reading(joinMien({ ...header, performers }, body)), url).toThrow(/beside the take/);
    expect(reading(joinMien({ ...header, stage: [{ t: 0, picture: url }] }, body)), url).toThrow(/beside the take/);
  }

  // A run of no bytes is 600 still frames, so a small file can claim millions.
  const run = Buffer.alloc(15);
  run.writeUInt16LE(600, 8);
  const runs = Buffer.concat(Array(2000).fill(run));
  const bomb = joinMien({ duration: 1, performers: [{ name: "main", bytes: runs.length }] }, runs);
  expect(reading(bomb)).toThrow(refusal("MIEN_TOO_LARGE"));
  expect(() => mienOf([createFrame("main", 0), createFrame("main", 3601)])).toThrow(refusal("MIEN_TOO_LARGE"));
  const huge = fileWith("huge.mien", bytes);
  truncateSync(huge, 2 ** 30);
  await expect(openMotion(huge)).rejects.toEqual(refusal("MIEN_TOO_LARGE"));
});

test("damage anywhere gives possible frames and sound, or a UserError", async () => {
  const frames = Array.from({ length: 20 }, (_, i) => ({ ...gesturingFrame(i), life: new Float32Array(6) }));
  const events = [{ type: "stage", at: 0, state: DEFAULT_STAGE }];
  const take = await takeOf({ frames, events, voice: [{ t: 0, samples: beeps(0.3, [0.1]) }] });
  const whole = readFileSync((await convertTo("mien", take)).path);
  const damage = (from, until) =>
    fc
      .array(fc.tuple(fc.integer({ min: from, max: until - 1 }), fc.nat(255)), { minLength: 1, maxLength: 4 })
      .map((changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, value] of changes) bytes[at] = value;
        return bytes;
      });
  const allowed = (error) => void expect(error).toBeInstanceOf(UserError);
  const voiceAt = whole.length - splitMien(whole).voice.length;
  const outcomes = new Set();
  fc.assert(
    fc.property(damage(0, voiceAt), (bytes) => {
      let numbers;
      try {
        numbers = framesIn(bytes).flatMap(({ t, face, hands }) => [t, ...face, ...(hands?.left ?? [])]);
      } catch (error) {
        allowed(error);
      }
      expect(numbers?.every(Number.isFinite)).not.toBe(false);
      outcomes.add(numbers ? "read" : "refused");
    }),
    { numRuns: 600 },
  );
  expect(outcomes.size).toBe(2);
  await fc.assert(
    fc.asyncProperty(damage(voiceAt, voiceAt + 400), (bytes) =>
      convertTo("wav", fileWith("line.mien", bytes)).then(() => {}, allowed),
    ),
    { numRuns: 60 },
  );
});

test("a stage with any value replaced is refused in words, or read as a whole stage", () => {
  const state = stageStateSchema.parse({
    shot: { name: "side", orbit: 60 },
    shots: { side: { orbit: 60 } },
    places: { main: { x: 1 } },
    picture: "room.png",
    props: [{ name: "hat", file: "hat.glb" }],
  });
  const { header, body } = splitMien(mienOf([movingFrame(0)]));
  const changes = [
    { t: 0, ...state },
    { t: 1, look: "night", light: { warmth: 1 } },
  ];
  const read = (stage) => {
    for (const change of readWebTake(joinMien({ ...header, stage }, body), "line.mien").stage) {
      expect(change).toEqual({ t: expect.any(Number), state: stageStateSchema.parse(change.state) });
    }
  };
  return expectReadOrRefused(damagedJson(changes), read, 300);
});
