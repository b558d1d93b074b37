import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { median, UNIT } from "@mien/core";
import { unpackFrames } from "@mien/stream";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { every60Hz } from "../support/phones.ts";
import { startTestServer } from "../support/server.ts";
import { watchMessages } from "../support/stream-client.ts";
import {
  countingSamples,
  faceEvent,
  performed,
  samplesOfWav,
  takeOf,
  timesOf,
  wavOf,
} from "../support/take-samples.ts";
import { connectPhone, faceMessages } from "./phone.ts";

const PLAYBACK = "/performers/main/playback";
let server;
let phone;
let count = 0;
beforeAll(async () => {
  server = await startTestServer({ raw: true });
  phone = await connectPhone(server);
  phone.play(faceMessages(300, () => ({ browInnerUp: 0.75, mouthPucker: 0.5 })));
});
afterEach(() => server.call("DELETE", PLAYBACK));
afterAll(() => {
  phone.close();
  return server.close();
});

/** Ten seconds in which the jaw and the voice tell the time. */
async function newTake(trim = null) {
  const name = `old-${++count}`;
  const voice = [{ t: 0, samples: countingSamples(0, 480_000) }];
  const markers = [0.5, 2.25, 9].map((t) => ({ t, label: `at ${t}` }));
  const content = performed(timesOf(10).map((t) => faceEvent(t, { jawOpen: t / 10 })));
  await takeOf({ ...content, voice, markers }, { path: join(server.dir, "takes", `${name}.mcap`), raw: true });
  await server.call("PATCH", `/takes/${name}`, { trim });
  return name;
}

async function exported(name, query = "") {
  const lines = String(await server.call("GET", `/takes/${name}/export?format=jsonl${query}`));
  return lines.trim().split("\n").map(JSON.parse);
}

const isLive = ({ face }) => Math.abs(face.mouthPucker - 0.5) < 0.01 && !face.jawOpen;
const shown = () => server.status().performers[0];

async function openStudio(id) {
  const socket = new WebSocket(`${server.api.replace("http", "ws")}/live?token=${server.token}&studio=${id}`);
  onTestFinished(() => socket.terminate());
  await once(socket, "message");
  return socket;
}

describe("review", () => {
  test("gives a span's frames with their edits, in few bytes", async () => {
    const name = await newTake({ from: 4, until: 5 });
    const cues = [{ asset: "smile", from: 2.5, until: 4, fade: 0 }];
    await server.call("PATCH", `/takes/${name}`, { cues });
    const bytes = await server.call("GET", `/takes/${name}/frames?from=2&until=3`);
    const frames = unpackFrames(bytes);
    expect(frames[0].t).toBeLessThan(2);
    expect(frames.at(-1).t).toBeGreaterThan(3);
    expect(frames.filter(({ t }) => t > 1.99 && t < 2.99)).toHaveLength(60);
    for (const { t, face } of frames.filter(({ t }) => t < 2.49)) expect(face[UNIT.jawOpen]).toBeCloseTo(t / 10, 2);
    expect(frames[0].face[UNIT.mouthSmileLeft]).toBe(0);
    expect(frames.at(-1).face[UNIT.mouthSmileLeft]).toBeGreaterThan(0.3);
    expect(bytes.length / frames.length).toBeLessThan(30);

    const pastTheEnd = unpackFrames(await server.call("GET", `/takes/${name}/frames?from=50`));
    expect(pastTheEnd.at(-1).t).toBeCloseTo(599 / 60, 2);
    expect((await server.request("GET", `/takes/${name}/frames?until=61`)).body.code).toBe("SPAN_INVALID");
  });

  test("reaches neither a viewer nor a recording", async () => {
    const take = await newTake();
    await expect.poll(() => shown().tracking.face).toBe("live");
    const viewer = await watchMessages(`${server.stream}&format=json`);
    const { name } = await server.call("POST", "/record/start");
    for (const at of [9, 2, 5]) {
      await server.call("GET", `/takes/${take}/frames?from=${at}&until=${at}`);
      await server.call("GET", `/takes/${take}/frame?at=${at}`);
      await server.call("POST", "/snapshots", { take, at, save: false });
      await setTimeout(100);
    }
    await server.call("POST", "/record/stop");
    const seen = viewer.text.filter(({ type }) => type === "frame");
    for (const frames of [seen, await exported(name)]) {
      expect(frames.length).toBeGreaterThan(10);
      expect(frames.filter((frame) => !isLive(frame))).toEqual([]);
    }
  });
});

