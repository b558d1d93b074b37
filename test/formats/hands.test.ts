import { readFileSync } from "node:fs";
import { createBody, createHand, FINGER_JOINTS, FINGERS, JOINTS, restingHand } from "@mien/core";
import { describeMotion, summarizeMotion } from "@mien/formats";
import { frameFromJson } from "@mien/stream";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { playBvh } from "../support/body-bvh-judge.ts";
import { turn } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { convertTo, fileWith, framesOf, jsonlFile } from "./files.ts";
import { fingertips, frameFile, GESTURE_FRAMES, GESTURES, handsApart, millimetresApart } from "./hand-motion.ts";

const handsOf = async (path, options) => (await framesOf(path, options)).map((frame) => frameFromJson(frame).hands);
const held = (hands, length = 4) => Array.from({ length }, (_, index) => ({ t: index / 10, hands }));

async function expectHands(path, wanted, millimetres = 0.1) {
  const hands = await handsOf(path);
  expect(hands).toHaveLength(wanted.length);
  expect(Math.max(...hands.map((got, index) => handsApart(got, wanted[index])))).toBeLessThan(millimetres);
}

describe("a motion of hands alone", () => {
  const alone = () => frameFile(GESTURES.map((hands, index) => ({ t: index / 10, hands })));

  test.each(["jsonl", "mcap", "bvh"])("comes back from a %s, with no warning", async (format) => {
    const { path, warnings } = await convertTo(format, alone());
    expect(warnings).toEqual([]);
    await expectHands(path, GESTURES, 0.5);
  });

  test("is resampled between its frames, and smoothed without gaining a face", async () => {
    const bent = (degrees) => Float32Array.from(createHand(), (part, i) => turn(0, 0, degrees).toArray()[i] ?? part);
    const file = frameFile([0, 80].map((degrees, t) => ({ t, hands: { left: bent(degrees), right: null } })));
    const hands = await handsOf(file, { fps: 4 });
    expect(hands.map(({ left }) => Math.round(2 * Math.acos(left[3]) * MathUtils.RAD2DEG))).toEqual([
      0, 20, 40, 60, 80,
    ]);
    const smoothed = await summarizeMotion((await convertTo("jsonl", alone(), { smooth: true })).path);
    expect(smoothed).toMatchObject({ frames: 3, holds: ["hands"], warnings: [] });
  });

  test("keeps every frame, and gains no face, when its hands come and go", async () => {
    const [{ left, right }] = GESTURES;
    const phases = [{ left, right }, { left, right: null }, null, { left: null, right }];
    const frames = Array.from({ length: 120 }, (_, k) => ({ t: k / 60, hands: phases[Math.floor(k / 30)] }));
    const { path } = await convertTo("jsonl", frameFile(frames), { smooth: true });
    expect(await summarizeMotion(path)).toMatchObject({ frames: 120, holds: ["hands"], gaps: [] });
  });

  test("is read from ingest messages, whichever of a moment's messages comes first", async () => {
    const messages = (face) =>
      GESTURES.flatMap((hands, index) => [
        ...(face ? [{ type: "face", t: index / 10, extras: { blush: 1 } }] : []),
        ...["left", "right"].map((side) => ({ type: "hand", side, t: index / 10, rotations: [...hands[side]] })),
      ]);
    await expectHands(jsonlFile(messages(false)), GESTURES);
    await expectHands(jsonlFile(messages(true)), GESTURES);
    const summary = await summarizeMotion(jsonlFile(messages(true)));
    expect(summary.warnings).toEqual([]);
    expect(describeMotion(summary)).toEqual(expect.arrayContaining(["Holds: face, hands, extras", 'Extras: "blush"']));
  });

  test("is said to be left out of a CSV", async () => {
    expect((await convertTo("csv", alone())).warnings).toContainEqual(expect.stringMatching(/hands were left out/));
  });
});

