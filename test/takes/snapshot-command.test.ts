import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FACE_UNITS, parseExpression, parsePose, UNIT } from "@mien/core";
import { expect, test } from "vitest";
import { faceCapturePath, loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { runMien, temporaryFolder } from "../support/server.ts";
import { clockFrame, takeOf, timesOf } from "../support/take-samples.ts";

async function snapshot(input, ...flags) {
  const [dir, out] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(join(dir, "settings.json"), JSON.stringify({ credits: { author: "Ada", license: "CC0" } }));
  const result = await runMien(["snapshot", input, "--out", out, "--dir", dir, ...flags]);
  const names = readdirSync(out).sort();
  return { ...result, names, texts: names.map((name) => readFileSync(join(out, name), "utf8")) };
}

describeWith(["data"], "mien snapshot on real captures", () => {
  test("finds twelve held, strong and distinct expressions that span the face", async () => {
    const { code, texts } = await snapshot(faceCapturePath("range-of-motion-30fps"), "--auto", "12");
    const capture = await loadFaceCapture("range-of-motion-30fps");
    const units = FACE_UNITS.filter((unit) => !/^eye(Blink|Look)/.test(unit));
    const found = texts.map((text) => parseExpression(text).expression);
    const faces = found.map(({ face_units }) => units.map((unit) => face_units[unit] ?? 0));
    expect([code, units.length, found.length]).toEqual([0, 42, 12]);

    for (const [i, { description, tags, author, license, face_units }] of found.entries()) {
      const t = Number(description.match(/at ([\d.]+) s/)[1]);
      const window = capture.filter((frame) => Math.abs(frame.t - t) < 0.175);
      expect(window.at(-1).t - window[0].t).toBeGreaterThanOrEqual(0.3);
      for (const [k, unit] of units.entries()) {
        const values = window.map((frame) => Math.min(1, frame.units[UNIT[unit]]));
        expect(Math.max(...values) - Math.min(...values)).toBeLessThanOrEqual(0.15);
        expect(Math.abs(faces[i][k] - values[values.length >> 1])).toBeLessThanOrEqual(0.15);
      }
      expect(Math.max(...faces[i])).toBeGreaterThanOrEqual(0.4);
      for (const other of faces.slice(0, i)) {
        expect(Math.hypot(...other.map((value, k) => value - faces[i][k]))).toBeGreaterThanOrEqual(1);
      }
      expect([author, license, tags.length > 0]).toEqual(["Ada", "CC0", true]);
      expect(Object.keys(face_units).join()).not.toContain("eyeLook");
    }
    expect(units.filter((_, k) => faces.some((face) => face[k] >= 0.5)).length).toBeGreaterThanOrEqual(28);
  });

  test("saves poses from a BVH", async () => {
    const { names, texts } = await snapshot(dataPath("body", "cmu-14_08-jump-reach.bvh"), "--every", "1");
    expect(names.at(-1)).toBe("cmu-14_08-jump-reach-index.csv");
    expect(Object.keys(parsePose(texts[1]).pose.joints)).toHaveLength(23);
  });
});

test("mien snapshot saves a moment of a take, and says in one line when there is no such moment", async () => {
  const take = await takeOf({ frames: timesOf(20).map((t) => clockFrame(t)) });
  const { names, texts } = await snapshot(take, "--at", "0:17");
  expect([names, JSON.parse(texts[0]).face_units]).toEqual([["mouth-open.json"], { jawOpen: expect.closeTo(0.7, 2) }]);
  expect(await snapshot(take, "--at", "99")).toMatchObject({
    code: 1,
    names: [],
    stderr: expect.stringMatching(/^.*end at 19.98 s.*\n$/),
  });
  expect(await snapshot(take, "--at", "1", "--auto", "2")).toMatchObject({ code: 1, names: [] });
});
