import { UNIT } from "@mien/core";
import { summarizeMotion } from "@mien/formats";
import { expect, test } from "vitest";
import { faceCapturePath, loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { convertTo, framesOf, linesOf } from "./files.ts";

// From the data's own README: rows, seconds, the highest jawOpen and its row, and blinks.
const REFERENCE = [
  ["range-of-motion-30fps", 3809, 126.983, 0.9924994, 1593, 29],
  ["short-take-60fps", 328, 5.453, 0.8156621, 210, 1],
  ["speech-with-head", 1218, 20.316, 0.7545287, 1171, 3],
  ["angry_cal", 1852, 30.899, 0.11393, 1151, 8],
  ["sad_cal", 1825, 30.449, 0.0034466, 205, 10],
  ["idle", 3046, 50.831, 0.4841683, 798, 2],
];

function countBlinks(frames) {
  const shut = frames.map(({ face }) => face.eyeBlinkLeft > 0.6 && face.eyeBlinkRight > 0.6);
  return shut.filter((isShut, index) => isShut && !shut[index - 1]).length;
}

describeWith(["data"], "real Live Link Face takes", () => {
  test.each(REFERENCE)("%s converts to its reference values", async (name, rows, seconds, jaw, row, blinks) => {
    const frames = await framesOf(faceCapturePath(name));
    expect(frames).toHaveLength(rows);
    expect(frames.at(-1).t).toBeCloseTo(seconds, 3);
    expect(frames[row].face.jawOpen).toBeCloseTo(jaw, 4);
    expect(countBlinks(frames)).toBe(blinks);
  });

  test("winks and the sideways mouth are on the performer's own side", async () => {
    const faces = await loadFaceCapture("range-of-motion-30fps");
    expect(faces[2739].units[UNIT.eyeBlinkLeft]).toBeCloseTo(0.8432516, 6);
    expect(faces[2660].units[UNIT.eyeBlinkRight]).toBeCloseTo(0.9455734, 6);
    expect(faces[2772].units[UNIT.mouthLeft]).toBeCloseTo(0.5831392, 6);
  });

  test("a CSV is written again with the app's very header, timecodes and digits", async () => {
    const input = faceCapturePath("speech-with-head");
    const [ours, theirs] = [(await convertTo("csv", input)).path, input].map((path) =>
      linesOf(path).map((line) => line.replaceAll("-0.0000000000", "0.0000000000").split(",")),
    );
    expect(ours[0]).toEqual(theirs[0]);
    const shapes = (rows) =>
      rows.slice(1).map((cells) =>
        cells
          .slice(0, 54)
          .map((c) => c.replace(/^1\..*/, "1"))
          .join(),
      );
    expect(shapes(ours)).toEqual(shapes(theirs));
    const headErrors = ours.slice(1).flatMap((cells, n) => [54, 55, 56].map((at) => cells[at] - theirs[n + 1][at]));
    expect(Math.max(...headErrors.map(Math.abs))).toBeLessThan(1e-6);
  });

  test.each([12, 23.976])("every blink and every meeting of the lips is still there at %d fps", async (fps) => {
    for (const name of ["range-of-motion-30fps", "speech-with-head"]) {
      const original = await framesOf(faceCapturePath(name));
      const resampled = await framesOf(faceCapturePath(name), { fps });
      const near = (t) => resampled.slice(Math.max(0, Math.floor(t * fps) - 1), Math.ceil(t * fps) + 2);
      const gap = ({ face }) => (face.jawOpen ?? 0) - (face.mouthClose ?? 0);
      const lost = original.filter(
        (frame) =>
          (frame.face.eyeBlinkLeft > 0.6 &&
            !near(frame.t).some(({ face }) => face.eyeBlinkLeft >= frame.face.eyeBlinkLeft)) ||
          (gap(frame) < 0.05 && !near(frame.t).some((other) => gap(other) <= gap(frame) + 2e-4)),
      );
      expect(lost).toEqual([]);
    }
  });

  test("a summary gives the rate that the phone ran at, and what the take holds", async () => {
    expect(await summarizeMotion(faceCapturePath("range-of-motion-30fps"))).toMatchObject({
      fps: expect.closeTo(30, 1),
      holds: ["face"],
      gaps: [],
      warnings: [],
    });
    expect((await summarizeMotion(faceCapturePath("speech-with-head"))).holds).toEqual(["face", "head"]);
  });
});
