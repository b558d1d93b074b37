import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { demoFrame } from "@mien/character";
import { bodyToSource, CANONICAL_SKELETON, HAND_SIDES, UNIT } from "@mien/core";
import { WebSocket } from "ws";
import { launchBrowser } from "../../support/browser.ts";
import { startTestServer } from "../../support/server.ts";
import { filesInZip } from "../../support/zip.ts";
import { writeDemo } from "../reader-files.ts";
import { savePicture } from "./save-picture.ts";

/** Software drawing is slow, so the page draws only when it is told to. */
const DRAW_ON_DEMAND = `{
  const waiting = new Map();
  let count = 0;
  requestAnimationFrame = (callback) => (waiting.set(++count, callback), count);
  cancelAnimationFrame = (id) => waiting.delete(id);
  globalThis.draw = () => {
    const due = [...waiting.values()];
    waiting.clear();
    for (const callback of due) callback(performance.now());
  };
}`;

/** Gives `work` the studio of a new server. */
async function inStudio(viewport, work) {
  const server = await startTestServer();
  const browser = await launchBrowser(["--disable-gpu-compositing"]);
  try {
    const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
    await page.addInitScript(DRAW_ON_DEMAND);
    await page.goto(server.studio);
    const draw = () => page.evaluate("draw()");
    const find = (role, name) => page.getByRole(role, { name, exact: true }).first();
    /** Draws while the page loads its avatar and thumbnails, and eases into place. */
    const settle = async () => {
      await page.mouse.move(0, 0);
      for (let i = 0; i < 10; i++) await Promise.all([draw(), sleep(300)]);
    };
    const photograph = async (name) => {
      await settle();
      savePicture(name, [await page.screenshot()]);
    };
    await page.waitForLoadState("networkidle");
    await work({ server, page, draw, settle, find, photograph, click: (name) => find("button", name).click() });
  } finally {
    await browser.close();
    await server.close();
  }
}

/** Sends one moment of the demo over and over, until `hold` is given another. */
async function startPhone(server, t) {
  const unsmoothed = { face: { headSmoothing: 0 }, body: { smoothing: 0, footLock: false } };
  await server.call("PATCH", "/settings", { performers: { main: unsmoothed } });
  const socket = new WebSocket(server.ingest).on("error", () => {});
  await once(socket, "open");
  const send = (message) =>
    socket.send(JSON.stringify(message, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
  send({ type: "hello", name: "Synthetic demo", skeleton: CANONICAL_SKELETON });
  let frame = demoFrame(t);
  const timer = setInterval(() => {
    const t = performance.now() / 1000;
    send({ type: "body", t, ...bodyToSource(frame.body) });
    for (const side of HAND_SIDES) send({ type: "hand", t, side, rotations: frame.hands[side] });
    send({ type: "face", t, blendShapes: frame.face, head: frame.head });
  }, 1000 / 60);
  socket.on("close", () => clearInterval(timer));
  return { hold: (t) => (frame = demoFrame(t)) };
}

const LAPTOP = { width: 1180, height: 720 };

/** The README's moving picture. It is shot frame by frame, so a slow machine makes the same one. */
export const recording = () =>
  inStudio({ width: 960, height: 560 }, async ({ server, page, draw, settle, click }) => {
    const [from, seconds, fps] = [0, 4, 15];
    // A preset would ease out for the hand by the clock, and not by the frame.
    await server.call("PATCH", "/settings", { stage: { shots: { Mine: { zoom: 0.85 } }, framing: "Mine", glide: 0 } });
    const phone = await startPhone(server, from);
    await click("Expressions");
    await settle();
    const pngs = [];
    for (let index = 0; index < seconds * fps; index++) {
      phone.hold(from + index / fps);
      await sleep(250);
      await draw();
      pngs.push(await page.screenshot());
    }
    savePicture("demo", pngs, { fps, quality: 88 });
  });

export const live = () =>
  inStudio(LAPTOP, async ({ server, find, click, photograph }) => {
    await photograph("studio");
    await startPhone(server, 4.6);
    await click("Face");
    await photograph("face");
    await server.call("PUT", "/performers/main/layers/smile");
    await server.call("PUT", "/performers/main/poses/wave");
    await click("Expressions");
    await photograph("expressions");
    await server.call("PATCH", "/settings", { stage: { look: "evening", background: "#5b4a86", gradient: "#e09a6a" } });
    await click("Stage");
    await find("radio", "Picture").click();
    await photograph("picture");
  });

export const takes = () =>
  inStudio(LAPTOP, async ({ server, page, settle, find, click, photograph }) => {
    const glitch = (frame, index) => index === 540 && frame.face.fill(1, UNIT.jawOpen, UNIT.jawOpen + 1);
    await writeDemo(join(server.dir, "takes", "scene-001.mcap"), { seconds: 12, change: glitch });
    const edits = { cues: [{ asset: "smile", from: 3, until: 6 }], markers: [{ t: 2, label: "Wave" }] };
    await server.call("PATCH", "/takes/scene-001", edits);
    await click("Takes");
    await click(/^scene-001/);
    for (let second = 0; second < 2; second++) await find("slider", "Playhead").press("Shift+ArrowRight");
    await photograph("take");
    await click("Export");
    await photograph("export");

    const files = filesInZip(await server.call("GET", "/takes/scene-001/page"));
    const site = new URL("/site/", server.studio).href;
    await page.route(`${site}**`, (route) => {
      const name = route.request().url().slice(site.length);
      const contentType = { html: "text/html", js: "text/javascript" }[name.split(".").at(-1)];
      return route.fulfill({ body: Buffer.from(files[name] ?? ""), contentType });
    });
    await page.setViewportSize({ width: 760, height: 460 });
    await page.goto(`${site}index.html`);
    await settle();
    await page.locator("mien-avatar").evaluate((element) => [element.pause(), element.seek(2)]);
    await photograph("page");
  });
