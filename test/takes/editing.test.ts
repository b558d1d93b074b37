import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFrame, JOINT, UNIT } from "@mien/core";
import { summarizeMotion } from "@mien/formats";
import {
  companionsOf,
  frameAt,
  inCaptureOrder,
  NO_EDITS,
  openTake,
  retunedFrames,
  summarizeTake,
  writeEdits,
} from "@mien/takes";
import { describe, expect, onTestFinished, test } from "vitest";
import { convertTo, framesOf, jsonFrames, jsonlFile } from "../formats/files.ts";
import { ARKIT_RECORDINGS, clipEvents, loadArkitClip } from "../support/body-clips.ts";
import { degreesBetween, rotationOf, turn } from "../support/body-motion.ts";
import { FACE_CAPTURES, faceCaptureEvents } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { faceLayer, largest, layerEvent, steps } from "../support/performance.ts";
import { runMien, startTestServer } from "../support/server.ts";
import { clockFrame, collect, faceEvent, performed, plainFrame, takeOf, timesOf } from "../support/take-samples.ts";
import { glitchesIn, POPS, withPops } from "./pops.ts";

async function edited(path, edits) {
  await writeEdits(path, { ...NO_EDITS, ...edits });
  return openTake(path);
}

const allFrames = async (take, range) => (await collect(take.frames(range))).map(plainFrame);
const outside = (frames, ...spans) => frames.filter(({ t }) => spans.every(([from, until]) => t < from || t > until));
const curveOf = (frames, unit) => frames.map(({ face }) => face[UNIT[unit]]);
const unitAt = async (take, unit, t) => (await frameAt(take, "main", t)).face[UNIT[unit]];
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));
const release = (at, name, owner) => ({ type: "release", at, performer: "main", name, owner, fade: 0.2 });
const smile = (options, owner) => ({
  ...faceLayer("smile", { mouthSmileLeft: 0.5 }, options),
  ...(owner && { owner }),
});

/** The jaw tells the time, but pops for three frames from 2 s. */
const isPop = (t) => t > 1.99 && t < 2.04;
const talk = timesOf(10).map((t) =>
  faceEvent(t, { jawOpen: isPop(t) ? 0.9 : t / 10, browDownLeft: isPop(t) ? 0.1 : 0 }),
);

