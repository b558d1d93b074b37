import { createHand } from "@mien/core";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { connectSender, every60Hz, openUdp } from "../support/phones.ts";
import { expectAnswer, startServer, useBrowser } from "./studio-page.ts";

/** Sends `message(frame)` until it is stopped. */
async function startSender(server, hello, message) {
  const sender = await connectSender(server.ingest, { device: hello.name, ...hello });
  return { stop: every60Hz((frame) => sender.send({ t: frame / 60, ...message(frame) })) };
}

const faceOf = (blendShapes) => ({ type: "face", blendShapes, head: [0, 0, 0, 1] });
const expectSettings = (server, pick) => expectAnswer(server, "/settings", pick);

describeWith(["chromium"], "performers and their sources in the studio", () => {
  const open = useBrowser();

  test("sources are assigned, ignored and missed, a performer comes back, and outputs keep their sense", async () => {
    const server = await startServer();
    await startSender(server, { name: "Phone" }, () => ({ ...faceOf({ jawOpen: 0.2 }), t: 1 }));
    const { page, errors, find, click, choose, goTo, see, type, photograph } = await open(server.studio);
    const card = find("article", "Phone");
    const expectSource = () =>
      expectAnswer(server, "/sources", ({ sources }) => [sources[0].state, sources[0].performer]);
    const expectPerformers = () => expectSettings(server, ({ performers }) => Object.keys(performers));
    const bar = find("button", /Open Connect$/);

    await card.locator(".note.info", { hasText: "timestamps" }).waitFor();
    expect([await bar.locator(".dot.success").count(), await page.locator(".dot.warning").count()]).toEqual([1, 0]);

    const unfold = () => card.getByText("Performer and sides").click();
    await unfold();
    await find("combobox", "Performer of this source", card).press("ArrowDown");
    await click("Ignore Phone");
    await expectSource().toEqual(["ignored", "main"]);
    await expectPerformers().toEqual(["main"]);
    await click("Undo");
    await expectSource().toEqual(["live", "main"]);

    await unfold();
    await click("Give it to a new performer");
    await expectSource().toEqual(["live", "guest"]);
    await server.call("PATCH", "/settings", { performers: { guest: { mirror: true } } });
    await server.call("PUT", "/performers/guest/layers/smile", {});
    await goTo("Stage");
    await choose("View", "Setup");
    await click("Remove guest");
    await goTo("Connect");
    await card.getByText(/its performer .guest. was removed/).waitFor();
    await photograph("performer-removed");
    await expectPerformers().toEqual(["main"]);
    await click("Undo");
    await expectSource().toEqual(["live", "guest"]);
    await expectSettings(server, ({ performers }) => performers.guest.mirror).toBe(true);
    await expectAnswer(server, "/performers/guest/layers", ({ layers }) => layers.length).toBe(1);
    await server.call("DELETE", "/performers/guest");
    await click("Give it to main");
    await expectSource().toEqual(["live", "main"]);

    await goTo("Stage");
    await choose("View", "Picture");
    const expectBackground = () => expectSettings(server, ({ stage }) => stage.background);
    await choose("Background", "Colour");
    await page.getByLabel("Background colour").fill("#123456");
    await choose("Background", "Transparent");
    await expectBackground().toBeNull();
    await choose("Background", "Colour");
    await expectBackground().toBe("#123456");
    expect(errors).toEqual([]);

    await choose("View", "Output");
    const { port } = await openUdp();
    await type("VMC receiver", `127.0.0.1:${port}`);
    await click("Add");
    await find("article", `127.0.0.1:${port}`).waitFor();
    await type("VMC receiver", `localhost:${port}`);
    await click("Add");
    await see("VMC already goes to");
    await expectSettings(server, ({ sources }) => sources.vmcOut.length).toBe(1);
  });

  test("the face is tuned and calibrated on its own sides, and its phone's end is told in every panel", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { performers: { main: { mirror: true }, guest: {} } });
    let shapes = () => ({ mouthSmileLeft: 0.6 });
    const phone = await startSender(server, { name: "Phone" }, (frame) => faceOf(shapes(frame)));
    let seconds = 10;
    const prepare = (page) =>
      page.route(/face\/range/, (route) =>
        route.continue({ postData: { ...route.request().postDataJSON(), seconds } }),
      );
    const { page, find, click, goTo, see, photograph } = await open(server.studio, { prepare });
    const status = () => server.call("GET", "/status");

    await goTo("Face");
    const expectMeter = (unit) => expect.poll(() => find("button", `Tune ${unit}`).innerText());
    await expectMeter("mouthSmileLeft").toBe("60");
    await expectMeter("mouthSmileRight").toBe("0");
    await click("Tune mouthSmileLeft");
    await click("Mute");
    await expectAnswer(server, "/status", ({ performers }) => performers[0].face.final.mouthSmileRight ?? 0).toBe(0);
    await find("slider", "Highest").fill("0.5");
    await find("slider", "Lowest").fill("0.8");
    await expectSettings(server, ({ performers }) => performers.main.face.tuning.mouthSmileLeft.range).toEqual([
      0.5, 0.5,
    ]);
    await expect.poll(() => find("slider", "Lowest").inputValue()).toBe("0.5");

    shapes = () => ({});
    await click(/^Guided range/);
    await see("Step 1 of 10");
    await find("combobox", "Performer").selectOption("guest");
    await see("main · Step 1 of 10");
    await click("Cancel");
    await expectAnswer(server, "/status", ({ faceCaptures }) => faceCaptures).toEqual([]);
    await find("combobox", "Performer").selectOption("main");

    seconds = 0.5;
    await click(/^Guided range/);
    await see("did not follow the prompts");
    shapes = (frame) => ({ jawOpen: 0.3 + 0.3 * Math.sin(frame / 2) });
    await click(/^Guided range/);
    await see("The face was not at rest");

    let step = 0;
    const wrongSides = [{}, {}, { eyeBlinkRight: 0.9 }, { mouthRight: 0.8 }, { mouthLeft: 0.8 }];
    shapes = () => wrongSides[step] ?? { jawOpen: 0.8 };
    await click(/^Guided range/);
    const warnings = page.getByText(/Left and right are swapped|sends left as right/);
    const follow = async () => {
      step = (await status()).faceCaptures[0]?.step ?? step;
      return step;
    };
    await expect.poll(follow, { interval: 20 }).toBeGreaterThan(4);
    await expect.poll(() => warnings.count()).toBe(2);
    await server.call("PATCH", "/sources/websocket:Phone", { swapSides: true });
    await expect.poll(() => warnings.count(), { timeout: 10_000 }).toBe(0);

    const glove = await startSender(server, { name: "Glove" }, () => ({
      type: "hand",
      side: "left",
      rotations: [...createHand()],
    }));
    phone.stop();
    const warning = page.locator(".note.warning", { hasText: /Phone.*nothing drives the face/ });
    for (const panel of ["Connect", "Expressions", "Cues", "Takes", "Stage", "Face"]) {
      await goTo(panel);
      await warning.waitFor();
      expect(await page.locator(".dot.success, .note.success").count()).toBe(0);
    }
    await photograph("source-silent");
    await click("Dismiss", warning);
    await warning.waitFor({ state: "detached" });
    glove.stop();
    await page.locator(".note.warning", { hasText: /Phone.*nothing drives .main/ }).waitFor();
  });
});
