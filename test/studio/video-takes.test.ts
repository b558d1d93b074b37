import { execFileSync, execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { JOINT } from "@mien/core";
import { motionFrames, openMotion } from "@mien/formats";
import { expect, test } from "vitest";
import { codeOf } from "../manual/pages.ts";
import { clipPath, MODELS, makeVideo } from "../support/camera.ts";
import { describeWith } from "../support/needs.ts";
import { CLI } from "../support/paths.ts";
import { seeded } from "../support/performance.ts";
import { runMien, temporaryFolder } from "../support/server.ts";
import { expectAnswer, startServer, useBrowser } from "./studio-page.ts";

const FPS = 25;
const FRAMES = 20;
const DARK = { from: 8, until: 10 };
/** The sound's track starts after the pictures, and is silent but for a tone from this time on. */
const TONE_AT = 0.4;

/** A signer with his right hand up, stored on its side as a phone does, with three dark frames. */
function signing() {
  const dark = `drawbox=c=black:t=fill:enable='between(n,${DARK.from},${DARK.until})'`;
  const sideways = makeVideo(
    "sideways.mp4",
    ...["-ss", "0.8", "-i", clipPath("no"), "-frames:v", FRAMES, "-r", FPS],
    ...["-vf", `setpts=N/${FPS}/TB,${dark},transpose=clock`],
  );
  return makeVideo(
    "hello.mp4",
    ...[
      "-i",
      sideways,
      "-itsoffset",
      "0.2",
      "-f",
      "lavfi",
      "-i",
      `aevalsrc='gte(t,${TONE_AT - 0.2})*sin(3000*t)/2':d=0.6`,
    ],
    ...["-c:v", "copy", "-metadata:s:v", "rotate=90"],
  );
}

async function expectSigning(path, [side, other] = ["right", "left"]) {
  const frames = [];
  for await (const frame of motionFrames(await openMotion(path))) frames.push(frame);
  expect(frames.map(({ t }) => t)).toEqual(Array.from({ length: FRAMES }, (_, i) => expect.closeTo(i / FPS, 3)));
  const { body, hands, tracking } = frames[DARK.from - 1];
  const bend = (side) => 2 * Math.acos(Math.abs(body.rotations[4 * JOINT[`elbow_${side}`] + 3]));
  expect([tracking.face, !!hands[side], bend(side) > 1.5, bend(other) < 1]).toEqual(["live", true, true, true]);

  const wav = path.replace(/mcap$/, "audio.wav");
  const { buffer } = new Uint8Array(
    execFileSync("ffmpeg", ["-v", "error", "-i", wav, "-ar", "8000", "-f", "f32le", "-"]),
  );
  const onset = new Float32Array(buffer).findIndex((sample) => sample > 0.2) / 8000;
  expect(Math.abs(onset - TONE_AT)).toBeLessThan(0.01);
}

describeWith(["chromium", "ffmpeg", "data"], "a video file", () => {
  const open = useBrowser();

  test("becomes a take with its sound, frame for frame, by the manual's command", async () => {
    const cwd = dirname(signing());
    const env = { ...process.env, MIEN_MODELS: MODELS, HOME: cwd, NODE: process.execPath, CLI };
    const lines = codeOf("docs/camera.md", "sh").join("");
    const said = execSync(`set -e; mien() { "$NODE" "$CLI" "$@" 2>&1; }\n${lines}`, { cwd, env, encoding: "utf8" });
    expect(said).toContain("Nobody was found in 3 of the video's 20 frames");
    await expectSigning(join(cwd, "hello.mcap"));
  });

  test("is not tracked for an output that would be refused, or without the models", async () => {
    const video = signing();
    const cwd = dirname(video);
    const convert = async (...args) => {
      const env = { ...process.env, MIEN_MODELS: "", HOME: cwd };
      return (await runMien(["convert", video, ...args], { cwd, env })).stderr;
    };
    writeFileSync(join(cwd, "old.glb"), "");
    expect(await convert("old.glb")).toContain("--force");
    expect(await convert("hello.mp4", "--force")).toContain("is one of the files being read");
    const said = await convert("new.webm");
    for (const words of ["hand_landmarker.task", join(cwd, "Mien", "models")]) expect(said).toContain(words);
    expect(existsSync(join(cwd, "new.webm"))).toBe(false);
  });

  test("that is dropped on the studio becomes a take, unless that is cancelled, and can be mirrored", async () => {
    const server = await startServer({ models: MODELS });
    const { drop, see, click, find, photograph } = await open(server.studio);
    await drop({ "a.mkv": readFileSync(clipPath("book")), "hello.mp4": readFileSync(signing()) });
    await see("Then 1 more video");
    await photograph("video-tracking");
    await click("Cancel");
    await see("hello.mp4 is now the take hello");
    await click("Open");
    await find("heading", "hello").waitFor();
    await expectAnswer(server, "/takes", ({ takes }) => takes.map(({ name }) => name)).toEqual(["hello"]);
    await expectSigning(join(server.dir, "takes", "hello.mcap"));

    await server.call("PATCH", "/settings", { performers: { main: { mirror: true } } });
    await server.call("POST", "/takes/hello/retune", { settings: "current" });
    await expectSigning(join(server.dir, "takes", "hello-retuned.mcap"), ["left", "right"]);
  });

  test("that is past a limit or damaged is refused in words, before any model is asked for", async () => {
    const server = await startServer({ models: temporaryFolder() });
    const { page, drop, see } = await open(server.studio);
    const blank = (name, source) => readFileSync(makeVideo(name, "-f", "lavfi", "-i", source));
    for (const [name, bytes, words] of [
      ["text.mov", Buffer.from("no video"), "is damaged, or is not"],
      ["sound.mp4", blank("a.mp4", "sine=d=0.1"), "has no pictures"],
      ["long.mp4", blank("a.mp4", "color=s=16x16:r=0.01:d=1900"), "limit of 30 minutes"],
      ["wide.mp4", blank("a.mp4", "color=s=8200x16:d=0.04"), "limit of 8192 pixels"],
      [
        "old.mkv",
        readFileSync(makeVideo("a.mkv", "-f", "lavfi", "-i", "color=d=0.1", "-c:v", "ffv1")),
        "cannot decode",
      ],
    ]) {
      await drop({ [name]: bytes });
      await see(words);
    }

    const random = seeded(18);
    for (const extension of ["mp4", "webm"]) {
      const whole = blank(`a.${extension}`, "color=s=16x16:d=0.2");
      const damaged = Array.from({ length: 20 }, (_, i) => {
        const bytes = Buffer.from(whole.subarray(0, i % 4 === 0 ? random() * whole.length : undefined));
        for (let flips = 0; flips < 8; flips++)
          bytes[Math.floor(random() * bytes.length)] = i % 2 ? 255 : 256 * random();
        return [`${10 + i}.${extension}`, bytes];
      });
      await drop(Object.fromEntries(damaged));
      await see(`29.${extension} was not added`);
    }
    await page.getByRole("button", { name: /Recent changes/ }).click();
    expect(await page.getByRole("dialog").getByText("was not added").count()).toBe(45);
    expect(await page.getByText("Reload the page").count()).toBe(0);
  });
});
