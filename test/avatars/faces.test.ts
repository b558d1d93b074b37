import { STARTER_EXPRESSIONS } from "@mien/character";
import { FACE_UNITS, JOINT, JOINT_COUNT } from "@mien/core";
import { NO_OVERRIDES } from "@mien/retarget";
import { describe, expect, test } from "vitest";
import { canonicalModel, meshWith, puppet } from "./models.ts";

const withMorphs = (names, mapping) => puppet(canonicalModel({ meshes: [meshWith(names)] }), mapping);
const codesOf = ({ report }) => report.warnings.map(({ code }) => code);

test("missing units are a fault among ARKit's shapes, and none in an avatar that talks and blinks without them", () => {
  expect(codesOf(withMorphs(["jawOpen", "eyeBlinkLeft"]))).toContain("AVATAR_MISSING_UNITS");
  expect(codesOf(withMorphs(["viseme_aa"]))).toContain("AVATAR_MISSING_UNITS");
  const ordinary = withMorphs(["viseme_aa", "blink", "lookLeft"]);
  expect([codesOf(ordinary), ordinary.report.usesStandIns]).toEqual([[], true]);
});

describe("morph names", () => {
  // biome-ignore format: one list
  const spellings = [
    "eyeBlinkLeft", "eyeBlink_L", "!ex-eyeBlinkLeft", "EyeBlinkLeft", "blendShape1.eyeBlinkLeft", "AK_09_EyeBlinkLeft",
    "A14_Eye_Blink_Left", "Eye_Blink_L", "eyeBlink.L", "eyeBlinkLeft.001",
  ];
  test.each(spellings)("%s is the left blink", (name) => {
    expect(withMorphs([name, "eyeBlinkRight"]).show({ face: { eyeBlinkLeft: 0.7 } })).toEqual({ [name]: 0.7 });
  });

  test("a prefix of the modeller's own is seen through on a whole set, and not on a few correctives", () => {
    const figure = withMorphs(["fix_jawOpen", ...FACE_UNITS.map((unit) => `Face_BS_${unit}`)]);
    expect(figure.report.faceUnits).toBe(52);
    expect(figure.show({ face: { jawOpen: 0.5 } })).toEqual({ Face_BS_jawOpen: 0.5 });
    expect(withMorphs(["fix_jawOpen", "fix_eyeBlinkLeft"]).report.faceUnits).toBe(0);
  });

  test("morphs that are no face unit are not touched", () => {
    const { rig } = withMorphs(["male", "$md-jawOpen", "jawOpen"]);
    expect(rig.face.morphs.map(({ morph }) => morph)).toEqual([2]);
  });

  test("a mouth with ARKit shapes and visemes, or with two sets of shapes, opens once", () => {
    const figure = withMorphs([
      "jawOpen",
      "AK_25_JawOpen",
      "viseme_aa",
      "mouthOpen",
      "viseme_U",
      "eyesClosed",
      "eyeBlinkLeft",
    ]);
    const face = { jawOpen: 0.5, mouthPucker: 1, eyeBlinkLeft: 1, eyeBlinkRight: 1 };
    expect(figure.show({ face })).toEqual({ jawOpen: 0.5, eyeBlinkLeft: 1 });
  });

  test("an empty morph is missing, so a viseme takes its place", () => {
    const mesh = meshWith(["jawOpen", "tongueOut", "viseme_aa"]);
    mesh.morphs[0].centre = mesh.morphs[1].centre = null;
    const figure = puppet(canonicalModel({ meshes: [mesh] }));
    expect(figure.show({ face: { jawOpen: 1 } })).toEqual({ viseme_aa: 1 });
    expect(figure.report.faceUnits).toBe(1);
    expect(figure.report.warnings[0].message).toContain("count as missing: tongueOut");
  });
});

