import { readFileSync } from "node:fs";
import { Vector3 } from "three";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { realAvatar, SKINNED } from "../avatars/models.ts";
import { CMU_CLIPS, directionsOf, loadArkitClip, loadCmuClip } from "../support/body-clips.ts";
import { degreesBetween } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { coverage, difference, keepPicture, openStagePage, plainBody } from "./stage-page.ts";

const LIGHT = "vrm1-godette-converted.vrm";

describeWith(["data", "chromium"], "the stage", () => {
  let browser;
  let page;
  const picture = async (name, frame, seconds) =>
    keepPicture(name, await page.evaluate(([frame, seconds]) => set.picture(frame, seconds), [frame, seconds]));
  const frameAs = (framing) => page.evaluate((framing) => void Object.assign(set.stage, { framing }), framing);
  const open = (width, height, avatar, options) =>
    page.evaluate(
      ([width, height, avatar, options]) => {
        globalThis.set = mien.createStage(width, height, options);
        return set.wear(avatar);
      },
      [width, height, avatar, options],
    );

  beforeAll(async () => {
    browser = await openStagePage();
    page = browser.page;
  });
  afterEach(async () => {
    await page.evaluate(() => globalThis.set?.close());
    expect(browser.errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
  });
  afterAll(() => browser.close());

  test("shows real ARKit and CMU motion on every skinned avatar, as the check command would have it", async () => {
    const clips = [
      ...["arkit-2020-squat-anchor.json", "arkit-2020-arms-anchor.json"].map(loadArkitClip),
      ...(await Promise.all(CMU_CLIPS.map(loadCmuClip))),
    ];
    // Each clip's moment with the hands highest above the pelvis; the squat's with the pelvis lowest.
    const moments = clips.map(({ name, bodies, directions }) => {
      const scores = bodies.map((body, i) =>
        name.includes("squat") ? -body.position[1] : directions[i][0].y + directions[i][5].y,
      );
      const frame = scores.indexOf(Math.max(...scores));
      return { body: plainBody(bodies[frame]), directions: directions[frame] };
    });
    await open(200, 200, LIGHT);
    const { sheet, results } = await page.evaluate(
      async ({ names, bodies }) => {
        const columns = [];
        const results = [];
        for (const name of names) {
          await set.wear(name);
          const { bones, report } = set.stage.avatars.get("main");
          const poses = [];
          const stills = bodies.map((body) => {
            const still = set.stage.thumbnail(mien.toFrame({ body }), { framing: "full", size: 200, angle: 25 });
            const at = (bone) => bone.getWorldPosition(new mien.THREE.Vector3()).toArray();
            poses.push(Object.fromEntries(Object.entries(bones).map(([id, bone]) => [id, at(bone)])));
            return still;
          });
          columns.push(stills);
          results.push({ report, poses });
          // Spares the redrawing of the live picture.
          set.stage.setPerformers([]);
        }
        return { sheet: mien.contactSheet(bodies.map((_, row) => columns.map((column) => column[row]))), results };
      },
      { names: SKINNED.map(([name]) => name), bodies: moments.map(({ body }) => body) },
    );
    keepPicture("contact-sheet", sheet);

    for (const [i, [name]] of SKINNED.entries()) {
      const { available, vertices, ...known } = (await realAvatar(name)).report;
      expect(results[i].report, name).toMatchObject(known);
      expect(results[i].report.available.morphs.toSorted(), name).toEqual(available.morphs.toSorted());
      moments.forEach(({ directions }, moment) => {
        const shown = directionsOf((id) => new Vector3(...results[i].poses[moment][id]));
        expect(Math.max(...shown.map((limb, j) => degreesBetween(limb, directions[j]))), name).toBeLessThan(2);
      });
    }
  });

  test("the two Godettes look alike, and each talks, winks and looks through its presets", async () => {
    const { bodies } = await loadCmuClip(CMU_CLIPS[1]);
    const faces = { talk: { jawOpen: 0.6 }, wink: { eyeBlinkLeft: 1 }, look: { eyeLookOutLeft: 1, eyeLookInRight: 1 } };
    const dances = [];
    await open(256, 256, LIGHT);
    for (const name of [LIGHT, "vrm0-godette.vrm"]) {
      await page.evaluate((name) => set.wear(name), name);
      await frameAs("face");
      const rest = await picture(`${name}-rest`, {});
      for (const [action, face] of Object.entries(faces)) {
        const change = difference(rest, await picture(`${name}-${action}`, { face }));
        expect(change.share, `${name} ${action}`).toBeGreaterThan(0.0003);
        if (action === "wink") expect(change.x).toBeGreaterThan(0.53);
      }
      await frameAs("full");
      dances.push(await picture(`${name}-dance`, { body: plainBody(bodies[bodies.length >> 1]), face: faces.wink }));
    }
    // Only the VRM 0 file has toon shading and outlines.
    expect(difference(dances[0], dances[1], 100).share).toBeLessThan(0.1 * coverage(dances[0]).share);
  });

  test("a model that has collapsed is refused, and spoils nothing for the one on stage or the next", async () => {
    const damaged = readFileSync(dataPath("avatars", "rpm-male.glb"));
    browser.files.set("zeroed.glb", damaged.fill(0, damaged.length >> 1));
    await open(96, 96, LIGHT);
    const before = await picture("before-damaged", {});
    await page.evaluate(() => set.wear("zeroed.glb"));
    expect(await page.evaluate(() => set.errors)).toEqual(["AVATAR_INVALID"]);
    expect(difference(before, await picture("under-damaged", {})).share).toBe(0);
    await page.evaluate(() => set.wear("vrm0-cool-loops.vrm"));
    expect(coverage(await picture("after-damaged", {})).share).toBeGreaterThan(0.1);
    browser.errors.length = 0;
  });

  test("spring bones trail a quick turn of the head and then settle", async () => {
    await open(32, 32, "vrm0-godette.vrm");
    const [trailing, settled] = await page.evaluate(() => {
      const avatar = set.stage.avatars.get("main");
      const lock = avatar.object.getObjectByName("FrontHair_L");
      const turned = mien.toFrame({ head: [0, 0, 0.26, 0.966] });
      const [soon, later, last] = [2, 240, 60].map((steps) => {
        for (let step = 0; step < steps; step++) avatar.update(turned, 1 / 60);
        return lock.quaternion.clone();
      });
      // Gravity pulls the lock aside on a tilted head, so it is measured from where it ends up.
      return [soon.angleTo(last), later.angleTo(last)];
    });
    expect(trailing).toBeGreaterThan(0.03);
    expect(settled).toBeLessThan(trailing / 10);
  });

  test("spring bones are at rest when the picture comes back after a pause", async () => {
    await open(32, 32, "vrm0-godette.vrm");
    const flung = await page.evaluate(() => {
      const avatar = set.stage.avatars.get("main");
      const lock = avatar.object.getObjectByName("FrontHair_L");
      const rest = lock.quaternion.clone();
      avatar.update(mien.toFrame({ head: [0, 0.6, 0, 0.8] }), 5);
      return lock.quaternion.angleTo(rest);
    });
    expect(flung).toBeLessThan(0.01);
  });

  test("a lean moves the head across the picture, to the performer's own left", async () => {
    await open(160, 90, "vrm1-godette-converted.vrm");
    const upright = coverage(await picture("lean-none", {}));
    const leaning = coverage(await picture("lean-left", { headPosition: [0.15, 0, 0] }));
    expect(leaning.right - upright.right).toBeGreaterThan(0.025);
  });

  test("a VRM whose face is painted blinks by its textures", async () => {
    await open(200, 200, "vrm1-isbinary-overrides.vrm");
    await frameAs("full");
    const shut = await picture("painted-blink", { face: { eyeBlinkLeft: 1, eyeBlinkRight: 1 } });
    expect(difference(await picture("painted-rest", {}), shut).share).toBeGreaterThan(0.005);
  });

  test("every framing keeps a walking performer in the picture, on a transparent ground", async () => {
    const { bodies } = await loadCmuClip(CMU_CLIPS[0]);
    // Sideways, at twice life speed.
    const walk = bodies.filter((_, i) => i % 40 === 0).map(plainBody);
    for (const { position } of walk) position[0] += position[2];
    await open(128, 128, LIGHT);
    for (const framing of ["face", "bust", "full"]) {
      await frameAs(framing);
      for (const [step, body] of walk.entries()) {
        const { share, left, right, top, bottom } = coverage(await picture(`walk-${framing}`, { body }, step && 1 / 6));
        expect(share).toBeGreaterThan(0.1);
        expect(share).toBeLessThan(0.7);
        expect(Math.abs((left + right) / 2 - 0.5)).toBeLessThan(0.2);
        if (framing === "full") expect(top > 0 && bottom < 1).toBe(true);
      }
    }
  });

  test("stands performers side by side, each on their own avatar, with the skeleton over them", async () => {
    await open(720, 360, LIGHT);
    const fetched = browser.requests.length;
    const drawn = await page.evaluate(async (first) => {
      const cast = [first, "character.glb", "character.glb", "facecap.glb"];
      await set.stage.setPerformers(
        cast.map((file, i) => ({ name: i ? `guest ${i}` : "main", url: mien.urlOf(file) })),
      );
      const bust = set.picture({});
      Object.assign(set.stage, { framing: "full", floor: true, background: "#202430" });
      const plain = set.picture({});
      set.stage.skeleton = true;
      const spots = [...set.stage.avatars.values()].map(
        ({ object }) => object.getWorldPosition(new mien.THREE.Vector3()).x,
      );
      return { bust, plain, skeleton: set.picture({}), spots };
    }, LIGHT);
    keepPicture("side-by-side-bust", drawn.bust);
    const [plain, skeleton] = [
      keepPicture("side-by-side", drawn.plain),
      keepPicture("side-by-side-skeleton", drawn.skeleton),
    ];
    expect(browser.requests.slice(fetched).filter((url) => url.startsWith("/avatars/"))).toHaveLength(2);
    for (let i = 1; i < 4; i++) expect(drawn.spots[i] - drawn.spots[i - 1]).toBeGreaterThan(0.5);
    expect([...plain.data.subarray(0, 4)]).toEqual([0x20, 0x24, 0x30, 255]);
    expect(difference(plain, skeleton).share).toBeGreaterThan(0.003);
  });

  test("an upright picture of two busts cuts off no arm, and shows nobody afloat", async () => {
    await open(270, 480, LIGHT);
    await page.evaluate(
      (files) => set.stage.setPerformers(files.map((file) => ({ name: file, url: mien.urlOf(file) }))),
      [LIGHT, "character.glb"],
    );
    const drawn = await picture("two-upright", {});
    const { left, right } = coverage(drawn);
    expect(left).toBeGreaterThan(0);
    expect(right).toBeLessThan(1);
    expect(right - left).toBeGreaterThan(0.85);
    const bottomRow = coverage({ ...drawn, data: drawn.data.subarray(-4 * drawn.width), height: 1 });
    expect(bottomRow.left).toBeLessThan(0.5);
    expect(bottomRow.right).toBeGreaterThan(0.5);
  });

  test("a broken avatar leaves the current one, and one that is not there yet is fetched again", async () => {
    const bytes = readFileSync(dataPath("avatars", "vrm0-cool-loops.vrm"));
    browser.files.set("cut.glb", bytes.subarray(0, 5000));
    await open(96, 96, LIGHT);
    const before = await picture("before-broken", {});
    await page.evaluate(() => set.wear("cut.glb").then(() => set.wear("late.vrm")));
    expect(await page.evaluate(() => set.errors)).toEqual(["AVATAR_INVALID", "AVATAR_UNREACHABLE"]);
    expect(difference(before, await picture("after-broken", {})).share).toBe(0);

    browser.files.set("late.vrm", bytes);
    await expect.poll(() => page.evaluate(() => set.stage.avatars.get("main").report.facing)).toBe("-Z");
  });

  test.each([
    ["restored", true],
    ["lost for good", false],
  ])("draws the same picture after its context is %s", async (_, isRestored) => {
    await open(96, 96, "facecap.glb");
    const frame = { face: { jawOpen: 1 } };
    const before = await picture("before-loss", frame);
    await page.evaluate(async (isRestored) => {
      const canvas = set.container.querySelector("canvas");
      const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      await new Promise((lost) => {
        canvas.addEventListener("webglcontextlost", () => setTimeout(lost));
        control.loseContext();
      });
      set.stage.step(() => null);
      if (isRestored) control.restoreContext();
    }, isRestored);
    await page.waitForFunction(() =>
      set.container.querySelector("canvas").checkVisibility({ visibilityProperty: true }),
    );
    expect(coverage(before).share).toBeGreaterThan(0.1);
    expect(difference(before, await picture("after-loss", frame)).share).toBe(0);
  });

  test("holds no more on the GPU after changing avatar and changing back", async () => {
    const [first, again] = await page.evaluate(async (name) => {
      globalThis.set = mien.createStage(32, 32);
      const gl = set.container.querySelector("canvas").getContext("webgl2");
      const held = {};
      for (const kind of ["Texture", "Buffer", "Program"]) {
        for (const [verb, change] of Object.entries({ create: 1, delete: -1 })) {
          const original = gl[verb + kind].bind(gl);
          gl[verb + kind] = (...args) => {
            held[kind] = (held[kind] ?? 0) + change;
            return original(...args);
          };
        }
      }
      set.stage.skeleton = true;
      const counts = [];
      // The renderer makes a few textures of its own when it first meets a kind of material.
      for (const next of ["vrm0-godette.vrm", name, "vrm0-godette.vrm", name]) {
        await set.wear(next);
        set.picture({});
        counts.push({ ...held });
      }
      return [counts[1], counts[3]];
    }, LIGHT);
    expect(first.Buffer).toBeGreaterThan(10);
    expect(again).toEqual(first);
  });

  test("orbits by dragging, and resets", async () => {
    await open(128, 128, LIGHT, { orbit: true });
    const front = await picture("orbit-front", {});
    await page.waitForFunction(() => set.container.style.touchAction === "none");
    await page.mouse.move(64, 64);
    await page.mouse.down();
    await page.mouse.move(100, 64);
    await page.mouse.up();
    expect(difference(front, await picture("orbit-side", {})).share).toBeGreaterThan(0.1);
    await page.evaluate(() => set.stage.resetView());
    expect(difference(front, await picture("orbit-reset", {})).share).toBe(0);
  });

  test("the element shows an avatar without a stream, and frees its context when it is removed", async () => {
    const state = await page.evaluate(async (url) => {
      mien.defineMienAvatar();
      document.body.insertAdjacentHTML(
        "beforeend",
        `<mien-avatar avatar="${url}" framing="FACE" fps="5" style="width:64px">`,
      );
      const element = document.querySelector("mien-avatar");
      await new Promise((loaded) => element.addEventListener("load", loaded));
      const shown = {
        framing: element.stage.framing,
        cast: [...element.stage.avatars.keys()],
        height: element.clientHeight,
      };
      const context = element.shadowRoot.querySelector("canvas").getContext("webgl2");
      element.remove();
      return { ...shown, isFreed: context.isContextLost() };
    }, `/avatars/${LIGHT}`);
    expect(state).toEqual({ framing: "face", cast: ["main"], height: 64, isFreed: true });
  });
});
