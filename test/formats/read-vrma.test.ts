import { readFileSync } from "node:fs";
import { createWorldPose, forwardKinematics, JOINT, JOINTS, REST_PELVIS_HEIGHT, UNIT } from "@mien/core";
import { joinGlb, openMotion, splitGlb } from "@mien/formats";
import { VRM_BONE_NAMES } from "@mien/retarget";
import fc from "fast-check";
import { Euler, MathUtils, Quaternion } from "three";
import { expect, test } from "vitest";
import { damagedBytes, damagedJson } from "../support/damage.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { convertTo, fileWith, framesOf, fuzzMotion, jsonFrames, jsonlFile, readMotion } from "./files.ts";
import { loadVrma } from "./gltf-judges.ts";
import { frameFile, GESTURE_FRAMES, GESTURES } from "./hand-motion.ts";
import { realPerformance } from "./performance.ts";

const read = async (path) => (await readMotion(path)).frames;

const at = (rotations, joint = 0) => new Quaternion().fromArray(rotations, 4 * joint).normalize();
const degrees = (a, b) => a.angleTo(b) * MathUtils.RAD2DEG;
const turn = (x, y, z) => new Quaternion().setFromEuler(new Euler(...[x, y, z].map(MathUtils.degToRad), "YXZ"));

/** A VRMA by hand. Each track is `[node, path, times, values, interpolation]`. */
function vrmaOf(nodes, extension, tracks) {
  const arrays = tracks.flatMap(([, , times, values]) => [Float32Array.from(times), Float32Array.from(values)]);
  let end = 0;
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [...nodes.keys()].filter((node) => !nodes.some(({ children }) => children?.includes(node))) }],
    nodes,
    extensionsUsed: ["VRMC_vrm_animation"],
    extensions: { VRMC_vrm_animation: { specVersion: "1.0", ...extension } },
    bufferViews: arrays.map(({ byteLength }) => {
      end += byteLength;
      return { buffer: 0, byteLength, byteOffset: end - byteLength };
    }),
    buffers: [{ byteLength: end }],
    accessors: arrays.map(({ length }, bufferView) => {
      const width = bufferView % 2 === 0 ? 1 : tracks[bufferView >> 1][1] === "rotation" ? 4 : 3;
      return { bufferView, componentType: 5126, count: length / width, type: width > 1 ? `VEC${width}` : "SCALAR" };
    }),
    animations: [
      {
        channels: tracks.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
        samplers: tracks.map((track, i) => ({ input: 2 * i, output: 2 * i + 1, interpolation: track[4] })),
      },
    ],
  };
  return fileWith(
    "made.vrma",
    joinGlb(
      json,
      arrays.map(({ buffer }) => new Uint8Array(buffer)),
    ),
  );
}

async function expectAsThreeVrm(path) {
  const [frames, { humanoidTracks }] = [await read(path), await loadVrma(path)];
  expect(humanoidTracks.rotation.size).toBeGreaterThan(0);
  for (const [name, track] of humanoidTracks.rotation) {
    const joint = JOINTS.findIndex(({ id }) => VRM_BONE_NAMES[id] === name);
    const judge = track.createInterpolant();
    for (const { t, body } of frames)
      expect(degrees(at(body.rotations, joint), at(judge.evaluate(t)))).toBeLessThan(0.1);
  }
  return frames;
}

test("a VRMA with turned bones, in centimetres under a turned parent, plays as in three-vrm-animation", async () => {
  const [hips, spine] = [turn(20, 70, 0), turn(0, 90, 40)];
  const nodes = [
    { rotation: turn(-90, 0, 0).toArray(), scale: [0.01, 0.01, 0.01], children: [1] },
    { name: "a", translation: [0, 0, 50], rotation: hips.toArray(), children: [2] },
    { name: "b", translation: [0, 0, 10], rotation: spine.toArray() },
  ];
  const path = vrmaOf(nodes, { humanoid: { humanBones: { hips: { node: 1 }, spine: { node: 2 } } } }, [
    [1, "translation", [0, 1], [0, 0, 50, 0, -50, 25]],
    [1, "rotation", [0, 1], [...hips, ...turn(50, 0, 10)]],
    [2, "rotation", [0, 1], [...spine, ...turn(10, 30, 0)]],
  ]);
  const frames = await expectAsThreeVrm(path);
  expect(frames).toHaveLength(61);
  const travel = [...frames[60].body.position].map((metres) => metres / REST_PELVIS_HEIGHT);
  expect(travel).toEqual([0, 0.5, 1].map((share) => expect.closeTo(share, 4)));
});

test("expressions become units or extras, by each kind of interpolation, and look-at becomes gaze", async () => {
  const expressions = { preset: { blinkLeft: { node: 0 }, happy: { node: 1 } }, custom: { CheekPuff: { node: 2 } } };
  const path = vrmaOf([{}, {}, {}, {}], { expressions, lookAt: { node: 3 } }, [
    [0, "translation", [0, 1], [0, 0, 0, 1, 0, 0]],
    [1, "translation", [0, 1], [0.5, 0, 0, 1, 0, 0], "STEP"],
    [2, "translation", [0, 1], [0, 0, 0, 0, 1, 0].flatMap((x) => [x, 0, 0]), "CUBICSPLINE"],
    [3, "rotation", [0], [...turn(-7, 17.5, 0)]],
  ]);
  const { face, extras, body, hands } = (await read(path))[15];
  expect({ extras, body, hands }).toEqual({ extras: { happy: 0.5 }, body: null, hands: null });
  const wanted = { eyeBlinkLeft: 0.25, eyeBlinkRight: 0, cheekPuff: 0.15625, eyeLookOutLeft: 0.5, eyeLookUpRight: 0.2 };
  for (const [unit, weight] of Object.entries(wanted)) expect(face[UNIT[unit]], unit).toBeCloseTo(weight, 3);
});

