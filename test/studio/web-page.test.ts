import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFrame, UNIT } from "@mien/core";
import { DEFAULT_STAGE } from "@mien/settings";
import { PNG } from "pngjs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";
import { DIST, outputPath } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { takeOf, timesOf } from "../support/take-samples.ts";
import { beeps, beepTimes, serveFolder, splitMien } from "../support/web-takes.ts";
import { unzip } from "../support/zip.ts";
import { startServer, useBrowser } from "./studio-page.ts";

const SECONDS = 4;
const NAME = "Tom & 'Jo' &lt;3";

/** The jaw tells the time, from shut to wide open. */
function frameAt(t, performer = "main") {
  const frame = { ...createFrame(performer, t), tracking: { face: "live", body: "none" } };
  frame.face[UNIT.jawOpen] = t / SECONDS;
  return frame;
}

/** Runs in the page. It tells of each event by the console, since to ask the page anything counts as a click. */
function watchElement() {
  const { Audio } = globalThis;
  globalThis.Audio = new Proxy(Audio, { construct: (_, args) => (globalThis.voice = new Audio(...args)) });
  for (const type of ["load", "play", "pause", "ended", "soundblocked", "error"]) {
    const tell = ({ target, detail }) => target.localName === "mien-avatar" && console.info(detail?.code ?? type);
    document.addEventListener(type, tell, true);
  }
  /** The take's time as the drawn avatar shows it, by the morph that the mapping gives the jaw. */
  globalThis.shown = (morph = "mouthFunnel") => {
    const { object } = document.querySelector("mien-avatar").stage.avatars.get("main");
    const mesh = object.getObjectsByProperty("isMesh", true).find((one) => one.morphTargetDictionary?.[morph] >= 0);
    return 4 * mesh.morphTargetInfluences[mesh.morphTargetDictionary[morph]];
  };
}

