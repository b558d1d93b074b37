import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { connectSender, every60Hz, openUdp } from "../support/phones.ts";
import { spawnServer } from "../support/server.ts";
import { clockFrame, takeOf, timesOf } from "../support/take-samples.ts";
import { expectAnswer, holdRequests, PHONE, startServer, useBrowser } from "./studio-page.ts";

const MARKUP = "<img src=x id=injected>";

describeWith(["chromium"], "the studio as a view of the server", () => {
  const open = useBrowser();

  test("two studios agree, and what one deletes it can bring back for both", async () => {
    const server = await startServer();
    await server.call("PUT", "/expressions/mine", { name: "mine", face_units: { jawOpen: 1 } });
    const one = await open(server.studio);
    const two = await open(server.studio, { viewport: PHONE });
    await Promise.all([one.goTo("Expressions"), two.goTo("Expressions")]);

    await one.click("smile");
    await two.find("slider", "Weight").fill("0.4");
    await expect.poll(() => one.find("slider", "Weight").inputValue()).toBe("0.4");
    await one.choose("Mode", "Override");
    await expect.poll(() => two.find("radio", "Override").isChecked()).toBe(true);
    await two.choose("Framing, for viewers too", "Full");
    await expect.poll(() => one.find("radio", "Full").isChecked()).toBe(true);

    await one.click("Edit mine");
    await one.click("Delete");
    await two.find("button", "mine").waitFor({ state: "detached" });
    await one.click("Undo");
    await two.find("button", "mine").waitFor();
    expect([...one.errors, ...two.errors]).toEqual([]);
  });

  test("a double click removes one row, and an edit made meanwhile goes to its own", async () => {
    const server = await startServer();
    await takeOf({ frames: timesOf(1).map((t) => clockFrame(t)) }, { path: join(server.dir, "takes", "one.mcap") });
    await server.call("PATCH", "/takes/one", {
      markers: ["a", "b", "c", "d"].map((label, t) => ({ t: t / 4, label })),
    });
    const { page, goTo, click, find } = await open(server.studio);
    await goTo("Takes");
    await click(/^one/);
    const remove = find("button", "Remove the marker").first();
    const expectLabels = () => expectAnswer(server, "/takes/one", ({ markers }) => markers.map(({ label }) => label));
    await remove.click();
    await expect.poll(() => find("textbox", "Marker label").count()).toBe(3);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    const letThrough = await holdRequests(page, /api\/takes\/one$/);
    await remove.click();
    await find("textbox", "Marker label").last().fill("last");
    await page.keyboard.press("Tab");
    letThrough();
    await expectLabels().toEqual(["c", "last"]);
    await click("Recent changes");
    await find("button", "Undo", find("list", "Changes")).last().click();
    await expectLabels().toEqual(["a", "c", "last"]);
  });

  test("a change goes to the row that was shown, though a script has since moved it", async () => {
    const server = await startServer();
    const receivers = await Promise.all([openUdp(), openUdp(), openUdp()]);
    const outputs = receivers.map(({ port }) => ({ to: `127.0.0.1:${port}` }));
    const setOutputs = (vmcOut) => server.call("PATCH", "/settings", { sources: { vmcOut } });
    await setOutputs(outputs);
    const { page, goTo, choose, click, find } = await open(server.studio);
    await goTo("Stage");
    await choose("View", "Output");
    const letThrough = await holdRequests(page, /api\/settings$/);
    for (const { to } of outputs.slice(0, 2)) await click(`Stop sending to ${to}`);
    await setOutputs(outputs.slice(1));
    letThrough();
    await expectAnswer(server, "/settings", ({ sources }) => sources.vmcOut).toMatchObject([outputs[2]]);
    await page.getByText(`Stopped sending to ${outputs[1].to}`).waitFor();
    expect(await find("button", "Undo").count()).toBe(1);
  });

  test("markup from files and phones stays text, and no panel overflows a phone", async () => {
    const server = await startServer();
    const content = { name: MARKUP, description: MARKUP, tags: [MARKUP], face_units: { jawOpen: 1 } };
    writeFileSync(join(server.dir, "expressions", "odd.json"), JSON.stringify(content));
    await server.call("PUT", `/cues/${encodeURIComponent(MARKUP)}`, { asset: "odd", group: MARKUP });
    mkdirSync(join(server.dir, "takes", "día 1"));
    await takeOf(
      { frames: timesOf(1).map((t) => clockFrame(t)) },
      { path: join(server.dir, "takes", "día 1", "#1 & 100%.mcap") },
    );
    await server.call("PATCH", `/takes/${encodeURIComponent("día 1/#1 & 100%")}`, {
      notes: MARKUP,
      markers: [{ t: 0.1, label: MARKUP }],
    });
    const sender = await connectSender(server.ingest, { name: MARKUP });
    every60Hz((frame) => sender.send({ type: "face", t: frame / 60, blendShapes: {} }));

    const { page, errors, goTo, click, find } = await open(server.studio, { viewport: PHONE });
    const expectPlain = async (place) => {
      await page.getByRole("main").getByText(MARKUP).first().waitFor({ state: "attached" });
      expect(await page.locator("#injected").count(), place).toBe(0);
      const overflow = await page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth);
      expect(overflow, place).toBe(0);
    };
    for (const panel of ["Connect", "Expressions", "Cues", "Takes"]) {
      await goTo(panel);
      await expectPlain(panel);
    }
    await click(/^día 1\/#1 & 100%/);
    await find("img", "Jaw").waitFor();
    await expectPlain("the timeline");
    await page.goto((await server.call("GET", "/links")).local.cues);
    await expectPlain("the cue page");
    expect(errors).toEqual([]);
  });

  test("a lost server is explained, and the page carries on when it is back", async () => {
    let server = await spawnServer();
    onTestFinished(() => server.close());
    const { page, goTo, see, find } = await open(server.studio);
    await goTo("Expressions");
    await find("button", "smile").waitFor();

    await server.close();
    await see("This page reconnects by itself.");
    writeFileSync(join(server.dir, "expressions", "meanwhile.json"), '{"face_units":{"jawOpen":1}}');
    server = await spawnServer(["--port", new URL(server.api).port], { dir: server.dir });
    await find("button", "meanwhile").click();
    await expectAnswer(server, "/performers/main/layers").toMatchObject({ layers: [{ asset: "meanwhile" }] });
    expect(await page.getByText("Mien does not answer").count()).toBe(0);
  });

  test("settings that cannot be saved are told of once, and no longer when they are saved again", async () => {
    const server = await startServer();
    const { page, choose } = await open(server.studio);
    await server.call("PATCH", "/settings", { takes: { countIn: 0 } });
    const path = join(server.dir, "settings.json");
    rmSync(path);
    mkdirSync(path);
    const notes = page.getByText("in effect, but not saved");
    await Promise.all([page.waitForResponse(/api\/stage\/shot/), choose("Framing, for viewers too", "Full")]);
    await page.locator(".alerts").getByText("not saved").waitFor();
    await expect.poll(() => notes.count()).toBe(1);
    rmSync(path, { recursive: true });
    await expect.poll(() => notes.count()).toBe(0);
  });

  test("a missing or rotated token is explained, and the studio that rotates its own stays in", async () => {
    const server = await startServer();
    const other = await open(new URL("./", server.studio), { viewport: PHONE });
    await other.see("This link has no token");
    await other.type("Link or token", server.studio);
    await other.click("Open");
    await other.see("Which app is on your iPhone?");

    const { page, goTo, choose, click, see } = await open(server.studio, { viewport: PHONE });
    await page.reload();
    expect(page.url()).not.toContain("token");
    await goTo("Stage");
    await choose("View", "Setup");
    await click("Rotate the control token");
    await Promise.all([page.waitForEvent("load"), click("Rotate it")]);
    await other.see("This link no longer works");
    await see("Rotate one whose link");
  });
});
