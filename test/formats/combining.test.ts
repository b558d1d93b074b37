import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { JOINT, UNIT } from "@mien/core";
import { convert } from "@mien/formats";
import { companionsOf, frameAt, NO_EDITS, openTake, retunedFrames, summarizeTake, writeEdits } from "@mien/takes";
import { Quaternion } from "three";
import { describe, expect, test } from "vitest";
import { CLI } from "../support/paths.ts";
import { runMien } from "../support/server.ts";
import {
  clockFrame,
  collect,
  countingSamples,
  faceEvent,
  performed,
  samplesOfWav,
  takeOf,
  timesOf,
  wavOf,
} from "../support/take-samples.ts";
import { convertTo, fileWith, framesOf, jsonFrames, jsonlFile, linesOf, newPath } from "./files.ts";

const avatar = join(dirname(CLI), "character.glb");
const about = (axis, angle) =>
  [0, 1, 2].map((each) => (each === axis ? Math.sin(angle / 2) : 0)).concat(Math.cos(angle / 2));
const faceFile = () =>
  jsonlFile(jsonFrames(4, 30, (t) => ({ face: { jawOpen: t / 4, browInnerUp: 0.5 }, head: about(1, 0.6) })));
const bodyFile = () => jsonlFile(jsonFrames(2, 20, (t) => ({ body: { joints: { elbow_left: about(2, t / 2) } } })));
const angleOf = (rotation) => 2 * Math.acos(Math.min(1, rotation[3]));

describe("--with", () => {
  test("puts a body under a face, later by its offset, and holds it where it ends", async () => {
    const output = newPath("both.jsonl");
    const run = await runMien(["convert", faceFile(), output, "--with", `${bodyFile()}@1,5`]);
    expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining("covers only 1.50 to 3.50 s") });
    const frames = linesOf(output).map((line) => JSON.parse(line));
    expect(frames).toHaveLength(121);
    expect([30, 75, 120].map((index) => angleOf(frames[index].body.joints.elbow_left ?? [0, 0, 0, 1]))).toEqual(
      [0, 0.5, 1].map((angle) => expect.closeTo(angle, 2)),
    );
    const { face, body, tracking } = frames[60];
    expect([face.jawOpen, tracking]).toEqual([0.5, { face: "live", body: "live" }]);
    const neck = ["neck_base", "neck_top", "head"].reduce(
      (sum, id) => sum.multiply(new Quaternion(...body.joints[id])),
      new Quaternion(),
    );
    expect(neck.angleTo(new Quaternion(...about(1, 0.6)))).toBeLessThan(0.02);
  });

  test("replaces what the input has only if the parts are named", async () => {
    const path = jsonlFile(jsonFrames(4, 10, () => ({ face: { jawOpen: 1 } })));
    expect((await convertTo("jsonl", faceFile(), { with: path })).warnings).toEqual([
      expect.stringContaining("no part that the input lacks"),
    ]);
    expect((await framesOf(faceFile(), { with: { path, parts: ["jaw"] } }))[9].face).toEqual({
      jawOpen: 1,
      browInnerUp: 0.5,
    });
  });

  test("never replaces the second file", async () => {
    const second = bodyFile();
    await expect(convert(faceFile(), second, { with: second, force: true })).rejects.toMatchObject({
      code: "OUTPUT_IS_INPUT",
    });
  });

  test("makes a take with the voice, markers and warnings of its takes, whose log gives its frames again", async () => {
    const voice = [0, 1, 2].map((t) => ({ t, samples: countingSamples(48_000 * t, 48_000) }));
    const frames = timesOf(3).map((t) => clockFrame(t));
    const face = await takeOf(
      { frames, voice, markers: [{ t: 0.5, label: "go" }] },
      { warnings: ["The phone was behind."] },
    );
    const options = { with: { path: face, offset: 0.25 } };
    const { path, warnings } = await convertTo("mcap", bodyFile(), options);
    expect(warnings).toContainEqual(expect.stringContaining("The phone was behind."));
    const take = await openTake(path);
    expect(await summarizeTake(take)).toMatchObject({
      markers: [{ t: 0.75, label: "go" }],
      warnings: ["The phone was behind. In this take, that is 0.25 s later."],
    });
    for (const wav of [await convertTo("wav", path), await convertTo("wav", bodyFile(), options)]) {
      expect([...samplesOfWav(readFileSync(wav.path)).subarray(11_999, 12_002)]).toEqual([0, 1, 2]);
    }
    const again = (await collect(retunedFrames(take, {}))).find(({ t }) => Math.abs(t - 1.25) < 0.01);
    for (const frame of [await frameAt(take, "main", 1.25), again]) {
      expect(frame.face[UNIT.jawOpen]).toBeCloseTo(0.1, 3);
      expect(angleOf(frame.body.rotations.subarray(4 * JOINT.elbow_left))).toBeCloseTo(0.625, 2);
    }
  });
});

