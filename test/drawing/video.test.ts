import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { DEFAULT_STAGE } from "@mien/settings";
import { companionsOf } from "@mien/takes";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { smallVrm } from "../avatars/small-vrm.ts";
import { launchBrowser } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";
import { CLI, outputPath } from "../support/paths.ts";
import { startSendingPhone } from "../support/phones.ts";
import { runMien, startTestServer, temporaryFolder } from "../support/server.ts";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { takeOf, timesOf, wavOf } from "../support/take-samples.ts";
import { clapFrame, clapSound, clapsIn, clapTake, difference, jawDrops, picturesOf, probe } from "../support/video.ts";

/** One triangle for a face, which is drawn many times sooner than a character. */
function smallAvatar(folder = temporaryFolder()) {
  writeFileSync(join(folder, "small.vrm"), smallVrm(1));
  return join(folder, "small.vrm");
}
const CHEAP = () => ["--avatar", smallAvatar(), "--size", "64x64", "--shot", "face"];

async function draw(input, name, flags) {
  const output = outputPath("video", name);
  const { code, stderr } = await runMien(["convert", input, output, "--force", ...flags]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return output;
}

const near = (values, within) => values.map((value) => expect.toSatisfy((found) => Math.abs(found - value) <= within));

describeWith(["chromium", "ffprobe", "ffmpeg"], "mien convert draws", () => {
  test.each([
    ["mp4", "h264 aac"],
    ["webm", "vp9 opus"],
  ])("a two-minute %s in which the jaw drops on the clap, at both ends", async (format, codecs) => {
    const take = await clapTake(120, [1, 119]);
    const video = await draw(take, `two-minutes.${format}`, [...CHEAP(), "--fps", "2"]);
    expect(probe(video)).toMatchObject({
      codecs,
      size: "64x64",
      rate: "2/1",
      frames: 240,
      seconds: near([120], 0.03)[0],
    });
    // The very frame, and the sound within a quarter of a frame at the highest rate.
    expect(jawDrops(video)).toEqual([2, 238]);
    expect(clapsIn(video)).toEqual(near([1, 119], 0.002));
  });

  test("a take's trim, repairs and attached sound, upright and at an NTSC rate", async () => {
    const take = await clapTake(4, [1.5, 2.5, 3.2]);
    const repairs = [{ performer: "main", parts: ["jaw"], from: 2.4, until: 3.1 }];
    const { audio, edits } = companionsOf(take);
    const stereo = Float32Array.from([...clapSound(4, [1.25], 44_100)].flatMap((value) => [value, value]));
    writeFileSync(audio, wavOf(Buffer.from(stereo.buffer), { rate: 44_100, channels: 2, bits: 32, tag: 3 }));
    writeFileSync(edits, JSON.stringify({ trim: { from: 1, until: 3.002 }, audio: { offset: 0.25 }, repairs }));
    const flags = [...CHEAP(), "--size", "48x96", "--fps", "29.97", "--background", "#3366cc"];
    const video = await draw(take, "trimmed.mp4", flags);
    expect(probe(video)).toMatchObject({
      size: "48x96",
      rate: "30000/1001",
      frames: 60,
      video: { duration: "2.002000", pix_fmt: "yuv420p", color_range: "tv", color_space: "bt709" },
      audio: { channels: 2, sample_rate: "44100" },
    });
    expect(jawDrops(video)).toEqual([15]);
    expect(clapsIn(video)).toEqual(near([0.5], 0.002));
    expect(picturesOf(video)[0].at(0, 0)).toEqual(near([0x33, 0x66, 0xcc, 255], 3));
    const bytes = readFileSync(video);
    expect(bytes.indexOf("moov")).toBeLessThan(bytes.indexOf("mdat"));
  });

  test("a transparent WebM, whose alpha and colours are those of the PNG", async () => {
    const take = await clapTake(1, []);
    const flags = ["--size", "96x128", "--fps", "4", "--transparent"];
    const video = await draw(take, "clear.webm", flags);
    expect(probe(video)).toMatchObject({ size: "96x128", rate: "4/1", frames: 4, seconds: near([1], 0.03)[0] });
    const [picture] = picturesOf(await draw(take, "clear.png", flags));
    const brightness = ([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b;
    const [frame, ...later] = picturesOf(video);
    for (const { at } of later) expect([at(0, 0)[3], at(48, 64)[3]]).toEqual(near([0, 255], 1));
    const pairs = Array.from({ length: 96 * 128 }, (_, i) => [frame.at(i, 0), picture.at(i, 0)]);
    const bias = (isChosen, measure) => {
      const chosen = pairs.filter(([, drawn]) => isChosen(drawn[3]));
      expect(chosen.length).toBeGreaterThan(100);
      return Math.abs(chosen.reduce((sum, [a, b]) => sum + measure(a) - measure(b), 0) / chosen.length);
    };
    const alpha = (pixel) => pixel[3];
    expect(bias((a) => a === 0, alpha)).toBeLessThan(0.5);
    expect(bias((a) => a === 255, alpha)).toBeLessThan(0.5);
    // Premultiplied colours would make the edges half as bright.
    expect(bias((a) => a > 32 && a < 224, brightness)).toBeLessThan(6);
  });

  test("everyone in a take, as its workspace dresses them, and the stage as it was recorded", async () => {
    const dir = temporaryFolder();
    for (const folder of ["avatars", "takes/day one"]) mkdirSync(join(dir, folder), { recursive: true });
    const avatar = basename(smallAvatar(join(dir, "avatars")));
    writeFileSync(join(dir, "settings.json"), JSON.stringify({ performers: { main: { avatar }, guest: { avatar } } }));
    const stage = (at, background) => ({ type: "stage", at, state: { ...DEFAULT_STAGE, background } });
    const frames = timesOf(3).flatMap((t) => [clapFrame(t, [0.5]), clapFrame(t, [1.5], "guest")]);
    const path = join(dir, "takes/day one/duet.mcap");
    await takeOf({ frames, events: [stage(0, "#000000"), stage(2.5, "#0000ff")] }, { path });

    const pictures = picturesOf(await draw(path, "duet.mp4", ["--size", "256x96", "--fps", "4"]));
    expect(pictures.map((picture) => picture.at(0, 0)[2] > 200)).toEqual([...Array(10).fill(false), true, true]);
    // Breathing moves an edge by less than a pixel.
    const sidesThatMoved = (index) =>
      ["left", "right"].filter((_, side) => {
        const half = ({ data }) => ({ data: data.filter((_, i) => (i >> 9) % 2 === side) });
        return difference(half(pictures[index]), half(pictures[0])) > 1500;
      });
    expect([2, 4, 6].map(sidesThatMoved)).toEqual([["left"], [], ["right"]]);
  });

  test("what a viewer saw, though the stage has changed since", async () => {
    const server = await startTestServer({ raw: true });
    const browser = await launchBrowser();
    onTestFinished(() => Promise.all([browser.close(), server.close()]));
    await server.call("PUT", "/props/hat.glb", await boxProp(0.15));
    await server.call(
      "PUT",
      "/backgrounds/room.png",
      pictureOf(16, 9, (x, y) => [15 * x, 25 * y, 160, 255]),
    );
    const [shots, props] = [{ side: { orbit: 35, zoom: 0.8 } }, { hat: { file: "hat.glb", shown: true } }];
    await server.call("PATCH", "/settings", {
      stage: { shots, framing: "side", look: "evening", picture: "room.png", props },
    });
    await startSendingPhone(server, "livelink");
    await expect.poll(() => server.status().performers[0].tracking.face).toBe("live");

    const page = await browser.newPage({ viewport: { width: 192, height: 108 } });
    await page.goto(`${server.viewer}&fps=1`);
    await server.call("POST", "/record/start", { name: "seen" });
    await expect.poll(() => server.status().recording.elapsed).toBeGreaterThan(1);
    await server.call("POST", "/record/stop");
    const take = join(server.dir, "takes", "seen.mcap");
    const [drawn] = picturesOf(await draw(take, "seen.png", ["--size", "192x108", "--from", "0.9"]));
    const seen = async () => {
      const picture = await page.evaluate(() => {
        const { stage, connection } = document.querySelector("mien-avatar");
        // A video's first frame is at the start of a breath.
        stage?.step(() => connection.sample() && { ...connection.sample(), t: 0 });
        return stage?.canvas.toDataURL();
      });
      return picture ? difference(drawn, PNG.sync.read(Buffer.from(picture.split(",")[1], "base64"))) : Infinity;
    };
    await expect.poll(seen).toBeLessThan(20);

    await server.call("PATCH", "/settings", {
      stage: { framing: "bust", look: "plain", picture: null, props: { hat: null } },
    });
    await expect.poll(seen).toBeGreaterThan(10_000);
    await page.close();
    const [later] = picturesOf(await draw(take, "seen-later.png", ["--size", "192x108", "--from", "0.9"]));
    expect(difference(later, drawn)).toBe(0);
  });

  test("captures into a folder, without sound", async () => {
    const folder = temporaryFolder();
    const [first, second] = [join(folder, "a.csv"), join(folder, "b.csv")];
    await runMien(["convert", await clapTake(1, [0.5]), first]);
    copyFileSync(first, second);
    const { stdout } = await runMien([
      "convert",
      first,
      second,
      "--into",
      folder,
      "--format",
      "webm",
      ...CHEAP(),
      "--fps",
      "10",
      "--no-life",
    ]);
    expect(stdout).toMatch(/a\.webm: 10 frames, 1\.000 s\.\n.*b\.webm: 10 frames/);
    expect(probe(join(folder, "b.webm"))).toMatchObject({ codecs: "vp9", rate: "10/1", frames: 10, seconds: 1 });
    expect(jawDrops(join(folder, "b.webm"))).toEqual([5]);
  });

  test("nothing that outlasts Ctrl-C", async () => {
    const folder = temporaryFolder();
    const command = spawn(process.execPath, [CLI, "convert", await clapTake(20, []), join(folder, "cut.mp4")]);
    const profiles = () => readdirSync(tmpdir()).filter((name) => name.startsWith(`.mien-${command.pid}-`));
    await expect.poll(() => profiles().some((name) => existsSync(join(tmpdir(), name, "profile/Default")))).toBe(true);
    expect(readdirSync(folder)).toHaveLength(1);
    command.kill("SIGINT");
    expect(await once(command, "exit")).toEqual([130, null]);
    expect([readdirSync(folder), profiles()]).toEqual([[], []]);
  });
});
