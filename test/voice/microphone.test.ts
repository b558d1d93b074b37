import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { VOICE_RATE } from "@mien/api";
import { UNIT } from "@mien/core";
import { LipSync } from "@mien/lipsync";
import { openTake } from "@mien/takes";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { holdFace, startShow } from "../server/live-show.ts";
import { describeWith } from "../support/needs.ts";
import { largest } from "../support/performance.ts";
import { connectSender, every60Hz } from "../support/phones.ts";
import { collect, faceEvent, performed, samplesOfWav, takeOf, timesOf, wavOf } from "../support/take-samples.ts";
import { pcmOf, say } from "./sounds.ts";

const SOURCE = "/sources/microphone:studio";
const PIECE = 800;

/** Sends the sound over and over in real time, as the studio does. */
async function speak(server, pcm) {
  const socket = new WebSocket(`${server.api.replace("http", "ws")}/voice?token=${server.token}`);
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const start = performance.now();
  void (async () => {
    for (let sent = 0; socket.readyState === socket.OPEN; await setTimeout(5)) {
      for (; (sent + PIECE) / VOICE_RATE < (performance.now() - start) / 1000; sent += PIECE) {
        const at = (2 * sent) % pcm.length;
        socket.send(pcm.subarray(at, at + 2 * PIECE));
      }
    }
  })();
  return socket;
}

/** By how many frames a take's jaw trails the one that its own sound gives. */
async function lagOf(server, { name, path }) {
  const sound = Float32Array.from(samplesOfWav(await server.call("GET", `/takes/${name}/audio`)));
  const wanted = new LipSync(VOICE_RATE).push(sound).map(({ units }) => units[UNIT.jawOpen]);
  const frames = await collect((await openTake(path)).frames());
  expect(largest(frames.map(({ face }) => face[UNIT.jawOpen]))).toBeGreaterThan(0.35);
  const errorAt = (lag) =>
    frames.reduce(
      (sum, { t, face }) => sum + Math.abs(face[UNIT.jawOpen] - (wanted[Math.round(60 * t) - lag] ?? 0)),
      0,
    );
  return [0, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6].reduce((best, lag) => (errorAt(lag) < errorAt(best) ? lag : best));
}