describe("--only", () => {
  async function keyed(extension, only) {
    const { path } = await convertTo(extension, faceFile(), { with: bodyFile(), only, avatar });
    const [animation] = (await new NodeIO().readBinary(readFileSync(path))).getRoot().listAnimations();
    return animation
      .listChannels()
      .map((channel) => `${channel.getTargetNode().getName()} ${channel.getTargetPath()}`)
      .join();
  }

  test("leaves the other parts without keys", async () => {
    const [upper, lower] = [await keyed("glb", ["face", "head"]), await keyed("glb", ["body"])];
    expect(upper).toMatch(/head rotation.*weights/);
    expect(upper).not.toMatch(/elbow|pelvis|spine|thumb/);
    expect(lower).toMatch(/elbow_left rotation/);
    expect(lower).not.toMatch(/weights|thumb|eye/);
    expect(await keyed("vrma", ["ARM_LEFT"])).toMatch(/^(left\w+ rotation,?)+$/);
  });

  test("empties the other parts of a frame, and refuses a name that is no part", async () => {
    const [frame] = await framesOf(faceFile(), { with: bodyFile(), only: ["brow"], from: 1 });
    expect([frame.face, frame.head, frame.body]).toEqual([{ browInnerUp: 0.5 }, undefined, undefined]);
    const run = await runMien(["convert", faceFile(), newPath("out.csv"), "--only", "face,nose_hair"]);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('"nose_hair" is no part') });
  });
});

describe("--into", () => {
  test("converts every file that it can, and fails if one could not be", async () => {
    const into = newPath("out");
    const inputs = [fileWith("bad.csv", "oops"), fileWith("a.b.jsonl", readFileSync(bodyFile())), faceFile()];
    const run = await runMien(["convert", ...inputs, "--into", into, "--format", "glb"]);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("bad.csv") });
    expect(readdirSync(into)).toEqual(["a.b.glb", "motion.glb"]);
  });

  test.each(["", "line (*.jsonl"])("finds the files of a folder and %j, and ends with what failed", async (pattern) => {
    const [folder, into] = [dirname(fileWith("notes.txt", "Read me")), newPath("out")];
    for (const name of ["line (10).jsonl", "line (2).JSONL"]) copyFileSync(faceFile(), join(folder, name));
    for (const name of ["line (1).jsonl", "._line (2).jsonl"]) writeFileSync(join(folder, name), "oops");
    const run = await runMien(["convert", join(folder, pattern), "--into", into, "--format", "csv"]);
    expect(run.stdout).toMatch(/^Wrote .*line \(2\)\.csv.*\nWrote .*line \(10\)\.csv.*\n$/);
    expect(run.stderr).toMatch(/\n1 of 3 files failed.*line \(1\)\.jsonl\.\n$/);
  });

  test("writes nothing if two would get one name", async () => {
    const into = newPath("out");
    const run = await runMien(["convert", faceFile(), bodyFile(), "--into", into, "--format", "csv", "--force"]);
    expect([run.code, run.stderr, existsSync(into)]).toEqual([1, expect.stringContaining("would both be"), false]);
  });
});

