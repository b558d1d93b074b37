import { readFileSync } from "node:fs";
import { join } from "node:path";
import { faceFromWeights } from "@mien/core";
import { joinGlb, splitGlb, summarizeMotion } from "@mien/formats";
import { Box3, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { turn } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { DIST, dataPath } from "../support/paths.ts";
import { convertTo, fileWith, framesOf } from "./files.ts";
import { errorsIn, loadGltf, loadVrma, playAt } from "./gltf-judges.ts";
import { frameFile } from "./hand-motion.ts";

const extrasFile = (...list) => frameFile(list.map((extras, t) => ({ t, extras })));
const weightAt = (track, t) => track.createInterpolant().evaluate(t)[0];

/** At 60 frames a second, an extra that first rises after more keys than are held in memory at once. */
const late = (extras) => frameFile([{ t: 0 }, { t: 100 }, { t: 101, extras }, { t: 150, extras }, { t: 151 }]);
const LATE_WEIGHTS = [
  [0, 0],
  [50, 0],
  [99, 0],
  [100.5, 0.5],
  [120, 1],
  [149, 1],
  [151, 0],
];

/** The built-in character with a hat, which is a mesh of its own with one morph, `hide`. */
function characterWithHat() {
  const path = join(DIST, "character.glb");
  const { json, binary } = splitGlb(readFileSync(path), path);
  const { attributes, indices, targets } = json.meshes
    .flatMap(({ primitives }) => primitives)
    .find(({ targets }) => targets);
  const moving = targets.find(({ POSITION }) => json.accessors[POSITION].max.some((metres) => metres > 0.001));
  const primitives = [
    { attributes: { POSITION: attributes.POSITION }, indices, targets: [{ POSITION: moving.POSITION }] },
  ];
  const mesh = json.meshes.push({ primitives, extras: { targetNames: ["hide"] } }) - 1;
  json.scenes[0].nodes.push(json.nodes.push({ name: "hat", mesh }) - 1);
  return fileWith("hat.glb", joinGlb(json, [binary]));
}

describe("a motion of extras alone", () => {
  test("is a valid motion, which a take keeps and resampling eases", async () => {
    const { path } = await convertTo("mcap", extrasFile({ blush: 1 }, { 照れ: 0.5 }));
    expect(await summarizeMotion(path)).toMatchObject({ holds: ["extras"], extras: ["blush", "照れ"], warnings: [] });
    const extras = (await framesOf(path, { fps: 2 })).map(({ extras }) => extras);
    expect(extras).toEqual([
      { blush: 1 },
      { blush: expect.closeTo(0.5, 2), 照れ: expect.closeTo(0.25, 2) },
      { 照れ: expect.closeTo(0.5, 2) },
    ]);
    expect((await framesOf(path, { raw: true }))[0].extras).toEqual({ blush: 1 });
  });

  test.each(["csv", "bvh"])("is said to be left out of a %s", async (format) => {
    const { warnings } = await convertTo(format, extrasFile({ blush: 1 }));
    expect(warnings).toContainEqual(expect.stringMatching(/extras were left out/));
  });
});

describe("extras in a GLB", () => {
  test("key their mesh from the start, however late they come, and those that the avatar lacks are named", async () => {
    const { path, warnings } = await convertTo("glb", late({ Hide: 1, wings: 1 }), {
      avatar: characterWithHat(),
      fps: 60,
    });
    expect(warnings).toContainEqual(expect.stringMatching(/lacks them: "wings"\.$/));
    expect(await errorsIn(path)).toEqual([]);
    const { scene, animations } = await loadGltf(path);
    for (const [t, weight] of LATE_WEIGHTS) {
      playAt(scene, animations[0], t);
      expect(scene.getObjectByName("hat").morphTargetInfluences[0]).toBeCloseTo(weight, 3);
    }
  });

  /** The box around the first vertices of each mesh that has any size at that time, by the name of its material. */
  async function drawnAt(path, t) {
    const { scene, animations } = await loadGltf(path);
    playAt(scene, animations[0], t);
    scene.updateMatrixWorld(true);
    const boxes = scene.getObjectsByProperty("isMesh", true).map((mesh) => {
      const pointOf = (_, vertex) => mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3()));
      const box = new Box3().setFromPoints(
        Array.from({ length: Math.min(50, mesh.geometry.attributes.position.count) }, pointOf),
      );
      return box.getSize(new Vector3()).length() > 0
        ? `${mesh.material.name}: ${[...box.min, ...box.max].map((metres) => metres.toFixed(4))}`
        : [];
    });
    return boxes.flat().sort();
  }

  test.each([
    ["a mesh that no bone moves", { skin: undefined }, "hat", ["felt", "ribbon"]],
    ["a skinned mesh", {}, "hat", ["felt", "ribbon"]],
    ["one material of a mesh", { skin: undefined }, "Ribbon", ["ribbon"]],
    ["one material of a skinned mesh", {}, "ribbon", ["ribbon"]],
  ])("hide %s for just as long as they last, and move nothing", async (_, own, part, materials) => {
    const { json, binary } = splitGlb(readFileSync(join(DIST, "character.glb")), "");
    const face = json.nodes.find(({ mesh, skin }) => skin >= 0 && json.meshes[mesh].primitives[0].targets);
    const primitives = ["felt", "ribbon"].map((name) => ({
      ...json.meshes[face.mesh].primitives[0],
      material: json.materials.push({ name }) - 1,
    }));
    const mesh = json.meshes.push({ ...json.meshes[face.mesh], primitives }) - 1;
    json.scenes[0].nodes.push(json.nodes.push({ name: "hat", mesh, skin: face.skin, ...own }) - 1);
    const avatar = fileWith("hat.glb", joinGlb(json, [binary]));
    const moving = { face: faceFromWeights({ jawOpen: 1 }), head: Float32Array.from(turn(20, 30)) };
    const convertWith = (extras) =>
      convertTo("glb", frameFile([extras, null, extras].map((extras, t) => ({ t, extras, ...moving }))), { avatar });
    const [plain, { path, warnings }] = [await convertWith(null), await convertWith({ [`hide:${part}`]: 1 })];
    expect([warnings, await errorsIn(path)]).toEqual([plain.warnings, []]);
    for (const [t, gone] of [
      [0.9, materials],
      [1.5, []],
      [2, materials],
    ]) {
      const all = await drawnAt(plain.path, t);
      expect(await drawnAt(path, t)).toEqual(all.filter((box) => !gone.includes(box.split(":")[0])));
      expect(all.filter((box) => /^(felt|ribbon):/.test(box))).toHaveLength(2);
    }
  });

  test("leave a mesh that none of them moves unkeyed", async () => {
    const { path } = await convertTo("glb", extrasFile({ wings: 1 }), { avatar: characterWithHat() });
    expect((await loadGltf(path)).animations[0].tracks.filter(({ name }) => name.startsWith("hat."))).toEqual([]);
  });
});