describeWith(["chromium", "ffmpeg"], "a take exported as a web page", () => {
  const openStudio = useBrowser();
  let browser;
  let folder;

  beforeAll(async () => {
    browser = await launchBrowser(["--autoplay-policy=document-user-activation-required", "--disable-gpu-compositing"]);
  });
  afterAll(() => browser.close());

  async function visit(url) {
    const page = await browser.newPage({ viewport: { width: 320, height: 320 } });
    onTestFinished(() => page.context().close());
    const events = [];
    page.on("console", (message) => message.type() === "info" && events.push(message.text()));
    const errors = watchErrors(page);
    await page.addInitScript(watchElement);
    await page.goto(url);
    return { page, events, errors, element: page.locator("mien-avatar") };
  }

  /** A page of the developer's own, beside the exported files. */
  async function visitWith(attributes) {
    const script = '<link rel="icon" href="data:,"><script type="module" src="mien/viewer/mien-avatar.js"></script>';
    writeFileSync(join(folder, "own.html"), `${script}<mien-avatar style="width: 96px" ${attributes}></mien-avatar>`);
    const site = await serveFolder(folder);
    return { ...(await visit(`${site.url}own.html`)), requests: site.requests };
  }

  test("the studio makes the folder", async () => {
    const dir = temporaryFolder();
    mkdirSync(join(dir, "avatars"));
    copyFileSync(join(DIST, "character.glb"), join(dir, "avatars", "me.glb"));
    writeFileSync(join(dir, "avatars", "me.mien.json"), '{"face":{"jawOpen":"mouthFunnel","mouthFunnel":null}}');
    writeFileSync(join(dir, "settings.json"), '{"performers":{"main":{"avatar":"me.glb"}}}');
    const server = await startServer({ dir });
    const shots = { side: { framing: "face", performer: null, orbit: 60, tilt: 0, zoom: 1, pan: [0, 0, 0] } };
    const stage = (at, state) => ({ type: "stage", at, state: { ...DEFAULT_STAGE, shots, ...state } });
    const content = {
      frames: [...timesOf(SECONDS), SECONDS].map((t) => frameAt(t)),
      events: [stage(0, { background: "#0000ff" }), stage(2, { background: "#00ff00", framing: "face" })],
      voice: [{ t: 0, samples: beeps(SECONDS, [0.5, 3.5]) }],
    };
    await takeOf(content, { path: join(dir, "takes", `${NAME}.mcap`) });

    const { errors, goTo, click, choose, download, photograph } = await openStudio(server.studio);
    await goTo("Takes");
    await click(/^Tom/);
    await click("Export");
    await choose("Format", /^PAGE/);
    await photograph("takes-export-page");
    const { name, path } = await download("Download");
    expect([name, errors]).toEqual([`${NAME}.zip`, []]);
    folder = unzip(readFileSync(path));
  });

  test("ffmpeg finds the voice where it was", () => {
    const input = splitMien(readFileSync(join(folder, "take.mien"))).voice;
    const pcm = execFileSync("ffmpeg", "-v error -i - -f s16le -".split(" "), { input });
    const times = beepTimes(new Int16Array(new Uint8Array(pcm).buffer));
    expect(times).toEqual([0.5, 3.5].map((t) => expect.closeTo(t, 2.5)));
  });

  test("it plays under a sub-path of a plain file server, as the take looked and in step with its voice", async () => {
    const site = await serveFolder(folder, "/people/jo");
    const { page, events, errors, element } = await visit(site.url);
    const corner = async (name) => [
      ...PNG.sync.read(await page.screenshot({ path: outputPath("page", name) })).data.subarray(0, 3),
    ];
    await expect.poll(() => events).toEqual(["load"]);
    expect(await page.title()).toBe(NAME);
    await expect.poll(() => corner("waiting.png")).toEqual([0, 0, 255]);

    await page.getByRole("slider", { name: "Position" }).fill("3");
    await expect.poll(() => page.evaluate("shown()")).toBeCloseTo(3, 2);
    await expect.poll(() => corner("sought.png")).toEqual([0, 255, 0]);

    // Each picture is compared with the voice as it was drawn, however long the drawing then takes.
    await element.evaluate((element) => {
      const { player } = element;
      const sample = player.sample.bind(player);
      globalThis.gaps = [];
      player.sample = (...args) => {
        const frame = sample(...args);
        if (!voice.paused && voice.currentTime > 1)
          gaps.push(Math.abs(4 * Math.max(...frame.face) - voice.currentTime));
        return frame;
      };
      element.seek(1);
    });
    await page.getByRole("button", { name: "Play" }).click();
    await expect.poll(() => events).toEqual(["load", "play", "pause", "ended"]);
    const gaps = await page.evaluate("gaps.sort((a, b) => a - b)");
    expect(gaps[gaps.length >> 1]).toBeLessThan(1 / 60);
    expect(await page.evaluate("[shown(), voice.paused]")).toEqual([expect.closeTo(SECONDS, 2), true]);
    expect(errors).toEqual([]);
    expect(site.requests.filter((url) => !url.startsWith("/people/jo/"))).toEqual([]);
  });

  test("where the browser refuses sound, it plays on in silence, and the voice joins in at a click", async () => {
    const { page, events, errors, element } = await visitWith('avatar="avatar.glb" take="take.mien" shot="side" loop');
    await expect.poll(() => events).toEqual(["load", "play", "soundblocked"]);
    await expect.poll(() => page.evaluate("voice.paused && shown('jawOpen')")).toBeGreaterThan(1);
    await page.mouse.click(200, 200);
    const gap = (element) => (voice.paused ? 1 : Math.abs(element.currentTime - voice.currentTime));
    await expect.poll(() => element.evaluate(gap)).toBeLessThan(0.02);
    await element.evaluate((element) => element.seek(3.9));
    await expect.poll(() => page.evaluate("!voice.paused && voice.currentTime < 3")).toBe(true);
    expect(await element.evaluate(({ stage }) => stage.shot)).toBe("side");
    expect([events, errors]).toEqual([["load", "play", "soundblocked"], []]);

    await element.evaluate((element) => element.remove());
    expect(await page.evaluate("voice.paused")).toBe(true);
  });

  test("one take follows another on the same avatar, and one that is missing says so", async () => {
    const { events, element } = await visitWith('avatar="avatar.glb" take="gone.mien" muted');
    await expect.poll(() => events.toSorted()).toEqual(["TAKE_UNREACHABLE", "load"]);
    events.length = 0;
    await element.evaluate((element) => {
      element.setAttribute("take", "take.mien");
      element.currentTime = 3.8;
    });
    await expect.poll(() => events).toEqual(["play", "pause", "ended"]);
    const bare = await visitWith('take="take.mien"');
    await expect.poll(() => bare.events).toEqual(["AVATAR_MISSING"]);
  });

  test("an element with no take does not fetch the player", async () => {
    const { events, requests } = await visitWith('avatar="avatar.glb"');
    await expect.poll(() => events).toEqual(["load"]);
    const scripts = requests.filter((url) => url.endsWith(".js")).map((url) => readFileSync(join(folder, url), "utf8"));
    expect(scripts.length).toBeGreaterThan(1);
    expect(scripts.filter((script) => /MIEN_INVALID|VOICE_UNPLAYABLE/.test(script))).toHaveLength(0);
  });
});
