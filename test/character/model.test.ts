import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { buildCharacter } from "@mien/character/model";
import { JOINT_IDS } from "@mien/core";
import { readAvatarFile } from "@mien/formats";
import { validateBytes } from "gltf-validator";
import { beforeAll, describe, expect, test } from "vitest";
import { DIST } from "../support/paths.ts";

const PATH = join(DIST, "character.glb");

describe("the built-in character's file", () => {
  let glb;
  let root;
  beforeAll(async () => {
    glb = await readFile(PATH);
    root = (await new NodeIO().read(PATH)).getRoot();
  });

  test("passes the Khronos validator without a warning, and needs no extension", async () => {
    const { issues, info } = await validateBytes(new Uint8Array(glb));
    expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
    expect(info.extensionsUsed).toBeUndefined();
  });

  test("is under 2 MB and 25,000 vertices", () => {
    const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives());
    const vertices = primitives.reduce((sum, primitive) => sum + primitive.getAttribute("POSITION").getCount(), 0);
    expect(glb.length).toBeLessThan(2_000_000);
    expect(vertices).toBeLessThan(25_000);
  });

  test("comes out the same, byte for byte, when it is built again", async () => {
    expect(glb.equals(await buildCharacter())).toBe(true);
  });

  test("stands in a T-pose on bones with the canonical ids, its left at +X", () => {
    const bones = new Map(
      root
        .listSkins()[0]
        .listJoints()
        .map((bone) => [bone.getName(), bone.getWorldTranslation()]),
    );
    expect([...bones.keys()]).toEqual(expect.arrayContaining([...JOINT_IDS]));
    expect(bones.get("wrist_left")[0]).toBeGreaterThan(0.5);
    expect(bones.get("wrist_left")[1]).toBeCloseTo(bones.get("shoulder_left")[1]);
    expect(bones.get("wrist_right")[0]).toBeCloseTo(-bones.get("wrist_left")[0]);
  });

  test("is read like any other avatar, with nothing missing and nothing to mend", async () => {
    const { report } = await readAvatarFile(PATH);
    expect(report).toMatchObject({ faceUnits: 52, missingUnits: [], missingJoints: [], warnings: [] });
  });
});
