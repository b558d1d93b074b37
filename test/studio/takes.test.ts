import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UNIT } from "@mien/core";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { startSendingPhone } from "../support/phones.ts";
import { watchStream } from "../support/stream-client.ts";
import {
  clockFrame,
  countingSamples,
  faceEvent,
  layerEvent,
  performed,
  takeOf,
  timesOf,
  wavOf,
} from "../support/take-samples.ts";
import { filesInZip } from "../support/zip.ts";
import { expectAnswer, fileOf, startServer, useBrowser } from "./studio-page.ts";

const pathOf = (server, name) => join(server.dir, "takes", `${name}.mcap`);
const expectStatus = (server, pick) => expectAnswer(server, "/status", pick);

async function framesOf(server, name) {
  const { body } = await server.request("GET", `/takes/${name}/export?format=jsonl`);
  return String(body)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === "frame");
}

/** The character's eyes are the only green in her head. */
function hasGreen(png) {
  const { data } = PNG.sync.read(png);
  return data.some((red, i) => i % 4 === 0 && data[i + 1] > red + 40 && data[i + 1] > data[i + 2] + 15);
}

/** Lets a test hear what the page plays. */
const watchMedia = (page) =>
  page.addInitScript(() => {
    const { play } = HTMLMediaElement.prototype;
    HTMLMediaElement.prototype.play = function () {
      globalThis.sound = this;
      return play.call(this);
    };
  });
const soundOf = (page) => page.evaluate(() => ({ t: globalThis.sound?.currentTime, paused: globalThis.sound?.paused }));

