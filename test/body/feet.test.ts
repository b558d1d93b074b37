import { REST_ANKLE_HEIGHT } from "@mien/core";
import { Box3, Vector3 } from "three";
import { expect, test } from "vitest";
import {
  ARKIT_RECORDINGS,
  clipEvents,
  jointPositions,
  LIMBS,
  limbDirections,
  loadArkitClip,
  loadCmuClip,
} from "../support/body-clips.ts";
import { asArkit, degreesBetween } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { performLog, settingsEvent } from "../support/performance.ts";

const SQUAT = "arkit-2020-squat-anchor.json";
const FEET = ["ankle_left", "ankle_right", "toe_left", "toe_right"];

const performClip = (clip, settings = {}) =>
  performLog([settingsEvent(settings), ...clipEvents(clip)]).map(({ body }) => body);
/** The diagonal of the box that a joint stays in. */
const wander = (poses, id) =>
  new Box3()
    .setFromPoints(poses.map((pose) => pose[id]))
    .getSize(new Vector3())
    .length();
const lowestFoot = (pose) => Math.min(...FEET.map((id) => pose[id].y));
const everyNth = (clip, n) => {
  const keep = (_, frame) => frame % n === 0;
  return { ...clip, frames: clip.frames.filter(keep), directions: clip.directions.filter(keep) };
};

/** The clip as a file has it, and as a phone would report it at 60 Hz. */
async function loadFrom(source, name) {
  const clip = await loadCmuClip(name);
  if (source === "a file") return clip;
  return everyNth(
    { ...clip, skeleton: null, frames: clip.bodies.map((body, k) => asArkit(body, clip.frames[k].t)) },
    2,
  );
}

describeWith(["data"], "feet, with default settings", () => {
  test.each([60, 30])("in the real squat at %d Hz the ankles stay put and the pelvis does the moving", (rate) => {
    const clip = everyNth(loadArkitClip(SQUAT), 60 / rate);
    const bodies = performClip(clip);
    const poses = bodies.map(jointPositions);
    expect(wander(poses, "ankle_left")).toBeLessThan(0.02);
    expect(wander(poses, "ankle_right")).toBeLessThan(0.02);

    const legErrors = bodies.flatMap((body, frame) =>
      limbDirections(body).flatMap((direction, limb) =>
        /hip|knee/.test(LIMBS[limb][0]) ? degreesBetween(direction, clip.directions[frame][limb]) : [],
      ),
    );
    expect(Math.max(...legErrors)).toBeLessThan(10);
    expect(poses[0].pelvis.y - Math.min(...poses.map(({ pelvis }) => pelvis.y))).toBeGreaterThan(0.2);
    expect(Math.min(...poses.map(lowestFoot))).toBeGreaterThan(0.02);
  });

  test("without the lock an ankle of that squat wanders as it did in the recording", () => {
    const poses = performClip(loadArkitClip(SQUAT), { body: { footLock: false } }).map(jointPositions);
    expect(wander(poses, "ankle_right")).toBeGreaterThan(0.3);
  });

  test.each(ARKIT_RECORDINGS)("in %s no foot goes under the floor, and one is always on it", (name) => {
    const poses = performClip(loadArkitClip(name)).map(jointPositions);
    expect(Math.min(...poses.map(lowestFoot))).toBeGreaterThan(0.015);
    const lowerAnkles = poses.map(({ ankle_left, ankle_right }) => Math.min(ankle_left.y, ankle_right.y));
    expect(Math.max(...lowerAnkles)).toBeLessThan(REST_ANKLE_HEIGHT + 0.04);
  });

  test.each(["a file", "a phone"])("the CMU walk from %s travels at its own pace, in steps", async (source) => {
    const clip = await loadFrom(source, "cmu-02_01-walk.bvh");
    const bodies = performClip(clip);
    const poses = bodies.map(jointPositions);
    const travelOf = (all, from) => all.at(-1).position[2] - all[Math.floor(from * all.length)].position[2];
    expect(travelOf(bodies, 0)).toBeGreaterThan(3);
    // A phone's performer is placed, and falls into step with its anchor, in the first stride.
    expect(travelOf(bodies, 0.4) / travelOf(clip.bodies, 0.4)).toBeCloseTo(1, 1);
    expect(Math.min(...poses.map(lowestFoot))).toBeGreaterThan(0.015);
    for (const id of ["ankle_left", "ankle_right"]) {
      expect(Math.max(...poses.map((pose) => pose[id].y))).toBeGreaterThan(REST_ANKLE_HEIGHT + 0.08);
    }
  });

  test.each(["a file", "a phone"])("the CMU jump from %s leaves the ground and lands again", async (source) => {
    const clip = await loadFrom(source, "cmu-14_08-jump-reach.bvh");
    const heights = performClip(clip).map(jointPositions).map(lowestFoot);
    const between = (from, until) => heights.filter((_, k) => clip.frames[k].t > from && clip.frames[k].t < until);
    expect(Math.max(...between(0.3, 1.5))).toBeLessThan(0.04);
    expect(Math.max(...between(1.9, 2.4))).toBeGreaterThan(0.12);
    expect(Math.min(...between(2.4, 2.7))).toBeLessThan(0.03);
  });
});