describe("a conversion", () => {
  test("tells of a take's timing warnings in every format, and a copy keeps them and its lead-in", async () => {
    const state = [faceEvent(-0.5, { jawOpen: 1 })];
    const content = {
      ...performed(timesOf(1).map((t) => faceEvent(t, {}))),
      voice: [{ t: 0, samples: countingSamples(0, 480) }],
    };
    const take = await takeOf(content, { state, warnings: ["The phone was behind."] });
    for (const format of ["csv", "jsonl", "bvh", "vrma", "glb", "wav", "mcap"]) {
      expect((await convertTo(format, take, { avatar })).warnings).toContain("The phone was behind.");
    }
    expect(await openTake((await convertTo("mcap", take)).path)).toMatchObject({
      doubts: ["The phone was behind."],
      leadIn: [{ type: "face", at: -0.5 }],
    });
    expect((await openTake((await convertTo("mcap", take, { from: 0.5 })).path)).leadIn).toEqual([]);
  });

  test("onto an old take's name gives a clean take, and keeps the old companions under another", async () => {
    const { path } = await convertTo("mcap", faceFile());
    const sound = wavOf(countingSamples(0, 100));
    for (const number of [1, 2]) {
      await writeEdits(path, {
        ...NO_EDITS,
        notes: `note ${number}`,
        trim: { from: 1, until: 2 },
        audio: { offset: 0 },
      });
      writeFileSync(companionsOf(path).audio, sound);
      await convert(bodyFile(), path, { force: true });
      expect((await openTake(path)).edits).toEqual(NO_EDITS);
    }
    const aside = (name) => readFileSync(join(dirname(path), `out.replaced-${name}`));
    expect([1, 2].map((number) => JSON.parse(aside(`${number}.edits.json`)).notes)).toEqual(["note 1", "note 2"]);
    expect(aside("1.audio.wav")).toEqual(sound);
  });

  test.each([
    [24, 24],
    [23.976, 24],
    [25, 25],
    [30, 60],
  ])("at %d fps has a timecode that counts %d, also after another", async (fps, rate) => {
    const first = await convertTo("csv", faceFile(), { fps });
    const second = await convertTo("csv", first.path);
    const counts = linesOf(second.path)
      .slice(1)
      .map((line) => Number(line.split(/[:,]/)[3]));
    expect(Math.max(...counts)).toBeCloseTo(rate - rate / Math.round(fps), 0);
    expect(second.seconds).toBeCloseTo(first.seconds, 3);
  });

  test.each(["glb", "csv", "mcap", "bvh"])("of 22 hours at 1,000 fps to %s is refused", async (format) => {
    const csv = fileWith(
      "long.csv",
      `seconds,jawOpen\n${timesOf(22 * 3600, 1 / 300)
        .map((t) => `${Math.round(t)},0.5\n`)
        .join("")}`,
    );
    await expect(convertTo(format, csv, { fps: 1000, avatar })).rejects.toMatchObject({ code: "TOO_MANY_FRAMES" });
  });

  test("to CSV warns of a take with a body alone, whose eyes blink by themselves", async () => {
    const take = await openTake(
      (await convertTo("mcap", jsonlFile(jsonFrames(12, 20, () => ({ body: { joints: {} } }))))).path,
    );
    const events = (
      await collect(
        (async function* () {
          for await (const block of take.blocks()) yield block.events;
        })(),
      )
    ).filter(({ type }) => type !== "settings");
    const live = performed(events, {});
    expect(live.frames.some(({ face }) => face[UNIT.eyeBlinkLeft] > 0.5)).toBe(true);
    const body = await takeOf(live);
    expect((await convertTo("csv", body)).warnings).toEqual([expect.stringContaining("no face")]);
    expect((await framesOf(body, { with: faceFile() }))[40].face.jawOpen).toBeCloseTo(0.5, 2);
  });

  test("to GLB warns of an avatar with no face", async () => {
    const io = new NodeIO();
    const document = await io.read(avatar);
    for (const mesh of document.getRoot().listMeshes()) {
      for (const primitive of mesh.setWeights([]).setExtras({}).listPrimitives())
        for (const target of primitive.listTargets()) target.dispose();
    }
    const faceless = fileWith("faceless.glb", await io.writeBinary(document));
    expect((await convertTo("glb", faceFile(), { avatar: faceless })).warnings).toEqual([
      expect.stringContaining("no face shapes"),
    ]);
  });
});
