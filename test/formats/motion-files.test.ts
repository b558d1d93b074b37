import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { deflateSync } from "node:zlib";
import { FACE_UNITS, JOINTS, UNIT, UserError } from "@mien/core";
import { importAvatar } from "@mien/formats";
import { perform } from "@mien/pipeline";
import fc from "fast-check";
import { from, lastValueFrom, toArray } from "rxjs";
import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { clipEvents, jointPositions, loadCmuClip } from "../support/body-clips.ts";
import { degreesBetween, rotationOf, turn, worldRotationOf } from "../support/body-motion.ts";
import { damagedBytes, damagedText } from "../support/damage.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { fileWith, fuzzMotion, readMotion } from "./files.ts";

/** A figure in centimetres, as `[name, parent, offset]`. */
const FIGURE = [
  ["Hips", null, [0, 0, 0]],
  ["Spine", "Hips", [0, 10, 0]],
  ["Chest", "Spine", [0, 20, 0]],
  ["Neck", "Chest", [0, 25, 0]],
  ["Head", "Neck", [0, 10, 0]],
  ...Object.entries({ L: 1, R: -1 }).flatMap(([side, x]) => [
    [`UpArm_${side}`, "Chest", [18 * x, 20, 0]],
    [`LoArm_${side}`, `UpArm_${side}`, [27 * x, 0, 0]],
    [`Hand_${side}`, `LoArm_${side}`, [26 * x, 0, 0]],
    [`UpLeg_${side}`, "Hips", [10 * x, 0, 0]],
    [`LoLeg_${side}`, `UpLeg_${side}`, [0, -44, 0]],
    [`Foot_${side}`, `LoLeg_${side}`, [0, -44, 0]],
    [`Toe_${side}`, `Foot_${side}`, [0, -6, 14]],
  ]),
];

/** Each frame has `place` for the hips, and X, Y and Z angles by joint. `placed` joints have position channels of 0. */
function bvhOf(frames, { figure = FIGURE, placed = /^$/ } = {}) {
  const order = [];
  const describeJoint = ([name, parent, offset]) => {
    order.push(name);
    const channels = !parent || placed.test(name) ? "6 Xposition Yposition Zposition" : "3";
    const children = figure.filter((joint) => joint[1] === name).flatMap(describeJoint);
    const lines = [`OFFSET ${offset.join(" ")}`, `CHANNELS ${channels} Xrotation Yrotation Zrotation`, ...children];
    return [`${parent ? "JOINT" : "ROOT"} ${name} {`, ...lines, "}"];
  };
  const header = ["HIERARCHY", ...describeJoint(figure[0]), "MOTION", `Frames: ${frames.length}`, "Frame Time: 0.04"];
  const numbers = (frame, name) => [placed.test(name) ? [0, 0, 0] : [], frame[name] ?? [0, 0, 0]].flat();
  return [
    ...header,
    ...frames.map((frame) => [...frame.place, ...order.flatMap((name) => numbers(frame, name))].join(" ")),
  ].join("\n");
}

const readBvh = (text) => readMotion(fileWith("made.bvh", text));
const bend = (body, id) => degreesBetween(rotationOf(body, id), turn(0));
const STANDING = { place: [0, 96, 0] };

