import { expect, test } from "vitest";
import { holdFace } from "../server/live-show.ts";
import { describeWith } from "../support/needs.ts";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { expectAnswer, fileOf, startServer, useBrowser } from "./studio-page.ts";

const expectStage = (server, pick) => expectAnswer(server, "/settings", ({ stage }) => pick(stage));

describeWith(["chromium"], "the studio's picture", () => {
  const open = useBrowser();

  test("an orbit outlasts a reload, is saved as a shot, and goes on a cue", async () => {
    const server = await startServer();
    const { page, errors, click, find, goTo, choose, type, photograph } = await open(server.studio);
    const canvas = page.getByRole("img", { name: "The avatar." });
    await page.waitForFunction(() => document.querySelector(".picture")?.style.touchAction === "none");
    const { x, y, width, height } = await canvas.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 3);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 - height / 8, y + height / 3);
    await page.mouse.up();
    await page.mouse.wheel(0, -300);
    await find("button", "Save as a shot").waitFor();
    await page.reload();
    await click("Save as a shot");
    await type("Name of the shot", "side");
    await click("Save");
    await expectStage(server, ({ framing }) => framing).toBe("side");
    const { side } = (await server.call("GET", "/settings")).stage.shots;
    expect(side.orbit).toBeCloseTo(45, 0);
    expect(side.zoom).toBeGreaterThan(1);
    await find("button", "Save as a shot").waitFor({ state: "detached" });

    await goTo("Stage");
    await choose("View", "Picture");
    await photograph("picture");
    await choose("Framing, for viewers too", "Face");
    await click("Make a cue of the shot side");
    await find("combobox", "Shot").waitFor();
    await click("Back");
    await page.keyboard.press("1");
    await expectStage(server, ({ framing }) => framing).toBe("side");

    await goTo("Stage");
    await click("Delete the shot side");
    await expectStage(server, ({ framing, shots }) => [framing, shots]).toEqual(["bust", {}]);
    await click("Undo");
    await expectStage(server, ({ shots }) => shots).toEqual({ side });
    expect(errors).toEqual([]);
  });

  test("a look, a background and a prop are chosen, and a review shows a take's shots to this page alone", async () => {
    const server = await startServer();
    const { page, errors, click, find, goTo, choose, upload, see, photograph } = await open(server.studio);
    await goTo("Stage");
    await upload("Add a prop", fileOf("top hat!.glb", await boxProp()));
    await expectAnswer(server, "/status", ({ stage }) => stage.props).toEqual(["top hat"]);
    await find("combobox", "Attached to").selectOption("Palm left");
    await page.getByText("Fit", { exact: true }).click();
    await page.getByLabel("Up", { exact: true }).fill("0.1");
    await expectStage(server, ({ props }) => props["top hat"]).toMatchObject({
      joint: "palm_left",
      position: [0, 0.1, 0],
      scale: 1,
    });
    await upload("Add a prop", fileOf("centimetres.glb", await boxProp(25)));
    await expectStage(server, ({ props }) => props.centimetres).toMatchObject({ scale: 0.012, shown: true });
    await photograph("props");

    await choose("View", "Picture");
    await find("combobox", "Look").selectOption("Evening");
    await choose("Background", "Gradient");
    await expectStage(server, ({ look, gradient }) => [look, gradient]).toEqual(["evening", "#1c1e33"]);
    await upload("Use a picture", fileOf("room.png", pictureOf(8, 8)));
    await expectStage(server, ({ picture }) => picture).toBe("room.png");
    await click("Delete room.png");
    await expectStage(server, ({ picture }) => picture).toBeNull();
    await see("Deleted room.png");
    await click("Undo");
    await expectStage(server, ({ picture }) => picture).toBe("room.png");
    await photograph("background");

    await holdFace(server, { jawOpen: 0.4 });
    await server.call("PUT", "/stage/shot", { name: "full" });
    await server.call("POST", "/record/start", { name: "scene" });
    await expect.poll(() => server.status().recording.elapsed).toBeGreaterThan(0.2);
    await server.call("POST", "/record/stop");
    await server.call("PUT", "/stage/shot", { name: "face" });
    await goTo("Takes");
    await page.getByRole("button", { name: /^scene/ }).click();
    const expectShown = (name) => expect.poll(() => find("radio", name).isChecked()).toBe(true);
    await expectShown("Full");
    expect(server.status().stage.shot).toBe("face");
    await click("Show live");
    await expectShown("Face");
    expect(errors).toEqual([]);
  });
});
