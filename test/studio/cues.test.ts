import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { expectAnswer, expectLayers, holdRequests, PHONE, startServer, useBrowser } from "./studio-page.ts";

describeWith(["chromium"], "cues in the studio and on a second phone", () => {
  const open = useBrowser();

  test("a key is chosen by pressing it, holds its cue while it is down, and does nothing while typing", async () => {
    const server = await startServer();
    await server.call("PUT", "/cues/after", { asset: "sad", key: "KeyZ" });
    const { page, errors, goTo, click, choose, find, type } = await open(server.studio);
    await goTo("Cues");
    await click("New cue");
    await click("wink");
    await click("Key: 1");
    await page.keyboard.press("g");
    await find("button", "Key: G").waitFor();
    await choose("Behaviour", "Hold");
    await type("Name", "Sly");
    await expectAnswer(server, "/cues", ({ cues }) => cues.slice(1)).toMatchObject([
      { name: "Sly", key: "KeyG", behaviour: "hold" },
    ]);

    await find("button", "Sly", find("group", "Cue bar")).waitFor();
    const fired = [];
    page.on("request", (request) => request.method() === "POST" && fired.push(new URL(request.url()).pathname));
    await find("combobox", "Group").pressSequentially("gz");
    await find("heading", "Edit cue").click();
    await expectAnswer(server, "/cues", ({ cues }) => cues[1].group).toBe("gz");
    expect(fired).toEqual([]);

    await page.keyboard.down("g");
    await expectLayers(server).toEqual(["wink"]);
    await page.keyboard.up("g");
    await expect.poll(() => fired.at(-1)).toBe("/api/cues/Sly/release");
    await expectLayers(server).toEqual([]);

    await click("Copy HTTP POST");
    const address = await page.evaluate(() => navigator.clipboard.readText());
    expect(address).not.toContain(server.token);
    expect(await (await fetch(address, { method: "POST" })).json()).toMatchObject({ name: "Sly", on: true });
    expect(errors).toEqual([]);
  });

  test("changes made while earlier ones are still on their way are all kept, across a renaming", async () => {
    const server = await startServer();
    await server.call("PUT", "/cues/old", { asset: "sad" });
    const { page, errors, goTo, click, choose, type } = await open(server.studio, { viewport: PHONE });
    await goTo("Cues");
    await click("Edit old");
    const letThrough = await holdRequests(page, /api\/(cues|settings)/);

    await type("Group", "mood");
    await type("Name", "new");
    await choose("Behaviour", "Timed");
    letThrough();
    await expectAnswer(server, "/cues").toMatchObject({ cues: [{ name: "new", group: "mood", behaviour: "timed" }] });
    await type("Name", "old");
    await type("Lasts", "3");
    await expectAnswer(server, "/settings", ({ cues }) => cues).toMatchObject({ old: { duration: 3 } });
    expect(errors).toEqual([]);
  });

  test("the phone page fires with the cue token, renews a hold, and cannot leave one on when it is lost", async () => {
    const server = await startServer();
    await server.call("PUT", "/cues/Smile", { asset: "smile" });
    await server.call("PUT", "/cues/Angry", { asset: "angry", behaviour: "hold" });
    const { local } = await server.call("GET", "/links");
    const { page, errors, click, find, see } = await open(local.cues, { viewport: PHONE });

    await click("Smile");
    await expectLayers(server).toEqual(["smile"]);
    await server.call("POST", "/cues/Smile/off");
    await page.getByRole("button", { name: "Smile", pressed: false }).waitFor();

    let presses = 0;
    page.on("response", (response) => response.url().endsWith("/Angry/press") && presses++);
    await find("button", "Angry").hover();
    await page.mouse.down();
    // Five presses span more than one lease.
    await expect.poll(() => presses).toBeGreaterThan(4);
    await expectLayers(server).toEqual(["angry"]);
    expect(errors).toEqual([]);

    await page.context().setOffline(true);
    await see("Mien does not answer");
    await expectLayers(server).toEqual([]);
    await page.context().setOffline(false);
    await find("button", "Angry").waitFor();
  });
});