describe("BVH", () => {
  test("where bones lie along X and the first frame is a bow, the bow is the motion and not the rest pose", async () => {
    const figure = FIGURE.map(([name, parent, [x, y, z]]) => [
      name,
      parent,
      /^Up/.test(name) ? [y, -x, 0] : [Math.hypot(x, y, z), 0, 0],
    ]);
    const stand = { ...STANDING, Hips: [0, 0, 90], UpArm_L: [0, 0, -90], UpArm_R: [0, 0, 90] };
    for (const side of "LR") Object.assign(stand, { [`UpLeg_${side}`]: [0, 0, 180], [`Foot_${side}`]: [0, -67, 0] });
    const bow = { ...stand, Spine: [0, -45, 0], Foot_L: [0, -22, 0] };
    const { frames, warnings } = await readBvh(bvhOf([bow, stand], { figure }));
    for (const id of ["spine_lower", "ankle_left"]) {
      expect(degreesBetween(rotationOf(frames[0].body, id), turn(45))).toBeLessThan(0.5);
    }
    for (const { id } of JOINTS) expect(bend(frames[1].body, id), id).toBeLessThan(0.5);
    expect(warnings).toEqual([expect.stringContaining("no standing rest pose")]);
  });

  test("its warnings come with a part of it too", async () => {
    const path = fileWith("high.bvh", bvhOf(Array(100).fill({ place: [0, 176, 0] })));
    expect((await readMotion(path, { until: 0.1 })).warnings).toEqual([expect.stringContaining("above zero")]);
  });

  test("position channels of zero leave the bones their length", async () => {
    const { frames } = await readBvh(bvhOf([{ place: [0, 0, 0] }], { placed: /Leg|Foot|Toe/ }));
    expect(frames[0].body.position[1]).toBeCloseTo(0.98, 2);
  });

  test.each([
    ["MakeHuman's names", (name) => name],
    ["names that say nothing", (name) => name && `Bone${FIGURE.findIndex((joint) => joint[0] === name)}`],
  ])("with Z up and %s, the elbow and knee bend", async (_, rename) => {
    const figure = FIGURE.map(([name, parent, [x, y, z]]) => [rename(name), rename(parent), [x, -z, y]]);
    const frame = { place: [0, 0, 96], [rename("LoArm_L")]: [0, 0, -90], [rename("LoLeg_L")]: [90, 0, 0] };
    const [{ body }] = (await readBvh(bvhOf([frame], { figure }))).frames;
    const bends = ["elbow", "wrist", "knee", "ankle"].map((joint) => Math.round(bend(body, `${joint}_left`)));
    expect(bends).toEqual([90, 0, 90, 0]);
    expect(body.position[1]).toBeCloseTo(0.98, 2);
  });

  test("MMD's lower body turns the pelvis, and not the trunk", async () => {
    const words = { Spine: "上半身", Chest: "上半身2", Neck: "首", Head: "頭", Hips: "センター" };
    const figure = [...FIGURE, ["下半身", "Hips", [0, 10, 0]]].map(([name, parent, offset]) =>
      /^UpLeg/.test(name)
        ? [name, "下半身", offset.with(1, -10)]
        : [words[name] ?? name, words[parent] ?? parent, offset],
    );
    const [{ body }] = (await readBvh(bvhOf([{ ...STANDING, 下半身: [0, 30, 0] }], { figure }))).frames;
    expect(degreesBetween(rotationOf(body, "pelvis"), turn(0, 30))).toBeLessThan(0.1);
    expect(degreesBetween(worldRotationOf(body, "spine_upper"), turn(0))).toBeLessThan(0.1);
  });

  test("a figure that never comes down is put on the floor with a warning, and one that starts in a jump is not", async () => {
    const high = { place: [0, 176, 0] };
    const floating = await readBvh(bvhOf([high, high]));
    expect(floating.frames[0].body.position[1]).toBeCloseTo(0.98, 2);
    expect(floating.warnings).toEqual([expect.stringContaining("0.80 m above zero")]);
    const landing = await readBvh(bvhOf([high, high, STANDING]));
    expect([landing.frames[0].body.position[1], landing.warnings]).toEqual([expect.closeTo(1.78, 1), []]);
  });

  test("a minus with no space before it starts a number", async () => {
    const text = bvhOf([{ ...STANDING, Hips: [-7.5, 0, 1e-9] }])
      .replaceAll(" -", "-")
      .replaceAll("OFFSET-", "OFFSET -");
    expect(degreesBetween(rotationOf((await readBvh(text)).frames[0].body, "pelvis"), turn(-7.5))).toBeLessThan(0.1);
  });
});

