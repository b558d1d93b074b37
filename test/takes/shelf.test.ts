import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { startTestServer } from "../support/server.ts";
import { watchMessages } from "../support/stream-client.ts";
import {
  countingSamples,
  faceEvent,
  layerEvent,
  performed,
  samplesOfWav,
  takeOf,
  timesOf,
  wavOf,
} from "../support/take-samples.ts";
import { filesInZip } from "../support/zip.ts";
import { connectPhone, faceMessages } from "./phone.ts";

let server;
let viewer;
let count = 0;
beforeAll(async () => {
  server = await startTestServer({ raw: true });
  viewer = await watchMessages(`${server.stream}&format=json`);
});
afterAll(() => server.close());

const shown = (performer = "main") =>
  viewer.text.filter((frame) => frame.type === "frame" && frame.performer === performer);
const pathOf = (name) => join(server.dir, "takes", `${name}.mcap`);

/** Ten seconds in which the jaw tells the time, the brows are down, and a puff comes on at 5 s. */
async function newTake() {
  const name = `take ${++count}`;
  const faces = timesOf(10).map((t) => faceEvent(t, { jawOpen: t / 10, browDownLeft: 0.5 }));
  await takeOf(performed([...faces, layerEvent(5, "puff", { cheekPuff: 1 })]), {
    path: pathOf(name),
    raw: true,
    timeOfDay: 36_000,
  });
  return { name, url: `/takes/${name}` };
}

