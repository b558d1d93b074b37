import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFrame, UNIT } from "@mien/core";
import { DEFAULT_STAGE, LOOKS } from "@mien/settings";
import { PNG } from "pngjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { read } from "../manual/pages.ts";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { describeWith } from "../support/needs.ts";
import { outputPath } from "../support/paths.ts";
import { runMien, spawnServer } from "../support/server.ts";
import { boxProp, hatOf } from "../support/stage-files.ts";
import { takeOf, timesOf } from "../support/take-samples.ts";
import { beeps, mienOf, serveFolder } from "../support/web-takes.ts";
import { commandIn, env, install, pack, run } from "./project.ts";
import { writeViteProject } from "./vite-project.ts";

const OLDEST = JSON.parse(read("package.json")).peerDependencies.three.replace(">=", "");
const NEWEST = read("pnpm-workspace.yaml").match(/ three: (\S+)/)[1];
const { dependencies } = JSON.parse(read("scripts/package.json"));
const TOOLS = ["vite", "typescript", "@types/node"].map((name) => `${name}@${dependencies[name]}`);
const REACT = ["react@19.3.1", "react-dom@19.3.1", "@types/react@19.3.4", "@react-three/fiber@9.8.2"];

/** A line of one second, which ends with the mouth wide open. */
function writeLine() {
  const frames = timesOf(1).map((t) => {
    const frame = { ...createFrame("main", t), tracking: { face: "live", body: "none" } };
    frame.face[UNIT.jawOpen] = Math.min(1, 2 * t);
    return frame;
  });
  return takeOf({ frames, voice: [{ t: 0, samples: beeps(1, [0.5]) }] });
}

/** Dark pixels in the lower half of a face, which an open mouth adds to. */
function countDark(screenshot) {
  const { data } = PNG.sync.read(screenshot);
  let count = 0;
  for (let i = data.length / 2; i < data.length; i += 4) if (data[i + 1] < 110) count++;
  return count;
}

