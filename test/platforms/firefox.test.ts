import { join } from "node:path";
import { PNG } from "pngjs";
import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { difference } from "../drawing/stage-page.ts";
import { startDesktop } from "../support/desktop.ts";
import { describeWith } from "../support/needs.ts";
import { findProgram, outputPath } from "../support/paths.ts";
import { startSendingPhone } from "../support/phones.ts";
import { startTestServer } from "../support/server.ts";
import { clockFrame, takeOf, timesOf } from "../support/take-samples.ts";
import { beeps, serveFolder } from "../support/web-takes.ts";
import { unzip } from "../support/zip.ts";

describeWith(["firefox-esr", "Xvfb"], "Firefox", () => {
  async function open(link, width, height) {
    const browser = await launch({
      browser: "firefox",
      executablePath: findProgram("firefox-esr"),
      // Even without a window, it has WebGL only through a display.
      env: (await startDesktop()).env,
      extraPrefsFirefox: { "webgl.force-enabled": true },
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.setViewport({ width, height });
    await page.goto(`${link}&fps=2`);
    const photograph = async (name) =>
      PNG.sync.read(Buffer.from(await page.screenshot({ path: outputPath("firefox", `${name}.png`) })));
    return { page, errors, photograph };
  }

  async function startServer() {
    const server = await startTestServer({ raw: true });
    onTestFinished(server.close);
    return server;
  }

  test("an exported page plays to its end", async () => {
    const server = await startServer();
    const content = { frames: timesOf(2).map((t) => clockFrame(t)), voice: [{ t: 0, samples: beeps(2, [1]) }] };
    await takeOf(content, { path: join(server.dir, "takes", "line.mcap") });
    const site = await serveFolder(unzip((await server.request("GET", "/takes/line/page")).body), "/line");
    const { page, errors, photograph } = await open(`${site.url}?`, 320, 320);
    await page.locator("mien-avatar >>> button[title=Play]").click();
    await expect.poll(() => page.$eval("mien-avatar", ({ player }) => player.status)).toBe("ended");
    await photograph("page");
    expect(errors).toEqual([]);
  });

  test("the viewer draws the avatar, follows a phone, and goes blank when its token is rotated", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { stage: { background: "#00ff00", framing: "face" } });
    const phone = await startSendingPhone(server, "livelink", { units: {}, yaw: 1 });
    const { errors, photograph } = await open(server.viewer, 320, 320);
    const green = { width: 320, height: 320, data: Buffer.alloc(4 * 320 * 320, Buffer.of(0, 255, 0, 255)) };
    const drawn = async (name) => difference(await photograph(name), green).share;
    await expect.poll(() => drawn("viewer-rest")).toSatisfy((share) => share > 0.2 && share < 0.9);

    const rest = await photograph("viewer-rest");
    phone.pose = { units: { jawOpen: 1 }, yaw: 35 };
    await expect.poll(async () => difference(await photograph("viewer-turned"), rest).share).toBeGreaterThan(0.1);
    expect(errors).toEqual([]);

    await server.call("POST", "/tokens/view/rotate");
    await expect.poll(() => drawn("viewer-blank")).toBe(0);
  });

  test("the studio lists a phone, opens every panel and records a take", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { takes: { countIn: 0 } });
    await startSendingPhone(server, "livelink");
    const { page, errors, photograph } = await open(server.studio, 1100, 700);
    await page.waitForSelector("::-p-text(iPhone)");
    const panels = await page.$$("nav button");
    expect(panels.length).toBeGreaterThan(3);
    for (const [place, panel] of panels.entries()) {
      await panel.click();
      await photograph(`studio-${place}`);
      expect(await page.$eval("main", (main) => main.scrollWidth - main.clientWidth)).toBe(0);
    }

    await page.locator("button[aria-label=Record]").click();
    await expect.poll(() => server.status().recording.elapsed).toBeGreaterThan(0.5);
    await page.locator('button[aria-label="Stop recording"]').click();
    await expect.poll(async () => (await server.call("GET", "/takes")).takes).toHaveLength(1);
    expect(errors).toEqual([]);
  });
});