describe("a kept take", () => {
  test("has its edits beside it, and comes back from the trash with them", async () => {
    const { name, url } = await newTake();
    const before = readFileSync(pathOf(name));
    const edits = {
      notes: "<b>best</b>",
      star: true,
      trim: { from: 1, until: 2 },
      markers: [{ t: 1.5, label: "here" }],
    };
    const listed = async () => (await server.call("GET", "/takes")).takes[0].edits;
    expect((await listed()).star).toBe(false);
    await Promise.all(Object.entries(edits).map(([key, value]) => server.call("PATCH", url, { [key]: value })));
    expect(await listed()).toMatchObject(edits);
    const { trash } = await server.call("DELETE", url);
    expect((await server.request("GET", url)).status).toBe(404);
    await server.call("POST", `/trash/${trash}/restore`);
    expect(await server.call("GET", url)).toMatchObject({
      edits,
      markers: edits.markers,
      cues: [{ name: "puff", from: 5 }],
    });
    expect(readFileSync(pathOf(name)).equals(before)).toBe(true);
  });

  test("keeps edits that cannot be read, and is listed beside a file that is no take", async () => {
    const { name, url } = await newTake();
    const edits = join(server.dir, "takes", `${name}.edits.json`);
    writeFileSync(edits, '{"notes": "half');
    writeFileSync(pathOf("junk"), "junk");
    expect((await server.request("PATCH", url, { star: true })).body.code).toBe("EDITS_INVALID");
    expect(readFileSync(edits, "utf8")).toBe('{"notes": "half');
    const { takes } = await server.call("GET", "/takes");
    expect(takes[0]).toMatchObject({ name, info: { frameCount: 600 } });
    expect(takes.at(-1)).toMatchObject({ name: "junk", info: null, problem: { code: "TAKE_INVALID" } });
  });

  test("exports with others as a zip that has every warning, and names those that failed", async () => {
    const [one, two] = [await newTake(), await newTake()];
    await server.call("PUT", `${one.url}/audio?offset=1`, wavOf(countingSamples(0, 24_000)));
    await server.call("PATCH", one.url, { trim: { from: 2, until: 3 } });
    await server.call("PATCH", two.url, { name: "act 2/Zoë" });
    const takes = [one.name, "act 2/Zoë", `${one.name}.mcap`, "gone"];
    const zipOf = async (query) => filesInZip(await server.call("POST", `/takes/export?${query}`, { takes }));

    const query = "format=glb&reduce=true&animationOnly=true&only=face,head&fps=24";
    const glbs = await zipOf(query);
    expect(Object.keys(glbs)).toEqual([`${one.name}.glb`, "act 2/Zoë.glb", "warnings.txt"]);
    expect(glbs[`${one.name}.glb`].equals(await server.call("GET", `${one.url}/export?${query}`))).toBe(true);
    expect(glbs[`${one.name}.glb`].length).toBeLessThan(50_000);
    expect(String(glbs["warnings.txt"])).toMatch(/^gone is not in the zip\. .+\n$/);

    expect(String((await zipOf("format=wav"))["warnings.txt"])).toMatch(/^act 2\/Zoë is not in the zip.*no audio/);
    const copies = await zipOf("format=mcap&reduce=true");
    expect(samplesOfWav(copies[`${one.name}.audio.wav`])[0]).toBe(8001);
    expect(String(copies["warnings.txt"])).toContain("act 2/Zoë: --reduce has no effect");
    // By itself, it has that audio as its voice, which has six samples for each of those.
    writeFileSync(join(server.dir, "takes", "alone.mcap"), await server.call("GET", `${one.url}/export?format=mcap`));
    const voice = samplesOfWav(await server.call("GET", "/takes/alone/audio"));
    expect(Math.abs(voice[6 * 4000] - 12_001)).toBeLessThan(30);

    const statusOf = async (takes, query = "format=csv") =>
      (await server.request("POST", `/takes/export?${query}`, { takes })).status;
    expect([await statusOf(["gone"]), await statusOf([]), await statusOf(Array(201).fill("a"))]).toEqual([
      404, 400, 400,
    ]);
    expect([await statusOf(takes, "format=csv&fps=fast"), await statusOf(takes, "format=csv&only=tail")]).toEqual([
      400, 400,
    ]);
  });

  test("exports within its trim, with attached audio cut to match", async () => {
    const { url } = await newTake();
    expect((await server.request("PUT", `${url}/audio`, Buffer.from("ID3 and so on"))).body.code).toBe("AUDIO_INVALID");
    await server.call("PUT", `${url}/audio?offset=1`, wavOf(countingSamples(0, 24_000)));
    await server.call("PATCH", url, { trim: { from: 2, until: 3 } });

    const lines = String(await server.call("GET", `${url}/export?format=jsonl`))
      .trim()
      .split("\n")
      .map(JSON.parse);
    expect([lines[0], lines.at(-1)]).toMatchObject([
      { t: 0, face: { jawOpen: 0.2 } },
      { t: 1, face: { jawOpen: 0.3 } },
    ]);
    const samples = samplesOfWav(await server.call("GET", `${url}/export?format=wav`));
    expect([samples.length, samples[0]]).toEqual([8000, 8001]);
    expect(String(await server.call("GET", `${url}/export?format=glb`)).slice(0, 4)).toBe("glTF");

    expect((await server.request("HEAD", `${url}/export?format=csv`)).status).toBe(200);

    const range = await fetch(`${server.api}${url}/audio?token=${server.token}`, {
      headers: { range: "bytes=16044-16047" },
    });
    expect([range.status, ...new Int16Array(await range.arrayBuffer())]).toEqual([206, 1, 2]);
    expect((await server.call("GET", `${url}/timeline?steps=5`)).waveform.map(Boolean)).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);

    const { trash } = await server.call("DELETE", `${url}/audio`);
    expect((await server.request("GET", `${url}/audio`)).status).toBe(404);
    await server.call("POST", `/trash/${trash}/restore`);
    expect((await server.call("GET", url)).edits.audio).toEqual({ offset: 1 });
  });

  test("is retuned into a new one with other cues and settings", async () => {
    const { name, url } = await newTake();
    const { cues } = await server.call("GET", url);
    const settings = { main: { face: { tuning: { brow: { mute: true } } } } };
    const addCues = [{ asset: "smile", from: 6, until: 8 }];
    const copy = await server.call("POST", `${url}/retune`, { removeCues: cues, addCues, settings });
    expect(copy.name).toBe(`${name}-retuned`);
    const csv = await server.call("GET", `/takes/${copy.name}/export?format=csv&from=1&until=2&fps=24000/1001`);
    expect(
      String(csv)
        .match(/^10:[\d:.]+/gm)
        .slice(0, 2),
    ).toEqual(["10:00:01:00.000", "10:00:01:01.001"]);
    const { face } = await server.call("GET", `/takes/${copy.name}/frame?at=7`);
    expect([face.cheekPuff, face.browDownLeft, face.mouthSmileLeft > 0.3]).toEqual([undefined, undefined, true]);
    expect((await server.call("GET", `${url}/frame?at=7`)).face).toEqual({
      jawOpen: 0.7,
      browDownLeft: 0.5,
      cheekPuff: 1,
    });
  });

  test("gives snapshots to the library, with the credits and without replacing a starter", async () => {
    const { name } = await newTake();
    await server.call("PATCH", "/settings", { credits: { author: "Ada" } });
    const save = async (body) => (await server.call("POST", "/snapshots", { take: name, ...body })).snapshots;
    expect(await save({ at: 7, parts: ["cheek"] })).toMatchObject([
      { name: "snapshots/puffed-cheeks", t: 7, document: { author: "Ada", face_units: { cheekPuff: 1 } } },
    ]);
    expect(await save({ every: 4, name: "series" })).toHaveLength(3);
    expect(await save({ auto: 2, save: false })).toMatchObject([{ name: null }, { name: null }]);
    expect(existsSync(join(server.dir, "expressions", "snapshots", name))).toBe(false);
    const { entries, skipped } = await server.call("GET", "/expressions");
    expect([entries.filter(({ builtIn }) => !builtIn).length, skipped]).toEqual([4, []]);
  });
});