describe("air", () => {
  test("is live again when a studio's take ends, while a script's waits on its last frame", async () => {
    const take = await newTake({ from: 2, until: 2.3 });
    await openStudio("desk");
    await server.call("PUT", "/performers/other/playback", { take });
    onTestFinished(() => server.call("DELETE", "/performers/other"));
    expect(await server.call("PUT", PLAYBACK, { take, studio: "desk" })).toMatchObject({ take, studio: "desk" });
    await expect
      .poll(() => server.status().playback)
      .toMatchObject([{ performer: "other", studio: null, paused: true }]);
    await expect.poll(() => isLive({ face: shown().face.final })).toBe(true);
  });

  test("is live again when the studio goes, but not when it only reconnects", async () => {
    const take = await newTake();
    const [gone, reconnecting] = [await openStudio("gone"), await openStudio("back")];
    await server.call("PUT", "/performers/other/playback", { take, paused: true, studio: "back" });
    onTestFinished(() => server.call("DELETE", "/performers/other"));
    await server.call("PUT", PLAYBACK, { take, t: 5, paused: true, studio: "gone" });
    expect(shown().face.final.jawOpen).toBeCloseTo(0.5, 2);
    reconnecting.terminate();
    await setTimeout(50);
    await openStudio("back");
    gone.terminate();
    await expect.poll(() => server.status().playback).toMatchObject([{ studio: "back" }]);
    await expect.poll(() => isLive({ face: shown().face.final })).toBe(true);
  });

  test("costs no performance: a retune and an export have it back", async () => {
    await server.call("PUT", PLAYBACK, { take: await newTake(), t: 5, paused: true });
    const { name } = await server.call("POST", "/record/start");
    await setTimeout(500);
    expect((await server.call("POST", "/record/stop")).warnings).toContainEqual(expect.stringMatching(/was on air/));
    const kept = await server.call("POST", "/record/keep");
    expect(kept.warnings).toContainEqual(expect.stringMatching(/was on air/));
    expect((await exported(name)).some(isLive)).toBe(false);
    expect((await server.call("GET", `/takes/${name}`)).playback).toMatchObject([
      { performer: "main", from: 0, live: [] },
    ]);

    const retuned = await server.call("POST", `/takes/${name}/retune`, { playback: false });
    for (const frames of [await exported(retuned.name), await exported(name, "&playback=false")]) {
      expect(frames.length).toBeGreaterThan(10);
      expect(frames.filter((frame) => !isLive(frame))).toEqual([]);
    }
    expect(isLive((await exported(kept.name, "&playback=false&performer=main")).at(-1))).toBe(true);
  });

  test("carries on in a take that is renamed", async () => {
    const take = await newTake({ from: 2, until: 2.1 });
    await server.call("PUT", PLAYBACK, { take, loop: true });
    await server.call("PATCH", `/takes/${take}`, { name: "keepers/on air" });
    await setTimeout(250);
    expect(server.status().playback).toMatchObject([{ take: "keepers/on air", paused: false }]);
    await server.call("PATCH", PLAYBACK, { t: 8, paused: true });
    expect(shown().face.final.jawOpen).toBeCloseTo(0.8, 2);
    expect(server.notices.filter(({ level }) => level === "error")).toEqual([]);
  });
});