describe("extras in a VRMA", () => {
  test("are presets or custom expressions for three-vrm, however late they come", async () => {
    const { path, warnings } = await convertTo("vrma", late({ Neutral: 1, 照れ: 1, hips: 1, lookUp: 1 }), { fps: 60 });
    expect(warnings).toContainEqual(expect.stringMatching(/left out: "lookUp"\.$/));
    expect(await errorsIn(path)).toEqual([]);
    const { preset, custom } = (await loadVrma(path)).expressionTracks;
    expect([...custom.keys()]).toEqual(["照れ", "hips"]);
    for (const track of [preset.get("neutral"), ...custom.values()]) {
      for (const [t, weight] of LATE_WEIGHTS) expect(weightAt(track, t)).toBeCloseTo(weight, 3);
    }
  });

  test("share a preset with the face by taking the stronger", async () => {
    const extras = { blinkLeft: 0.5 };
    const file = frameFile([1, 0].map((eyeBlinkLeft, t) => ({ t, face: faceFromWeights({ eyeBlinkLeft }), extras })));
    const track = (await loadVrma((await convertTo("vrma", file)).path)).expressionTracks.preset.get("blinkLeft");
    expect([...track.values]).toEqual([1, 0.5]);
  });

  test("are refused past their limit", async () => {
    const file = extrasFile(...Array.from({ length: 257 }, (_, index) => ({ [`e${index}`]: 1 })));
    await expect(convertTo("vrma", file)).rejects.toMatchObject({ code: "TOO_MANY_EXTRAS" });
  });
});

describeWith(["data"], "extras in a VRMA for one avatar", () => {
  test("are its own expressions, and the others are named", async () => {
    const avatar = dataPath("avatars", "vrm1-isbinary-overrides.vrm");
    const { path, warnings } = await convertTo("vrma", extrasFile({ HAPPY: 1, wings: 1 }), { avatar });
    expect(warnings).toEqual([expect.stringMatching(/left out: "wings"\.$/)]);
    const { preset, custom } = (await loadVrma(path)).expressionTracks;
    expect([weightAt(preset.get("happy"), 0), custom.has("wings")]).toEqual([1, false]);
  });
});
