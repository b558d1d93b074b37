import { join } from "node:path";
import { demoFrame, STARTER_EXPRESSIONS } from "@mien/character";
import { FACE_UNITS, faceToWeights } from "@mien/core";
import { beforeAll, describe, expect, test } from "vitest";
import { loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { DIST } from "../support/paths.ts";
import { look, readFace } from "./mesh-view.ts";

const ANGLES = [0, 30];
const both = (pair, weight) => ({ [`${pair}Left`]: weight, [`${pair}Right`]: weight });

let face;
beforeAll(async () => {
  face = await readFace(join(DIST, "character.glb"));
});

/** Lists the labelled faces in which something shows through the skin. A tongue that is out covers the chin by design. */
const poking = (faces) =>
  faces.flatMap(([label, weights]) =>
    ANGLES.flatMap((degrees) => {
      const area = look(face, { ...weights, tongueOut: 0 }, degrees).poking;
      return area > 0 ? `${label} at ${degrees}°: ${area} mm²` : [];
    }),
  );

describe("the character's face", () => {
  test("has open eyes and closed lips at rest", () => {
    const { eyes, mouth } = look(face, {});
    expect(eyes).toBeGreaterThan(2500);
    expect(mouth).toBeLessThan(1);
  });

  test.each([
    ["alone", {}],
    ["on a smile", { ...both("mouthSmile", 1), ...both("cheekSquint", 1), ...both("eyeSquint", 1) }],
    ["looking down under a frown", { ...both("eyeLookDown", 1), ...both("browDown", 1) }],
    ["looking up under raised brows", { ...both("eyeLookUp", 1), ...both("browOuterUp", 1), browInnerUp: 1 }],
    ["looking aside", { eyeLookOutLeft: 1, eyeLookInRight: 1 }],
  ])("closes its lids without a gap %s", (_, weights) => {
    for (const degrees of ANGLES) expect(look(face, { ...weights, ...both("eyeBlink", 1) }, degrees).eyes).toBe(0);
  });

  test("keeps its lids in front of the eyeballs all the way through a blink", () => {
    const gazes = [{}, both("eyeLookUp", 1), both("eyeLookDown", 1), { eyeLookOutLeft: 1, eyeLookInRight: 1 }];
    const faces = [0.25, 0.5, 0.75].flatMap((blink) => gazes.map((gaze) => ({ ...gaze, ...both("eyeBlink", blink) })));
    expect(poking(faces.map((weights) => [JSON.stringify(weights), weights]))).toEqual([]);
  });

  test.each([0.3, 0.6, 1])("seals its lips with mouthClose over a jaw that is %s open", (weight) => {
    expect(look(face, { jawOpen: weight }).mouth).toBeGreaterThan(700 * weight);
    expect(look(face, { jawOpen: weight, mouthClose: weight }).mouth).toBeLessThan(1);
  });

  test("lets nothing poke through in any one unit, any starter expression or the demo", () => {
    const units = FACE_UNITS.filter((unit) => unit !== "mouthClose").map((unit) => [unit, { [unit]: 1 }]);
    const expressions = Object.values(STARTER_EXPRESSIONS).map(({ name, face_units }) => [name, face_units]);
    const demo = Array.from({ length: 24 }, (_, t) => [`${t} s`, faceToWeights(demoFrame(t).face)]);
    expect(poking([...units, ...expressions, ...demo])).toEqual([]);
  });

  test("is judged by a check that does notice teeth coming through the lips", () => {
    const teeth = face.find(({ name }) => name === "TeethAndTongue");
    const pushed = { ...teeth, rest: teeth.rest.map((value, index) => (index % 3 === 2 ? value + 0.012 : value)) };
    const broken = face.map((mesh) => (mesh === teeth ? pushed : mesh));
    expect(look(broken, {}).poking).toBeGreaterThan(100);
  });
});

describeWith(["data"], "the character's face under real captures", () => {
  test.each(["speech-with-head", "range-of-motion-30fps"])("lets nothing poke through in %s", async (name) => {
    const rows = await loadFaceCapture(name);
    const peakOf = (unit) => rows.reduce((peak, row) => (row.units[unit] > peak.units[unit] ? row : peak));
    const spread = rows.filter((_, index) => index % Math.ceil(rows.length / 40) === 0);
    const chosen = new Set([...FACE_UNITS.map((_, unit) => peakOf(unit)), ...spread]);
    expect(poking([...chosen].map(({ t, units }) => [`${t.toFixed(2)} s`, faceToWeights(units)]))).toEqual([]);
  });
});