test.each([12, 15, 23, 29])(
  "a CSV from a video of %i frames a second, numbered by row, is evenly spaced",
  async (fps) => {
    const rows = Array.from({ length: 1100 }, (_, index) => {
      const [n, seconds] = [index + 1, Math.floor((index + 1) / fps)];
      return `00:${Math.floor(seconds / 60)}:${seconds % 60}:${n % fps}.${String(n).padStart(3, "0")},0.5`;
    });
    const { frames } = await readMotion(fileWith("video.csv", ["Timecode,jawOpen", ...rows].join("\n")));
    expect(frames.map(({ t }) => t)).toEqual(rows.map((_, index) => expect.closeTo(index / fps, 5)));
  },
);

describe("Face Cap's TXT", () => {
  const HEAD = "\uFEFFinfo,time in nano seconds, head position xyz\r\nbs,jawOpen,eyeBlink_L,mystery\r\n";
  const frame = (milliseconds, jaw) => `k,${milliseconds},0,2,0,20,0,0,0,0,0,0,${jaw},1,0\r\n`;

  test("is read in milliseconds and centimetres, with the sides of a live Face Cap", async () => {
    const { frames, warnings } = await readMotion(
      fileWith("take.txt", `${HEAD}${frame(500, 0.25)}${frame(540, 0.5)}k,580,0`),
    );
    expect(frames.map(({ t, face }) => [t, face[UNIT.jawOpen]])).toEqual([
      [0, 0.25],
      [expect.closeTo(0.04, 6), 0.5],
    ]);
    expect(FACE_UNITS.filter((_, unit) => frames[0].face[unit] === 1)).toEqual(["eyeBlinkRight"]);
    expect(degreesBetween(new Quaternion(...frames[0].head), turn(20))).toBeLessThan(0.1);
    expect(frames[0].headPosition[1]).toBeCloseTo(0.02, 4);
    expect(warnings).toEqual([expect.stringContaining("mystery"), expect.stringContaining("cut short")]);
  });

  test.each([
    [HEAD + frame(0, "x"), /line 3: Number 12 is "x"/],
    [`${HEAD}k,1,2\n${frame(5, 0)}`, /line 3: a frame is "k" and 14 numbers/],
    ["Read me first", /not a kind of motion file/],
  ])("fault %# is refused with its cause", async (text, cause) => {
    await expect(readMotion(fileWith("take.txt", text))).rejects.toThrow(cause);
  });

  test("is read or refused in words, however it is damaged", () =>
    fuzzMotion("take.txt", damagedText(HEAD + frame(500, 0.25) + frame(540, 0.5) + frame(580, 0))));
});

