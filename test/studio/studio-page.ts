import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { outputPath } from "../support/paths.ts";
import { startTestServer } from "../support/server.ts";

const FAKE_MICROPHONE = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"];
/** Much quicker than painting the page through an emulated GPU. WebGL still works. */
const PAINT_ON_CPU = "--disable-gpu-compositing";
const LAPTOP = { width: 1000, height: 640 };
export const PHONE = { width: 390, height: 844 };

/**
 * One browser for a suite. Gives the function that opens a page in it, with storage of its own.
 * Software WebGL eats a core, so a page gets the avatar only if it asks, and then draws it once a second.
 */
export function useBrowser(extraArgs = () => []) {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser([...FAKE_MICROPHONE, PAINT_ON_CPU, ...extraArgs()]);
  });
  afterAll(() => browser.close());

  return async (link, { viewport = LAPTOP, withAvatar = false, hasTouch = false, prepare } = {}) => {
    const page = await browser.newPage({
      viewport,
      hasTouch,
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    onTestFinished(() => page.context().close());
    page.setDefaultTimeout(60_000);
    const errors = watchErrors(page);
    if (!withAvatar) await page.routeWebSocket(/preview\/stream/, () => {});
    await prepare?.(page);
    const url = new URL(link);
    url.searchParams.set("fps", "1");
    await page.goto(url.href);
    return { page, errors, ...controlsOf(page) };
  };
}

/** Finds everything by role and name, as a screen reader would. */
function controlsOf(page) {
  const find = (role, name, within = page) => within.getByRole(role, { name, exact: true });
  return {
    find,
    click: (name, within) => find("button", name, within).click(),
    goTo: (panel) => find("button", panel, page.getByRole("navigation")).click(),
    choose: (group, option) => find("radio", option, find("radiogroup", group)).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    /** Leaves a picture of a wide and of a narrow window, neither of which may scroll sideways. */
    async photograph(name) {
      const before = page.viewportSize();
      for (const viewport of [{ width: 1300, height: 800 }, PHONE]) {
        await page.setViewportSize(viewport);
        await page.screenshot({ path: outputPath("studio", `${name}-${viewport.width}.png`) });
        expect(await page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
      }
      await page.setViewportSize(before);
    },
    async type(name, text) {
      const field = page.getByLabel(name, { exact: true }).and(page.locator("input, textarea"));
      await field.fill(text);
      await field.blur();
    },
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), find("button", name).click()]);
      return { name: download.suggestedFilename(), path: await download.path() };
    },
    /** Drags real files onto the page, as from a file manager. A name with a slash makes a folder, which is dragged whole. */
    async drop(files, onto = page.getByRole("navigation")) {
      const folder = mkdtempSync(join(tmpdir(), "mien-drop-"));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), fileOf(name, content).buffer);
      }
      const paths = new Set(Object.keys(files).map((name) => join(folder, name.split("/")[0])));
      const { x, y } = await onto.boundingBox();
      const session = await page.context().newCDPSession(page);
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        const data = { items: [], files: [...paths], dragOperationsMask: 1 };
        await session.send("Input.dispatchDragEvent", { type, x: x + 8, y: y + 8, data });
      }
    },
    async upload(name, files) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), find("button", name).click()]);
      await chooser.setFiles(files);
    },
  };
}

/** Delays a page's requests until the function that it gives is called. */
export async function holdRequests(page, pattern) {
  let letThrough;
  const held = new Promise((resolve) => {
    letThrough = resolve;
  });
  await page.route(pattern, (route) => held.then(() => route.continue()));
  return letThrough;
}

export async function startServer(options) {
  const server = await startTestServer(options);
  onTestFinished(() => server.close());
  return server;
}

export const fileOf = (name, content) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content)),
});

/** Polls the server for part of an answer. */
export const expectAnswer = (server, path, pick = (answer) => answer) =>
  expect.poll(async () => pick(await server.call("GET", path)));

export const expectLayers = (server) =>
  expectAnswer(server, "/performers/main/layers", ({ layers }) => layers.map(({ asset }) => asset));
