import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FACE_UNITS } from "@mien/core";
import { parseMapping } from "@mien/retarget";
import { Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import {
  ARKIT_RECORDINGS,
  CMU_CLIPS,
  directionsOf,
  jointPositions,
  loadArkitClip,
  loadCmuClip,
} from "../support/body-clips.ts";
import { degreesBetween } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { ROOT } from "../support/paths.ts";
import { puppet, realAvatar, SKINNED } from "./models.ts";

const about = (x, y, z, radians) => new Quaternion().setFromAxisAngle(new Vector3(x, y, z), radians);

async function open(name, mapping) {
  const isBackward = Object.fromEntries(SKINNED)[name] < 0;
  return puppet((await realAvatar(name)).model, mapping, about(0, 1, 0, isBackward ? Math.PI : 0));
}

function worstLimb(figure, { bodies, directions }, every = 1) {
  let worst = 0;
  for (let frame = 0; frame < bodies.length; frame += every) {
    figure.show({ body: bodies[frame] });
    const errors = directionsOf(figure.at).map((direction, limb) => degreesBetween(direction, directions[frame][limb]));
    worst = Math.max(worst, ...errors);
  }
  return worst;
}

describeWith(["data"], "real avatars", () => {
  let arkitClips;
  let cmuClips;

  test.each(SKINNED)("%s points its limbs within 2° of the ARKit recordings", async (name) => {
    arkitClips ??= ARKIT_RECORDINGS.map(loadArkitClip);
    const figure = await open(name);
    for (const clip of arkitClips) expect(worstLimb(figure, clip), clip.name).toBeLessThan(2);
  });

  test.each(SKINNED)("%s plays the CMU clips, and walks as far as its legs carry it", async (name) => {
    cmuClips ??= await Promise.all(CMU_CLIPS.map(loadCmuClip));
    const figure = await open(name);
    const floor = figure.at("ankle_left").y;
    for (const clip of cmuClips) expect(worstLimb(figure, clip, 5), clip.name).toBeLessThan(2);

    const { bodies } = cmuClips.find((clip) => clip.name.includes("walk"));
    const [start, end] = [bodies[0], bodies.at(-1)].map((body) => {
      figure.show({ body });
      return { model: figure.at("pelvis"), source: jointPositions(body).pelvis };
    });
    const travel = end.model.sub(start.model).divideScalar(figure.report.scale);
    expect(travel.distanceTo(end.source.sub(start.source))).toBeLessThan(0.05);
    for (const body of bodies) {
      figure.show({ body });
      const { ankle_left, ankle_right } = jointPositions(body);
      const lift = (Math.min(figure.at("ankle_left").y, figure.at("ankle_right").y) - floor) / figure.report.scale;
      expect(Math.abs(lift - (Math.min(ankle_left.y, ankle_right.y) - 0.08))).toBeLessThan(0.04);
    }
  });

  test.each(SKINNED)("%s stands relaxed under a face alone, and turns to its own left", async (name) => {
    const figure = await open(name);
    const floor = figure.at("ankle_left").y;
    figure.show({ head: Float32Array.from(about(0, 1, 0, 0.5)) });
    const [upperArm, forearm] = directionsOf(figure.at);
    expect(Math.max(upperArm.y, forearm.y)).toBeLessThan(-0.9);
    expect(figure.at("wrist_left").x).toBeGreaterThan(0);
    expect(figure.at("ankle_left").y).toBeCloseTo(floor, 2);
    expect(figure.aim("head").x).toBeCloseTo(Math.sin(0.5), 2);
    expect(figure.rig.fingers.length).toBeGreaterThanOrEqual(24);
  });

  test("fingers curl toward the palm", async () => {
    const [curled, flat] = [await open("rpm-xr-draco.glb"), await open("rpm-xr-draco.glb", { fingerCurl: 0 })];
    for (const figure of [curled, flat]) figure.show({});
    expect(flat.at("LeftHandMiddle4").x - curled.at("LeftHandMiddle4").x).toBeGreaterThan(0.02);
    expect(curled.at("RightHandMiddle4").x - flat.at("RightHandMiddle4").x).toBeGreaterThan(0.02);
  });

  test.each([
    "rpm-male.glb",
    "mpfb-assembled.glb",
    "mixamo-cm-assembled.glb",
    "quaternius-female.glb",
    "vrm0-godette.vrm",
  ])("the limbs of %s are found from its shape once its names are gone", async (name) => {
    const { model, rig } = await realAvatar(name);
    const nodes = model.nodes.map((node, i) => ({ ...node, name: `Bone.${i}` }));
    const { bones } = puppet({ ...model, nodes, vrm: null }).rig;
    for (const id of [
      "pelvis",
      "head",
      "shoulder_left",
      "elbow_left",
      "wrist_right",
      "hip_left",
      "knee_right",
      "ankle_right",
    ]) {
      expect(model.nodes[bones[id]]?.name, id).toBe(model.nodes[rig.bones[id]].name);
    }
  });

  test.each([
    ["rpm-male.glb", { faceUnits: 52, joints: 23, armDroop: 59, vertices: 13092, looks: "arkit", warnings: [] }],
    ["rpm-xr-draco.glb", { faceUnits: 52, joints: 23, armDroop: 0, vertices: 11036, warnings: [] }],
    ["mpfb-assembled.glb", { faceUnits: 52, joints: 23, armDroop: 48, vertices: 23949, warnings: [] }],
    ["facecap.glb", { faceUnits: 51, joints: 0, missingUnits: ["tongueOut"], vertices: 4368, looks: "bones" }],
    ["vrm0-godette.vrm", { facing: "-Z", vertices: 3109, talks: "presets", blinks: "presets", looks: "presets" }],
    ["vrm0-cool-loops.vrm", { facing: "-Z", talks: "presets", blinks: "presets", looks: null }],
    ["vrm1-perfect-sync-assembled.vrm", { faceUnits: 52, facing: "+Z", warnings: [] }],
    ["vrm1-isbinary-overrides.vrm", { blinks: "presets", talks: null }],
    ["mixamo-cm-assembled.glb", { faceUnits: 0, joints: 23, warnings: [{ code: "AVATAR_NO_FACE" }] }],
    ["valid-aian-f1-casual.glb", { vertices: 36838, talks: "visemes", blinks: "morphs", looks: "bones" }],
  ])("the report on %s agrees with what is known of the file", async (name, known) => {
    expect((await realAvatar(name)).report).toMatchObject(known);
  });

  test("Ready Player Me's eyes turn by their morphs alone, and its other morphs are left alone", async () => {
    const figure = await open("rpm-male.glb");
    const weights = figure.show({
      face: Object.fromEntries(FACE_UNITS.map((unit) => [unit, /Out/.test(unit) ? 1 : 0.5])),
    });
    expect(Object.keys(weights).sort()).toEqual(FACE_UNITS);
    expect(figure.aim("LeftEye").z).toBeCloseTo(1, 4);
  });

  test("a perfect-sync VRM is driven by its 52 expressions and not by its presets too", async () => {
    const face = { jawOpen: 0.4, eyeBlinkLeft: 0.5, eyeBlinkRight: 0.5, eyeLookUpLeft: 0.3, mouthSmileLeft: 0.6 };
    expect((await open("vrm1-perfect-sync-assembled.vrm")).show({ face })).toEqual(face);
  });

  test("Face Cap's head loses its saved expression and glance, and its misnamed eyes are told apart", async () => {
    const figure = await open("facecap.glb");
    expect(figure.show({ face: { eyeLookOutLeft: 1 } })).toEqual({ eyeLookOut_L: 1 });
    expect(figure.at("eyeRight").x).toBeGreaterThan(0);
    expect(figure.aim("eyeRight").x - figure.aim("eyeLeft").x).toBeGreaterThan(0.4);
    // The file has both eyes turned about 10° down.
    expect(figure.aim("eyeLeft").y).toBeCloseTo(0.15, 1);
  });

  test("the VRM 0 and VRM 1 Godettes take the same pose and the same face", async () => {
    const [old, converted] = [await open("vrm0-godette.vrm"), await open("vrm1-godette-converted.vrm")];
    const { bodies } = loadArkitClip("arkit-2020-squat-anchor.json");
    const frame = { body: bodies[bodies.length >> 1], face: { jawOpen: 0.3, eyeBlinkLeft: 1, eyeLookUpRight: 1 } };
    expect(old.show(frame)).toEqual({ ah: 0.483, blink_left: 1, look_up: 0.5 });
    expect(converted.show(frame)).toEqual(old.show(frame));
    for (const name of [...Object.keys(old.rig.bones), "f3c.l_Armature", "thumb.3.r_Armature"]) {
      expect(old.at(name).distanceTo(converted.at(name)), name).toBeLessThan(1e-4);
    }
  });

  test("the documented mapping gives the VALID avatar a whole face, each side on its own side", async () => {
    const mapping = parseMapping(readFileSync(join(ROOT, "docs", "examples", "valid.mien.json"), "utf8"));
    const { model } = await realAvatar("valid-aian-f1-casual.glb");
    const { report, rig } = puppet(model, mapping);
    expect(report).toMatchObject({ faceUnits: 49, warnings: [] });
    const [{ bounds }] = model.meshes;
    for (const { units, morphs } of rig.face.drivers.filter(({ units }) => /(Left|Right)$/.test(units[0]))) {
      if (/^(jaw|mouth)(Left|Right)$/.test(units[0])) continue;
      const [x] = model.meshes[morphs[0].mesh].morphs[morphs[0].morph].centre;
      expect(x > (bounds.min[0] + bounds.max[0]) / 2, units[0]).toBe(units[0].endsWith("Left"));
    }
  });
});
