import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { UNIT } from "@mien/core";
import { openTake } from "@mien/takes";
import { describe, expect, onTestFinished, test } from "vitest";
import { DIST } from "../support/paths.ts";
import { spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";
import { collect, wavOf } from "../support/take-samples.ts";
import { connectPhone, faceMessages } from "./phone.ts";

async function start(options = {}) {
  const server = await startTestServer({ raw: true, ...options });
  onTestFinished(() => server.close());
  return server;
}

describe("a recording whose file is disturbed", () => {
  /** Records with a marker on either side of `disturb`, and checks that the take at the answer's path has both. */
  async function recordThrough(disturb) {
    const server = await start({ dir: join(temporaryFolder(), "workspace") });
    const { path } = await server.call("POST", "/record/start", { name: "scene" });
    await setTimeout(100);
    await server.call("POST", "/record/marker", { label: "before" });
    disturb(path, join(server.dir, "takes"), server.dir);
    await setTimeout(100);
    await server.call("POST", "/record/marker", { label: "after" });
    const saved = await server.call("POST", "/record/stop");
    const take = await openTake(saved.path);
    const labels = [];
    for await (const { markers } of take.blocks()) labels.push(...markers.map(({ label }) => label));
    expect([take.info.finished, labels]).toEqual([true, ["before", "after"]]);
    expect(server.notices).toContainEqual(expect.objectContaining({ level: "warning", code: "TAKE_MOVED" }));
    expect(saved.warnings[0]).toContain(saved.path);
    return { ...saved, path: relative(server.dir, saved.path) };
  }

  test("is rescued when it is removed, with or without its folder", async () => {
    const rescued = { name: "scene", path: "takes/scene.mcap" };
    expect(await recordThrough((path) => rmSync(path))).toMatchObject(rescued);
    expect(await recordThrough((_, takes) => rmSync(takes, { recursive: true }))).toMatchObject(rescued);
  });

  test("is rescued when takes/ is replaced by a copy", async () => {
    const saved = await recordThrough((_, takes) => {
      renameSync(takes, `${takes}-old`);
      cpSync(`${takes}-old`, takes, { recursive: true });
    });
    expect(saved).toMatchObject({ name: "scene-rescued", path: "takes/scene-rescued.mcap" });
  });

  test("has its real name when it is renamed", async () => {
    const saved = await recordThrough((path, takes) => {
      mkdirSync(join(takes, "best"));
      renameSync(path, join(takes, "best", "one.mcap"));
    });
    expect(saved).toMatchObject({ name: "best/one", path: "takes/best/one.mcap" });
  });

  test("has a real path when the workspace is moved", async () => {
    const { path } = await recordThrough((_path, _takes, dir) => renameSync(dir, `${dir}-moved`));
    expect(path).toBe(process.platform === "linux" ? "../workspace-moved/takes/scene.mcap" : "takes/scene.mcap");
  });
});

test("what a stalled phone captured before Stop is waited for, and what it captured after is left out", async () => {
  const server = await start();
  const phone = await connectPhone(server);
  onTestFinished(phone.close);
  const began = performance.now();
  const clock = () => (performance.now() - began) / 1000;
  const messages = faceMessages(30, (t) => ({ jawOpen: t / 30 }));
  const sendUntil = (t) => {
    while (messages[0].t <= t) phone.send(messages.shift());
  };
  const live = setInterval(() => sendUntil(clock()), 5);
  onTestFinished(() => clearInterval(live));
  await server.call("POST", "/record/start", { name: "scene" });
  await setTimeout(700);
  clearInterval(live);
  await setTimeout(800);

  const stoppedAt = clock();
  const stopping = server.call("POST", "/record/stop");
  await setTimeout(700);
  sendUntil(clock());
  const saved = await stopping;
  const frames = await collect((await openTake(saved.path)).frames());
  expect(saved.warnings).toEqual([]);
  expect(Math.abs(30 * frames.at(-1).face[UNIT.jawOpen] - stoppedAt)).toBeLessThan(0.3);
});

test("a cue that a late face triggered is in the take where that face was made", async () => {
  const server = await start();
  const scowl = { browDownLeft: 0.75, browDownRight: 0.75, noseSneerLeft: 0.5, noseSneerRight: 0.5 };
  await server.call("PUT", "/expressions/tongue", { face_units: { tongueOut: 1 } });
  await server.call("PUT", "/cues/rude", { asset: "tongue", behaviour: "hold", fade: 0, trigger: { face: scowl } });
  const phone = await connectPhone(server);
  onTestFinished(phone.close);
  await server.call("POST", "/record/start", { name: "scene" });
  const messages = faceMessages(3, (t) => (t > 0.7 && t < 1.4 ? scowl : {}));
  await phone.play(messages.slice(0, 30));
  await setTimeout(1800);
  for (const message of messages.slice(30, 138)) phone.send(message);
  await server.call("PUT", "/performers/main/layers/by-hand", { face_units: { cheekPuff: 1 }, fade: 0 });
  await phone.play(messages.slice(138));

  const frames = await collect((await openTake((await server.call("POST", "/record/stop")).path)).frames());
  const firstWith = (unit) => frames.find(({ face }) => face[UNIT[unit]] > 0.5).t;
  // A trigger waits a moment for the face to hold, whereas the stall made it 1.6 s late.
  expect(firstWith("tongueOut") - firstWith("browDownLeft")).toSatisfy((wait) => wait > 0 && wait < 1.2);
  // What was set by hand in the same moment stays where it was.
  expect(firstWith("cheekPuff") - firstWith("browDownLeft")).toBeGreaterThan(1.4);
});

test("an avatar or a take's audio that is replaced goes to the trash", async () => {
  const server = await start();
  await server.call("POST", "/record/start", { name: "scene" });
  await setTimeout(100);
  await server.call("POST", "/record/stop");
  for (const [path, file] of [
    ["/avatars/me.glb", readFileSync(join(DIST, "character.glb"))],
    ["/takes/scene/audio", wavOf(Buffer.alloc(200))],
  ]) {
    for (const _ of [1, 2]) await server.call("PUT", `${path}?overwrite=true`, file);
  }
  const trashed = readdirSync(join(server.dir, "trash"), { recursive: true }).map((path) => basename(path));
  expect(trashed.filter((name) => /\.(glb|wav)$/.test(name)).sort()).toEqual(["me.glb", "scene.audio.wav"]);
});

test("Record and Keep say when nothing is tracked", async () => {
  const server = await start();
  const warningsOf = async (action) => (await server.call("POST", `/record/${action}`)).warnings.join();
  expect(await warningsOf("keep")).toMatch(/Nothing was tracked in it/);
  const phone = await connectPhone(server);
  await phone.play(faceMessages(0.1, () => ({ jawOpen: 0.5 })));
  expect(await warningsOf("start")).toBe("");
  await phone.play(faceMessages(0.2, () => ({ jawOpen: 0.5 })));
  expect(await warningsOf("stop")).not.toMatch(/tracked/);
  phone.close();
  await setTimeout(2100);
  expect(await warningsOf("keep")).toMatch(/Nothing was tracked in its last \d+ s/);
  expect(await warningsOf("start")).toMatch(/Nothing is tracked now/);
  expect(await warningsOf("stop")).toMatch(/Nothing was tracked in it/);
});

test("a marker that is added after another was edited shows beside it", async () => {
  const server = await start();
  const url = `/takes/${(await server.call("POST", "/record/start")).name}`;
  await setTimeout(100);
  const first = await server.call("POST", "/record/marker", { label: "frist" });
  await server.call("PATCH", url, { markers: [{ ...first, label: "first" }] });
  await server.call("POST", "/record/marker", { label: "second" });
  await server.call("POST", "/record/stop");
  expect((await server.call("GET", url)).markers.map(({ label }) => label)).toEqual(["first", "second"]);
});

test("a marker is in the take at the time that it was answered with, from the first moment on", async () => {
  const server = await start();
  const url = `/takes/${(await server.call("POST", "/record/start")).name}`;
  const answers = [];
  for (const pause of [0, 50, 0, 250]) {
    await setTimeout(pause);
    answers.push(await server.call("POST", "/record/marker", { label: `after ${pause}` }));
  }
  await server.call("POST", "/record/stop");
  expect((await server.call("GET", url)).markers).toEqual(answers);
});

test("a take that a crash cut short says so, and not that it is being recorded", async () => {
  const crashing = await spawnServer();
  onTestFinished(() => crashing.close("SIGKILL"));
  const url = `/takes/${(await crashing.call("POST", "/record/start")).name}`;
  await expect.poll(async () => (await crashing.call("GET", url)).frameCount).toBeGreaterThan(0);
  expect((await crashing.call("GET", url)).warnings.join()).toMatch(/^It is still being recorded\. /);
  await crashing.close("SIGKILL");
  const server = await start({ dir: crashing.dir });
  expect((await server.call("GET", url)).warnings).toEqual([expect.stringMatching(/^It was cut short/)]);
});

test("a suspended server whose workspace another has taken stops, and writes no revoked token back", async () => {
  const first = await spawnServer();
  onTestFinished(() => first.close("SIGKILL"));
  first.child.kill("SIGSTOP");
  const longAgo = new Date(Date.now() - 22_000);
  utimesSync(join(first.dir, ".lock"), longAgo, longAgo);
  const second = await start({ dir: first.dir });
  await second.call("POST", "/tokens/view/rotate");
  const tokens = () => readFileSync(join(first.dir, "tokens.json"), "utf8");
  const before = tokens();

  first.child.kill("SIGCONT");
  await expect(first.call("POST", "/tokens/cue/rotate")).rejects.toThrow();
  await expect.poll(() => first.child.exitCode).toBe(1);
  expect(first.stderr()).toMatch(/Another Mien has taken over/);
  expect(tokens()).toBe(before);
  await expect(startTestServer({ dir: first.dir })).rejects.toMatchObject({ code: "WORKSPACE_IN_USE" });
});

test("a file that is a symbolic link stays one, and its target changes and keeps its permissions", async () => {
  const [dir, elsewhere] = [temporaryFolder(), temporaryFolder()];
  mkdirSync(join(dir, "expressions"));
  writeFileSync(join(elsewhere, "settings.json"), "{}");
  chmodSync(join(elsewhere, "settings.json"), 0o600);
  writeFileSync(join(elsewhere, "grin.json"), '{"face_units":{"jawOpen":0.25}}');
  symlinkSync(relative(dir, join(elsewhere, "settings.json")), join(dir, "settings.json"));
  symlinkSync(join(elsewhere, "tokens.json"), join(dir, "tokens.json"));
  symlinkSync(join(elsewhere, "grin.json"), join(dir, "expressions", "grin.json"));

  const server = await start({ dir });
  await server.call("PATCH", "/settings", { takes: { slate: "linked" } });
  await server.call("PUT", "/expressions/grin?overwrite=true", { face_units: { jawOpen: 0.75 } });
  const target = (name) => JSON.parse(readFileSync(join(elsewhere, name), "utf8"));
  expect(target("settings.json").takes.slate).toBe("linked");
  expect(statSync(join(elsewhere, "settings.json")).mode & 0o777).toBe(0o600);
  expect(target("grin.json").face_units.jawOpen).toBe(0.75);
  expect(existsSync(join(elsewhere, "tokens.json"))).toBe(true);
  for (const name of ["settings.json", "tokens.json", "expressions/grin.json"]) {
    expect(lstatSync(join(dir, name)).isSymbolicLink()).toBe(true);
  }
});
