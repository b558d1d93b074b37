import {
  FACE_REGIONS,
  FACE_UNITS,
  faceFromWeights,
  faceMask,
  faceToWeights,
  findFaceUnit,
  OPPOSITE_UNIT,
  swapFaceSides,
} from "@mien/core";
import { expect, test } from "vitest";

const count = (mask) => mask.reduce((sum, value) => sum + value, 0);

test.each(["eyeBlinkLeft", "EyeBlinkLeft", "eyeBlink_L", "EYEBLINK_L", "eye_blink_left", "Eye Blink Left"])(
  "%s is the left blink",
  (name) => {
    expect(FACE_UNITS[findFaceUnit(name)]).toBe("eyeBlinkLeft");
  },
);

test.each(["eyeBlink", "hapihapi", "", "__proto__"])("%j is no unit", (name) => {
  expect(findFaceUnit(name)).toBe(-1);
});

test("swapping sides exchanges 20 pairs, jaw and mouth included, and keeps in and out", () => {
  expect(OPPOSITE_UNIT.filter((twin, unit) => twin !== unit)).toHaveLength(40);
  const face = faceFromWeights({ eyeLookInLeft: 1, jawLeft: 0.5, mouthRight: 0.25, jawOpen: 0.75 });
  swapFaceSides(face, face);
  expect(faceToWeights(face)).toEqual({ eyeLookInRight: 1, jawRight: 0.5, mouthLeft: 0.25, jawOpen: 0.75 });
});

test("the regions divide the 52 units, and lids and gaze divide the eye", () => {
  expect(FACE_REGIONS.map((region) => count(faceMask([region])))).toEqual([5, 14, 3, 4, 23, 2, 1]);
  expect([count(faceMask(["lids"])), count(faceMask(["gaze"]))]).toEqual([6, 8]);
  expect(faceMask(["lids", "gaze"])).toEqual(faceMask(["eye"]));
});