describeWith(["flite"], "the microphone as a source", () => {
  let pcm;
  beforeAll(() => {
    const { samples } = say("rms", "Papa bought a map.");
    const words = samples.subarray(9000, 9000 + 16_000);
    pcm = pcmOf(
      new Float32Array(VOICE_RATE).map(
        (_, i) => (words[Math.floor(i / 3)] * (3 - (i % 3)) + (words[Math.floor(i / 3) + 1] ?? 0) * (i % 3)) / 3,
      ),
    );
  });
  const elapsed = (server) => expect.poll(() => server.status().recording.elapsed);

  test("moves the mouth live, and a take's lips are in step with its sound", async () => {
    const server = await startShow({ raw: false });
    const socket = await speak(server, pcm);
    await expect.poll(() => server.main().face.final.jawOpen).toBeGreaterThan(0.3);
    expect(server.status()).toMatchObject({
      demo: "off",
      sources: [{ id: "microphone:studio", name: "Microphone", kind: "voice", state: "live" }],
      diagnoses: [{ code: "NO_PACKETS" }],
    });

    await server.call("POST", "/record/start", { countIn: 0 });
    await elapsed(server).toBeGreaterThan(1.3);
    const saved = await server.call("POST", "/record/stop");
    expect(saved.warnings[0]).toMatch(/^Nothing but the voice was tracked in it/);
    expect(await lagOf(server, saved)).toBe(0);

    socket.close();
    await expect.poll(() => server.status().sources).toEqual([]);
  });

  test("stands by for a phone until it is given the mouth, live or in a retune", async () => {
    const server = await startShow();
    await holdFace(server, { jawOpen: 0.9, browInnerUp: 0.75 });
    await server.expectFace({ jawOpen: 0.9, browInnerUp: 0.75 });
    await speak(server, pcm);
    await server.call("POST", "/record/start", { countIn: 0 });
    await elapsed(server).toBeGreaterThan(1.2);
    const { name } = await server.call("POST", "/record/stop");
    const parts = { "microphone:studio": ["mouth", "jaw"] };
    const retuned = await server.call("POST", `/takes/${name}/retune`, { parts });
    // The phone brings the frames, and the voice is read between its own last two.
    expect([0, 1]).toContain(await lagOf(server, retuned));

    expect(server.main().drivers.jaw).toMatch(/^websocket:/);
    await server.call("PATCH", SOURCE, { parts: ["mouth", "jaw"] });
    await expect.poll(() => server.main().drivers).toMatchObject({ jaw: "microphone:studio", brow: /^websocket:/ });
    await server.call("POST", `${SOURCE}/ignore`);
    await server.expectFace({ jawOpen: 0.9, browInnerUp: 0.75 });
    expect(server.status().recording.voice).toBe(true);
  });

  test("takes over from a phone that stops, which is still reported", async () => {
    const server = await startShow();
    await speak(server, pcm);
    const phone = await connectSender(server.ingest, { name: "Desk" });
    const stop = every60Hz((frame) => phone.send({ type: "face", t: frame / 60, blendShapes: { jawOpen: 0.9 } }));
    await server.expectFace({ jawOpen: 0.9 });
    stop();
    await expect.poll(() => server.main().drivers.jaw).toBe("microphone:studio");
    await expect
      .poll(() => server.status().diagnoses[0]?.message)
      .toMatch(/"Desk".* so nothing but the voice drives the face/);
  });

  test("a take has the voice's faces only where the phone has none, in step with the sound", async () => {
    const server = await startShow();
    const head = Float32Array.of(0, 0, 0, 1);
    const events = timesOf(5).map((t) => faceEvent(t, { jawOpen: 0.9 }, { head, tracked: t < 3 }));
    await takeOf(performed(events), { path: `${server.dir}/takes/covered.mcap` });
    await server.call("PUT", "/takes/covered/audio?offset=3.5", wavOf(pcm, { rate: VOICE_RATE }));
    const retuned = await server.call("POST", "/takes/covered/retune", { lipSync: true });
    expect(await lagOf(server, retuned)).toBe(0);
    const { sources } = await server.call("GET", `/takes/${retuned.name}`);
    expect(sources.find(({ id }) => id === "microphone:studio").faceFrames).toBeLessThan(160);
    const jawAt = async (t) => (await server.call("GET", `/takes/${retuned.name}/frame?at=${t}`)).face.jawOpen ?? 0;
    expect([await jawAt(0), await jawAt(2.9), await jawAt(4.9)]).toEqual([0.9, 0.9, 0]);
  });

  test("a retune makes the lips from a WAV that was attached later", async () => {
    const server = await startShow();
    const events = timesOf(1.5).map((t) => faceEvent(t, { browInnerUp: 0.5 }));
    await takeOf(performed(events), { path: `${server.dir}/takes/mute.mcap` });
    const asked = { lipSync: true, parts: { "microphone:studio": ["mouth", "jaw"] } };
    expect((await server.request("POST", "/takes/mute/retune", asked)).body.code).toBe("AUDIO_NOT_FOUND");
    await server.call("PUT", "/takes/mute/audio?offset=0.25", wavOf(pcm, { rate: VOICE_RATE }));
    const retuned = await server.call("POST", "/takes/mute/retune", asked);
    expect([0, 1]).toContain(await lagOf(server, retuned));
    const frames = await collect((await openTake(retuned.path)).frames());
    expect(largest(frames.map(({ face }) => face[UNIT.browInnerUp] - 0.5))).toBeLessThan(0.001);
  });
});
