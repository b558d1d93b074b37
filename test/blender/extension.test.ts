import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFrame, FACE_UNITS, FINGER_JOINTS } from "@mien/core";
import { convert, motionFrames, openMotion, readAvatarFile, resample } from "@mien/formats";
import { bodyUnderPoses } from "@mien/pipeline";
import { Quaternion, Vector3 } from "three";
import { afterAll, beforeAll, expect, test } from "vitest";
import { directionsOf, limbDirections } from "../support/body-clips.ts";
import { degreesBetween } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, ROOT } from "../support/paths.ts";
import { startTestServer } from "../support/server.ts";
import { countingSamples, takeOf } from "../support/take-samples.ts";
import { startUser } from "./session.ts";

const FRAMES = Array.from({ length: 17 }, (_, index) => 4 * index);
const JOINTS = ["shoulder", "elbow", "wrist", "hip", "knee", "ankle"];
const namer = (names, spell) => (id) => {
  const [joint, side] = id.split("_");
  return spell(names.split(" ")[JOINTS.indexOf(joint)], side[0]);
};
const BONES = {
  "game-engine": namer("upperarm lowerarm hand thigh calf foot", (bone, side) => `${bone}_${side}`),
  rigify: namer("upper_arm forearm hand thigh shin foot", (bone, side) => `DEF-${bone}.${side.toUpperCase()}`),
  mixamo: namer("Arm ForeArm Hand UpLeg Leg Foot", (bone, side) => (side === "l" ? "Left" : "Right") + bone),
};
const SCENES = ["game-engine", "rigify"];