describeWith(["data", "chromium"], "the guide to the library", () => {
  let tarball;
  let browser;
  beforeAll(async () => {
    [tarball, browser] = await Promise.all([pack(), launchBrowser(["--disable-gpu-compositing"])]);
  }, 600_000);
  afterAll(() => browser.close());

  test("names the releases of three.js that are tested", () => {
    expect(read("docs/library.md")).toContain(`on ${OLDEST.slice(0, -2)} and on ${NEWEST.slice(0, -2)}`);
  });

  describe.each([OLDEST, NEWEST])("in a project that has three %s", (version) => {
    let project;
    let server;

    beforeAll(async () => {
      project = await install(`three@${version}`, `@types/three@${version}`, ...TOOLS, ...REACT);
      await run(project, "npm", "install", "--no-audit", "--no-fund", tarball);
      const cli = commandIn(project);
      server = await spawnServer(["--raw"], { cli, env });
      writeViteProject(project, server);
      const converted = await runMien(["convert", await writeLine(), join(project, "public", "line.mien")], { cli });
      expect(converted.code, converted.stderr).toBe(0);
      await run(project, "npx", "vite", "build");
    }, 600_000);
    afterAll(() => server.close());

    async function visit(site, name) {
      const page = await browser.newPage({ viewport: { width: 320, height: 320 } });
      onTestFinished(() => page.close());
      const errors = watchErrors(page);
      await page.goto(site + name);
      const path = outputPath("installed", `${name.replace(/\W+/g, "-")}-${version}.png`);
      return { page, errors, darkPixels: async () => countDark(await page.screenshot({ path })) };
    }
    const visitBuilt = async (name) => visit((await serveFolder(join(project, "dist"))).url, name);
    const setJaw = (jawOpen) =>
      server.call("PUT", "/performers/main/layers/open", { face_units: { jawOpen }, fade: 0 });

    async function expectLiveFace({ errors, darkPixels }) {
      await setJaw(0);
      await expect.poll(darkPixels).toBeGreaterThan(500);
      const closed = await darkPixels();
      await setJaw(1);
      await expect.poll(darkPixels).toBeGreaterThan(closed + 200);
      expect(errors).toEqual([]);
    }

    test("the examples type-check, and those for Node run", async () => {
      expect(JSON.parse(readFileSync(join(project, "node_modules/three/package.json"))).version).toBe(version);
      await run(project, "npx", "tsc");
      writeFileSync(join(project, "tag.ts"), 'import "mien/element"; document.querySelector("mien-avatar")?.seek(1);');
      // Mien's types need no skipLibCheck, though three-vrm's do, and those of an old three.js.
      const options = "--ignoreConfig --strict --target es2023 --module nodenext --types node --outDir out".split(" ");
      if (version === OLDEST) options.push("--skipLibCheck");
      await run(
        project,
        "npx",
        "tsc",
        ...options,
        "avatar.ts",
        "speak.ts",
        "tag.ts",
        "blending.ts",
        "hands.ts",
        "server.ts",
      );
      expect(await run(project, "node", "out/blending.js")).toContain("mouthSmileLeft: 0.4");
      expect(await run(project, "node", "out/hands.js")).toMatch(/-0\.6.*0\.5 0/s);
      expect(await run(project, "node", "out/server.js")).toMatch(/\/mien\/viewer\/\?token=\w+ .*1/);
      await run(project, "node", "--input-type=module", "--eval", 'import "mien/element"');
    });

    test.each(["scene.html", "live.html"])("%s shows a live avatar", async (name) => {
      await setJaw(0);
      await expectLiveFace(await visitBuilt(name));
    });

    test("a VRM, a model with a clip and a take each move", async () => {
      await setJaw(1);
      const { page } = await visitBuilt("models.html");
      const shown = expect.poll(() => page.evaluate(() => globalThis.step?.()));
      await shown.toEqual({
        vrmTalks: true,
        glbTalks: true,
        takeTalks: false,
        clipPlays: true,
        plain: "AVATAR_NEEDS_PLUGIN",
      });
      await page.getByRole("button").click();
      await shown.toMatchObject({ takeTalks: true });
    });

    test("a plain page plays a take", async () => {
      const { page, errors } = await visitBuilt("take.html");
      await page.waitForEvent("console", (message) => message.text() === "The line is over.");
      expect(errors).toEqual([]);
    });

    test.each(["me.glb", "me.vrm", "draco.glb", "ktx2.glb"])(
      "the bundled element plays a take on %s",
      async (avatar) => {
        const { page, errors, darkPixels } = await visitBuilt(`element.html?avatar=${avatar}&take=line.mien`);
        await expect.poll(() => page.title()).toBe("ended");
        expect(await darkPixels()).toBeGreaterThan(500);
        expect(errors).toEqual([]);
      },
    );

    test("the bundled element draws every look, with a picture and a prop", async () => {
      const picture = new PNG({ width: 1, height: 1 });
      picture.data.set([0, 0, 255, 255]);
      writeFileSync(join(project, "dist", "blue.png"), PNG.sync.write(picture));
      writeFileSync(join(project, "dist", "box.glb"), await boxProp());
      const hat = hatOf("box.glb");
      const stage = LOOKS.map((look, t) => ({
        t,
        state: { ...DEFAULT_STAGE, look, picture: "blue.png", props: [hat] },
      }));
      const frames = [0, LOOKS.length].map((t) => createFrame("main", t));
      writeFileSync(join(project, "dist", "looks.mien"), mienOf(frames, { stage }));
      const { page, errors } = await visitBuilt("element.html?avatar=me.glb&take=looks.mien&autoplay=false");
      const seen = new Set();
      for (const [t, look] of LOOKS.entries()) {
        await page.locator("mien-avatar").evaluate((element, t) => element.seek(t), t);
        // A spot of the face, which each look lights in its own way.
        let skin;
        const isNew = async () => {
          const { data } = PNG.sync.read(
            await page.screenshot({ path: outputPath("installed", `${look}-${version}.png`) }),
          );
          skin = data.subarray(4 * (320 * 150 + 160)).subarray(0, 3);
          return data.subarray(0, 3).join() === "0,0,255" && skin[0] > 40 && !seen.has(skin.join());
        };
        await expect.poll(isNew).toBe(true);
        seen.add(skin.join());
      }
      expect([await page.title(), errors]).toEqual(["", []]);
    });

    // StrictMode does its work only in development.
    test("on Vite's development server, the React examples work under StrictMode, and the element finds its decoders", async () => {
      const args = ["node_modules/vite/bin/vite.js", "--host", "127.0.0.1", "--port", "0"];
      const vite = spawn(process.execPath, args, { cwd: project, env: { ...env, NO_COLOR: "1" } });
      onTestFinished(() => void vite.kill());
      let output = "";
      while (!/http:\S+\//.test(output)) output += (await once(vite.stdout, "data"))[0];
      const [site] = output.match(/http:\S+\//);

      await setJaw(0);
      const fiber = await visit(site, "fiber.html");
      await expectLiveFace(fiber);
      await fiber.page.close();

      const { page, errors } = await visit(site, "greeting.html");
      await page.getByRole("button", { name: "Again" }).click();
      await page.waitForFunction(() => document.querySelector("mien-avatar").currentTime > 0);
      await page.goto(`${site}element.html?avatar=draco.glb&take=line.mien`);
      await expect.poll(() => page.title()).toBe("ended");
      expect(errors).toEqual([]);
    });
  });
});
