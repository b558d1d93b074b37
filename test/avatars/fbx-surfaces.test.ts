import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { importAvatar } from "@mien/formats";
import { validateBytes } from "gltf-validator";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/server.ts";
import { pictureOf } from "../support/stage-files.ts";
import { smallFbx } from "./small-fbx.ts";

async function importCard(options) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "card.fbx"), smallFbx(options));
  writeFileSync(join(folder, "Lace.PNG"), pictureOf(2, 2));
  const { glb } = await importAvatar(folder, ["card.fbx", "Lace.PNG"]);
  expect((await validateBytes(new Uint8Array(glb))).issues.numErrors).toBe(0);
  return (await new NodeIO().readBinary(glb)).getRoot().listMeshes()[0].listPrimitives()[0];
}

const rowsOf = (accessor) =>
  Array.from({ length: accessor.getCount() }, (_, i) => accessor.getElement(i, []).map((n) => +n.toFixed(3) + 0));

test("an FBX keeps its vertex colours, in linear light, unless a texture colours it", async () => {
  const card = await importCard({ hasTextures: false });
  const places = rowsOf(card.getAttribute("POSITION"));
  expect(Object.fromEntries(rowsOf(card.getAttribute("COLOR_0")).map((colour, i) => [places[i], colour]))).toEqual({
    "0,0,0": [1, 0, 0],
    "0.5,0,0": [0, 1, 0],
    "0.5,0.5,0": [0, 0, 1],
    "0,0.5,0": [0.214, 0.214, 0.214],
  });
  expect((await importCard()).getAttribute("COLOR_0")).toBeNull();
});

test("a morph that tips a surface by 45° tips its normals too", async () => {
  const [target] = (await importCard()).listTargets();
  const change = [0, -Math.SQRT1_2, Math.SQRT1_2 - 1].map((value) => expect.closeTo(value));
  expect(rowsOf(target.getAttribute("NORMAL"))).toEqual(Array(4).fill(change));
});
