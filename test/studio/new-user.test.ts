import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { startSendingPhone } from "../support/phones.ts";
import { spawnServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";
import { samplesOfWav } from "../support/take-samples.ts";
import { expectAnswer, expectLayers, useBrowser } from "./studio-page.ts";

const REST = { eyeBlinkLeft: 0.2, eyeBlinkRight: 0.2, jawOpen: 0.05 };
const SCOWL = { ...REST, browDownLeft: 0.9, browDownRight: 0.9, noseSneerLeft: 0.7, noseSneerRight: 0.7 };
const PUCKER = { ...REST, mouthPucker: 0.8 };

/** The share of a picture's pixels that are warm, as the character's skin and hair are and the backdrop is not. */
function warmShare(png) {
  const { data, width, height } = PNG.sync.read(png);
  let warm = 0;
  for (let i = 0; i < data.length; i += 4) if (data[i] > data[i + 2] + 50) warm++;
  return warm / (width * height);
}

describeWith(["chromium"], "a new user in the studio", () => {
  const open = useBrowser();

  test("connects, calibrates, composes, fires, teaches, records, exports, and finds it all after a restart", async () => {
    let server = await spawnServer();
    onTestFinished(() => server.close());
    const { page, errors, find, click, goTo, choose, see, type, download } = await open(server.studio, {
      withAvatar: true,
    });
    const main = (pick) => expectAnswer(server, "/status", ({ performers }) => pick(performers[0]));
    let phone;
    // A mock phone stops by itself after a minute, so each step gets a new one.
    const makeFace = async (units) => {
      phone?.stop();
      phone = await startSendingPhone(server, "livelink", { units, yaw: 5 });
    };

    // The first run: the demo performs, says that it is one, and reaches no viewer.
    await see("Only you see it");
    const picture = () => page.getByRole("img", { name: "The avatar" }).screenshot();
    await expect.poll(async () => warmShare(await picture())).toBeGreaterThan(0.05);
    const first = await picture();
    await expect.poll(async () => (await picture()).equals(first)).toBe(false);
    const viewer = await watchStream(server.stream);
    onTestFinished(viewer.close);
    expect((await viewer.waitForFrame()).tracking.face).toBe("none");

    await click(/^Live Link Face/);
    await see(`the port ${server.udp.livelink}`);
    await makeFace(REST);
    await see("Mien has your face.");
    expect(await page.getByRole("article").innerText()).toMatch(/Rate\s+\d+ fps\s+Jitter\s+[\d.]+ ms/);
    expect(await page.getByText("Only you see it").count()).toBe(0);

    await click("Go to calibration");
    expect(await find("button", /^Tune [a-z]+[A-Z]\w+$/).count()).toBe(52);
    const blink = () => find("button", "Tune eyeBlinkLeft").innerText();
    await expect.poll(blink).toBe("20");
    await click(/^Resting face/);
    await find("button", "Clear the calibration").waitFor();
    await expect.poll(blink).toBe("0");

    await goTo("Expressions");
    await makeFace(REST);
    await click("New expression");
    await type("Name", "Big grin");
    await type("Tags", "happy, mine");
    await find("slider", "mouthSmileLeft").fill("0.8");
    // Both eyes to the same side is a look, and both inward is a squint.
    await find("slider", "eyeLookInLeft").fill("0.5");
    expect(await find("slider", "eyeLookInRight").inputValue()).toBe("0");
    await find("slider", "eyeLookInLeft").fill("0");
    await see("Only you see this face");
    expect((await server.call("GET", "/status")).performers[0]).toMatchObject({ layers: [] });
    await click("Save");
    await click("Edit Big grin");
    await click("Make a cue of it");
    expect(JSON.parse(readFileSync(join(server.dir, "expressions", "Big grin.json"), "utf8"))).toMatchObject({
      tags: ["happy", "mine"],
      face_units: { mouthSmileLeft: 0.8, mouthSmileRight: 0.8 },
    });

    await find("button", "Big grin", find("group", "Cue bar")).waitFor();
    await page.keyboard.press("1");
    await main(({ face }) => face.final.mouthSmileRight).toBeCloseTo(0.8, 2);
    await page.keyboard.press("1");
    await expectLayers(server).toEqual([]);

    await choose("Behaviour", "Hold");
    await makeFace(SCOWL);
    await click("Teach a face");
    await find("button", "Teach it again").waitFor();
    await makeFace(REST);
    await main(({ face, layers }) => [face.smoothed?.browDownLeft ?? 0, layers]).toEqual([0, []]);
    // The taught face counts only once it has been left for a moment.
    const restBegan = viewer.frames.at(-1).t;
    await viewer.waitForFrame(({ t }) => t > restBegan + 0.5);
    await makeFace(SCOWL);
    await expectLayers(server).toEqual(["Big grin"]);
    await makeFace(PUCKER);
    await expectLayers(server).toEqual([]);

    await goTo("Expressions");
    await click("Back");
    await main(({ face }) => face.final.mouthPucker).toBeCloseTo(0.8, 2);
    // A snapshot averages the last moments, so the change of face must have left them.
    const preview = async () => (await server.request("POST", "/snapshots", { save: false })).body;
    await expect
      .poll(preview)
      .toMatchObject({ snapshots: [{ document: { face_units: { mouthPucker: expect.closeTo(0.8, 3) } } }] });
    await click("Snapshot the live face");
    expect(await find("slider", "mouthPucker").inputValue()).toBe("0.8");

    await goTo("Takes");
    await type("Slate", "scene");
    await see("scene-001");
    await click("Microphone");
    await expectAnswer(server, "/status", ({ recording }) => recording.voice).toBe(true);
    await makeFace(PUCKER);
    await click("Record");
    await click("Marker");
    await expectAnswer(server, "/status", ({ recording }) => recording.elapsed).toBeGreaterThan(2);
    await click("Stop recording");
    await click(/^scene-001/);
    await find("img", "Voice").waitFor();
    await find("button", /^Go to 0:/).waitFor();

    await find("slider", "Playhead").press("Shift+ArrowRight");
    await expect.poll(() => find("slider", "Playhead").getAttribute("aria-valuenow")).toBe("1");
    await click("Snapshot here");
    await find("list", "Saved snapshots").waitFor();
    const { entries } = await server.call("GET", "/expressions?q=snapshots/");
    expect(entries[0].content.face_units.mouthPucker).toBeCloseTo(0.8, 1);

    await click("Export");
    await choose("Format", /^CSV/);
    const csv = await download("Download");
    expect(csv.name).toBe("scene-001.csv");
    expect(readFileSync(csv.path, "utf8")).toMatch(/^Timecode,.*MouthPucker/);
    await click("Export");
    await choose("Format", /^WAV/);
    const voice = samplesOfWav(readFileSync((await download("Download")).path));
    expect(voice.some((sample) => Math.abs(sample) > 1000)).toBe(true);
    await click("Back");
    await expectAnswer(server, "/status", ({ playback }) => playback).toEqual([]);
    expect(errors).toEqual([]);

    await page.close();
    await server.close();
    server = await spawnServer([], { dir: server.dir });
    const again = await open(server.studio);
    await again.goTo("Face");
    await again.find("button", "Clear the calibration").waitFor();
    await again.goTo("Cues");
    await again.find("img", "Has a face trigger").waitFor();
    await again.goTo("Takes");
    await again.see("scene-002");
    await again.find("button", /^scene-001/).waitFor();
    expect(again.errors).toEqual([]);
  });
});