describeWith(["data"], "the export of a performer who wears a perfect-sync VRM", () => {
  test("is a VRMA of that model's own expressions", async () => {
    const dressed = await startTestServer({ avatar: dataPath("avatars", "vrm1-perfect-sync-assembled.vrm") });
    onTestFinished(() => dressed.close());
    const content = performed(timesOf(0.2).map((t) => faceEvent(t, { cheekPuff: t })));
    await takeOf(content, { path: join(dressed.dir, "takes", "puff.mcap") });
    expect(String(await dressed.call("GET", "/takes/puff/export?format=vrma"))).toMatch(/"custom":\{.*"cheekPuff"/i);
  });
});

describe("playback", () => {
  test("shows each frame of the trim on a performer, pauses at its end, and can be sought", async () => {
    const { name, url } = await newTake();
    await server.call("PATCH", url, { trim: { from: 2, until: 2.5 } });
    await server.call("PUT", "/performers/double/playback", { take: name });
    const status = async () => (await server.call("GET", "/status")).playback;
    await expect.poll(status).toMatchObject([{ performer: "double", track: "main", paused: true, t: 2.5 }]);
    await expect.poll(() => shown("double").at(-1).face.jawOpen).toBe(0.25);
    const jaws = new Set(shown("double").map(({ face }) => face.jawOpen));
    expect(timesOf(0.5).filter((t) => !jaws.has(Number((0.2 + t / 10).toFixed(4))))).toEqual([]);

    await Promise.all([3, 9, 4].map((t) => server.call("PATCH", "/performers/double/playback", { t, paused: true })));
    await server.call("PATCH", "/performers/double/playback", { t: 7.505 });
    await expect.poll(() => shown("double").at(-1).face).toEqual({ jawOpen: 0.7505, browDownLeft: 0.5, cheekPuff: 1 });
    await server.call("DELETE", "/performers/double");
    expect(await status()).toEqual([]);
  });

  test("loops at speed under live brows, which a live snapshot and a new take then hold", async () => {
    const { name, url } = await newTake();
    await server.call("PATCH", url, { trim: { from: 6, until: 6.4 } });
    const phone = await connectPhone(server);
    phone.play(faceMessages(60, () => ({ browInnerUp: 0.9, jawOpen: 0.1 })));
    await expect.poll(() => shown().at(-1).face.jawOpen).toBe(0.1);
    await server.call("PUT", "/performers/main/playback", { take: name, loop: true, speed: 2, live: ["brow"] });
    await server.call("POST", "/record/start", { name: "dub" });
    const first = shown().length;
    const loops = () =>
      shown()
        .slice(first)
        .filter(({ face }, i, all) => face.jawOpen < all[i - 1]?.face.jawOpen).length;
    await expect.poll(loops).toBeGreaterThan(2);
    await server.call("POST", "/record/stop");

    const mixed = { browInnerUp: 0.9, cheekPuff: 1, jawOpen: expect.closeTo(0.62, 1) };
    expect((await server.call("GET", "/takes/dub/frame?at=0.2")).face).toEqual(mixed);
    const { snapshots } = await server.call("POST", "/snapshots", { name: "mine/now" });
    expect([snapshots[0].name, snapshots[0].document.face_units]).toEqual(["mine/now", mixed]);
    expect((await server.request("POST", "/snapshots", { name: "mine/now" })).status).toBe(409);

    await server.call("DELETE", "/performers/main/playback");
    await expect.poll(() => shown().at(-1).face).toEqual({ browInnerUp: 0.9, jawOpen: 0.1 });
    phone.close();
    await expect
      .poll(async () => (await server.request("POST", "/snapshots", { save: false })).body.code)
      .toBe("SNAPSHOT_UNTRACKED");
  });
});