describeWith(["data", "blender"], "the Blender extension", () => {
  let user;
  let seen;
  const own = {};
  beforeAll(async () => {
    user = await startUser();
    const { server, takePath, home } = user;
    const inputs = {
      walk: dataPath("body", "cmu-02_01-walk.bvh"),
      speech: dataPath("face", "livelink-csv", "speech-with-head.csv"),
    };
    for (const [name, input] of Object.entries(inputs)) {
      await convert(input, takePath(name));
      own[name] = [];
      for await (const frame of resample(motionFrames(await openMotion(takePath(name))), 24, 0, false))
        own[name].push(frame);
    }
    const frames = own.speech.slice(0, 73);
    await takeOf({ frames, voice: [{ t: 0, samples: countingSamples(0, 4800) }] }, { path: takePath("voiced") });
    copyFileSync(takePath("voiced"), takePath("line"));
    const bend = new Quaternion().setFromAxisAngle(new Vector3(0, 0, -1), Math.PI / 3);
    const left = Float32Array.from(FINGER_JOINTS.flatMap(() => bend.toArray()));
    const gripping = frames.map((frame) => ({ ...frame, hands: { left, right: null } }));
    await takeOf({ frames: gripping }, { path: takePath("grip") });
    await server.call("PATCH", "/takes/voiced", { trim: { from: 1, until: 3 }, markers: [{ t: 2, label: "Beat" }] });
    await server.call("PATCH", "/takes/speech", { markers: [{ t: 1, label: "Line" }] });
    mkdirSync(join(server.dir, "takes", "batch"));
    for (let index = 0; index < 30; index++) copyFileSync(takePath("speech"), takePath(`batch/${index}`));

    await server.call("PUT", "/expressions/mine/gape", { name: "Gape", face_units: { jawOpen: 0.75 } });
    await server.call("PUT", "/performers/main/layers/mine%2Fgape", { fade: 0 });
    await server.call("PUT", "/expressions/shared", { name: "Ours", face_units: { jawOpen: 1 } });
    mkdirSync(join(home, "expressions"));
    for (const name of ["grin", "shared"])
      copyFileSync(dataPath("blender", "expression-saved-by-mpfb.json"), join(home, "expressions", `${name}.json`));
    writeFileSync(join(home, "expressions", "broken.json"), "{");

    const [, fbxRecipe] = /```python\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs", "blender.md"), "utf8"));
    const folders = { scenes: dataPath("blender"), avatars: dataPath("avatars") };
    seen = await user.run("animator.py", { ...folders, frames: FRAMES, link: server.studio, fbxRecipe });
  });
  afterAll(() => user?.server.close());

  function expectLimbs({ joints }, body, nameOf, degrees = 2) {
    const find = (name) => joints[Object.keys(joints).find((bone) => bone.replace(/^mixamorig:?/, "") === name)];
    const directions = directionsOf((id) => new Vector3(...find(nameOf(id))));
    limbDirections(body).forEach((wanted, limb) => {
      expect(degreesBetween(directions[limb], wanted)).toBeLessThan(degrees);
    });
  }

  function expectWalk(poses, nameOf) {
    for (const [index, frame] of FRAMES.entries()) expectLimbs(poses[index], own.walk[frame].body, nameOf);
  }

  function expectSpeech(poses, count = 52) {
    for (const [index, frame] of FRAMES.entries()) {
      const units = poses[index].shapes.filter(([name]) => name.startsWith("!ex-"));
      expect(units).toHaveLength(count);
      for (const [name, value] of units) {
        const wanted = own.speech[frame].face[FACE_UNITS.indexOf(name.slice(4))];
        expect(Math.abs(value - wanted), name).toBeLessThanOrEqual(0.01);
      }
    }
  }

  test.each(SCENES)("plays speech and a walk together from frame 1001 on the %s scene, once reopened", (scene) => {
    expectWalk(seen[scene].poses, BONES[scene]);
    expectSpeech(seen[scene].poses);
    const hips = seen[scene].poses.map(({ joints }) => new Vector3(...joints[BONES[scene]("hip_left")]));
    const [first, last] = [0, FRAMES.at(-1)].map((frame) => new Vector3(...own.walk[frame].body.position));
    expect(hips.at(-1).distanceTo(hips[0]) / last.distanceTo(first)).toBeCloseTo(1, 0);
  });

  test.each(SCENES)("keeps what the %s scene had, goes with one Undo, and updates takes in place", (scene) => {
    const { before, undone, once, twice } = seen[scene];
    expect(undone).toEqual(before);
    expect(twice).toEqual(once);
    expect(twice).toMatchObject({ active: ["Mine"], actions: before.actions, blocks: before.blocks });
    expect(Object.keys(twice.actions)).toEqual(["Mine", "speech body", "speech face", "walk body"]);
    expect(twice.markers).toEqual([
      ["Line", 1025],
      ["mine", 5],
    ]);
    expect(twice.strips).toContainEqual(["walk body", 1001, 1000 + own.walk.length]);
    expect(twice.tracks).toContainEqual(["walk body", "speech body"]);
    expect(twice.actions["speech body"].join()).not.toMatch(/thigh|arm|spine|pelvis/);
    expect(twice.actions["speech face"].join()).not.toContain("$md-");
  });

  test.each([
    ["game-engine", (joint) => `index_0${joint}_l`],
    ["rigify", (joint) => `DEF-f_index.0${joint}.L`],
  ])("bends a finger of the %s scene by the take's 60 degrees", (scene, nameOf) => {
    const [base, middle, end] = [1, 2, 3].map((joint) => new Vector3(...seen[scene].grip.joints[nameOf(joint)]));
    const bent = degreesBetween(middle.clone().sub(base).normalize(), end.sub(middle).normalize());
    expect(Math.abs(bent - 60)).toBeLessThan(2);
  });

  test("keys the chosen parts alone, over an active action, with markers and sound cut to the trim", () => {
    const { actions, active, strips, markers, sounds, soundFiles, poses } = seen.parts;
    expect(Object.keys(actions)).toEqual(["Mine", "speech face", "voiced face", "walk body"]);
    expect(actions["walk body"].join()).not.toMatch(/head|neck|index/);
    expect([active, strips[0][0]]).toEqual([[], "Mine"]);
    expectWalk(poses, BONES["game-engine"]);
    expect(markers).toContainEqual(["Beat", 1025]);
    expect([sounds, soundFiles]).toEqual([[["voiced", 1001, 1049]], [true]]);
  });

  test("updates the strip, markers and sound of a take whose trim has changed", () => {
    const { strips, markers, sounds, soundFiles } = seen.lengthened;
    expect(strips.filter(([name]) => name.startsWith("voiced"))).toEqual([["voiced face", 1001, 1073]]);
    expect(markers.filter(([name]) => name === "Beat")).toEqual([["Beat", 1049]]);
    expect([sounds, soundFiles]).toEqual([[["voiced", 1001, 1073]], [true]]);
  });

  test("leaves the animator's own keys, cuts and volume when a take comes in again", () => {
    expect(seen.edited.same).toEqual({ jaws: { "line face": 0.875 }, scale: 2, end: 1031, volume: 0.5 });
  });

  test("keeps their version in an action of its own when the take has changed the same curve", () => {
    const jaw = own.speech[34].face[FACE_UNITS.indexOf("jawOpen")];
    const { jaws, scale, end } = seen.edited.trimmed;
    expect(Object.keys(jaws)).toEqual(["line face", "line face edited"]);
    expect(Math.abs(jaws["line face"] - jaw)).toBeLessThanOrEqual(0.01);
    expect([jaws["line face edited"], scale, end]).toEqual([0.875, 2, 1049]);
  });

  test("connects by a link too, and says what to do when it cannot go on", () => {
    const causes = [
      /Tick the takes/,
      /No Mien is running in nowhere/,
      /needs the control token/,
      /not a studio's link/,
    ];
    expect(seen.refusals).toEqual([...causes.map((cause) => expect.stringMatching(cause)), null, null]);
  });

  test("brings in thirty takes at once, in the order of their names, in a quarter of the 188 MB that whole GLBs cost", () => {
    const strips = seen.thirty.strips.filter(([name]) => name.endsWith("face"));
    expect(strips.map(([name, start]) => [name, start]).sort((a, b) => a[1] - b[1])).toEqual(
      Array.from({ length: 30 }, (_, index) => [`batch/${index} face`, 1001 + index * own.speech.length]),
    );
    expect(seen.thirty.growth).toBeLessThan(47e6);
  });

  test("animates a linked character once it has an override", () => {
    expect(seen.linked.refusal).toContain("needs a library override");
    expectWalk(seen.linked.poses, BONES["game-engine"]);
    expectSpeech(seen.linked.poses);
  });

  test("animates Mixamo's rig, and shape keys on several meshes", () => {
    expectWalk(seen["mixamo-cm"], BONES.mixamo);
    expectWalk(seen.mpfb, BONES["game-engine"]);
    expectSpeech(seen.mpfb, 52 + 26 + 22 + 8 + 5 + 4);
  });

  test.each(SCENES)("follows the show on the %s scene, and goes back as it was", (scene) => {
    const { before, during, after } = seen[`live ${scene}`];
    expect(Object.fromEntries(during.shapes)["!ex-jawOpen"]).toBeCloseTo(0.75, 2);
    // The performer breathes and sways.
    expectLimbs(during, bodyUnderPoses(createFrame()), BONES[scene], 8);
    expect(after).toEqual(before);
  });

  test.each(SCENES)("sends the %s character without its helpers, and leaves the scene alone", async (scene) => {
    expect(seen[`live ${scene}`].sent).toEqual(seen[`live ${scene}`].before);
    const name = scene === "rigify" ? "rigify-Human_rigify.glb" : "game-engine-Human_rig.glb";
    const { model, report } = await readAvatarFile(join(user.server.dir, "avatars", name));
    expect(report.missingUnits.filter((unit) => unit !== "tongueOut")).toEqual([]);
    // MPFB's body has 13,380 vertices, or 14,517 once cut along its seams, and its helpers 5,778 more.
    expect(model.meshes.map(({ vertices }) => vertices)).toEqual([14_517]);
    expect((await user.server.call("GET", "/performers/main/avatar")).name).toBe("game-engine-Human_rig.glb");
  });

  test("makes an FBX by the manual's recipe", () => {
    expectWalk(seen.fbx, BONES["game-engine"]);
    expectSpeech(seen.fbx);
  });

  test("has MPFB load missing face units, and copies expressions both ways without replacing any", async () => {
    expectSpeech(seen.units);
    const inMpfb = (name) => JSON.parse(readFileSync(join(user.home, "expressions", `${name}.json`), "utf8"));
    const inMien = async (name) => (await user.server.call("GET", `/expressions/${name}`)).content;
    expect(inMpfb("mine/gape").face_units).toEqual({ jawOpen: 0.75 });
    const names = [(await inMien("grin")).name, (await inMien("shared")).name, inMpfb("shared").name];
    expect(names).toEqual(["Grin é", "Ours", "Grin é"]);
  });
});

test("the extension's routes need the token from this computer too, and the address lasts as long as the server", async () => {
  const server = await startTestServer();
  const address = join(server.dir, ".address");
  try {
    expect(readFileSync(address, "utf8")).toBe(`${server.api}\n`);
    expect((await server.request("GET", "/blender", undefined, "")).status).toBe(401);
    const bone = { name: "loop", parent: 0, matrix: Array(16).fill(0), mode: "XYZ", properties: [] };
    const { body } = await server.request("POST", "/blender/live", { bones: [bone], meshes: [] });
    expect(body).toMatchObject({ code: "REQUEST_INVALID", message: expect.stringContaining("after its parent") });
  } finally {
    await server.close();
  }
  expect(existsSync(address)).toBe(false);
});
