import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { DIST } from "../support/paths.ts";
import { expectAnswer, expectLayers, startServer, useBrowser } from "./studio-page.ts";

const face = (jawOpen) => ({ face_units: { jawOpen } });

describeWith(["chromium"], "Undo, double clicks and drops", () => {
  const open = useBrowser();

  test("every deletion has its way back, which outlasts a reload and refuses to replace later work", async () => {
    const server = await startServer();
    const names = ["a", "b", "c", "d"];
    for (const name of names) await server.call("PUT", `/cues/${name}`, { asset: "smile" });
    const { page, goTo, click, find, see, type, photograph } = await open(server.studio);
    const undo = (text) => click("Undo", find("list", "Changes").getByRole("listitem").filter({ hasText: text }));
    await goTo("Cues");
    for (const name of names) {
      await click(`Edit ${name}`);
      await click("Delete the cue");
    }
    await see("Deleted the cue d");
    await server.call("PUT", "/cues/b", { asset: "sad" });
    await goTo("Expressions");
    await click("New expression");
    await type("Name", "first");
    await click("Back");
    await click("New expression");
    await type("Name", "second");

    await page.reload();
    await click("Recent changes");
    await undo("changes to first");
    await see("The expression in the composer has changed since");
    for (const name of ["a", "d", "c", "b"]) await undo(`the cue ${name}`);
    await see("The cue b has changed since");
    await photograph("recent-changes");
    const smile = { asset: "smile" };
    await expectAnswer(server, "/settings").toMatchObject({
      cues: { a: smile, b: { asset: "sad" }, c: smile, d: smile },
    });
    expect(await find("button", "Undo", find("list", "Changes")).count()).toBe(2);
    await page.keyboard.press("Escape");
    expect(await find("textbox", "Name").inputValue()).toBe("second");
  });

  test("what was cleared from the settings comes back after a reload, and only once", async () => {
    const server = await startServer();
    const calibration = { source: "livelink:10.0.0.2", neutral: { jawOpen: 0.1 } };
    const before = await server.call("PATCH", "/settings", {
      performers: { main: { face: { calibration, tuning: { jawOpen: { gain: 2 } } } } },
      stage: { shots: { side: { orbit: 40 } } },
    });
    const { page, goTo, click, choose, find, see } = await open(server.studio);
    await goTo("Face");
    await click("Clear the calibration");
    await see("Cleared the face calibration");
    await click("Reset");
    await see("Reset the tuning");
    await goTo("Stage");
    await choose("View", "Picture");
    await click("Delete the shot side");
    await see("Deleted the shot");
    expect(await server.call("GET", "/settings")).not.toEqual(before);

    for (const left of [3, 2, 1]) {
      await page.reload();
      await click("Recent changes");
      const undos = find("button", "Undo", find("list", "Changes"));
      await expect.poll(() => undos.count()).toBe(left);
      await undos.last().click();
      await expect.poll(() => undos.count()).toBe(left - 1);
    }
    expect(await server.call("GET", "/settings")).toEqual(before);
  });

  test("a double click counts once, except on a cue", async () => {
    const server = await startServer();
    await server.call("PUT", "/cues/grin", { asset: "smile" });
    const { page, goTo, click, find, type } = await open(server.studio);
    const sent = [];
    page.on(
      "request",
      (request) => request.method() === "GET" || sent.push(request.url().replace(/.*api\/|\?.*/g, "")),
    );
    const clickAgain = async () => {
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    };
    await goTo("Expressions");
    await click("New expression");
    await type("Name", "mine");
    await find("slider", "jawOpen").fill("1");
    await click("Save");
    await find("button", "mine").hover();
    await clickAgain();
    await click("wink");
    await expectLayers(server).toEqual(["wink"]);
    await find("button", "Release wink").waitFor();
    await find("button", "wink").hover();
    await clickAgain();
    await find("button", "grin").dblclick();
    await expect
      .poll(() => sent)
      .toEqual(["expressions/mine", "performers/main/layers/wink", "cues/grin/press", "cues/grin/press"]);
  });

  test("every file of a drop gets a result, in folders too, and Undo goes to the avatar that it was for", async () => {
    const server = await startServer();
    const character = readFileSync(join(DIST, "character.glb"));
    const { page, click, choose, find, see, drop } = await open(server.studio);
    await drop({
      "a.glb": character,
      "b.glb": character,
      "b.mien.json": { fingerCurl: 0.5 },
      "one.json": face(1),
      "pack/deep/two.json": face(0.5),
      "pack/bad.json": Buffer.from("{"),
      "pack/notes.pdf": "words",
      "broken.vrm": "not a model",
    });
    await see("Added 5 of 8 files");
    await click("Details");
    const results = find("list", "Changes").locator("p:first-child");
    expect(await results.allInnerTexts()).toEqual([
      "broken.vrm was not added",
      "bad.json was not added",
      "notes.pdf was not added",
      "a.glb is now worn",
      "b.glb is now among the avatars",
      "b.mien.json is now the mapping of b.glb",
      "one.json is now the face one",
      "two.json is now the face two",
    ]);
    await page.keyboard.press("Escape");

    await server.call("PUT", "/performers/guest");
    await server.call("PUT", "/performers/guest/avatar", { avatar: "b.glb" });
    await click("Delete b.glb");
    await click("Recent changes");
    await click("Open the trash");
    await find("button", "Restore b.glb").waitFor();
    await find("button", "Close", find("dialog", "Trash")).click();
    await find("button", "Undo", find("list", "Changes")).click();
    await click("Close");
    await expectAnswer(server, "/performers/guest/avatar").toMatchObject({ name: "b.glb" });
    await expectAnswer(server, "/performers/main/avatar").toMatchObject({ name: "a.glb" });

    const mappingOf = (stem) => JSON.parse(readFileSync(join(server.dir, "avatars", `${stem}.mien.json`), "utf8"));
    await click("Mend the mapping");
    await choose("Part of the mapping", "Fingers");
    await find("combobox", "thumb_1_left").selectOption("Leave it out");
    await expect.poll(() => mappingOf("a").bones).toEqual({ thumb_1_left: null });
    await click("Done");
    await drop({ "other.mien.json": { fingerCurl: 2 } });
    await see("other.mien.json is now the mapping of a.glb");
    await click(/^b\.glb/);
    await expectAnswer(server, "/performers/main/avatar").toMatchObject({ name: "b.glb" });
    await click("Undo");
    await expect.poll(() => mappingOf("a")).toEqual({ version: 1, bones: { thumb_1_left: null } });
    expect(mappingOf("b")).toEqual({ version: 1, fingerCurl: 0.5 });
  });
});