describe("performing over a take", () => {
  const over = (take, more) => server.call("POST", "/record/over", { take, live: ["brow"], ...more });
  const finished = () => expect.poll(() => server.status().recording).toMatchObject({ state: "idle", over: null });

  test("counts in, records in step to its end with its voice and markers, and goes back to live", async () => {
    const take = await newTake({ from: 2, until: 3 });
    const { name } = await over(take, { countIn: 0.4 });
    expect(server.status()).toMatchObject({
      recording: { state: "counting", over: { take, performer: "main" } },
      playback: [{ t: 2, paused: true }],
    });
    expect((await server.request("PATCH", PLAYBACK, { t: 5 })).body.code).toBe("PLAYBACK_BUSY");
    expect((await server.request("DELETE", `/takes/${take}`)).body.code).toBe("TAKE_IN_USE");
    await finished();
    expect(server.status()).toMatchObject({ playback: [], recording: { last: { name: `${take}-over` } } });

    const frames = await exported(name);
    expect(frames[0].face.jawOpen).toBeCloseTo(0.2, 3);
    expect(frames.at(-1).face.jawOpen).toBeCloseTo(0.3, 2);
    const lags = frames.map(({ t, face }) => Math.abs(t - (10 * face.jawOpen - 2))).sort((a, b) => a - b);
    expect(lags[lags.length >> 1]).toBeLessThan(1 / 60);
    for (const { face } of frames) {
      expect(face.browInnerUp).toBeCloseTo(0.75, 2);
      expect(face.mouthPucker).toBeUndefined();
    }
    const details = await server.call("GET", `/takes/${name}`);
    expect(details.markers).toEqual([{ t: 0.25, label: "at 2.25" }]);
    const voice = samplesOfWav(await server.call("GET", `/takes/${name}/audio`));
    expect([voice[0], voice[40_000]]).toEqual([1 + (96_000 % 30_000), 1 + (136_000 % 30_000)]);

    expect(details.retuneWarnings).toEqual([expect.stringMatching(/changes only brow of "main"/)]);
    const retuned = await server.call("POST", `/takes/${name}/retune`, { settings: "current" });
    expect(retuned.warnings).toEqual(expect.arrayContaining(details.retuneWarnings));

    const fresh = await server.call("POST", "/record/start");
    await setTimeout(200);
    await server.call("POST", "/record/stop");
    expect((await exported(fresh.name)).filter((frame) => !isLive(frame))).toEqual([]);
  });

  test.each([
    ["keeps the old sound under a quiet microphone", "jaw", 100, 3000],
    ["mixes in a voice that speaks this time", "brow", 8000, 11_000],
    ["has that voice alone if the mouth was live too", "jaw", 8000, 8000],
  ])("%s", async (_, part, level, heard) => {
    const take = await newTake({ from: 2, until: 3.5 });
    await server.call("PUT", `/takes/${take}/audio`, wavOf(Buffer.from(new Int16Array(80_000).fill(3000).buffer)));
    const microphone = new WebSocket(`${server.api.replace("http", "ws")}/voice?token=${server.token}`);
    onTestFinished(() => microphone.terminate());
    await once(microphone, "open");
    every60Hz(() => microphone.send(new Int16Array(800).fill(level)));
    const { name } = await over(take, { live: [part], countIn: 0 });
    await finished();
    const sound = samplesOfWav(await server.call("GET", `/takes/${name}/audio`));
    expect(Math.abs(median(sound) - heard)).toBeLessThan(30);
  });

  test("shows a cue that is added afterwards on the old parts too, also in a retune", async () => {
    const { name } = await over(await newTake({ from: 2, until: 3 }), { countIn: 0 });
    await finished();
    await server.call("PATCH", `/takes/${name}`, { cues: [{ asset: "smile", from: 0.2, until: 0.7, fade: 0 }] });
    const retuned = await server.call("POST", `/takes/${name}/retune`, {});
    for (const take of [name, retuned.name]) {
      const faceAt = async (t) => (await server.call("GET", `/takes/${take}/frame?at=${t}`)).face;
      expect((await faceAt(0.45)).mouthSmileLeft).toBeGreaterThan(0.3);
      expect((await faceAt(0.45)).jawOpen).toBeGreaterThan(0.2);
      expect((await faceAt(0.95)).mouthSmileLeft).toBeUndefined();
    }
  });

  test("leaves nothing when it is cancelled or cannot start", async () => {
    const take = await newTake();
    const before = readdirSync(join(server.dir, "takes"));
    await expect(over(take, { track: "nobody" })).rejects.toThrow("PERFORMER_NOT_FOUND");
    await over(take, { countIn: 30 });
    expect((await server.call("POST", "/record/stop")).name).toBeNull();
    expect(server.status().playback).toEqual([]);
    expect((await over(take, { countIn: 30 })).name).toBe(`${take}-over`);
    await server.call("DELETE", PLAYBACK);
    await finished();
    expect(readdirSync(join(server.dir, "takes"))).toEqual(before);
  });

  test("keeps a shorter take when it is stopped early, with the markers of both", async () => {
    const { name } = await over(await newTake({ from: 2.2, until: 10 }));
    await setTimeout(300);
    await server.call("POST", "/record/marker", { label: "new" });
    const { path } = await server.call("POST", "/record/stop");
    expect(server.status().playback).toEqual([]);
    expect(existsSync(path.replace(/mcap$/, "audio.wav"))).toBe(true);
    const { markers } = await server.call("GET", `/takes/${name}`);
    expect(markers.map(({ label }) => label)).toEqual(["at 2.25", "new"]);
  });
});
