import { STARTER_POSES } from "@mien/character";
import { createBody, JOINT } from "@mien/core";
import { stageSettingsSchema, stageStateOf, withFiles } from "@mien/settings";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { coverage, difference, keepPicture, openStagePage, plainBody } from "./stage-page.ts";

const CHARACTER = "character.glb";
const GODETTE = "vrm0-godette.vrm";

const stateOf = (settings) =>
  withFiles(stageStateOf(stageSettingsSchema.parse(settings)), (file) => `/avatars/${file.split("/")[1]}`);

function posed(name) {
  const body = createBody();
  for (const [joint, rotation] of Object.entries(STARTER_POSES[name].joints))
    body.rotations.set(rotation, 4 * JOINT[joint]);
  return { body: plainBody(body) };
}

const pixelAt = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

/** The same picture with only the pixels that pass. */
function only(picture, passes) {
  const data = Buffer.from(picture.data);
  for (let i = 0; i < data.length; i += 4) data[i + 3] = passes(...data.subarray(i, i + 4)) ? 255 : 0;
  return { ...picture, data };
}

/** The mean colour of what is opaque, in the columns between two shares of the width. */
function meanOf({ data, width }, from = 0, until = 1) {
  const sums = [0, 0, 0, 0];
  for (let i = 0; i < data.length; i += 4) {
    const x = ((i / 4) % width) / width;
    if (data[i + 3] === 255 && x >= from && x < until)
      for (const channel of [0, 1, 2, 3]) sums[channel] += data[i + channel];
  }
  return sums.map((sum) => (255 * sum) / sums[3]);
}

