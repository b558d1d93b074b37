import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serializeExpression, UNIT } from "@mien/core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { smallVrm } from "../avatars/small-vrm.ts";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, ROOT } from "../support/paths.ts";
import { connectSender, every60Hz } from "../support/phones.ts";
import { spawnServer, temporaryFolder } from "../support/server.ts";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { coverage, difference, keepPicture } from "./stage-page.ts";

const SMILE = 0.6;
const STRAIGHT = [0, 0, 0, 1];
const TO_THE_LEFT = [0, Math.sin(0.2), 0, Math.cos(0.2)];

/** A phone that plays what it is given, and then holds the last of it. */
async function connectPhone(server) {
  const { send } = await connectSender(server.ingest, { device: "test-phone" });
  let stop = () => {};
  const play = (...faces) => {
    stop();
    stop = every60Hz((frame) => {
      send({ type: "face", t: performance.now() / 1000, ...faces[Math.min(frame, faces.length - 1)] });
    });
  };
  return { play };
}

/** The highest weight that the page's own loop has put on any morph whose name matches. */
function shownWeight(page, pattern) {
  return page.evaluate((pattern) => {
    let weight = -1;
    for (const { object } of document.querySelector("mien-avatar")?.stage?.avatars.values() ?? []) {
      object.traverse(({ morphTargetDictionary = {}, morphTargetInfluences }) => {
        for (const [name, morph] of Object.entries(morphTargetDictionary)) {
          if (pattern.test(name)) weight = Math.max(weight, morphTargetInfluences[morph]);
        }
      });
    }
    return weight;
  }, pattern);
}

/** The stream's current frame with the breath held, so that two pictures differ only by what was sent. */
async function heldPicture(page, name) {
  const picture = await page.evaluate(() => {
    const { stage, connection, shadowRoot } = document.querySelector("mien-avatar");
    stage.step(() => ({ ...connection.sample(), t: 0 }));
    return shadowRoot.querySelector("canvas").toDataURL();
  });
  return keepPicture(name, picture);
}

