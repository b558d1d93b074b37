import { JOINT, UNIT } from "@mien/core";
import { Euler, MathUtils, Quaternion } from "three";
import { expect, test } from "vitest";
import { bodyWith, standing } from "../support/arm-poses.ts";
import { during, faceEvent, largest, steps } from "../support/performance.ts";
import { performAll, solveAll } from "../support/solved-landmarks.ts";
import { DESK, held, personIn, picture, ROOM } from "./pictures.ts";

const { degToRad, radToDeg } = MathUtils;
const turn = (...degrees) => new Quaternion().setFromEuler(new Euler(...degrees.map(degToRad)));
const pair = (name, score) => ({ [`${name}Left`]: score, [`${name}Right`]: score });
const still = picture({ body: standing(), view: DESK });

/** The units after each of these scores has been held for a second. */
function unitsAfter(...faces) {
  const pictures = faces.flatMap((scores) => held({ width: 640, height: 480, face: { ...still.face, scores } }, 30));
  return solveAll(pictures).at(-1)[0].blendShapes;
}

test.each([
  ["nods", [20, 0, 0]],
  ["turns left", [0, 35, 0]],
  ["tilts", [0, 0, -20]],
  ["does all three", [-15, -25, 10]],
])("a head that %s does so on the avatar, also over a chest that has turned", (_, degrees) => {
  for (const chest of [turn(0, 0, 0), turn(0, 20, 5)]) {
    const body = standing();
    chest.toArray(body.rotations, 4 * JOINT.spine_mid);
    chest
      .clone()
      .invert()
      .multiply(turn(...degrees))
      .toArray(body.rotations, 4 * JOINT.head);
    const frame = performAll(held(picture({ body, view: ROOM }))).at(-1);
    expect(
      radToDeg(
        personIn(frame.body)
          .turnOf("head")
          .angleTo(turn(...degrees)),
      ),
    ).toBeLessThan(4);
  }
});

test("a resting face is at rest, a full expression reaches ARKit's range, and sides stay as they are", () => {
  const resting = {
    ...pair("browDown", 0.12),
    ...pair("eyeSquint", 0.24),
    ...pair("eyeLookDown", 0.14),
    mouthShrugLower: 0.1,
    _neutral: 0.01,
  };
  expect(unitsAfter(resting)).toEqual({});
  const units = unitsAfter({
    jawOpen: 0.8,
    mouthLeft: 0.4,
    mouthSmileRight: 0.9,
    eyeLookOutLeft: 0.8,
    eyeLookInRight: 0.8,
  });
  expect(Object.keys(units).sort()).toEqual([
    "eyeLookInRight",
    "eyeLookOutLeft",
    "jawOpen",
    "mouthLeft",
    "mouthSmileRight",
  ]);
  for (const value of Object.values(units)) expect(value).toBeGreaterThan(0.85);
});

test("a blink shuts both eyes and a wink one, for as long as it lasts, while a downward look and narrow eyes stay open", () => {
  const lids = (...faces) => ["Left", "Right"].map((side) => unitsAfter(...faces)[`eyeBlink${side}`] ?? 0);
  const open = pair("eyeBlink", 0.04);
  const shut = { eyeBlinkLeft: 0.62, eyeBlinkRight: 0.5, ...pair("eyeSquint", 0.65), ...pair("eyeLookDown", 0.65) };
  expect(lids(open, shut, shut, shut, shut)).toEqual([1, 1]);
  expect(lids(open, { eyeBlinkLeft: 0.55, eyeBlinkRight: 0.05 })).toEqual([1, 0]);
  const lowered = { eyeBlinkLeft: 0.47, eyeBlinkRight: 0.36, ...pair("eyeSquint", 0.27), ...pair("eyeLookDown", 0.68) };
  expect(lids(open, lowered)).toEqual([0, 0]);
  expect(lids(pair("eyeBlink", 0.35))).toEqual([0, 0]);
  expect(lids(pair("eyeBlink", 0.35), pair("eyeBlink", 0.65))).toEqual([1, 1]);
  expect(lids(shut, open, open, shut)).toEqual([1, 1]);
});

test("a task that was not run sends nothing, and one that found nothing says so", () => {
  const sent = (tasks) =>
    solveAll([{ width: 640, height: 480, ...tasks }])[0].map(({ type, tracked }) => `${type} ${tracked}`);
  expect(sent({})).toEqual([]);
  expect(sent({ face: still.face })).toEqual(["face true"]);
  expect(sent({ pose: still.pose })).toEqual(["body true"]);
  expect(sent({ face: null, hands: [], pose: null })).toEqual(["hand false", "hand false", "body false", "face false"]);
});

test("a phone has the face and the head over the camera's arms, and neither's leaving pops", () => {
  const body = bodyWith({ right: "edge" });
  turn(0, 25, 0).toArray(body.rotations, 4 * JOINT.spine_mid);
  const { face, ...landmarks } = picture({ body });
  const head = Float32Array.from(turn(0, 25, 0).toArray());
  const phone = (until) => during(0, until, (at) => faceEvent(at, { jawOpen: 0.7 }, { head }));
  const nothing = { width: 640, height: 480 };
  const phoneLeaves = performAll([...held(landmarks, 40), ...held({ ...landmarks, face }, 40)], phone(1));
  const cameraLeaves = performAll([...held(landmarks, 30), ...held(nothing, 70)], phone(4));

  const together = phoneLeaves[28];
  expect(together.drivers).toMatchObject({ jaw: "phone", head: "phone", arm_right: "camera", hand_right: "camera" });
  expect(together.face[UNIT.jawOpen]).toBeCloseTo(0.7);
  // The phone sees the chest's turn in the head's, so it must not be added twice.
  expect(
    radToDeg(
      personIn(together.body)
        .turnOf("head")
        .angleTo(turn(0, 25, 0)),
    ),
  ).toBeLessThan(2);
  expect(phoneLeaves.at(-1).drivers.jaw).toBe("camera");
  expect(cameraLeaves.at(-1).body).toBeNull();

  for (const frames of [phoneLeaves.slice(15), cameraLeaves.slice(15)]) {
    const people = frames.flatMap((frame) => (frame.body ? personIn(frame.body) : []));
    const between = (measure) => largest(people.slice(1).map((person, i) => measure(person, people[i])));
    expect(between((a, b) => radToDeg(a.turnOf("head").angleTo(b.turnOf("head"))))).toBeLessThan(3);
    expect(between((a, b) => a.at("wrist_right").distanceTo(b.at("wrist_right")))).toBeLessThan(0.1);
    expect(largest(steps(frames.map((frame) => frame.face[UNIT.jawOpen])))).toBeLessThan(0.2);
  }
});
