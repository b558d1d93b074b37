import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { splitGlb } from "@mien/formats";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { smallFbx } from "../avatars/small-fbx.ts";
import { smallVrm } from "../avatars/small-vrm.ts";
import { describeWith } from "../support/needs.ts";
import { DIST } from "../support/paths.ts";
import { expectAnswer, startServer, useBrowser } from "./studio-page.ts";

const pngOf = (...pixels) =>
  PNG.sync.write(Object.assign(new PNG(), { width: pixels.length, height: 1, data: Buffer.from(pixels.flat()) }));
const RED = [255, 0, 0, 255];

describeWith(["chromium"], "avatars that are dropped on the studio", () => {
  const open = useBrowser();

  test("the first panel offers to wear a file of one's own, until one is worn, and stays open for the camera", async () => {
    const server = await startServer();
    const { upload, see, find } = await open(server.studio);
    const offer = "Wear your own VRM, GLB or FBX";
    await upload(offer, join(DIST, "character.glb"));
    await see("character.glb is now worn");
    await find("button", "Use this computer's camera").waitFor();
    await expect.poll(() => find("button", offer).count()).toBe(0);
  });

  test("a .gltf and an FBX become GLBs with their side files, and other formats are told the way", async () => {
    const server = await startServer();
    const { page, drop, see, click, find, photograph } = await open(server.studio);
    const stored = (name) => readFileSync(join(server.dir, "avatars", name));
    const { json, binary } = splitGlb(smallVrm(1), "");
    json.buffers[0].uri = "data/my%20mesh.bin";
    await drop({ "me/me.gltf": json, "me/old/my mesh.bin": Buffer.alloc(4), "me/data/my mesh.bin": binary });
    await see("me.gltf is now worn, as me.glb");
    expect(splitGlb(stored("me.glb"), "").binary).toEqual(binary);

    await drop({
      "card.fbx": Buffer.from(smallFbx()),
      "maps/lace.png": pngOf(RED),
      "maps/lace opacity.png": pngOf([0, 0, 0, 255], [200, 200, 200, 255]),
    });
    await expectAnswer(server, "/performers/main/avatar").toMatchObject({ name: "card.glb" });
    const root = (await new NodeIO().readBinary(new Uint8Array(stored("card.glb")))).getRoot();
    const [primitive] = root.listMeshes()[0].listPrimitives();
    expect(primitive.getAttribute("POSITION").getMax([])).toEqual([0.5, 0.5, 0]);
    expect(primitive.getMaterial().getAlphaMode()).toBe("MASK");
    const { data } = PNG.sync.read(Buffer.from(primitive.getMaterial().getBaseColorTexture().getImage()));
    expect([...data]).toEqual([255, 0, 0, 0, 255, 0, 0, 200]);

    await drop({
      "bare.fbx": Buffer.from(smallFbx()),
      "walk.fbx": Buffer.from(smallFbx({ hasMesh: false })),
      "miku.pmx": "PMX ",
    });
    await see("Added 1 of 3 files, 1 with warnings");
    await click("Details");
    const results = await find("list", "Changes").innerText();
    expect(results).toMatch(/did not come with it: "Lace.PNG"/);
    expect(results).toMatch(/walk.fbx has no animation/);
    expect(results).toMatch(/MMD Tools/);

    writeFileSync(join(server.dir, "avatars", "bare.mien.json"), "{");
    await page
      .getByText(/bare.glb is worn without a mapping/)
      .first()
      .waitFor();
    await photograph("avatar-drops");
  });
});
