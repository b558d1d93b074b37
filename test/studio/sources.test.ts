import { createHand } from "@mien/core";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { connectSender, every60Hz, startSendingPhone } from "../support/phones.ts";
import { expectAnswer, startServer, useBrowser } from "./studio-page.ts";

const PHONE_NAME = "Face Cap";
const expectPerformer = (server, pick) => expectAnswer(server, "/status", ({ performers }) => pick(performers[0]));
const expectJaw = (server) => expectPerformer(server, ({ face }) => face.final.jawOpen);

async function startSender(server, hello, message) {
  const sender = await connectSender(server.ingest, { device: hello.name, ...hello });
  return every60Hz((frame) => sender.send({ t: frame / 60, ...message }));
}

const startPhone = (server) => startSendingPhone(server, "facecap", { units: { jawOpen: 0.2 }, yaw: 5 });
const startCamera = (server) =>
  startSender(server, { name: "Webcam", kind: "camera" }, { type: "face", blendShapes: { jawOpen: 0.4 } });

describeWith(["chromium"], "several sources in the studio", () => {
  const open = useBrowser();

  test("Connect shows and changes what drives each part, and a retune chooses again", async () => {
    const server = await startServer();
    await startPhone(server);
    const { page, errors, find, click, choose, goTo, see, photograph } = await open(server.studio);
    const section = find("region", "What drives each part");
    const expectTags = (name) => expect.poll(() => find("listitem", name, section).locator(".tag").allInnerTexts());
    await see("Mien has your face.");
    expect(await section.count()).toBe(0);

    await startCamera(server);
    await startSender(server, { name: "Glove" }, { type: "hand", side: "left", rotations: [...createHand()] });
    await expectTags("Glove").toEqual(["Left hand"]);
    await expectTags("Webcam").toEqual([]);
    await click("Choose the parts of Webcam");
    await choose("How its parts are chosen", "Chosen parts");
    await click("Mouth");
    await click("Jaw");
    await expectTags("Webcam").toEqual(["Jaw", "Mouth"]);
    await expectTags(PHONE_NAME).toEqual(["Brow", "Eye", "Cheek", "Nose", "Tongue", "Head"]);
    await expectJaw(server).toBeCloseTo(0.4);
    await photograph("choosing-parts");
    await click("Close");
    await photograph("parts");

    await server.call("POST", "/record/start", { name: "two" });
    await expectAnswer(server, "/status", ({ recording }) => recording.elapsed).toBeGreaterThan(1);
    await server.call("POST", "/record/stop");
    await click("Choose the parts of Webcam");
    await choose("How its parts are chosen", "Automatic");
    await expectJaw(server).toBeCloseTo(0.2);
    await click("Close");

    await goTo("Takes");
    await click(/^two/);
    await click("Retune");
    await choose("Calibration and tuning", "As recorded");
    await find("combobox", "How the parts of Webcam are chosen").selectOption("Chosen parts");
    await find("dialog", "Retune two").getByText("Recorded: Jaw, Mouth").waitFor();
    await click("Jaw", find("group", "Parts of Webcam"));
    await photograph("retuning-parts");
    await click("Make the new take");
    const retuned = await page.getByRole("heading", { level: 1, name: /^two.+/ }).innerText();
    const jawIn = async (take) => (await server.call("GET", `/takes/${take}/frame?at=0.9`)).face.jawOpen;
    expect([await jawIn("two"), await jawIn(retuned)]).toEqual([expect.closeTo(0.4), expect.closeTo(0.2)]);
    expect(errors).toEqual([]);
  });

  test("a live snapshot opens in the composer with the extras that were sent", async () => {
    const server = await startServer();
    await startSender(server, { name: "Puppet" }, { type: "face", blendShapes: {}, extras: { blush: 0.75 } });
    const { find, click, goTo } = await open(server.studio);
    await expectPerformer(server, ({ extras }) => extras).toEqual({ blush: 0.75 });
    await goTo("Expressions");
    await click("Snapshot the live face");
    expect(await find("slider", "blush").inputValue()).toBe("0.75");
  });

  test("a calibration is for the source that the panel names, and clearing one leaves the other", async () => {
    const server = await startServer();
    await startPhone(server);
    const { errors, find, click, goTo, see, photograph } = await open(server.studio);
    const choice = find("combobox", "Source to calibrate");
    const expectRests = () =>
      expectAnswer(server, "/settings", ({ performers: { main } }) =>
        [main.face.calibration, ...main.face.otherCalibrations].map((measured) => measured?.neutral),
      );
    await goTo("Face");
    await find("button", /^Resting face/).waitFor();
    expect(await choice.count()).toBe(0);
    const stopCameraFace = await startCamera(server);
    await choice.waitFor();
    const source = await choice.inputValue();
    expect(source).toMatch(/^facecap:/);
    const calibration = { source, neutral: { browInnerUp: 0.1 } };
    await server.call("PATCH", "/settings", { performers: { main: { face: { calibration } } } });
    await find("button", "Clear the calibration").waitFor();

    await choice.selectOption("Webcam");
    await see("Not calibrated");
    await click(/^Resting face/);
    const both = [{ jawOpen: expect.closeTo(0.4) }, calibration.neutral];
    await expectRests().toEqual(both);
    await photograph("calibration");
    await click("Clear the calibration");
    await expectRests().toEqual([calibration.neutral]);
    await click("Undo");
    await expectRests().toEqual(both);

    // As the studio's own camera does, once a phone gives the face.
    stopCameraFace();
    await startSender(
      server,
      { name: "Webcam", kind: "camera" },
      { type: "hand", side: "left", rotations: [...createHand()] },
    );
    await choice.waitFor({ state: "detached" });
    expect(errors).toEqual([]);
  });

  test("a performer with no source is not offered another's, and the viewers lead to the OBS link", async () => {
    const server = await startServer();
    await startSender(server, { name: "Phone", performer: "guest" }, { type: "face", blendShapes: {} });
    const { find, click, goTo, see } = await open(server.studio);
    await see("Nothing drives main");
    await goTo("Face");
    await see("It needs a camera or a phone.");
    await find("combobox", "Performer").selectOption("guest");
    await find("button", /^Resting face/).waitFor();
    await click("0 viewers");
    await find("button", "Copy OBS link").waitFor();
  });
});
