import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { handShape } from "@mien/character";
import { FACE_UNITS, UNIT } from "@mien/core";
import { writeIngestMessage } from "@mien/protocol";
import { openStoredTake, openTake, retunedFrames, summarizeTake } from "@mien/takes";
import { afterEach, describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { spawnServer, startTestServer } from "../support/server.ts";
import { watchMessages } from "../support/stream-client.ts";
import {
  beyondTakeError,
  collect,
  countingSamples,
  samplesOfWav,
  TAKE_ERROR,
  timesOf,
} from "../support/take-samples.ts";
import { connectPhone, faceMessages } from "./phone.ts";

const running = [];
const own = (part) => running[running.push(part) - 1];
afterEach(async () => {
  for (const part of running.splice(0).reverse()) await part.close();
});

const recordingOf = async (server) => (await server.call("GET", "/status")).recording;
const untilRecorded = (server, seconds) =>
  expect.poll(async () => (await recordingOf(server)).elapsed).toBeGreaterThan(seconds);

async function watchFrames(server) {
  const viewer = await watchMessages(`${server.stream}&format=json`);
  own({ close: () => viewer.socket.terminate() });
  return () => viewer.text.filter(({ type }) => type === "frame");
}

describeWith(["data"], "a recorded real capture", () => {
  test("replays as the live frames, cues and all, and can be run again without them", async () => {
    const server = own(await startTestServer());
    const capture = (await loadFaceCapture("speech-with-head")).slice(300, 420);
    const messages = capture.map((frame) => writeIngestMessage({ type: "face", frame }));
    const phone = own(await connectPhone(server));
    const live = await watchFrames(server);

    const { path } = await server.call("POST", "/record/start", { name: "scene-1" });
    await phone.play(messages.slice(0, 30));
    await Promise.all([phone.play(messages.slice(30, 80)), server.call("PUT", "/performers/main/layers/smile", {})]);
    await Promise.all([phone.play(messages.slice(80)), server.call("DELETE", "/performers/main/layers/smile")]);
    await expect.poll(() => live().at(-1).tracking.face).toBe("lost");
    expect(path).toBe(join(server.dir, "takes", "scene-1.mcap"));

    // Read before Stop, which makes the frames again if this machine held a packet up. Those are then not what viewers saw.
    const isLive = ({ tracking }) => tracking.face === "live";
    const written = async () => collect((await openStoredTake(path)).frames());
    await expect.poll(async () => (await written()).some(({ tracking }) => tracking.face === "lost")).toBe(true);
    const recorded = (await written()).filter(isLive);
    // The viewer's JSON has four decimals for units and six for the head.
    const shows = (seen, { face, head }) =>
      FACE_UNITS.every((name, unit) => Math.abs((seen.face[name] ?? 0) - face[unit]) <= 5e-5 + TAKE_ERROR.value) &&
      head.every((part, i) => Math.abs(seen.head?.[i] - part) <= 5e-7 + TAKE_ERROR.rotation);
    const seen = live();
    let place = -1;
    for (const frame of recorded) {
      place = seen.findIndex((shown, index) => index > place && shows(shown, frame));
      expect(place).toBeGreaterThanOrEqual(0);
    }
    expect(recorded.length).toBeGreaterThanOrEqual(capture.length);

    expect((await server.call("POST", "/record/stop")).path).toBe(path);
    const take = await openTake(path);
    const replay = (await collect(take.frames())).filter(isLive);
    expect(replay).toHaveLength(capture.length);
    const { cues, sources } = await summarizeTake(take);
    expect([cues, sources]).toMatchObject([[{ name: "smile" }], [{ name: "Test phone", faceFrames: 120 }]]);

    const plain = (await collect(retunedFrames(take, { raw: true, removeCues: "all" }))).filter(isLive);
    const smiles = (faces) => ({ units: faces.map(({ face, units = face }) => units[UNIT.mouthSmileLeft]) });
    expect(beyondTakeError(smiles(plain), smiles(capture))).toEqual([]);
    const added = replay.map(({ face }, i) => face[UNIT.mouthSmileLeft] - plain[i].face[UNIT.mouthSmileLeft]);
    expect(Math.max(...added)).toBeGreaterThan(0.3);
  });
});

describe("a take is not lost", () => {
  test.each([
    ["busy", true],
    ["quiet", false],
  ])("when the server is killed in a %s one", async (_, busy) => {
    const server = own(await spawnServer());
    if (busy) own(await connectPhone(server)).play(faceMessages(60, (t) => ({ jawOpen: t % 1 })));
    const { path } = await server.call("POST", "/record/start");
    await untilRecorded(server, 1.1);
    const { elapsed } = await recordingOf(server);
    await server.close("SIGKILL");

    const before = readFileSync(path);
    const { finished, duration, frameCount } = await summarizeTake(await openTake(path));
    expect(finished).toBe(false);
    expect(duration).toBeGreaterThan(elapsed - 0.5);
    expect(frameCount).toBeGreaterThan(10);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test("when the server is stopped", async () => {
    const server = own(await spawnServer());
    const { path } = await server.call("POST", "/record/start");
    await untilRecorded(server, 0.3);
    await server.close("SIGINT");
    expect((await openTake(path)).info).toMatchObject({ finished: true, performers: ["main"] });
  });
});

describeWith(["prlimit"], "a disk that fills up", () => {
  test("stops the recording loudly, keeps what was written, and leaves the show running", async () => {
    const server = own(await spawnServer([], { launcher: ["prlimit", "--fsize=20000"] }));
    own(await connectPhone(server)).play(faceMessages(60, (t) => ({ jawOpen: t % 1 })));
    const live = await watchFrames(server);
    const { path } = await server.call("POST", "/record/start");

    await expect
      .poll(() => recordingOf(server))
      .toMatchObject({ state: "idle", problem: { code: "RECORDING_FAILED" } });
    await expect.poll(server.stderr).toMatch(/Recording stopped after .* no room/);
    expect((await server.request("POST", "/record/stop")).body.code).toBe("RECORDING_FAILED");
    expect(statSync(path).size).toBe(20_000);
    expect((await collect((await openTake(path)).frames())).length).toBeGreaterThan(10);

    const count = live().length;
    await expect.poll(() => live().length).toBeGreaterThan(count + 20);
    expect((await server.request("POST", "/record/keep")).body.code).toBe("DISK_FULL");
    expect(readdirSync(join(server.dir, "takes"))).toEqual(["take-001.mcap"]);
  });
});

describe("recording", () => {
  test("keeps a sender's hand and extras, as live snapshots do", async () => {
    const server = own(await startTestServer());
    const phone = own(await connectPhone(server));
    const live = await watchFrames(server);
    const rotations = [...handShape("fist", "left")];
    const messagesAt = (t) => [
      { type: "face", t, blendShapes: {}, extras: { blush: 1 } },
      { type: "hand", t, side: "left", rotations },
    ];
    await server.call("POST", "/record/start");
    phone.play(timesOf(60).flatMap(messagesAt));
    const snapshot = async (kind) => (await server.call("POST", "/snapshots", { kind, save: false })).snapshots[0];
    await expect.poll(() => live().at(-1)?.extras).toEqual({ blush: 1 });
    await expect.poll(() => snapshot("pose")).toMatchObject({ document: { name: "left-fist" } });
    expect((await snapshot("expression")).document.extras.blush).toBeGreaterThan(0.9);

    const take = await openTake((await server.call("POST", "/record/stop")).path);
    for (const frames of [take.frames(), retunedFrames(take, {})]) {
      const last = (await collect(frames)).at(-1);
      expect(last).toMatchObject({
        extras: { blush: expect.closeTo(1) },
        hands: { left: expect.anything(), right: null },
      });
    }
  });

  test("numbers takes by their slate, and never reuses a name", async () => {
    const server = own(await startTestServer());
    const record = async (body) => {
      await server.call("POST", "/record/start", body);
      return (await server.call("POST", "/record/stop")).name;
    };
    await server.call("PATCH", "/settings", { takes: { slate: "Scène 1/a" } });
    expect([await record(), await record()]).toEqual(["Scène 1-a-001", "Scène 1-a-002"]);
    expect([await record({ name: "day 1/hi" }), await record({ name: "day 1/hi" })]).toEqual([
      "day 1/hi",
      "day 1/hi-002",
    ]);
    const { takes, next } = await server.call("GET", "/takes");
    expect([takes[2].info, next]).toMatchObject([{ slate: "Scène 1/a", number: 2 }, "Scène 1-a-003"]);
    expect(await record({ name: "Scene 4: <why>?" })).toBe("Scene 4- -why-");
    expect((await server.request("POST", "/record/start", { name: "../out" })).body.code).toBe("NAME_INVALID");
  });

  test("a take that is read while it is recorded stays as long as it was when opened", async () => {
    const server = own(await startTestServer());
    const { path } = await server.call("POST", "/record/start");
    await expect.poll(async () => (await openTake(path)).info.frameCount).toBeGreaterThan(0);
    const take = await openTake(path);
    await expect.poll(async () => (await openTake(path)).info.frameCount).toBeGreaterThan(take.info.frameCount);
    expect(await collect(take.frames())).toHaveLength(take.info.frameCount);
    expect(take.warnings).toEqual([expect.stringContaining("still being recorded")]);
  });

  test("counts in, takes markers, and allows one take at a time", async () => {
    const server = own(await startTestServer());
    await server.call("POST", "/record/start", { countIn: 60 });
    expect(await recordingOf(server)).toMatchObject({ state: "counting", name: "take-001" });
    expect(await server.call("POST", "/record/stop")).toEqual({ name: null, path: null, warnings: [] });

    await server.call("POST", "/record/start", { countIn: 0.05 });
    await untilRecorded(server, 0.4);
    expect((await server.request("POST", "/record/start")).status).toBe(409);
    expect((await server.request("DELETE", "/takes/take-001")).status).toBe(409);
    const marker = await server.call("POST", "/record/marker", { label: "good" });
    await server.call("POST", "/record/stop");
    expect((await server.call("GET", "/takes/take-001")).markers).toEqual([
      { t: expect.closeTo(marker.t, 1), label: "good" },
    ]);
    expect((await server.request("POST", "/record/stop")).status).toBe(409);
  });

  test("keeps the last minute with its voice, having written nothing before", async () => {
    const server = own(await startTestServer({ raw: true }));
    await server.call("POST", "/sources/microphone:studio/ignore");
    const microphone = new WebSocket(`${server.api.replace("http", "ws")}/voice?token=${server.token}`);
    await once(microphone, "open");
    const phone = own(await connectPhone(server));
    const messages = faceMessages(1, (t) => ({ jawOpen: t }));
    for (const piece of timesOf(10, 1)) {
      await phone.play(messages.slice(6 * piece, 6 * piece + 7));
      microphone.send(countingSamples(4800 * piece, 4800));
    }
    const live = await watchFrames(server);
    await expect.poll(() => live().at(-1)?.tracking.face).toBe("lost");
    expect(await recordingOf(server)).toMatchObject({ state: "idle", voice: true });
    expect(readdirSync(join(server.dir, "takes"))).toEqual([]);

    const { name, path } = await server.call("POST", "/record/keep", { name: "just now" });
    const frames = (await collect((await openTake(path)).frames())).filter(({ tracking }) => tracking.face === "live");
    const jaws = frames.map(({ face }) => face[UNIT.jawOpen]);
    expect(beyondTakeError({ units: jaws }, { units: timesOf(1) })).toEqual([]);
    const samples = samplesOfWav(await server.call("GET", `/takes/${name}/audio`));
    expect(samples.filter((sample) => sample > 0).length).toBeGreaterThan(24_000);

    microphone.send("text");
    expect((await once(microphone, "close"))[0]).toBe(1003);
  });
});