describe("fingers in a BVH", () => {
  test("are where three.js finds them", async () => {
    const played = playBvh(
      readFileSync((await convertTo("bvh", frameFile(GESTURE_FRAMES))).path, "utf8")
        .replace(/(JOINT (\w+_3_\w+)[^}]*)End Site/g, "$1JOINT $2_tip")
        .replace(/(_tip\s*\{\s*OFFSET.*)/g, "$1\nCHANNELS 0"),
    );
    for (const [index, hands] of GESTURES.entries()) {
      for (const side of ["left", "right"]) {
        const tips = FINGERS.map((finger) =>
          played[index][`${finger}_3_${side}_tip`].sub(played[index][`wrist_${side}`]),
        );
        expect(millimetresApart(tips, fingertips(hands[side], side))).toBeLessThan(0.1);
      }
    }
  });

  test("are written for a hand that comes late, and not at all without one", async () => {
    const still = Array.from({ length: 700 }, (_, index) => ({ t: index / 60, body: createBody() }));
    expect(readFileSync((await convertTo("bvh", frameFile(still))).path, "utf8")).not.toMatch(/thumb/);
    const [{ left }] = GESTURES;
    const { path, frames } = await convertTo(
      "bvh",
      frameFile([...still, { t: 700 / 60, hands: { left, right: null } }]),
    );
    const hands = await handsOf(path);
    expect([frames, hands.length, hands[700].right]).toEqual([701, 701, null]);
    expect(millimetresApart(fingertips(hands[700].left, "left"), fingertips(left, "left"))).toBeLessThan(0.1);
    expect(millimetresApart(fingertips(hands[0].left, "left"), fingertips(restingHand("left"), "left"))).toBeLessThan(
      0.1,
    );
  });

  test("of our own keep a shape that is held throughout", async () => {
    await expectHands((await convertTo("bvh", frameFile(held(GESTURES[0])))).path, Array(4).fill(GESTURES[0]));
  });

  /** Mixamo's finger names in centimetres, with a zero pose whose arms hang, fingers curl and thumbs droop. */
  function otherRig(motion, world = turn(0)) {
    const bones = JOINTS.map(({ id, parent, offset }) => {
      const rest = /^(shoulder|elbow|wrist)/.test(id) ? turn(0, 0, id.endsWith("left") ? -45 : 45) : turn(0);
      return { name: id, parent, offset: new Vector3(...offset), rest, posed: () => turn(0) };
    });
    for (const [side, sign] of Object.entries({ left: 1, right: -1 })) {
      const [first, wrist] = [bones.length, bones.findIndex(({ name }) => name === `wrist_${side}`)];
      const sided = ([x, y, z]) => new Vector3(sign * x, y, z);
      for (const [joint, { finger, parent, offset, bone }] of FINGER_JOINTS.entries()) {
        const above = parent < 0 ? wrist : first + parent;
        const axis = sided(bone)
          .cross(new Vector3(0, -1, 0))
          .normalize();
        const curled = new Quaternion().setFromAxisAngle(axis, 0.35);
        bones.push({
          name: `${sign > 0 ? "Left" : "Right"}Hand${finger === "little" ? "Pinky" : finger}${(joint % 3) + 1}`,
          parent: above,
          offset: sided(offset),
          end: joint % 3 === 2 && sided(bone),
          rest: bones[above].rest.clone().multiply(curled),
          posed: (hands) =>
            bones[above]
              .posed(hands)
              .multiply(hands[side] ? new Quaternion().fromArray(hands[side], 4 * joint) : curled),
        });
      }
    }
    const listed = [];
    const offsetLine = (vector, bone) =>
      `OFFSET ${vector
        .clone()
        .applyQuaternion(bone?.rest ?? turn(0))
        .applyQuaternion(world)
        .multiplyScalar(100)
        .toArray()
        .join(" ")}`;
    const linesOf = (bone, index) => {
      listed.push(bone);
      return [
        `${index ? "JOINT" : "ROOT"} ${bone.name} {`,
        offsetLine(bone.offset, bones[bone.parent]),
        "CHANNELS 3 Xrotation Yrotation Zrotation",
        ...bones.flatMap((child, place) => (child.parent === index ? linesOf(child, place) : [])),
        ...(bone.end ? ["End Site {", offsetLine(bone.end, bone), "}"] : []),
        "}",
      ];
    };
    const header = ["HIERARCHY", ...linesOf(bones[0], 0), "MOTION", `Frames: ${motion.length}`, "Frame Time: 0.1"];
    const rowOf = (hands) => {
      const moved = (bone) => (bone ? bone.posed(hands).multiply(bone.rest.clone().invert()) : turn(0));
      return listed.flatMap((bone) => {
        const local = moved(bones[bone.parent]).invert().multiply(moved(bone));
        const { x, y, z } = new Euler().setFromQuaternion(local.premultiply(world).multiply(world.clone().invert()));
        return [x, y, z].map(MathUtils.radToDeg);
      });
    };
    return fileWith("other.bvh", [...header, ...motion.map((hands) => rowOf(hands).join(" "))].join("\n"));
  }

  test.each([
    ["Y", turn(0)],
    ["Z", turn(90)],
  ])("of another rig, with %s up and a rest pose of its own, give the same hands", async (_, world) => {
    await expectHands(otherRig(GESTURES, world), GESTURES, 1);
  });

  test("of another rig keep a shape that is held throughout, and drive no hand that stays at rest", async () => {
    await expectHands(otherRig(Array(3).fill(GESTURES[0])), Array(3).fill(GESTURES[0]), 1);
    const oneRests = await handsOf(otherRig(GESTURES.map(({ left }) => ({ left, right: null }))));
    expect(oneRests.map(({ left, right }) => [left?.length, right])).toEqual(Array(3).fill([60, null]));
  });
});

describeWith(["data"], "real files", () => {
  test("CMU's stubs drive no hand, though they move", async () => {
    expect((await summarizeMotion(dataPath("body", "cmu-02_01-walk.bvh"))).holds).toEqual(["body"]);
  });

  test("an avatar with no fingers is said to leave the hands out", async () => {
    const { warnings } = await convertTo("glb", frameFile(GESTURE_FRAMES), {
      avatar: dataPath("avatars", "facecap.glb"),
    });
    expect(warnings).toEqual([expect.stringMatching(/no finger bones/)]);
  });
});
