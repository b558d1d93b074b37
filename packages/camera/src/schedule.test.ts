import { FACE_REGIONS } from "@mien/core";
import { expect, test } from "vitest";
import { Schedule, tasksInUse } from "./index.ts";

const ALL = ["face", "hands", "pose"];
const FACE = [...FACE_REGIONS, "head"];
const BODY = ["trunk", "arm_left", "arm_right", "legs"];
const HANDS = ["hand_left", "hand_right"];

test.each([
  ["alone", {}, {}, [], ALL],
  ["beside a phone's face", {}, {}, FACE, ["hands", "pose"]],
  ["beside a phone's face that has no head", {}, {}, FACE_REGIONS, ALL],
  ["beside a phone's body", {}, {}, BODY, ALL],
  ["beside a suit with gloves", {}, {}, [...BODY, ...HANDS], ["face"]],
  ["beside the voice, which it comes before", {}, { kind: "voice" }, FACE, ALL],
  ["beside a voice that was given the face", {}, { kind: "voice", parts: ["face"] }, FACE, ["hands", "pose"]],
  ["given the eyes of a phone's face", { parts: ["eye"] }, {}, FACE, ["face"]],
  ["given the trunk", { parts: ["trunk"] }, {}, [], ["pose"]],
  ["of another performer", { performer: "guest" }, {}, FACE, ALL],
  ["that is ignored", { state: "ignored" }, {}, [], []],
])("a camera %s runs only the tasks that it needs", (_, own, other, othersParts, tasks) => {
  const source = { performer: "main", parts: null, state: "live" };
  const status = {
    sources: [
      { ...source, id: "own", kind: "camera", ...own },
      { ...source, id: "other", kind: "phone", ...other },
    ],
    performers: [{ name: "main", drivers: Object.fromEntries(othersParts.map((part) => [part, "other"])) }],
  };
  expect(tasksInUse(status, "own")).toEqual(tasks);
});

/** How many times each task runs in ten seconds of a 30 fps camera, where each takes this many milliseconds. */
function runs(ms, schedule = new Schedule(), from = 0) {
  const counts = { face: 0, hands: 0, pose: 0 };
  for (let t = from; t < from + 9.99; ) {
    const picked = schedule.pick(ALL, t);
    for (const task of picked) counts[task]++;
    schedule.spend((picked.length * ms) / 1000);
    t += Math.max((picked.length * ms) / 1000, 1 / 30);
  }
  return counts;
}

test("a slow machine sheds the pose, then the hands, and takes them up again", () => {
  expect(runs(8)).toEqual({ face: 300, hands: 300, pose: 300 });
  const slow = runs(13);
  expect(slow.hands).toBe(slow.face);
  expect(slow.pose).toBeLessThan(slow.face / 2);
  const schedule = new Schedule();
  const slower = runs(25, schedule);
  // With nothing shed, each would run 133 times.
  expect(slower.face).toBeGreaterThan(200);
  expect(slower.hands).toBeGreaterThan(slower.pose);
  expect(slower.pose).toBeGreaterThan(40);
  expect(runs(8, schedule, 10.1).pose).toBeGreaterThan(290);
});