describe("without ARKit shapes", () => {
  test.each([
    ["viseme_aa", "viseme_U", "eyesClosed"],
    ["blendShape1.vrc_v_aa", "blendShape10.vrc_v_ou", "blendShape16.vrc_blink"],
    ["vrc.v_aa", "vrc.v_ou", "Blink"],
    ["Face.M_F00_000_00_Fcl_MTH_A", "Fcl_MTH_U", "Fcl_EYE_Close"],
    ["あ", "う", "まばたき"],
  ])("%s and its family talk and blink", (open, pucker, blink) => {
    const figure = withMorphs([open, pucker, blink]);
    expect(figure.show({ face: { jawOpen: 0.6, eyeBlinkLeft: 1, eyeBlinkRight: 1 } })).toEqual({
      [open]: 1,
      [blink]: 1,
    });
    expect(figure.show({ face: { jawOpen: 1, mouthPucker: 1 } })).toEqual({ [open]: 0.5, [pucker]: 0.5 });
    expect(figure.show({ face: { jawOpen: 0.3, mouthClose: 0.3 } })).toEqual({});
    expect(figure.report.talks).toBe("visemes");
  });

  test("a blink for both eyes and two winks never close a lid twice", () => {
    const figure = withMorphs(["Blink", "Blink_L", "Blink_R"]);
    expect(figure.show({ face: { eyeBlinkLeft: 1, eyeBlinkRight: 0.25 } })).toEqual({ Blink: 0.25, Blink_L: 0.75 });
  });
});

describe("eye and jaw bones", () => {
  const extraNodes = [
    { name: "LeftEye", parent: JOINT.head, position: [0.03, 0.05, 0.08], rotation: [0.5, 0.5, 0.5, 0.5] },
    { name: "RightEye", parent: JOINT.head, position: [-0.03, 0.05, 0.08] },
    { name: "Jaw", parent: JOINT.head, position: [0, 0, 0.02], rotation: [0, 1, 0, 0] },
  ];
  const figureWith = (meshes, mapping) => puppet(canonicalModel({ extraNodes, meshes }), mapping);
  const face = { eyeLookOutLeft: 1, eyeLookUpRight: 1, jawOpen: 1 };

  test("turn where there are no shapes", () => {
    const figure = figureWith([]);
    figure.show({ face });
    expect(figure.aim("LeftEye").x).toBeGreaterThan(0.4);
    expect(figure.aim("RightEye").y).toBeGreaterThan(0.4);
    expect(figure.aim("Jaw").y).toBeLessThan(-0.3);
    expect(figure.report).toMatchObject({ talks: "bones", looks: "bones", blinks: null, faceUnits: 11 });
  });

  test("stay still where shapes move the eyeball and open the mouth", () => {
    const figure = figureWith([meshWith(["eyeLookOutLeft", "jawOpen"], { carrier: JOINT_COUNT })]);
    figure.show({ face });
    expect(figure.aim("LeftEye").z).toBeCloseTo(1);
    expect(figure.aim("Jaw").z).toBeCloseTo(1);
  });

  test("turn the eye where the gaze shapes move only the lids", () => {
    const figure = figureWith([meshWith(["eyeLookOutLeft"], { carrier: JOINT.head })]);
    expect(figure.show({ face })).toEqual({ eyeLookOutLeft: 1 });
    expect(figure.aim("LeftEye").x).toBeGreaterThan(0.4);
  });

  test("a jaw that the mapping names turns beside its shape, by the angle given", () => {
    const figure = figureWith([meshWith(["jawOpen"])], { bones: { jaw: "Jaw" }, jawDegrees: 30 });
    figure.show({ face });
    expect(figure.aim("Jaw").y).toBeCloseTo(-0.5);
  });
});

