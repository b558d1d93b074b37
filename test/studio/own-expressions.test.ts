import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { expectAnswer, expectLayers, startServer, useBrowser } from "./studio-page.ts";

describeWith(["chromium", "data"], "the avatar's own expressions in the studio", () => {
  const open = useBrowser();

  test("they are cards, cues and parts of a composed face, and a card that cannot show says so", async () => {
    const server = await startServer();
    const evil = { name: "Évil Plan", face_units: { tongueOut: 1 } };
    writeFileSync(join(server.dir, "expressions", "plan.json"), JSON.stringify(evil));
    const studio = await open(server.studio, { withAvatar: true });
    const { errors, goTo, click, find, type, drop, see, photograph } = studio;
    await drop({ "godette.vrm": readFileSync(dataPath("avatars", "vrm0-godette.vrm")) });
    await see("is now worn");
    await goTo("Expressions");
    const cards = find("list", "Library").getByRole("listitem");
    await click("HideBlush");
    await expectLayers(server).toEqual(["HideBlush"]);
    await expect.poll(() => find("button", "HideBlush").locator("canvas").getAttribute("width")).not.toBe("1");
    await photograph("own-expressions");

    await type("Search", "evil");
    await expect.poll(() => cards.allTextContents()).toEqual(["Évil PlanShows nothing on this avatar"]);
    await click("Edit Évil Plan");
    await find("combobox", "Add one of the avatar's expressions").selectOption("HideBlush");
    await find("slider", "HideBlush").fill("0.5");
    await photograph("composer-extras");
    await click("Save");
    await expectAnswer(server, "/expressions/plan").toMatchObject({ content: { ...evil, extras: { HideBlush: 0.5 } } });
    await expect.poll(() => cards.first().textContent()).toBe("Évil Plan");

    await goTo("Cues");
    await click("New cue");
    await click("HideBlush");
    await expectAnswer(server, "/settings").toMatchObject({ cues: { HideBlush: { asset: "HideBlush" } } });
    expect(errors).toEqual([]);
  });
});
