import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { wavOf } from "../support/take-samples.ts";
import { pcmOf, say } from "../voice/sounds.ts";
import { expectAnswer, startServer, useBrowser } from "./studio-page.ts";

describeWith(["chromium", "flite"], "lip-sync in the studio", () => {
  const open = useBrowser();

  test("one choice switches the microphone on and gives it the mouth, also after a reload", async () => {
    const server = await startServer();
    const { page, errors, choose, see, photograph } = await open(server.studio);
    const expectDriven = () => expectAnswer(server, "/status", ({ performers }) => Object.keys(performers[0].drivers));
    await choose("Lips from your voice", "Without a face");
    await expectDriven().toContain("head");
    await see("Your voice moves the mouth whenever no face is tracked.");
    expect(await page.getByText("Calibrate next").count()).toBe(0);
    await photograph("voice");

    await choose("Lips from your voice", "Always");
    await expectDriven().toEqual(["jaw", "mouth"]);
    await page.reload();
    await see("Your voice moves the mouth, even while a face is tracked.");
    await choose("Lips from your voice", "Off");
    await expectDriven().toEqual([]);
    await see("The microphone is on for takes alone.");
    expect(errors).toEqual([]);
  });

  test("the browser asks before a reload cuts the voice out of a take, and at no other time", async () => {
    const server = await startServer();
    const { page, click, find } = await open(server.studio);
    const asked = [];
    page.on("dialog", (dialog) => asked.push(dialog.type()) && dialog.accept());
    const microphoneOn = page.getByRole("button", { name: "Microphone", pressed: true });
    await click("Microphone");
    await microphoneOn.waitFor();
    await page.reload();
    await microphoneOn.waitFor();
    expect(asked).toEqual([]);

    await server.call("POST", "/record/start");
    await find("button", "Marker").click();
    await page.reload();
    expect(asked).toEqual(["beforeunload"]);
  });

  test("a dropped WAV becomes a take that talks, whose lips a retune makes again", async () => {
    const server = await startServer();
    const { errors, drop, find, click } = await open(server.studio);
    const { samples, rate, phones } = say("rms", "Father.");
    await drop({ "line.wav": wavOf(pcmOf(samples), { rate }) });
    await find("heading", "line").waitFor();
    await click("Retune");
    await find("switch", "Lips from the sound").click();
    await click("Make the new take");
    await find("heading", "line-retuned").waitFor();
    const { from, until } = phones.find(({ name }) => name === "aa");
    for (const name of ["line", "line-retuned"]) {
      expect((await server.call("GET", `/takes/${name}`)).edits.audio).toEqual({ offset: 0 });
      const { face } = await server.call("GET", `/takes/${name}/frame?at=${(from + until) / 2}`);
      expect(face.jawOpen).toBeGreaterThan(0.35);
    }
    expect(errors).toEqual([]);
  });
});