describe("a repair", () => {
  test("is what a glitch's mark asks for, reaches every reader, and leaves all else as it was", async () => {
    const path = await takeOf(performed(talk), { raw: true });
    const bytes = readFileSync(path);
    const original = await openTake(path);
    const { glitches } = await summarizeTake(original);
    expect(glitches).toEqual([{ performer: "main", from: 1.9833, until: 2.05, parts: ["jaw"] }]);

    const take = await edited(path, { repairs: glitches });
    const copy = await openTake((await convertTo("mcap", path, { from: 1 })).path);
    const at = (frames, time) => frames.find(({ t }) => Math.abs(t - time) < 0.005);
    expect([
      await unitAt(take, "jawOpen", 2.02),
      at(await allFrames(take, { from: 2.01, until: 2.02 }), 2.017).face[UNIT.jawOpen],
      at(await collect(retunedFrames(take, { raw: false })), 2.017).face[UNIT.jawOpen],
      at(await framesOf(path, { raw: true }), 2.017).face.jawOpen,
      at(await framesOf((await convertTo("csv", path)).path), 2.017).face.jawOpen,
      await unitAt(copy, "jawOpen", 1.02),
      at(await collect(retunedFrames(copy, {})), 1.017).face[UNIT.jawOpen],
    ]).toEqual(near(Array(7).fill(0.2), 1));
    expect(await unitAt(take, "browDownLeft", 2.02)).toBeCloseTo(0.1);
    expect(outside(await allFrames(take), [1.99, 2.04])).toEqual(outside(await allFrames(original), [1.99, 2.04]));
    expect((await summarizeTake(take)).glitches).toEqual([]);
    expect(await allFrames(await edited(path, {}))).toEqual(await allFrames(original));
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test("touches one performer's named parts, holds at the take's end, and is the same from any seek", async () => {
    const wavy = (t, performer) => {
      const frame = clockFrame(t + Math.sin(9 * t) / 2 + 1, { performer, body: true });
      return { ...frame, t, extras: { blush: 0.5 + Math.sin(9 * t) / 4 } };
    };
    const path = await takeOf({ frames: timesOf(9).flatMap((t) => [wavy(t, "main"), wavy(t, "anna")]) });
    const original = await allFrames(await openTake(path));
    const repairs = [
      [1, 3, "ARM_LEFT"],
      [2.5, 5, "ARM_LEFT"],
      [4, 6, "head"],
      [8, 20, "extras"],
    ];
    const take = await edited(path, {
      repairs: repairs.map(([from, until, part]) => ({ performer: "anna", from, until, parts: [part] })),
    });
    const frames = await allFrames(take);
    const of = (all, name) => all.filter(({ performer }) => performer === name);
    expect(of(frames, "main")).toEqual(of(original, "main"));
    const anna = of(frames, "anna");
    expect(curveOf(anna, "jawOpen")).toEqual(curveOf(of(original, "anna"), "jawOpen"));
    const jerk = (sines) => largest(steps(steps(sines.map(([sine, cosine]) => Math.atan2(sine, cosine)))));
    const shoulder = ({ body }) => body.rotations.subarray(4 * JOINT.shoulder_left + 2);
    expect(jerk(anna.slice(150, 301).map(shoulder))).toBeLessThan(1e-4);
    expect(jerk(anna.slice(240, 361).map(({ head }) => [head[1], head[3]]))).toBeLessThan(1e-4);
    expect(anna.at(-1).extras).toEqual(anna[480].extras);
    for (const from of [2, 4.5, 5.9, 8.9]) {
      expect(await allFrames(take, { from, until: from + 0.05 })).toEqual(
        frames.filter(({ t }) => t >= from && t <= from + 0.05),
      );
    }
  });
});

describe("cue edits", () => {
  const show = [...talk, layerEvent(3, smile()), release(4, "smile"), layerEvent(8, smile()), release(9, "smile")];

  test("move, remove and add cues as if they had been performed so, and keep their ids", async () => {
    const path = await takeOf(performed(show, {}));
    const original = await openTake(path);
    const [first, second] = (await summarizeTake(original)).cues;
    const layer = { ...faceLayer("gape", { jawOpen: 1 }, { mode: "override" }), extras: { blush: 1 } };
    const take = await edited(path, {
      cues: [
        { id: first.id, from: 5, until: 5.5 },
        { id: second.id, removed: true },
        { id: "new", performer: "main", from: 0, until: 1, layer },
      ],
    });
    expect((await summarizeTake(take)).cues).toMatchObject([
      { id: "new", name: "gape", from: 0, until: 1 },
      { id: first.id, name: "smile", from: 5, until: 5.5 },
    ]);

    const wanted = performed(
      [layerEvent(0, layer), ...talk, release(1, "gape"), layerEvent(5, smile()), release(5.5, "smile")],
      {},
    ).frames;
    const frames = await allFrames(take);
    const copy = await openTake((await convertTo("mcap", path)).path);
    for (const given of [
      frames,
      await collect(retunedFrames(take, {})),
      await allFrames(copy),
      await collect(retunedFrames(copy, {})),
    ]) {
      for (const unit of ["jawOpen", "mouthSmileLeft"])
        expect(curveOf(given, unit)).toEqual(near(curveOf(wanted, unit)));
      expect([given[30].extras, given[90].extras]).toEqual([{ blush: 1 }, null]);
    }
    const spans = [
      [0, 1.2],
      [3, 4.2],
      [5, 5.7],
      [8, 9.2],
    ];
    expect(outside(frames, ...spans)).toEqual(outside(await allFrames(original), ...spans));
    expect(await unitAt(take, "mouthSmileLeft", 5.6)).toBeCloseTo(0.25, 3);
  });

  test("show a covered cue when the one over it goes, and tell owners apart", async () => {
    const low = (weight) => smile({ weight }, "mix:sly");
    const stack = [
      layerEvent(1, low(0.8)),
      layerEvent(3, low(0)),
      layerEvent(3.0001, smile({}, "cue:grin")),
      release(5, "smile", "cue:grin"),
      layerEvent(5.0001, low(0.8)),
      release(7, "smile", "mix:sly"),
    ];
    const path = await takeOf(performed([...talk, ...stack]), { raw: true });
    const original = await openTake(path);
    const [under, over] = (await summarizeTake(original)).cues;
    const smiles = (frames) => [2, 3.1, 4, 5.1, 6].map((t) => frames[Math.round(60 * t)].face[UNIT.mouthSmileLeft]);
    const { id, ...byHand } = over;
    expect(smiles(await collect(retunedFrames(original, { removeCues: [byHand] })))).toEqual(
      near([0.4, 0.4, 0.4, 0.4, 0.4]),
    );
    expect(smiles(await collect(retunedFrames(original, { removeCues: [{ ...byHand, owner: "cue:other" }] })))).toEqual(
      near([0.4, 0.45, 0.5, 0.45, 0.4], 2),
    );
    expect(smiles(await allFrames(await edited(path, { cues: [{ id, removed: true }] })))).toEqual(
      near([0.4, 0.4, 0.4, 0.4, 0.4]),
    );
    expect(smiles(await allFrames(await edited(path, { cues: [{ id: under.id, removed: true }] })))).toEqual(
      near([0, 0.25, 0.5, 0.25, 0], 2),
    );
  });

  test("keep one firing whole when another is moved into it", async () => {
    const path = await takeOf(performed(show), { raw: true });
    const [first] = (await summarizeTake(await openTake(path))).cues;
    const take = await edited(path, { cues: [{ id: first.id, from: 8.3, until: 8.5 }] });
    expect(curveOf(await allFrames(take, { from: 8.21, until: 8.99 }), "mouthSmileLeft")).toEqual(
      near(Array(47).fill(0.5), 1),
    );
  });

  test("say so where a take that was played back hides one that was moved there", async () => {
    const played = timesOf(4).map((t) => ({
      type: "playback",
      at: t + 0.001,
      performer: "main",
      frame: clockFrame(t),
      live: ["brow"],
    }));
    const cue = [layerEvent(8, smile()), release(9, "smile")];
    const path = await takeOf(performed([...talk, ...cue, ...played, { ...played[0], at: 4, frame: null }]), {
      raw: true,
    });
    const [{ id }] = await (await openTake(path)).cues();
    const warningsOf = async (edit) => (await summarizeTake(await edited(path, { cues: [edit] }))).warnings;
    expect(await warningsOf({ id, from: 1, until: 2 })).toEqual([expect.stringMatching(/"smile".*only.*brow/)]);
    expect(await warningsOf({ id, from: 6, until: 7 })).toEqual([]);
    expect(await warningsOf({ id: "new", performer: "main", from: 1, until: 2, layer: smile() })).toEqual([]);
  });

  test("are set over HTTP by the library's names, are undone by the list before, and outlive a retune", async () => {
    const server = await startTestServer({ raw: true });
    onTestFinished(() => server.close());
    await takeOf(performed(talk), { raw: true, path: join(server.dir, "takes", "one.mcap") });
    const { glitches } = await server.call("GET", "/takes/one");
    const { cues } = await server.call("PATCH", "/takes/one", {
      repairs: glitches,
      cues: [{ asset: "smile", from: 5, until: 6 }],
    });
    expect(cues).toMatchObject([
      { id: expect.any(String), layer: { name: "smile", units: { mouthSmileLeft: expect.any(Number) } } },
    ]);
    await server.call("PATCH", "/takes/one", { cues: [{ ...cues[0], from: 7, until: 8 }] });
    const { name } = await server.call("POST", "/takes/one/retune", {});
    const curve = async (take, unit) =>
      (await server.call("GET", `/takes/${take}/timeline?unit=${unit}&steps=10`)).unit;
    for (const take of ["one", name]) {
      expect(await server.call("GET", `/takes/${take}`)).toMatchObject({
        glitches: [],
        cues: [{ name: "smile", from: 7, until: 8 }],
      });
      expect((await curve(take, "jawOpen"))[2]).toBeCloseTo(0.3, 1);
      expect((await curve(take, "mouthSmileLeft")).map((peak) => Number(peak > 0.2)).join("")).toBe("0000000110");
    }
    await server.call("PATCH", "/takes/one", { repairs: [], cues: [] });
    expect(await server.call("GET", "/takes/one")).toMatchObject({ glitches, cues: [] });
    expect(JSON.parse(readFileSync(companionsOf(join(server.dir, "takes", "one.mcap")).edits)).version).toBe(1);
  });
});

test("an edits file of version 1 opens whole", async () => {
  const path = await takeOf(performed(talk));
  const edits = {
    notes: "good",
    star: true,
    trim: { from: 1, until: 2 },
    markers: [{ t: 1, label: "go" }],
    audio: null,
  };
  writeFileSync(companionsOf(path).edits, JSON.stringify({ version: 1, ...edits }));
  expect((await openTake(path)).edits).toEqual({ ...edits, repairs: [], cues: [] });
});

test("mien check marks a three-frame pop of the jaw in any motion file", async () => {
  const file = jsonlFile(jsonFrames(3, 60, (t) => ({ face: { jawOpen: isPop(t) ? 0.6 : 0.1 } })));
  expect(await runMien(["check", file])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1.98 to 2.05 s: jaw"),
    stderr: expect.stringContaining("1 likely pop"),
  });
  expect((await summarizeMotion((await convertTo("csv", file)).path)).glitches).toMatchObject([{ parts: ["jaw"] }]);
});

test("few blocks are held of a file whose clock stands still, though each has just one frame", async () => {
  const face = new Float32Array(2 ** 20).subarray(0, 52);
  let read = 0;
  async function* blocks() {
    while (++read < 5000) yield { end: 0, frames: [{ ...createFrame("main", 1 + read / 1e4), face }] };
  }
  await inCaptureOrder(blocks(), {}).next();
  expect(read).toBeLessThan(40);
});

describeWith(["data"], "on real captures", () => {
  test("a pose cue leaves a walking body where it was, with no jump at its edges or after a seek", async () => {
    const events = clipEvents(loadArkitClip(ARKIT_RECORDINGS[0]));
    const path = await takeOf(performed(events, {}));
    const original = await allFrames(await openTake(path));
    const bent = turn(0, -90);
    const layer = {
      kind: "pose",
      name: "pose:bend",
      pose: { joints: { elbow_left: bent.toArray() } },
      weight: 1,
      mode: "override",
      fade: 0.5,
      mask: null,
    };
    const take = await edited(path, { cues: [{ id: "bend", performer: "main", from: 6, until: 12, layer }] });
    const frames = await allFrames(take);
    expect(frames.map(({ body }) => body.position)).toEqual(original.map(({ body }) => body.position));
    expect(outside(frames, [6, 12.5])).toEqual(outside(original, [6, 12.5]));
    const elbow = ({ body }) => rotationOf(body, "elbow_left");
    const added = frames.map((frame, index) => degreesBetween(elbow(frame), elbow(original[index])));
    for (const edge of [6, 12.5])
      expect(largest(added.filter((_, index) => Math.abs(frames[index].t - edge) < 0.02))).toBeLessThan(1);
    for (const t of [7, 9, 11]) expect(degreesBetween(elbow(await frameAt(take, "main", t)), bent)).toBeLessThan(0.5);
  });

  test("pops are marked, and blinks and speech are not", async () => {
    let [found, made] = [0, 0];
    for (const name of FACE_CAPTURES) {
      const events = await faceCaptureEvents(name);
      expect(glitchesIn(events, { raw: true })).toEqual([]);
      const { log, pops } = withPops(events, POPS.unit("jawOpen"));
      const glitches = glitchesIn(log, {});
      found += pops.filter((pop) => glitches.some(({ from, until }) => from < pop.from && until > pop.until)).length;
      made += pops.length;
    }
    expect(found / made).toBeGreaterThan(0.95);
  });

  test.each([
    ["head", POPS.head, () => faceCaptureEvents("speech-with-head")],
    ["ARM_LEFT", POPS.joint(21), () => clipEvents(loadArkitClip("arkit-2020-squat-anchor.json"))],
  ])("pops of the %s are marked with that part", async (part, spoil, load) => {
    const { log, pops } = withPops(await load(), spoil);
    expect(glitchesIn(log, { raw: true }).map(({ parts }) => parts)).toEqual(pops.map(() => [part]));
  });
});
