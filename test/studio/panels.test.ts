import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { DIST } from "../support/paths.ts";
import { openUdp, startAskedPhone, startSendingPhone } from "../support/phones.ts";
import { countingSamples, faceEvent, layerEvent, performed, takeOf, timesOf, wavOf } from "../support/take-samples.ts";
import { expectAnswer, expectLayers, fileOf, holdRequests, startServer, useBrowser } from "./studio-page.ts";

describeWith(["chromium"], "the studio's panels", () => {
  const open = useBrowser();

  test("Connect asks a phone, accepts a waiting one, assigns it and swaps its sides; Face tunes it", async () => {
    const server = await startServer();
    const phone = await startSendingPhone(server, "facecap", { units: { jawOpen: 0.25 }, yaw: 5 });
    await expectAnswer(server, "/sources", ({ sources }) => sources.length).toBe(1);
    const [{ id }] = (await server.call("GET", "/sources")).sources;
    await server.call("POST", `/sources/${encodeURIComponent(id)}/ignore`);
    // A sender on loopback never waits, so an ignored one is shown to the page as waiting. Both are accepted alike.
    const prepare = (page) =>
      page.routeWebSocket(/api\/live/, (socket) =>
        socket
          .connectToServer()
          .onMessage((text) => socket.send(text.replace('"state":"ignored"', '"state":"waiting"'))),
      );
    const { page, errors, goTo, click, find, type, choose } = await open(server.studio, { prepare });
    const sources = (pick) => expectAnswer(server, "/sources", (answer) => answer.sources.map(pick));

    const asked = await startAskedPhone("vtubestudio");
    await click(/^VTube Studio/);
    await type("The phone's address", asked.address);
    await click("Connect", page.getByRole("main"));
    const card = find("article", "VTube Studio");
    await card.getByText("Performer and sides").click();
    await click("Give it to a new performer", card);
    await find("switch", "Swap left and right", card).click();
    await click("Accept");
    await sources(({ state, performer, swapSides }) => [state, performer, swapSides]).toEqual([
      ["live", "main", false],
      ["live", "guest", true],
    ]);

    await goTo("Face");
    await click("Tune the jaw region");
    await find("slider", "Gain").fill("2");
    await expect.poll(() => find("button", "Tune jawOpen").innerText()).toBe("50");
    const letThrough = await holdRequests(page, /api\/settings/);
    await find("slider", "Lowest").fill("0.1");
    await find("slider", "Highest").fill("0.9");
    letThrough();
    await expectAnswer(server, "/settings", ({ performers }) => performers.main.face.tuning.jaw.range).toEqual([
      0.1, 0.9,
    ]);
    await choose("View", "Options");
    await find("switch", "Mirror").click();
    await expectAnswer(server, "/settings", ({ performers }) => performers.main.mirror).toBe(true);
    await choose("View", "Units");
    // A mock phone stops by itself after a minute.
    phone.stop();
    await startSendingPhone(server, "facecap");
    await click(/^Guided range/);
    await page.getByText(/^Step \d+ of 10$/).waitFor();
    expect(errors).toEqual([]);
    await click("Cancel");
    await expectAnswer(server, "/status", ({ faceCaptures }) => faceCaptures).toEqual([]);
  });

  test("Stage takes an avatar and mends its mapping, keeps it when a file is broken, and sends VMC", async () => {
    const server = await startServer();
    const { page, goTo, click, find, see, type, choose, upload, download, drop } = await open(server.studio, {
      withAvatar: true,
    });
    await goTo("Stage");
    const character = readFileSync((await download("Save the built-in character")).path);
    expect(character.equals(readFileSync(join(DIST, "character.glb")))).toBe(true);

    await upload(/^Drop in/, fileOf("Me: v2.glb", character));
    await click("Mend the mapping");
    await find("combobox", "tongueOut").selectOption("Leave it out");
    await see("51 of 52");
    expect(JSON.parse(readFileSync(join(server.dir, "avatars", "Me- v2.mien.json"), "utf8")).face).toEqual({
      tongueOut: null,
    });
    await find("combobox", "jawOpen").focus();
    await see("Only you see this face");
    await click("Done");
    await page.getByText("Only you see this face").waitFor({ state: "detached" });

    await drop({ "other.mien.json": { face: { cheekPuff: null, jawLeft: null } } });
    await see("50 of 52");
    await click("Undo");
    await see("51 of 52");
    await drop({ "broken.vrm": "not a model" });
    expect(await find("region", "Preview").getByRole("alert").innerText()).toContain("broken.vrm");
    await expectAnswer(server, "/performers/main/avatar").toMatchObject({ name: "Me- v2.glb" });

    await choose("View", "Output");
    await click("Copy OBS link");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${server.viewer}&tier=live`);
    expect(await page.content()).not.toContain(new URL(server.viewer).searchParams.get("token"));
    await type("VMC receiver", "no port");
    await click("Add");
    expect(await find("region", "VMC out").getByRole("alert").innerText()).toContain("HOST:PORT");
    const receiver = await openUdp();
    await type("VMC receiver", `127.0.0.1:${receiver.port}`);
    await click("Add");
    await expect.poll(() => receiver.received.length).toBeGreaterThan(0);
  });

  test("Expressions shows a page of 2,000 files, searches them all, imports beside a namesake and saves a mix", async () => {
    const server = await startServer();
    for (let i = 0; i < 2000; i++) {
      const expression = { tags: i === 1999 ? ["needle"] : [], face_units: { jawOpen: (i + 1) / 2000 } };
      writeFileSync(join(server.dir, "expressions", `face-${i}.json`), JSON.stringify(expression));
    }
    const { page, goTo, click, find, type, upload, download, see } = await open(server.studio, { withAvatar: true });
    const cards = find("list", "Library").getByRole("listitem");
    await goTo("Expressions");
    await find("button", "face-0").waitFor();
    const firstPage = await cards.count();
    expect(firstPage).toBeLessThan(100);
    await cards.last().scrollIntoViewIfNeeded();
    await expect.poll(() => cards.count()).toBeGreaterThan(firstPage);

    await type("Search", "NEEDLE");
    await expect.poll(() => cards.allInnerTexts()).toEqual(["face-1999"]);
    const paintedPixels = (canvas) =>
      canvas
        .getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height)
        .data.filter((value, i) => i % 4 === 3 && value).length;
    await expect.poll(() => cards.locator("canvas").evaluate(paintedPixels)).toBeGreaterThan(5000);
    await click("face-1999");

    await upload("Import files", [
      fileOf("smile.json", { name: "My smile", face_units: { cheekPuff: 0.5 } }),
      fileOf("bad.json", Buffer.from("{")),
    ]);
    await see("Added 1 of 2 files");
    await type("Search", "my smile");
    await click("My smile");
    await expectLayers(server).toEqual(["face-1999", "smile-2"]);
    await click("Save as mix");
    await type("Name of the mix", "Both");
    await click("Save", page.getByRole("dialog"));
    await expectAnswer(server, "/mixes", ({ entries }) => entries[0]?.content.layers.length).toBe(2);

    await click("Edit My smile");
    const file = await download("Download the saved file");
    expect(JSON.parse(readFileSync(file.path, "utf8")).face_units).toEqual({ cheekPuff: 0.5 });
  });

  test("Takes trims, attaches audio, retunes, and records the demo once it is on air", async () => {
    const server = await startServer();
    await server.call("PATCH", "/settings", { takes: { countIn: 0 } });
    const events = [
      ...timesOf(4).map((t) => faceEvent(t, { jawOpen: t / 4 })),
      layerEvent(1, "puff", { cheekPuff: 1 }),
    ];
    await takeOf(performed(events), { path: join(server.dir, "takes", "old.mcap") });
    const { page, errors, goTo, click, find, type, upload, see } = await open(server.studio);
    const edits = () => expectAnswer(server, "/takes/old", (take) => take.edits);
    await goTo("Takes");
    await click(/^old/);

    const lanes = await find("slider", "Playhead").boundingBox();
    await find("slider", "Trim end").hover();
    await page.mouse.down();
    await page.mouse.move(lanes.x + lanes.width / 2, lanes.y + 40);
    await page.mouse.up();
    await type("Notes", "Keep this");
    await click("Star old");
    await upload("Attach a WAV", fileOf("line.wav", wavOf(countingSamples(0, 8000))));
    await type("File starts at", "0,5");
    await edits().toMatchObject({
      trim: { from: 0, until: expect.closeTo(2, 1) },
      notes: "Keep this",
      star: true,
      audio: { offset: 0.5 },
    });

    await click("Cue puff");
    await click("Remove the cue");
    await click("Retune");
    await click("Make the new take");
    const name = await page.getByRole("heading", { level: 1, name: /^old.+/ }).innerText();
    expect((await server.call("GET", `/takes/${name}`)).cues).toEqual([]);
    await click(`Delete ${name}`);
    await see("1 take");

    await click("Record");
    await click("Put on air and record");
    await expectAnswer(server, "/status", ({ recording }) => recording.elapsed).toBeGreaterThan(0.5);
    await find("button", "Stop recording").waitFor();
    await page.keyboard.press("Shift+R");
    await find("button", /^take-001.*0:\d\d$/).waitFor();
    expect((await server.call("GET", "/takes/take-001")).sources).toMatchObject([{ name: "Demo" }]);
    expect(errors).toEqual([]);
  });
});