describe("VRM moods", () => {
  const expression = (name, morphs, more) => ({
    name,
    morphs: morphs.map((morph) => ({ mesh: 0, morph, weight: 1 })),
    overrides: NO_OVERRIDES,
    ...more,
  });
  const vrmWith = (...expressions) =>
    puppet(
      canonicalModel({ meshes: [meshWith(["A", "Close", "Joy"])], vrm: { bones: {}, expressions, eyeRange: null } }),
    );
  const smile = { mouthSmileLeft: 1, mouthSmileRight: 1 };

  test("a smile shows even through the shapes that talk, and speech adds to it", () => {
    const figure = vrmWith(expression("aa", [0]), expression("happy", [0]));
    expect(figure.show({ face: smile })).toEqual({ A: 0.7 });
    expect(figure.show({ face: { ...smile, jawOpen: 0.136 } })).toEqual({ A: 0.9 });
  });

  test("each starter of a mood's name shows that mood and no other", () => {
    const figure = vrmWith(expression("angry", [0]), expression("surprised", [1]), expression("sad", [2]));
    const shown = (name) => Object.keys(figure.show({ face: { ...STARTER_EXPRESSIONS[name].face_units, jawOpen: 0 } }));
    expect(["angry", "surprised", "sad"].map(shown)).toEqual([["A"], ["Close"], ["Joy"]]);
  });

  describe.each([
    ["blink", "blink", { eyeBlinkLeft: 1, eyeBlinkRight: 1 }],
    ["mouth", "aa", { jawOpen: 1 }],
    ["lookAt", "lookUp", { eyeLookUpLeft: 1, eyeLookUpRight: 1 }],
  ])("an override of %s", (group, preset, face) => {
    const withRule = (rule) =>
      vrmWith(expression(preset, [0]), expression("happy", [2], { overrides: { ...NO_OVERRIDES, [group]: rule } }));

    test("blends it out by the expression's weight", () => {
      expect(withRule("blend").show({ face, extras: { happy: 0.25 } })).toEqual({ A: 0.75, Joy: 0.25 });
      expect(withRule("blend").show({ face: { ...face, ...smile } })).toEqual({ A: 0.3, Joy: 0.7 });
    });

    test("blocks it at any weight, but a tracked smile makes way instead", () => {
      expect(withRule("block").show({ face, extras: { happy: 0.25 } })).toEqual({ Joy: 0.25 });
      expect(withRule("block").show({ face: smile })).toEqual({ Joy: 0.7 });
      expect(withRule("block").show({ face: { ...face, ...smile } })).toEqual({ A: 1 });
    });
  });

  test("a binary mood is all or nothing, and holds back the blink if it says so", () => {
    const figure = vrmWith(
      expression("blink", [1]),
      expression("happy", [2], { isBinary: true, overrides: { ...NO_OVERRIDES, blink: "blend" } }),
    );
    const blink = { eyeBlinkLeft: 1, eyeBlinkRight: 1 };
    expect(figure.show({ face: { ...blink, ...smile } })).toEqual({ Joy: 1 });
    expect(figure.show({ face: { ...blink, mouthSmileLeft: 1 } })).toEqual({ Close: 1 });
  });
});

describe("a mapping", () => {
  test("replaces a guess, mixes morphs, and leaves a unit out", () => {
    const face = { jawOpen: { Shout: 1.5, frown: -0.5 }, eyeBlinkLeft: null };
    const figure = withMorphs(["jawOpen", "eyeBlinkLeft", "Blink", "Shout", "Frown"], { face });
    expect(figure.show({ face: { jawOpen: 1, eyeBlinkLeft: 1 } })).toEqual({ Shout: 1.5, Frown: -0.5 });
    expect(figure.report.warnings.map(({ message }) => message).join()).not.toContain("cannot blink");
  });

  test("is told when it has a key that means nothing", () => {
    const figure = withMorphs(["Shout"], { bones: { skull: "head" } });
    expect(codesOf(figure)).toContain("MAPPING_UNKNOWN_KEY");
    expect(figure.report.bones.head).toBe("head");
  });

  test("is told when it names a morph that is not there", () => {
    expect(codesOf(withMorphs(["Shout"], { face: { jawOpen: "Shuot" } }))).toContain("MAPPING_UNKNOWN_MORPH");
  });
});

test("teeth that lack jawOpen are reported, and teeth that have it are not", () => {
  const extraNodes = [{ name: "Teeth", parent: 0, position: [0, 0, 0] }];
  const withTeeth = (morphs) =>
    puppet(canonicalModel({ extraNodes, meshes: [meshWith(["jawOpen"]), meshWith(morphs, { node: JOINT_COUNT })] }));
  expect(codesOf(withTeeth([]))).toContain("AVATAR_STILL_TEETH");
  expect(codesOf(withTeeth(["jawOpen"]))).not.toContain("AVATAR_STILL_TEETH");
});