describe("ASCII FBX", () => {
  /** As Mixamo writes one without a skin: joints with pre-rotations, and an empty take before the real one. */
  function fbxOf(curves, { version = 7400, figure = FIGURE, more } = {}) {
    const [objects, links] = [[], []];
    const add = (kind, name, type, ...lines) => {
      const id = 1000 + objects.length;
      objects.push([`\t${kind}: ${id}, "${kind}::${name}", "${type}" {`, ...lines.map((line) => `\t\t${line}`), "\t}"]);
      return id;
    };
    const link = (child, parent, property) =>
      links.push(property ? `\tC: "OP",${child},${parent}, "${property}"` : `\tC: "OO",${child},${parent}`);
    const array = (name, values) => [`${name}: *${values.length} {`, `\ta: ${values}`, "}"];
    const ids = {};
    for (const [name, parent, offset, property] of figure) {
      // The left arm's own Y lies along it.
      const along = /^(LoArm|Hand)_L/.test(name) ? [0, offset[0], 0] : offset;
      ids[name] = add(
        "Model",
        `mixamorig:${name}`,
        "LimbNode",
        "Properties70:  {",
        `\tP: "PreRotation", "Vector3D", "Vector", "",0,0,${name === "UpArm_L" ? -90 : 0}`,
        `\tP: "Lcl Translation", "Lcl Translation", "", "A+",${parent ? along : STANDING.place}`,
        `\t${property ? `P: ${property}` : ""}`,
        "}",
      );
      link(ids[name], ids[parent] ?? 0);
    }
    const [, [layer, stack]] = ["Take 001", "mixamo.com"].map((name) => {
      const pair = [add("AnimationLayer", "Layer0", ""), add("AnimationStack", name, "")];
      link(...pair);
      return pair;
    });
    more?.({ add, link, stack });
    for (const [name, kind, axis, values, { step = 1, flags = 4 } = {}] of curves) {
      const node = add("AnimationCurveNode", kind, "");
      link(node, layer);
      link(node, ids[name], kind === "R" ? "Lcl Rotation" : "Lcl Translation");
      const times = values.map((_, key) => (key * step * 46186158000) / 30);
      const keys = Object.entries({ KeyTime: times, KeyValueFloat: values, KeyAttrFlags: [flags] });
      link(add("AnimationCurve", "", "", ...keys.flatMap((entry) => array(...entry))), node, `d|${axis}`);
    }
    const header = [
      "; FBX 7.4.0 project file",
      `; ${"-".repeat(200)}`,
      "FBXHeaderExtension:  {",
      `\tFBXVersion: ${version}`,
      "}",
    ];
    return fileWith(
      "made.fbx",
      [...header, "Objects:  {", ...objects.flat(), "}", "Connections:  {", ...links, "}", ""].join("\n"),
    );
  }

  test("gives the joints' turns and the hips' travel", async () => {
    const path = fbxOf([
      ["LoArm_L", "R", "X", [30, 60, 90]],
      ["Hips", "T", "Z", [0, 50, 100]],
    ]);
    const { frames, warnings } = await readMotion(path);
    expect([frames.length, warnings]).toEqual([3, []]);
    const { elbow_left, wrist_left } = jointPositions(frames[2].body);
    expect(degreesBetween(wrist_left.sub(elbow_left), new Vector3(0, 0, 1))).toBeLessThan(0.1);
    expect([...frames[2].body.position]).toEqual([0, 0.98, 1].map((metres) => expect.closeTo(metres, 2)));
  });

  test.each(["\r\n", "\r"])("is read with %j at the ends of its lines", async (end) => {
    const text = readFileSync(fbxOf([["Hips", "T", "Z", [0, 50]]]), "utf8").replaceAll("\n", end);
    expect((await readMotion(fileWith("ends.fbx", text))).frames[1].body.position[2]).toBeCloseTo(0.5, 2);
  });

  test("turns a joint about its pivot, in its own order of axes", async () => {
    const turns = ["X", "Y"].map((axis) => ["Hips", "R", axis, [0, 90]]);
    const bodyWith = async (property) => {
      const figure = FIGURE.with(0, [...FIGURE[0], property]);
      return (await readMotion(fbxOf(turns, { figure }))).frames.map(({ body }) => body);
    };
    const [, ordered] = await bodyWith('"RotationOrder", "enum", "", "",5');
    expect(degreesBetween(rotationOf(ordered, "pelvis"), turn(90).multiply(turn(0, 90)))).toBeLessThan(0.1);
    const [before, after] = await bodyWith('"RotationPivot", "Vector3D", "Vector", "",0,-20,0');
    const hipsOf = (body) => jointPositions(body).hip_left.lerp(jointPositions(body).hip_right, 0.5);
    const moved = hipsOf(after).sub(hipsOf(before));
    expect(moved.toArray()).toEqual([0.2, -0.2, 0].map((metres) => expect.closeTo(metres, 2)));
  });

  const FACE = [
    ["LeftEye", "Head", [3, 8, 8]],
    ["RightEye", "Head", [-3, 8, 8]],
    ["Jaw", "Head", [0, 2, 3]],
  ];
  test.each([
    ["a body", FIGURE],
    ["a head alone", [["Head", null, [0, 0, 0]]]],
  ])("the eyes and jaw of %s give gaze and an open mouth, however the head is turned", async (_, joints) => {
    const curves = [
      ["Head", "R", "Y", [0, 40]],
      ["LeftEye", "R", "Y", [0, 17.5]],
      ["RightEye", "R", "X", [0, -7]],
      ["Jaw", "R", "X", [0, 12]],
    ];
    const { frames, warnings } = await readMotion(fbxOf(curves, { figure: [...joints, ...FACE] }));
    const { face, head, body } = frames[1];
    const shown = FACE_UNITS.flatMap((name, unit) => (face[unit] > 0.01 ? [[name, +face[unit].toFixed(3)]] : []));
    expect([Object.fromEntries(shown), warnings]).toEqual([
      { eyeLookOutLeft: 0.5, eyeLookUpRight: 0.2, jawOpen: 0.5 },
      [],
    ]);
    expect(degreesBetween(body ? worldRotationOf(body, "head") : new Quaternion(...head), turn(0, 40))).toBeLessThan(
      0.1,
    );
  });

  test("says what has to be baked, unless there is a key on every frame", async () => {
    const more = ({ add, link, stack }) => {
      const layer = add("AnimationLayer", "Layer1", "");
      link(layer, stack);
      link(add("AnimationCurveNode", "R", ""), layer);
      add("Constraint", "Reach", "Single Chain IK");
    };
    const cubic = (step) => [["LoArm_L", "R", "X", [0, 90], { step, flags: 8 }]];
    expect((await readMotion(fbxOf(cubic(1)))).warnings).toEqual([]);
    expect((await readMotion(fbxOf(cubic(10), { more }))).warnings).toEqual(
      [/layers above the first/, /IK/, /straight lines/].map((what) => expect.stringMatching(what)),
    );
  });

  test.each([
    [() => fbxOf([], { version: 6100 }), /FBX version 6.1, which is too old/],
    [() => fbxOf([]), /has no animation/],
    [() => fbxOf([["Hips", "T", "Z", [0, "x"]]]), /not numbers/],
    [() => fbxOf([["Hips", "R", "Z", [0, 1e12]]]), /out of range/],
    [() => fileWith("page.fbx", "<html>"), /is not an FBX file/],
  ])("fault %# is refused with its cause", async (make, cause) => {
    await expect(readMotion(make())).rejects.toThrow(cause);
  });

  test("is read or refused in words, however it is damaged", () => {
    const path = fbxOf([
      ["LoArm_L", "R", "X", [30, 60, 90]],
      ["Hips", "T", "Z", [0, 50, 100]],
    ]);
    return fuzzMotion("made.fbx", damagedText(readFileSync(path, "utf8")));
  });
});

