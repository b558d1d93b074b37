import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { smallVrm } from "../avatars/small-vrm.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, outputPath } from "../support/paths.ts";
import { runMien } from "../support/server.ts";
import { takeOf, timesOf } from "../support/take-samples.ts";
import { clapFrame, clapsIn, clapTake, difference, jawDrops, picturesOf, probe } from "../support/video.ts";
import { startServer, useBrowser } from "./studio-page.ts";

const storedVideos = (page) =>
  page.evaluate(async () => {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("videos");
    return Array.fromAsync(folder.keys());
  });

describeWith(["chromium", "ffprobe", "ffmpeg", "data"], "video in the studio", () => {
  const open = useBrowser();

  async function openTake(writeTake, avatar = smallVrm(1)) {
    const server = await startServer();
    const path = await writeTake({ path: join(server.dir, "takes", "line.mcap") });
    await server.call("PUT", "/avatars/worn.vrm", avatar);
    await server.call("PUT", "/performers/main/avatar", { avatar: "worn.vrm" });
    const prepare = (page) => page.addInitScript(() => localStorage.setItem("mien.v1.take", '"line"'));
    const studio = await open(server.studio, { prepare });
    const { page, find, click, type, goTo } = studio;
    await goTo("Takes");
    const choose = async (format, size, options = {}) => {
      await click("Export");
      await page.getByRole("radio", { name: format }).check();
      await find("combobox", "Size").selectOption("other");
      await type("Pixels", size);
      for (const [name, value] of Object.entries(options)) await find("combobox", name).selectOption(value);
    };
    const save = async () => {
      const { name, path } = await studio.download("Download");
      writeFileSync(outputPath("video", name), readFileSync(path));
      return outputPath("video", name);
    };
    return { ...studio, server, path, choose, save };
  }

  test("a trimmed take is downloaded as an MP4 with its voice, and its moment as a PNG", async () => {
    const { server, errors, choose, save, see, click, type, photograph } = await openTake((to) =>
      clapTake(3, [1.5], to),
    );
    await server.call("PATCH", "/takes/line", { trim: { from: 1, until: 2.2 } });
    await choose("MP4", "63x96", { "Frame rate": "24", Shot: "face" });
    await click("Download");
    await see("Use 64x96.");
    await type("Pixels", "64x96");
    await photograph("export-video");
    const video = await save();
    await see("Exported line.mp4");
    expect(probe(video)).toMatchObject({ codecs: "h264 aac", size: "64x96", rate: "24/1", frames: 29 });
    expect(jawDrops(video)).toEqual([12]);
    expect(clapsIn(video)).toEqual([expect.closeTo(0.5, 2)]);

    await choose("PNG", "33x65");
    expect(picturesOf(await save())).toMatchObject([{ width: 33, height: 65 }]);
    expect(errors).toEqual([expect.stringContaining("400")]);
  });

  test("an export goes on in another panel, and leaves nothing when it is cancelled or its data breaks off", async () => {
    const { page, choose, click, goTo, see, photograph } = await openTake((to) => clapTake(120, [], to));
    const downloads = [];
    page.on("download", (download) => downloads.push(download));
    await choose("WEBM", "64x64", { "Frame rate": "60" });
    await click("Download");
    await goTo("Face");
    await see(/\d+%, .* left/);
    await photograph("export-progress");
    expect(await storedVideos(page)).not.toEqual([]);
    await click("Cancel the export");
    await page.getByRole("progressbar", { name: "Exporting" }).waitFor({ state: "detached" });
    expect(await storedVideos(page)).toEqual([]);

    await page.route(/video-data/, async (route) =>
      route.fulfill({ body: (await (await route.fetch()).body()).subarray(0, 150_000) }),
    );
    await goTo("Takes");
    await choose("WEBM", "64x64");
    await click("Download");
    await see("stopped sending the take");
    expect([await storedVideos(page), downloads]).toEqual([[], []]);
  });

  test("a slowed page draws what the command draws, with hair that swings", async () => {
    const turn = (t) => ({ ...clapFrame(t, []), head: Float32Array.of(0, 0, ...(t < 0.04 ? [0, 1] : [0.28, 0.96])) });
    const hairy = readFileSync(dataPath("avatars", "vrm0-godette.vrm"));
    const { page, path, choose, save } = await openTake((to) => takeOf({ frames: timesOf(0.3).map(turn) }, to), hairy);
    await choose("WEBM", "96x96", { "Frame rate": "25", Shot: "face" });
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 3 });
    const fromStudio = picturesOf(await save());
    const output = outputPath("video", "hair.webm");
    await runMien(["convert", path, output, "--force", "--size", "96x96", "--fps", "25", "--shot", "face"]);
    expect(picturesOf(output).map(({ data }, i) => data.equals(fromStudio[i].data))).toEqual(Array(7).fill(true));
    // The head has stopped by then.
    expect(difference(fromStudio[2], fromStudio[6])).toBeGreaterThan(30);
  });
});