describeWith(["data", "chromium"], "the picture", () => {
  let browser;
  let page;
  const direct = (settings) => page.evaluate((state) => set.stage.setState(state), stateOf(settings));
  const picture = async (name, frame = {}, seconds = 0) =>
    keepPicture(name, await page.evaluate(([frame, seconds]) => set.picture(frame, seconds), [frame, seconds]));
  const under = (name, settings, frame) => direct(settings).then(() => picture(name, frame));
  const open = (width, height, avatar) =>
    page.evaluate(
      ([width, height, avatar]) => {
        globalThis.set = mien.createStage(width, height);
        return set.wear(avatar);
      },
      [width, height, avatar],
    );

  beforeAll(async () => {
    browser = await openStagePage();
    page = browser.page;
    browser.files.set("box.glb", await boxProp());
    // Red on the left and green on the right of the top half, which is clear further down.
    browser.files.set(
      "room.png",
      pictureOf(40, 10, (x, y) => (y >= 5 ? [0, 0, 0, 0] : x < 20 ? [200, 0, 0, 255] : [0, 150, 0, 255])),
    );
  });
  afterEach(async () => {
    await page.evaluate(() => globalThis.set?.close());
    expect(browser.errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
  });
  afterAll(() => browser.close());

  test("a preset eases out for raised hands and back, while a saved shot holds still", async () => {
    await open(96, 96, CHARACTER);
    for (const framing of ["face", "bust"]) {
      const rest = await under(`${framing}-rest`, { framing });
      const easing = coverage(await picture(`${framing}-easing`, posed("cheer"), 1 / 60));
      const { left, right, top } = coverage(await picture(`${framing}-cheer`, posed("cheer"), 1));
      expect(Math.min(left, 1 - right, top), framing).toBeGreaterThan(0);
      expect(easing.share).toBeGreaterThan(1.2 * coverage(await picture("cheer-again", posed("cheer"), 1)).share);
      expect(difference(rest, await picture(`${framing}-after`, {}, 30)).share).toBeLessThan(0.002);
    }
    const fixed = coverage(await under("shot-cheer", { shots: { fixed: {} }, framing: "fixed" }, posed("cheer")));
    expect([fixed.left, fixed.right]).toEqual([0, 1]);
  });

  test("a glide takes its seconds by the steps that it is given, and hair swings the same each time", async () => {
    const shots = { side: { orbit: 70, tilt: 15, zoom: 1.4 } };
    const run = async (name, pause) => {
      await open(80, 80, GODETTE);
      const pictures = [await picture(`${name}-0`)];
      await direct({ shots, framing: "side", glide: 0.4 });
      for (let step = 1; step <= 5; step++) {
        await page.waitForTimeout(pause);
        pictures.push(await picture(`${name}-${step}`, { head: [0, 0, 0.26, 0.966] }, 0.1));
      }
      await page.evaluate(() => set.close());
      return pictures;
    };
    const [quick, slow] = [await run("glide", 0), await run("glide-slow", 60)];
    for (const [step, still] of quick.entries()) expect(still.data.equals(slow[step].data), `step ${step}`).toBe(true);
    expect(difference(quick[2], quick[4]).share).toBeGreaterThan(0.2);

    await open(80, 80, GODETTE);
    await picture("cut-0");
    await direct({ shots, framing: "side", glide: 0 });
    const cut = await picture("cut-1", { head: [0, 0, 0.26, 0.966] }, 0.001);
    expect(Math.abs(coverage(cut).share - coverage(quick[4]).share)).toBeLessThan(0.03);
  });

  test("a change waits for a viewer's delay", async () => {
    await open(48, 48, GODETTE);
    const before = await picture("delay-0");
    await page.evaluate((state) => set.stage.setStateAfter(0.3, state), stateOf({ framing: "full", glide: 0 }));
    expect(difference(before, await picture("delay-1", {}, 0.2)).share).toBeLessThan(0.05);
    expect(difference(before, await picture("delay-2", {}, 0.2)).share).toBeGreaterThan(0.2);
  });

  test("a performer is placed and turned, and a shot can frame one of two", async () => {
    await open(192, 64, CHARACTER);
    const middleOf = ({ left, right }) => (left + right) / 2;
    const front = await under("in-line", {});
    const moved = coverage(await under("placed", { places: { main: { x: 0.4 } } }));
    expect(middleOf(moved)).toBeGreaterThan(0.62);
    expect(moved.share).toBeCloseTo(coverage(front).share, 1);
    const turned = await under("turned", { places: { main: { turn: 60 } } });
    expect(difference(front, turned).share).toBeGreaterThan(0.05);

    await page.evaluate(
      (url) => set.stage.setPerformers(["main", "guest"].map((name) => ({ name, url }))),
      `/avatars/${CHARACTER}`,
    );
    const shots = { guest: { performer: "guest", framing: "face" } };
    const closeUp = await under("guest-alone", { shots, framing: "guest", places: { guest: { x: 3 } } });
    expect(middleOf(coverage(closeUp))).toBeCloseTo(0.5, 1);
  });

  test("light has a direction, a warmth and a strength, and each look goes as it came", async () => {
    await open(96, 96, CHARACTER);
    const plain = await under("look-plain", { framing: "face" });
    const lit = (name, light) => under(name, { framing: "face", light });
    const rightOverLeft = (still) => meanOf(still, 0.5)[0] / meanOf(still, 0, 0.5)[0];
    const fromRight = rightOverLeft(await lit("from-right", { direction: 70 }));
    const fromLeft = rightOverLeft(await lit("from-left", { direction: -70 }));
    expect([fromLeft < 1, fromRight > 1, fromRight / fromLeft > 1.2]).toEqual([true, true, true]);
    const redOverBlue = (still) => meanOf(still)[0] / meanOf(still)[2];
    expect(redOverBlue(await lit("warm", { warmth: 1 }))).toBeGreaterThan(1.15 * redOverBlue(plain));
    expect(meanOf(await lit("dim", { strength: 0.5 }))[1]).toBeLessThan(0.8 * meanOf(plain)[1]);

    const talking = { face: { jawOpen: 1 } };
    const toon = await under("look-toon", { framing: "face", look: "toon" });
    const ink = (still) => coverage(only(still, (r, g, b, a) => a > 0 && r + g + b < 130)).share;
    expect(ink(toon)).toBeGreaterThan(1.5 * ink(plain));
    expect(difference(toon, await picture("look-toon-open", talking)).share).toBeGreaterThan(0.01);
    expect(difference(plain, await under("look-plain-again", { framing: "face" }), 1).share).toBe(0);
  });

  test("shadows fall on the avatar, and on the floor until it jumps", async () => {
    await open(96, 128, CHARACTER);
    const body = plainBody(createBody());
    // The most opaque of the black pixels in the bottom quarter, where the character's own are of yellow shoes.
    const darkest = ({ data }) => {
      let most = 0;
      for (let i = 0.75 * data.length; i < data.length; i += 4)
        if (data[i] + data[i + 1] + data[i + 2] < 45 && data[i + 3] < 255) most = Math.max(most, data[i + 3]);
      return most;
    };
    const without = await under("no-shadows", { framing: "full" }, { body });
    const standing = await under("shadows", { framing: "full", light: { shadows: true, direction: 29 } }, { body });
    expect([darkest(without), darkest(standing) > 100]).toEqual([0, true]);
    expect(meanOf(standing)[1]).toBeLessThan(meanOf(without)[1]);
    body.position[1] += 0.9;
    expect(darkest(await picture("jumping", { body }))).toBeLessThan(0.6 * darkest(standing));
  });

  test("an open mouth is dark inside, and a tongue that comes out of it is lit", async () => {
    await open(160, 160, "mpfb-assembled.glb");
    const closed = await under("mouth-closed", { framing: "face" });
    const isDark = (r, g, b, a) => a === 255 && r + g + b < 190;
    const darkOf = (still) => coverage(only(still, isDark)).share - coverage(only(closed, isDark)).share;
    const opened = darkOf(await picture("mouth-open", { face: { jawOpen: 1 } }));
    expect(opened).toBeGreaterThan(0.004);
    expect(darkOf(await picture("mouth-tongue", { face: { jawOpen: 1, tongueOut: 1 } }))).toBeLessThan(opened);
  });

  test("a gradient and a picture keep their colours, and a link's background replaces both", async () => {
    await open(64, 64, GODETTE);
    const settings = { framing: "full", background: "#204060", gradient: "#e0c0a0" };
    const gradient = await under("gradient", settings);
    const near = (colour) => colour.map((value) => expect.closeTo(value, -0.8));
    expect(pixelAt(gradient, 1, 0)).toEqual(near([0x21, 0x41, 0x60, 255]));
    expect(pixelAt(gradient, 1, 63)).toEqual(near([0xdf, 0xbf, 0xa0, 255]));
    const room = await under("room", { ...settings, picture: "room.png" });
    expect([pixelAt(room, 1, 1), pixelAt(room, 62, 1)]).toEqual([
      [200, 0, 0, 255],
      [0, 150, 0, 255],
    ]);
    expect(pixelAt(room, 1, 63)).toEqual(pixelAt(gradient, 1, 63));
    await page.evaluate(() => void Object.assign(set.stage, { background: null }));
    expect(pixelAt(await picture("room-cleared"), 1, 1)[3]).toBe(0);
  });

  test.each([CHARACTER, GODETTE, "mixamo-cm-assembled.glb"])(
    "a prop sits upright on %s, and follows its joint",
    async (avatar) => {
      await open(160, 160, avatar);
      const isRed = (r, g, b, a) => a === 255 && r > 200 && g < 70 && b < 70;
      const propAt = async (name, prop, frame) => {
        const props = { box: { file: "box.glb", shown: true, ...prop } };
        return coverage(only(await under(`prop-${name}-${avatar}`, { framing: "full", props }, frame), isRed));
      };
      const bare = coverage(await under("prop-none", { framing: "full" }));
      const hat = await propAt("hat", {});
      expect(Math.abs(hat.bottom - bare.top)).toBeLessThan(0.03);
      // It is 10 cm on an avatar of 1.5 to 1.85 m.
      expect((hat.right - hat.left) / (bare.bottom - bare.top)).toBeCloseTo(0.06, 1);
      expect((await propAt("tilted", {}, { head: [0, 0, -0.26, 0.966] })).left).toBeGreaterThan(hat.left + 0.02);
      const cup = await propAt("cup", { joint: "palm_left", position: [0, 0, 0.1] }, posed("cheer"));
      expect(cup.left).toBeGreaterThan(hat.right);
      expect(cup.bottom).toBeLessThan(0.45);
    },
  );

  test("a prop or a picture that is broken is told of, and one that is late is fetched again", async () => {
    await open(48, 48, GODETTE);
    browser.files.set("broken.png", Buffer.from("not a picture"));
    const before = await picture("before-late");
    const settings = { picture: "broken.png", props: { box: { file: "late.glb", shown: true, scale: 3 } } };
    expect(difference(before, await under("broken-files", settings)).share).toBe(0);
    expect((await page.evaluate(() => set.errors)).sort()).toEqual(["PICTURE_INVALID", "PROP_UNREACHABLE"]);
    browser.files.set("late.glb", await boxProp());
    await expect.poll(async () => difference(before, await picture("late-prop")).share).toBeGreaterThan(0.02);
  });
});