describe.each([7400, 7500])("a binary FBX of version %i", (version) => {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const doubles = (count, packed) =>
    Buffer.concat([Buffer.from("d"), words(count, packed ? 1 : 0, packed?.length ?? 0), packed ?? Buffer.of()]);
  const zeros = (count) => deflateSync(Buffer.alloc(8 * count));

  const text = (value) => Buffer.concat([Buffer.from("S"), words(value.length), Buffer.from(value)]);

  /** Each node is `[name, values, children]`, and the first starts at `at`. */
  function bytesOf(nodes, at) {
    const headBytes = version < 7500 ? 13 : 25;
    let end = at;
    const parts = nodes.flatMap(([name, values, children]) => {
      const own = Buffer.concat(values);
      end += headBytes + name.length + own.length;
      const inner = children ? bytesOf(children, end) : Buffer.of();
      end += inner.length;
      const lengths = [end, values.length, own.length].flatMap((n) => (version < 7500 ? n : [n, 0]));
      return [words(...lengths), Buffer.of(name.length), Buffer.from(name), own, inner];
    });
    return Buffer.concat([...parts, Buffer.alloc(headBytes)]);
  }

  const START = Buffer.concat([Buffer.from("Kaydara FBX Binary  \0\x1a\0"), words(version)]);

  /** A curve with these arrays as its values, in an animation of one model. */
  function fbxOf(arrays) {
    const kinds = ["AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve", "Model"];
    const keys = arrays.map((array) => ["KeyValueFloat", [array]]);
    const links = ["1 0", "2 1", "3 2 d|X"].map((link) => link.split(" ")).concat([["2", "4", "Lcl Rotation"]]);
    const nodes = [
      ["Objects", [], kinds.map((kind, id) => [kind, [text(`${id}`)], id === 3 ? keys : undefined])],
      ["Connections", [], links.map((link) => ["C", ["OP", ...link].map(text)])],
    ];
    return fileWith("arrays.fbx", Buffer.concat([START, bytesOf(nodes, START.length), Buffer.alloc(200)]));
  }
  const nested = (depth) => [["Objects", [], depth > 0 ? nested(depth - 1) : undefined]];
  const withNodes = (nodes) => fileWith("nodes.fbx", Buffer.concat([START, bytesOf(nodes, START.length)]));

  test.each([
    ["claims a huge array", () => fbxOf([doubles(2 ** 32 - 1)]), /more than 64 million numbers/],
    ["claims a huge packed array", () => fbxOf([doubles(2 ** 28, zeros(1))]), /more than 64 million numbers/],
    ["claims too much in all", () => fbxOf(Array(65).fill(doubles(1e6, zeros(1)))), /more than 64 million numbers/],
    ["unpacks to more than it claims", () => fbxOf([doubles(4, zeros(1e5))]), /does not unpack/],
    ["unpacks to less than it claims", () => fbxOf([doubles(1e6, zeros(4))]), /does not unpack/],
    ["has only zeros", () => fileWith("zeros.fbx", Buffer.concat([START], 1e6)), /has no objects/],
    ["nests its nodes without end", () => withNodes(nested(40)), /nested too deeply/],
    [
      "claims too many values",
      () => fileWith("values.fbx", Buffer.concat([START, words(...(version < 7500 ? [99, 5e6] : [99, 0, 5e6]))], 200)),
      /more than 4 million values/,
    ],
  ])("that %s is refused, as a motion and as an avatar", async (_, make, cause) => {
    const path = make();
    await expect(readMotion(path)).rejects.toThrow(cause);
    await expect(importAvatar(dirname(path), [basename(path)])).rejects.toThrow(cause);
  });

  test("with damaged lengths and arrays is refused in words", async () => {
    const path = fbxOf([doubles(4, zeros(4)), doubles(0)]);
    const refused = async (bytes) => {
      writeFileSync(path, Buffer.concat([bytes, Buffer.alloc(200)]));
      await expect(readMotion(path)).rejects.toBeInstanceOf(UserError);
    };
    await fc.assert(fc.asyncProperty(damagedBytes(readFileSync(path).subarray(0, -200)), refused));
  });
});

test.each([
  ["dance.vmd", /MMD Tools/],
  ["run.GLB", /import it into Blender/],
  ["walk.xyz", /\.fbx, \.vrma or \.wav/],
])("%s is refused with the way to convert it", async (name, way) => {
  await expect(readMotion(fileWith(name, "?"))).rejects.toMatchObject({ hint: expect.stringMatching(way) });
});

describeWith(["data"], "the CMU walk", () => {
  test("converted with --smooth has its feet planted as they are live", async () => {
    const name = "cmu-02_01-walk.bvh";
    const live = await lastValueFrom(from(clipEvents(await loadCmuClip(name))).pipe(perform(), toArray()));
    const { frames } = await readMotion(dataPath("body", name), { smooth: true });
    expect(frames).toHaveLength(live.length);
    // A live body first eases in.
    const apart = frames.slice(120).map(({ body }, index) => {
      const [converted, sent] = [body, live[120 + index].body].map(jointPositions);
      return Math.max(...["ankle_left", "ankle_right"].map((id) => converted[id].distanceTo(sent[id])));
    });
    expect(Math.max(...apart)).toBeLessThan(0.002);
  });
});
