import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { playTake } from "@mien/client";
import { UNIT } from "@mien/core";
import { DEFAULT_STAGE } from "@mien/settings";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "../support/server.ts";
import { clockFrame, timesOf } from "../support/take-samples.ts";
import { mienOf, serveFolder } from "../support/web-takes.ts";

const frames = [...timesOf(25, 30), 25].map((t) => clockFrame(t));
const line = mienOf(frames);
const next = (player, event) => new Promise((resolve) => player.on(event, resolve));
/** The take's time as its jaw shows it, which starts over every ten seconds. */
const shown = (player) => 10 * player.sample().face[UNIT.jawOpen];

async function open(source, options) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const player = playTake(source, options);
  onTestFinished(() => player.close());
  const heard = [];
  player.on("status", (status) => heard.push(status));
  for (const event of ["ended", "soundblocked"]) player.on(event, () => heard.push(`${event}!`));
  await next(player, "stage");
  return { player, heard };
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("plays between its frames, pauses, seeks either way, and ends once though nothing is drawn", async () => {
  const { player, heard } = await open(line);
  vi.advanceTimersByTime(1250);
  expect(shown(player)).toBeCloseTo(1.25, 2);
  player.pause();
  vi.advanceTimersByTime(60_000);
  expect(shown(player)).toBeCloseTo(1.25, 2);
  for (const t of [22.517, 3, 14.05]) {
    player.seek(t);
    expect([shown(player), player.currentTime]).toEqual([expect.closeTo(t % 10, 2), t]);
  }
  player.play();
  vi.advanceTimersByTime(60_000);
  expect(heard).toEqual(["playing", "paused", "playing", "ended", "ended!"]);
  expect([shown(player), player.currentTime, player.duration]).toEqual([expect.closeTo(5, 2), 25, 25]);
  player.play();
  vi.advanceTimersByTime(500);
  expect(shown(player)).toBeCloseTo(0.5, 2);
  player.close();
  expect([player.sample(), player.status, vi.getTimerCount()]).toEqual([null, "closed", 0]);
});

test("a loop starts over and never ends", async () => {
  const { player, heard } = await open(line, { loop: true });
  vi.advanceTimersByTime(52_000);
  expect(shown(player)).toBeCloseTo(2, 2);
  expect(heard).toEqual(["playing"]);
});

test("what is asked while it loads holds afterward, and closing then is the last word", async () => {
  const [held, closed] = [playTake(line), playTake(line)];
  expect([held.sample(), held.status, held.duration]).toEqual([null, "loading", Number.NaN]);
  held.pause();
  held.seek(4);
  closed.close();
  expect(await next(held, "status")).toBe("paused");
  expect([shown(held), closed.status, closed.sample()]).toEqual([expect.closeTo(4, 2), "closed", null]);
});

test("its stage follows the playhead, cuts on a seek, and names files beside the take", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "takes"));
  const stage = [
    { t: 0, state: { ...DEFAULT_STAGE, picture: "stage/1.png" } },
    { t: 2, state: { ...DEFAULT_STAGE, framing: "face", glide: 1 } },
  ];
  const avatars = new Map([["main", { url: "me.glb", mapping: null }]]);
  writeFileSync(join(folder, "takes", "line.mien"), mienOf(frames, { stage, avatars }));
  const { url } = await serveFolder(folder, "/site");
  const player = playTake(`${url}takes/line.mien`, { autoplay: false });
  onTestFinished(() => player.close());
  expect(await next(player, "stage")).toMatchObject({
    picture: `${url}takes/stage/1.png`,
    performers: [{ name: "main", avatar: { url: `${url}takes/me.glb` } }],
  });
  player.seek(3);
  expect(player.stage).toMatchObject({ framing: "face", glide: 0, picture: null });
  player.seek(1);
  player.play();
  player.sample("main", performance.now() + 1500);
  expect(player.stage).toMatchObject({ framing: "face", glide: 1 });

  const missing = playTake(`${url}gone.mien?secret=1`);
  expect(await next(missing, "error")).toMatchObject({
    code: "TAKE_UNREACHABLE",
    message: "The take gone.mien could not be fetched: the server answered 404.",
  });
  expect([missing.status, missing.sample()]).toEqual(["failed", null]);
});

test("the picture keeps the voice's time when that starts late, runs slow and stalls", async () => {
  let audio;
  vi.stubGlobal(
    "Audio",
    class {
      constructor(src) {
        audio = Object.assign(this, { src, paused: true, ended: false, currentTime: 0 });
      }
      async play() {
        this.paused = false;
      }
      pause() {
        this.paused = true;
      }
    },
  );
  const { player } = await open(mienOf(frames, { voice: Uint8Array.of(1) }));
  vi.advanceTimersByTime(700);
  expect(shown(player)).toBe(0);
  for (let step = 1; step <= 400; step++) {
    vi.advanceTimersByTime(20);
    // As in a browser that moves it only now and then.
    if (step % 2 === 0) audio.currentTime = 0.019 * step;
    expect(Math.abs(shown(player) - 0.019 * step)).toBeLessThan(0.025);
  }
  vi.advanceTimersByTime(5000);
  expect(shown(player) - audio.currentTime).toBeLessThan(0.11);
});