describeWith(["data", "chromium"], "the viewer page, on the real server", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function openViewer(server, query, size) {
    const page = await browser.newPage({ viewport: { width: size, height: size } });
    onTestFinished(() => page.close());
    const errors = watchErrors(page);
    const hosts = new Set();
    page.on("request", (request) => request.url().startsWith("http") && hosts.add(new URL(request.url()).host));
    await page.goto(`${server.viewer}&${query}`);
    return { page, errors, hosts };
  }

  test("fetches no scenery until the stage has some, and stays on the shot that its link names", async () => {
    const server = await spawnServer();
    onTestFinished(() => server.close());
    await server.call("PATCH", "/settings", { stage: { shots: { Wide: { framing: "full", zoom: 0.7 } } } });
    const { page, errors } = await openViewer(server, "shot=wide&fps=2", 96);
    await expect.poll(() => shownWeight(page, /jawOpen/)).toBe(0);
    const fetched = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .map(({ name }) => name)
          .join(),
      );
    await expect.poll(fetched).toContain("/mouth-");
    expect(await fetched()).not.toMatch(/scenery|orbit/);
    const wide = coverage(await heldPicture(page, "link-shot"));
    expect(wide.bottom - wide.top).toBeCloseTo(0.61, 1);

    await server.call("PUT", "/props/box.glb", await boxProp(0.25));
    await server.call("PUT", "/backgrounds/blue.png", pictureOf(4, 4));
    const stage = { framing: "face", picture: "blue.png", props: { box: { file: "box.glb", shown: true } } };
    await server.call("PATCH", "/settings", { stage });
    const shown = async () => {
      const { data } = await heldPicture(page, "link-scenery");
      const aboveHead = 4 * (96 * Math.round(96 * wide.top - 4) + 48);
      return [[...data.subarray(0, 3)], data[aboveHead] > 200 && data[aboveHead + 2] < 70];
    };
    await expect.poll(shown).toEqual([[20, 40, 200], true]);
    expect(errors).toEqual([]);
  });

  test.each(["rpm-male.glb", "mpfb-assembled.glb", "facecap.glb"])(
    "%s performs a real take with a saved smile mixed in, and winks and turns to its own left",
    async (name) => {
      const dir = temporaryFolder();
      mkdirSync(join(dir, "expressions"));
      const face_units = { mouthSmileLeft: SMILE, mouthSmileRight: SMILE };
      writeFileSync(join(dir, "expressions", "my-smile.json"), serializeExpression({ name: "my-smile", face_units }));
      const server = await spawnServer(["--raw", "--avatar", dataPath("avatars", name)], { dir });
      onTestFinished(() => server.close());
      const { page, errors, hosts } = await openViewer(server, "framing=face&fps=4", 320);
      const shows = (pattern, weight) =>
        expect.poll(() => shownWeight(page, pattern), { timeout: 90_000 }).toBeCloseTo(weight, 2);
      await shows(/jawOpen/, 0);
      const phone = await connectPhone(server);

      // The second of speech that ends on the take's widest mouth.
      const take = await loadFaceCapture("speech-with-head");
      const jaws = take.map(({ units }) => units[UNIT.jawOpen]);
      const widest = jaws.indexOf(Math.max(...jaws));
      const speech = take.slice(Math.max(0, widest - 60), widest + 1);
      await server.call("PUT", "/performers/main/layers/my-smile", { fade: 0 });
      phone.play(...speech.map(({ units, head }) => ({ blendShapes: [...units], head: [...head] })));
      await shows(/jawOpen/, jaws[widest]);
      await shows(/mouthSmile(Left|_L)/, Math.min(1, SMILE + take[widest].units[UNIT.mouthSmileLeft]));
      const { share, top } = coverage(
        keepPicture(`viewer-${name}-take`, await page.screenshot({ omitBackground: true })),
      );
      expect(share).toBeGreaterThan(0.2);
      expect(share).toBeLessThan(0.7);
      expect(top).toBeGreaterThan(0.02);

      // Drawing in software is slow, so from here on the page poses its avatar and draws only when asked.
      await page.evaluate(() => {
        const { stage, connection } = document.querySelector("mien-avatar");
        stage.stop();
        setInterval(() => stage.avatars.get("main").update(connection.sample()), 16);
      });
      // Each pose has a tell of its own, to know that it has arrived.
      let tell = 0;
      const pose = async (title, blendShapes, head) => {
        // The first tell can show while playout is still between the old pose and this one; the second cannot.
        for (let step = 0; step < 2; step++) {
          tell += 0.011;
          phone.play({ blendShapes: { ...blendShapes, cheekPuff: tell }, head });
          await shows(/cheekPuff/, tell);
          await shows(/jawOpen/, 0);
        }
        await shows(/eyeBlink(Left|_L)/, blendShapes.eyeBlinkLeft ?? 0);
        return heldPicture(page, `viewer-${name}-${title}`);
      };
      const wink = { eyeBlinkLeft: 1 };
      const winkAhead = difference(await pose("smile", {}, STRAIGHT), await pose("wink", wink, STRAIGHT), 40);
      const winkTurned = difference(
        await pose("turn", {}, TO_THE_LEFT),
        await pose("turn-wink", wink, TO_THE_LEFT),
        40,
      );
      // Facing the camera, the character's own left is the picture's right.
      expect(winkAhead.x).toBeGreaterThan(0.55);
      expect(winkTurned.x).toBeGreaterThan(winkAhead.x + 0.03);

      expect(errors).toEqual([]);
      expect([...hosts]).toEqual([new URL(server.viewer).host]);
    },
  );

  test("shows a layer's extra on a VRM, live and in a replayed take", async () => {
    const avatar = join(temporaryFolder(), "small.vrm");
    writeFileSync(avatar, smallVrm(1));
    const server = await spawnServer(["--raw", "--avatar", avatar]);
    onTestFinished(() => server.close());
    const { page, errors } = await openViewer(server, "framing=face&fps=10", 240);
    const picture = async (name, weight) => {
      await expect.poll(() => shownWeight(page, /^m3$/)).toBe(weight);
      return heldPicture(page, `viewer-extra-${name}`);
    };
    (await connectPhone(server)).play({ blendShapes: {} });
    const plain = await picture("none", 0);

    await server.call("PUT", "/performers/main/layers/x", { extras: { hearts: 1 } });
    const live = await picture("live", 1);
    await server.call("POST", "/record/start", { name: "hearts" });
    await expect.poll(async () => (await server.call("GET", "/status")).recording.elapsed).toBeGreaterThan(0.3);
    await server.call("POST", "/record/stop");
    await server.call("DELETE", "/performers/main/layers/x");
    expect(difference(plain, await picture("released", 0)).share).toBeLessThan(0.002);

    await server.call("PUT", "/performers/main/playback", { take: "hearts", loop: true });
    expect(difference(live, await picture("replayed", 1)).share).toBeLessThan(0.002);
    expect(difference(plain, live).share).toBeGreaterThan(0.02);
    expect(errors).toEqual([]);
  });

  test("follows the stage's settings and avatars despite an impossible delay, shows no text, and comes back after a restart", async () => {
    const folder = temporaryFolder();
    copyFileSync(dataPath("avatars", "valid-aian-f1-casual.glb"), join(folder, "valid.glb"));
    copyFileSync(join(ROOT, "docs", "examples", "valid.mien.json"), join(folder, "valid.mien.json"));
    let server = await spawnServer(["--raw", "--avatar", join(folder, "valid.glb")]);
    onTestFinished(() => server.close());
    const { page } = await openViewer(server, "fps=2&delay=150", 96);
    const shown = () =>
      page.evaluate(() => {
        const { state, avatars } = document.querySelector("mien-avatar").stage;
        const { framing, background } = state;
        return { framing, background, units: [...avatars.values()].map(({ report }) => report.faceUnits) };
      });
    await expect.poll(shown).toEqual({ framing: "bust", background: null, units: [49] });

    await server.call("PUT", "/avatars/next.glb", readFileSync(dataPath("avatars", "rpm-xr-draco.glb")));
    await server.call("PUT", "/performers/main/avatar", { avatar: "next.glb" });
    await server.call("PATCH", "/settings", { stage: { framing: "face", background: "#00ff00" } });
    await expect.poll(shown).toEqual({ framing: "face", background: "#00ff00", units: [52] });

    await server.close();
    await page.waitForFunction(() => document.querySelector("mien-avatar").connection.status !== "open");
    expect(coverage(await heldPicture(page, "viewer-offline")).share).toBeCloseTo(1);
    expect(await shown()).toMatchObject({ units: [52] });
    expect(await page.evaluate(() => document.body.textContent.trim())).toBe("");

    server = await spawnServer(["--raw", "--port", new URL(server.viewer).port], { dir: server.dir });
    (await connectPhone(server)).play({ blendShapes: { eyeBlinkLeft: 1 } });
    await expect.poll(() => shownWeight(page, /eyeBlinkLeft/)).toBe(1);
  });

  test("takes options as people type them, and tells the console once of each that it cannot use", async () => {
    const server = await spawnServer(["--raw"]);
    onTestFinished(() => server.close());
    const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
    onTestFinished(() => page.close());
    const warnings = [];
    page.on("console", (message) => message.text().startsWith("Mien:") && warnings.push(message.text()));
    await page.goto(
      `${server.viewer}&performer=Main,main&performer=guest&Background=Lime&framing=close&fps=2hz&delay=1,5&delay=2`,
    );
    const shown = () =>
      page.evaluate(() => {
        const { state, avatars } = document.querySelector("mien-avatar").stage;
        return { framing: state.framing, names: [...avatars.keys()] };
      });
    await expect.poll(shown).toEqual({ framing: "bust", names: ["main"] });
    await server.call("PATCH", "/settings", { stage: { framing: "full" } });
    await expect.poll(shown).toEqual({ framing: "full", names: ["main"] });
    expect(warnings).toEqual([
      'Mien: The option framing cannot be "close", and is ignored. Give one of face, bust, full.',
      'Mien: Nobody called "guest" is on stage. They will be shown when they come. On stage now: "main".',
    ]);
    expect([...(await heldPicture(page, "viewer-lime")).data.subarray(0, 4)]).toEqual([0, 255, 0, 255]);

    // How far the picture is behind the newest frame.
    const delay = () =>
      page.evaluate(() => {
        const { connection } = document.querySelector("mien-avatar");
        return new Promise((resolve) => connection.on("frame", ({ t }) => resolve(t - connection.sample().t)));
      });
    await expect.poll(delay).toBeCloseTo(1.5, 1);
    await page.evaluate(() => document.querySelector("mien-avatar").setAttribute("delay", "1,100 ms"));
    await expect.poll(delay).toBeCloseTo(1.1, 1);
  });
});