describeWith(["chromium"], "takes in the studio", () => {
  const open = useBrowser();

  test("a take that is scrubbed and played during a recording reaches neither a viewer nor the new take", async () => {
    const server = await startServer();
    await takeOf({ frames: timesOf(12).map((t) => clockFrame(t)) }, { path: pathOf(server, "old") });
    await startSendingPhone(server, "livelink", { units: { browInnerUp: 0.8 }, yaw: 0 });
    const viewer = await watchStream(server.stream);
    onTestFinished(viewer.close);
    const { page, errors, goTo, click, find, see } = await open(server.studio, { withAvatar: true });
    await server.call("POST", "/record/start", { name: "new" });
    await goTo("Takes");
    await click(/^old/);
    await see("Only you see this take");

    const stage = await page.getByRole("img", { name: "The avatar" }).boundingBox();
    const clip = { x: stage.x + stage.width / 2 - 80, y: stage.y + 60, width: 160, height: 0.6 * stage.height - 60 };
    const expectEyes = () => expect.poll(async () => hasGreen(await page.screenshot({ clip })));
    const playhead = find("slider", "Playhead");
    const { width } = await playhead.boundingBox();
    await expectEyes().toBe(true);
    // By then the take has turned its head away.
    await playhead.click({ position: { x: 0.9 * width, y: 8 } });
    await expectEyes().toBe(false);
    await click("Play");
    await expect.poll(async () => Number(await playhead.getAttribute("aria-valuenow"))).toBeGreaterThan(11.5);
    await click("Show live");
    await expectEyes().toBe(true);
    await click("Back");
    await server.call("POST", "/record/stop");

    const recorded = await framesOf(server, "new");
    expect(recorded.filter(({ face }) => face.browInnerUp > 0.7).length).toBeGreaterThan(30);
    expect(recorded.filter(({ face }) => face.jawOpen)).toEqual([]);
    expect(viewer.frames.length).toBeGreaterThan(30);
    expect(viewer.frames.filter(({ face }) => face[UNIT.jawOpen] > 0)).toEqual([]);
    expect(errors).toEqual([]);
  });

  test("a take plays with its sound, goes on air only by its button, and is performed over", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { takes: { countIn: 1 } });
    await takeOf({ frames: timesOf(2).map((t) => clockFrame(t)) }, { path: pathOf(server, "old") });
    await startSendingPhone(server, "livelink", { units: { browInnerUp: 0.8, jawOpen: 0.9 }, yaw: 0 });
    const { page, errors, goTo, click, find, see, upload, photograph } = await open(server.studio, {
      prepare: watchMedia,
    });
    const expectOnAir = () => expectStatus(server, ({ playback }) => playback.map(({ take }) => take));
    await goTo("Takes");
    await click(/^old/);
    await upload("Attach a WAV", fileOf("line.wav", wavOf(countingSamples(0, 16_000))));
    await find("img", "Voice").waitFor();
    await click("Loop");
    await click("Play");
    await expect.poll(async () => (await soundOf(page)).t).toBeGreaterThan(0.3);
    await click("Pause");
    const t = Number(await find("slider", "Playhead").getAttribute("aria-valuenow"));
    expect(await soundOf(page)).toEqual({ t: expect.closeTo(t, 1), paused: true });
    await expectOnAir().toEqual([]);

    await click("Put on air");
    await expectOnAir().toEqual(["old"]);
    await goTo("Face");
    await find("status", "On air").getByText("old").waitFor();
    await photograph("on-air");
    await click("Back to live");
    await expectOnAir().toEqual([]);

    await goTo("Takes");
    await page.evaluate(() => (globalThis.sound = undefined));
    await click("Brow", find("group", "Live parts"));
    await click("Perform over it");
    await expect.poll(async () => (await soundOf(page)).t).toBeGreaterThan(0.3);
    await see("Recorded old-over");
    await click("Open");
    await expectOnAir().toEqual([]);
    const { face } = await server.call("GET", "/takes/old-over/frame?at=1.5");
    expect(face).toMatchObject({ jawOpen: expect.closeTo(0.15, 1), browInnerUp: expect.closeTo(0.8, 1) });

    await find("heading", "old-over").waitFor();
    await click("Retune");
    await see((await server.call("GET", "/takes/old-over")).retuneWarnings[0]);
    await find("switch", "Only the live performance").click();
    await click("Make the new take");
    await find("heading", "old-over-retuned").waitFor();
    expect((await server.call("GET", "/takes/old-over-retuned/frame?at=1.5")).face.jawOpen).toBeCloseTo(0.9, 1);

    await click("Put on air");
    await expectOnAir().toEqual(["old-over-retuned"]);
    expect(errors).toEqual([]);
    await page.close();
    await expectOnAir().toEqual([]);
  });

  test("the timeline counts frames, repairs glitches, edits cues and the trim, and undoes each edit", async () => {
    const server = await startServer();
    const jawAt = (t) => (t > 0.99 && t < 1.04 ? 0.9 : 0.1);
    const events = [
      ...timesOf(4).map((t) => faceEvent(t, { jawOpen: jawAt(t) })),
      layerEvent(2, "puff", { cheekPuff: 1 }),
      { type: "release", at: 3, performer: "main", name: "puff", fade: 0 },
    ];
    await takeOf(performed(events), { path: pathOf(server, "old"), timeOfDay: 3600 });
    const { page, errors, goTo, click, find, photograph } = await open(server.studio, {
      viewport: { width: 1300, height: 800 },
    });
    const expectTake = (pick) => expectAnswer(server, "/takes/old", pick);
    const expectCues = () => expectTake(({ cues }) => cues.map(({ name, from, until }) => [name, from, until]));
    const expectJaw = () => expectAnswer(server, "/takes/old/frame?at=1.02", ({ face }) => face.jawOpen);
    const undo = (message) => click("Undo", page.locator(".toast", { hasText: message }));
    await goTo("Takes");
    await click(/^old/);
    const playhead = find("slider", "Playhead");
    const drag = async (locator, seconds) => {
      const { x, y, width, height } = await locator.boundingBox();
      const lanes = await playhead.boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + (seconds / 4) * lanes.width, y + height / 2);
      await page.mouse.up();
    };

    await find("combobox", "Frames a second").selectOption("25");
    await find("combobox", "Time in").selectOption("Frames");
    for (const key of ["Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await playhead.press(key);
    await expect.poll(() => playhead.getAttribute("aria-valuetext")).toBe("26");
    await find("combobox", "Time in").selectOption("Timecode");
    await expect.poll(() => playhead.getAttribute("aria-valuetext")).toBe("01:00:01:01");
    await find("combobox", "Curve of one unit").selectOption("jawOpen");
    await find("img", "Unit").waitFor();

    await click(/^Glitch of jaw/);
    await photograph("timeline");
    await click("Repair");
    await expectJaw().toBeCloseTo(0.1, 2);
    await undo("Repaired");
    await expectJaw().toBeCloseTo(0.9, 2);
    await click("Repair here");
    for (const part of ["Face", "Brow"]) await click(part, find("group", "Parts to repair"));
    await click("Repair");
    await expectTake(({ edits }) => edits.repairs).toMatchObject([{ parts: ["brow"] }]);

    await drag(find("button", "Cue puff"), -1.4);
    await expectCues().toEqual([["puff", expect.closeTo(0.6), expect.closeTo(1.6)]]);
    await drag(find("button", "Cue puff").locator("[data-grip=until]"), 0.4);
    await expectCues().toEqual([["puff", expect.closeTo(0.6), expect.closeTo(2)]]);
    await undo("to 0:02.00");
    await expectCues().toEqual([["puff", expect.closeTo(0.6), expect.closeTo(1.6)]]);
    await click("Add a cue");
    await click("smile");
    await expectTake(({ cues }) => cues.length).toBe(2);

    await click("Remove the cue");
    await expectTake(({ cues }) => cues.map(({ name }) => name)).toEqual(["smile"]);
    await click("Recent changes");
    await click("Undo", page.getByRole("listitem").filter({ hasText: "Added the cue" }));
    await click("Close");
    await expectCues().toEqual([]);

    await drag(find("slider", "Trim end"), -2);
    await expectTake(({ edits }) => edits.trim?.until).toBeCloseTo(2, 0);
    const { trim } = (await server.call("GET", "/takes/old")).edits;
    await drag(find("slider", "Trim start"), 3);
    await expectTake(({ edits }) => edits.trim).toEqual({ from: expect.closeTo(trim.until - 0.04), until: trim.until });
    expect(errors).toEqual([]);
  });

  test("the ticked takes are exported as one zip, with their warnings", async () => {
    const server = await startServer();
    const frames = timesOf(1).map((t) => clockFrame(t));
    for (const name of ["a-1", "a-2", "b-1"]) {
      await takeOf({ frames }, { path: pathOf(server, name), warnings: name === "a-2" ? ["In doubt."] : [] });
    }
    const { page, errors, goTo, find, click, see, type, download, photograph } = await open(server.studio);
    await goTo("Takes");
    await type("Search names and notes", "a-");
    await find("checkbox", "Select all that are listed").check();
    await type("Search names and notes", "");
    await find("checkbox", "Select b-1").check();
    await find("checkbox", "Select a-1").uncheck();
    await photograph("takes-ticked");
    await click("Export 2");
    await page.getByText("More options").click();
    await find("switch", "Animation alone").check();
    await photograph("takes-export-zip");
    const files = filesInZip(readFileSync((await download("Download")).path));
    expect(Object.keys(files).sort()).toEqual(["a-2.glb", "b-1.glb", "warnings.txt"]);
    expect(String(files["b-1.glb"])).not.toContain("materials");
    await see("a-2: In doubt.");
    expect(errors).toEqual([]);
  });

  test("takes are dropped, renamed, restored and exported with their warnings, and keep notes and filters", async () => {
    const server = await startServer();
    const idle = (t) => ({ ...clockFrame(0), t, tracking: { face: "none", body: "none" }, head: null });
    const frames = timesOf(1).flatMap((t) => [idle(t), clockFrame(t, { performer: "anna" })]);
    const events = timesOf(1).map((t) => faceEvent(t, { jawOpen: t / 10 }, { performer: "anna" }));
    await takeOf({ frames, events }, { path: pathOf(server, "pair"), warnings: ["The phone's clock is in doubt."] });
    const long = `${"a-very-long-slate-".repeat(4)}007`;
    const both = timesOf(1).flatMap((t) => ["main", "anna"].map((performer) => clockFrame(t, { performer })));
    await takeOf({ frames: both }, { path: pathOf(server, long) });
    const { page, errors, goTo, click, find, see, type, choose, download, drop, photograph } = await open(
      server.studio,
    );
    const expectNames = () => expectAnswer(server, "/takes", ({ takes }) => takes.map(({ name }) => name).sort());
    await goTo("Takes");

    const title = page.getByRole("list", { name: "Takes" }).getByText(long);
    const isNumberShown = await title.evaluate((element) => {
      const number = new Range();
      number.setStart(element.firstChild, element.textContent.length - 3);
      number.setEndAfter(element.firstChild);
      const [inner, outer] = [number, element].map((one) => one.getBoundingClientRect());
      return element.scrollWidth > element.clientWidth && inner.left > outer.left && inner.right < outer.right + 1;
    });
    expect(isNumberShown).toBe(true);
    await photograph("takes");
    await title.click();
    await find("combobox", "Track").selectOption("main");
    await click("Back");

    await type("Search names and notes", "pai");
    await click(/^pair/);
    expect(await find("combobox", "Track").inputValue()).toBe("anna");
    await click("Export");
    await page.getByRole("dialog").getByText("clock is in doubt").waitFor();
    await choose("Format", /^JSONL/);
    const lines = readFileSync((await download("Download")).path, "utf8");
    for (const performer of ["main", "anna"]) expect(lines).toContain(`"performer":"${performer}"`);
    await see("Check the export pair.jsonl");
    await click("Export");
    await choose("Format", /^CSV/);
    const csv = readFileSync((await download("Download")).path);
    await click("Back");
    expect(await find("textbox", "Search names and notes").inputValue()).toBe("pai");

    const folder = { "take.json": {}, "frame_log.csv": Buffer.from("V,1"), "Slate_1_raw.csv": csv, "Slate_1.mov": csv };
    const files = Object.entries({ ...folder, "Slate_1_cal.csv": csv });
    await drop(Object.fromEntries(files.map(([name, content]) => [`Slate_1/${name}`, content])));
    await see("Slate_1_cal.csv is now the take Slate_1_cal");
    expect((await server.call("GET", "/takes/Slate_1_cal/frame?at=0.5")).face.jawOpen).toBeCloseTo(0.05, 2);

    await click("Rename Slate_1_cal");
    await type("New name", "pair");
    await click("Rename");
    await see("already");
    await type("New name", "line");
    await click("Rename");
    await find("heading", "line").waitFor();
    await find("textbox", "Notes").fill("Still typing");
    await expectAnswer(server, "/takes/line", ({ edits }) => edits.notes).toBe("Still typing");

    const expectSnapshots = () => expectAnswer(server, "/expressions?q=snapshots/", ({ entries }) => entries.length);
    await page.getByText("Options").click();
    await type("Seconds between snapshots", "0.3");
    await click("Save a series");
    const size = Number((await page.getByRole("heading", { name: /^Save \d/ }).innerText()).match(/\d+/)[0]);
    await expectSnapshots().toBe(0);
    await click("Save them");
    await expectSnapshots().toBe(size);
    await click("Undo", page.locator(".toast", { hasText: "to the library" }));
    await expectSnapshots().toBe(0);

    await click("Combine");
    await find("combobox", "With").selectOption("pair");
    for (const part of ["Body", "Fingers", "Face"]) await click(part, find("group", "Parts to take"));
    await type("It starts at", "1e9");
    await click("Make the new take");
    await see("That was not saved.");
    // The refusal goes when the corrected field is left, which is as the button is pressed.
    await find("textbox", "It starts at").fill("0.3");
    await find("button", "Make the new take").click({ delay: 100 });
    await find("heading", "line-combined").waitFor();
    expect((await server.call("GET", "/takes/line-combined/frame?at=0.5")).face.jawOpen).toBeCloseTo(0.02, 2);

    await click("Delete line-combined");
    await expectNames().toEqual([long, "line", "pair"]);
    await click("Trash");
    await find("button", "Restore line-combined").waitFor();
    await photograph("trash");
    await click("Restore line-combined");
    await expectNames().toEqual([long, "line", "line-combined", "pair"]);
    expect(errors.filter((error) => !/40[09]/.test(error))).toEqual([]);
  });

  test("double clicks count once, an empty take is told of, and the voice survives a reload and a stall", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { takes: { countIn: 0 } });
    await server.call("PUT", "/demo", { mode: "off" });
    const { page, errors, click, find, see } = await open(server.studio);
    const doubleClick = (name) => find("button", name).dblclick({ delay: 100 });
    await click("Microphone");
    await expectStatus(server, ({ recording }) => recording.voice).toBe(true);
    await doubleClick("Record");
    await see(/Nothing (but the voice )?is tracked now/);

    // After the reload the socket seems to hold half a minute of sound that it cannot send.
    await page.addInitScript(() => {
      globalThis.sent = 0;
      globalThis.WebSocket = class extends WebSocket {
        bufferedAmount = 30 * 96_000;
        send(samples) {
          globalThis.sent++;
          super.send(samples);
        }
      };
    });
    await page.reload();
    await expect.poll(() => page.evaluate(() => globalThis.sent)).toBeGreaterThan(10);
    await expectStatus(server, ({ recording }) => recording).toMatchObject({ state: "recording", voice: true });

    await doubleClick("Stop recording");
    await see("Nothing but the voice was tracked in it");
    await doubleClick("Keep the last minute");
    await see("Check the take take-002");
    expect((await server.call("GET", "/status")).recording.state).toBe("idle");
    expect((await server.call("GET", "/takes")).takes).toHaveLength(2);
    expect(errors).toEqual([]);
  });
});