test("a jaw bone opens the mouth, and a second animation is said to be left out", async () => {
  const humanoid = { humanBones: { jaw: { node: 1 } } };
  const path = vrmaOf([{ children: [1] }, {}], { humanoid }, [[1, "rotation", [0], [...turn(12, 0, 0)]]]);
  const { json, binary } = splitGlb(readFileSync(path), "");
  json.animations.push(json.animations[0]);
  const { frames, warnings } = await readMotion(fileWith("two.vrma", joinGlb(json, [binary])));
  expect(frames[0].face[UNIT.jawOpen]).toBeCloseTo(0.5, 3);
  expect(warnings).toEqual([expect.stringContaining("only the first was read")]);
});

test("Mien's own fingers, vowels and extras read back", async () => {
  const frames = await read((await convertTo("vrma", frameFile(GESTURE_FRAMES))).path);
  for (const [index, hands] of GESTURES.entries()) {
    const frame = frames.find(({ t }) => Math.abs(t - index / 10) < 1e-4);
    for (const side of ["left", "right"]) {
      for (let joint = 0; joint < 15; joint++) {
        expect(degrees(at(frame.hands[side], joint), at(hands[side], joint))).toBeLessThan(0.5);
      }
    }
  }
  const face = { jawOpen: 0.3, mouthPucker: 0.5 };
  const written = await convertTo("vrma", jsonlFile(jsonFrames(0.1, 30, () => ({ face, extras: { blush: 0.5 } }))));
  const [frame] = await framesOf(written.path);
  expect(frame).toMatchObject({ face, extras: { blush: 0.5 } });
  expect(frame.hands).toBeFalsy();
});

test("a damaged VRMA is refused with its cause", async () => {
  const lookAt = { lookAt: { node: 0 } };
  const still = [0, 0, 0, 1, 0, 0, 0, 1];
  const good = readFileSync(vrmaOf([{}], lookAt, [[0, "rotation", [0, 1], still]]));
  const { json, binary } = splitGlb(good, "");
  const cases = [
    [fileWith("a.vrma", good.subarray(0, 200)), /cut short/],
    [fileWith("a.vrma", joinGlb({ ...json, extensions: {} }, [binary])), /VRMC_vrm_animation/],
    [vrmaOf([{}], lookAt, [[0, "rotation", [1, 0], still]]), /out of order/],
    [vrmaOf([{}], lookAt, [[0, "rotation", [0], [Number.NaN, 0, 0, 1]]]), /not numbers/],
    [vrmaOf([{}], lookAt, [[0, "rotation", [0, 1e9], still]]), /limit is 4 hours/],
  ];
  for (const [path, cause] of cases) await expect(openMotion(path)).rejects.toThrow(cause);
});

test("a VRMA is read or refused in words, however it is damaged", () => {
  const nodes = [{ children: [1], scale: [1, 1, 1] }, { translation: [0, 1, 0], rotation: [0, 0, 0, 1] }, {}, {}];
  const extension = {
    humanoid: { humanBones: { hips: { node: 1 } } },
    expressions: { custom: { sparkle: { node: 2 } } },
    lookAt: { node: 3 },
  };
  const path = vrmaOf(nodes, extension, [
    [1, "rotation", [0, 0.1], [...turn(0, 0, 0), ...turn(0, 30, 0)]],
    [1, "translation", [0, 0.1], [0, 1, 0, 0, 1, 1]],
    [2, "translation", [0, 0.1], [0, 0, 0, 1, 0, 0], "STEP"],
    [3, "rotation", [0], [...turn(5, 5, 0)]],
  ]);
  const { json, binary } = splitGlb(readFileSync(path), "");
  const damaged = fc.oneof(
    damagedJson(json).map((odd) => joinGlb(odd, [binary])),
    damagedBytes(binary).map((odd) => joinGlb(json, [odd])),
  );
  return fuzzMotion("made.vrma", damaged);
});

describeWith(["data"], "real VRMA files", () => {
  test("three-vrm's test file has the arm, expression and gaze that its own player gives it", async () => {
    const path = dataPath("avatars", "three-vrm-test.vrma");
    const frames = await expectAsThreeVrm(path);
    const happy = (await loadVrma(path)).expressionTracks.preset.get("happy").createInterpolant();
    for (const { t, extras } of frames) expect(extras?.happy ?? 0).toBeCloseTo(happy.evaluate(t)[0], 4);
    expect(frames.some(({ face }) => face[UNIT.eyeLookOutLeft] + face[UNIT.eyeLookInLeft] > 0.9)).toBe(true);
  });

  test("Mien's own VRMA of a real body reads back to within 0.5 degrees", async () => {
    const performance = await realPerformance();
    const frames = await read((await convertTo("vrma", performance.path)).path);
    expect(frames).toHaveLength(performance.frames.length);
    const [before, after] = [createWorldPose(), createWorldPose()];
    let worst = 0;
    for (const [index, { body }] of frames.entries()) {
      forwardKinematics(before, performance.frames[index].body);
      forwardKinematics(after, body);
      for (const id of Object.keys(VRM_BONE_NAMES).filter((id) => id in JOINT)) {
        worst = Math.max(worst, degrees(at(before.rotations, JOINT[id]), at(after.rotations, JOINT[id])));
      }
      expect(body.position[1]).toBeCloseTo(performance.frames[index].body.position[1], 3);
    }
    expect(worst).toBeLessThan(0.5);
  });
});
