import { UNIT } from "@mien/core";
import { defaultPerformerSettings, MICROPHONE } from "@mien/settings";
import { describe, expect, test } from "vitest";
import {
  beyondTakeError,
  collect,
  faceEvent,
  layerEvent,
  newTakePath,
  performed,
  plainFrame,
  takeOf,
  timesOf,
} from "../../../test/support/take-samples.ts";
import { frameAt, openTake, retune, retunedFrames, summarizeTake, writeTake } from "./index.ts";

const release = (at, name) => ({ type: "release", at, performer: "main", name, fade: 0 });
const settingsEvent = (at, settings) => ({ type: "settings", at, performer: "main", settings });
const ticks = (seconds) => timesOf(seconds).map((at) => ({ type: "tick", at: at + 0.004 }));
/** The nearest weight that a take keeps exactly. */
const kept = (weight) => Math.round(weight * 2 ** 15) / 2 ** 15;
const talk = timesOf(4).map((t) => faceEvent(t, { jawOpen: kept(0.4 + Math.sin(5 * t) / 4), browDownLeft: kept(0.3) }));
const smile = (at) => layerEvent(at, "smile", { mouthSmileLeft: 0.5 });
const show = [...talk, ...ticks(4), smile(0.5), release(1, "smile"), smile(2), release(3, "smile")];

async function retuned(take, options) {
  const path = newTakePath();
  const { state, blocks } = await retune(take, options);
  await writeTake(path, { slate: "again", state }, blocks);
  return openTake(path);
}

const unitAt = async (take, unit, t) => (await frameAt(take, "main", t)).face[UNIT[unit]];

describe("retuning", () => {
  test("with no change gives the recorded frames again", async () => {
    const take = await openTake(await takeOf(performed(show, {})));
    const [again, recorded] = [await collect(retunedFrames(take, {})), await collect(take.frames())];
    expect(recorded).toHaveLength(240);
    expect(beyondTakeError(recorded, again.map(plainFrame))).toEqual([]);
  });

  test("raw gives the source's values under the layers", async () => {
    const take = await openTake(await takeOf(performed(show, {})));
    const frames = await collect(retunedFrames(take, { raw: true }));
    expect(frames.map(({ face }) => face[UNIT.jawOpen])).toEqual(talk.map(({ frame }) => frame.units[UNIT.jawOpen]));
    expect(frames[150].face[UNIT.mouthSmileLeft]).toBe(0.5);
  });

  test("recalibrates, also where the take changed its settings midway", async () => {
    const take = await openTake(await takeOf(performed([...show, settingsEvent(1, defaultPerformerSettings())], {})));
    const main = defaultPerformerSettings();
    main.face.calibration = { neutral: { browDownLeft: kept(0.3) }, peak: {}, head: null, headPosition: null };
    const result = await retuned(take, { settings: { main } });
    expect(await unitAt(take, "browDownLeft", 2)).toBeCloseTo(0.3);
    expect([await unitAt(result, "browDownLeft", 0.2), await unitAt(result, "browDownLeft", 2)]).toEqual([0, 0]);
  });

  test("removes one firing of a cue and adds another", async () => {
    const take = await openTake(await takeOf(performed(show)));
    const { cues } = await summarizeTake(take);
    const { layer } = layerEvent(0, "puff", { cheekPuff: 1 });
    const result = await retuned(take, {
      removeCues: [cues[1]],
      addCues: [{ performer: "main", layer, from: 1.5, until: 2.5 }],
    });
    expect((await summarizeTake(result)).cues).toMatchObject([
      { name: "smile", from: 0.5, until: 1 },
      { name: "puff", from: 1.5, until: 2.5 },
    ]);
    expect([await unitAt(result, "mouthSmileLeft", 2.2), await unitAt(result, "cheekPuff", 2.2)]).toEqual([0, 1]);
  });

  test("starts from the layers that were on before the take, unless cues are left out", async () => {
    const take = await openTake(await takeOf({ events: talk }, { state: [smile(-20)] }));
    const first = async (options) => (await collect(retunedFrames(take, options)))[0].face[UNIT.mouthSmileLeft];
    expect([await first({}), await first({ removeCues: "all" })]).toEqual([0.5, 0]);
  });

  test("keeps what it knows of settings and events from another release", async () => {
    const settings = {
      mirror: true,
      wings: 2,
      face: { idle: "often", linkBlinks: true, tuning: { ears: { gain: 2 } } },
    };
    const state = [settingsEvent(-1, settings), { type: "weather", at: -1, performer: "main" }];
    const take = await openTake(await takeOf({}, { state }));
    const known = defaultPerformerSettings();
    expect(take.state).toEqual([
      settingsEvent(-1, {
        ...known,
        body: { ...known.body, life: 0 },
        mirror: true,
        face: { ...known.face, fitLids: false, linkBlinks: true },
      }),
    ]);
  });
});

test("a face that came after Record eases in from rest in a retune, as it did in the show", async () => {
  const around = ticks(2).map((tick) => ({ ...tick, at: tick.at - 1 }));
  const state = [settingsEvent(-2, defaultPerformerSettings()), ...around.filter(({ at }) => at < 0)];
  const faces = timesOf(1).map((t) => faceEvent(t + 0.02, { jawOpen: 1 }));
  const events = [...around.filter(({ at }) => at >= 0), ...faces].sort((a, b) => a.at - b.at);
  const frames = performed([...state, ...events], {}).frames.filter(({ t }) => t >= 0);
  const take = await openTake(await takeOf({ events, frames }, { state }));
  const jawAtFirst = (all) => all.find(({ t }) => t > 0.1).face[UNIT.jawOpen];
  expect(jawAtFirst(frames)).toBeLessThan(0.6);
  expect(jawAtFirst(await collect(retunedFrames(take, {})))).toBeCloseTo(jawAtFirst(frames), 3);
});

test("a summary has no gap for a body whose source had stopped before the take", async () => {
  const content = performed(timesOf(1).map((t) => faceEvent(t, {})));
  for (const { tracking } of content.frames) tracking.body = "lost";
  expect((await summarizeTake(await openTake(await takeOf(content)))).gaps).toEqual([]);
});

test("a summary does not name a microphone that was switched off before the take", async () => {
  const microphone = {
    type: "source",
    at: -9,
    performer: "main",
    source: MICROPHONE,
    name: "Microphone",
    swapSides: false,
    skeleton: null,
  };
  const { sources } = await summarizeTake(await openTake(await takeOf(performed(talk), { state: [microphone] })));
  expect(sources).toMatchObject([{ id: "phone" }]);
});

test("a summary has a take's sources, and the times when the face was lost or the phone silent", async () => {
  const faces = timesOf(6)
    .filter((t) => t < 3 || t >= 5)
    .map((t) => faceEvent(t, {}, { tracked: t < 1 || t >= 1.5 }));
  const source = {
    type: "source",
    at: -9,
    performer: "main",
    source: "phone",
    name: "Ada's",
    swapSides: false,
    skeleton: null,
  };
  const { gaps, sources } = await summarizeTake(
    await openTake(await takeOf(performed([...faces, ...ticks(6)]), { state: [source] })),
  );
  expect(sources).toEqual([
    {
      id: "phone",
      name: "Ada's",
      performer: "main",
      faceFrames: 240,
      bodyFrames: 0,
      handFrames: 0,
      tracks: ["face"],
      parts: null,
    },
  ]);
  const near = (t) => expect.closeTo(t, 1);
  expect(gaps).toMatchObject([
    { kind: "face", from: near(1), until: near(1.5) },
    { kind: "face", from: near(3), until: near(5) },
  ]);
});
