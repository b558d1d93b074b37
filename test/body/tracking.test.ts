import { bodyToSource, CANONICAL_SKELETON, headingOf, JOINT } from "@mien/core";
import fc from "fast-check";
import { MathUtils } from "three";
import { describe, expect, test } from "vitest";
import { clipEvents, jointPositions, limbDirections, loadCmuClip } from "../support/body-clips.ts";
import { asArkit, bodiesApart, bodyEvent, bodyWith, degreesBetween, rotationOf, turn } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { during, largest, performLog, seeded, settingsEvent, steps, ticks } from "../support/performance.ts";

const withElbow = (degrees) => bodyWith({ elbow_left: turn(0, -degrees) });
const elbowOf = ({ body }) => degreesBetween(rotationOf(body, "elbow_left"), turn(0));
const headingIn = ({ body }) => MathUtils.radToDeg(headingOf(body.rotations, 4 * JOINT.pelvis));
const phone = (seconds, make, fps = 60) =>
  during(0, seconds, (t, index) => bodyEvent(t, asArkit(make(t, index), t)), fps);

describe("smoothing", () => {
  const noisy = () => {
    const random = seeded(3);
    return phone(3, () => withElbow(60 + 2 * (random() - 0.5)));
  };
  const jitter = (frames) => largest(steps(frames.slice(30).map(elbowOf)));

  test("jitter at rest shrinks to under a third, and stays when smoothing is off", () => {
    const raw = jitter(performLog(noisy(), { raw: true }));
    expect(jitter(performLog(noisy()))).toBeLessThan(raw / 3);
    expect(jitter(performLog(noisy(), { raw: true, smooth: true }))).toBeLessThan(raw / 3);
    expect(jitter(performLog([settingsEvent({ body: { smoothing: 0 } }), ...noisy()]))).toBeCloseTo(raw, 1);
  });

  test.each([30, 60, 120])("at %d Hz a steady swing is followed within 15 ms", (fps) => {
    const frames = performLog(phone(1, (t) => withElbow(120 * t), fps));
    expect((120 * frames.at(-1).t - elbowOf(frames.at(-1))) / 120).toBeLessThan(0.015);
  });

  test("a punch is not taken for a snap", () => {
    const punch = (t) => 130 * MathUtils.smoothstep(t, 0.5, 0.65);
    const frames = performLog(phone(1, (t) => withElbow(punch(t))));
    expect(largest(frames.map((frame) => elbowOf(frame) - punch(frame.t)))).toBeLessThan(8);
  });

  test.each([1, 2])("a snap of 30° that lasts for %d frames never shows", (length) => {
    const frames = performLog(phone(1, (_, index) => withElbow(index >= 30 && index < 30 + length ? 70 : 40)));
    expect(largest(frames.map((frame) => elbowOf(frame) - 40))).toBeLessThan(0.5);
  });

  test("an arm that flips about its own length in mid-swing keeps swinging, and untwists gradually", () => {
    const arm = (t) => bodyWith({ shoulder_left: turn(0, 0, 90 - 300 * t).multiply(turn(t < 0.3 ? 0 : 170)) });
    const frames = performLog(phone(0.9, arm)).slice(10);
    const strayed = ({ t, body }) => degreesBetween(limbDirections(body)[0], limbDirections(arm(t))[0]);
    expect(largest(frames.map(strayed))).toBeLessThan(4);
    expect(largest(frames.slice(1).map(({ body }, i) => bodiesApart(body, frames[i].body)))).toBeLessThan(30);
    expect(bodiesApart(frames.at(-1).body, arm(frames.at(-1).t))).toBeLessThan(4);
  });

  test("a snap of the anchor that lasts is glided over", () => {
    const headings = performLog(phone(1.5, (t) => bodyWith({ pelvis: turn(0, t < 0.5 ? 0 : 52) }))).map(headingIn);
    expect(largest(steps(headings))).toBeLessThan(6);
    expect(headings.at(-1)).toBeCloseTo(52, 0);
  });

  test("a sender's quaternions may change sign from frame to frame", () => {
    const events = phone(1, (t) => withElbow(90 * t));
    const flipped = events.map((event, index) => ({
      ...event,
      frame: { ...event.frame, rotations: event.frame.rotations.map((value) => (index % 2 ? -value : value)) },
    }));
    expect(bodiesApart(performLog(flipped).at(-1).body, performLog(events).at(-1).body)).toBeLessThan(0.1);
  });
});

describeWith(["data"], "smoothing a real dance", () => {
  test("limbs stay within 10° of it, except just after the file itself leaps by over 2,000° a second", async () => {
    const clip = await loadCmuClip("cmu-05_06-dance.bvh");
    const shown = performLog(clipEvents(clip), { raw: true, smooth: true }).map(({ body }) => limbDirections(body));
    const leaptAt = clip.directions[0].map(() => Number.NEGATIVE_INFINITY);
    const errors = clip.directions.slice(1).flatMap((limbs, before) =>
      limbs.flatMap((direction, limb) => {
        if (degreesBetween(direction, clip.directions[before][limb]) > 2000 / 120) leaptAt[limb] = before;
        return before - leaptAt[limb] < 0.25 * 120 ? [] : degreesBetween(direction, shown[before + 1][limb]);
      }),
    );
    expect(errors.length).toBeGreaterThan(0.95 * 8 * shown.length);
    expect(largest(errors)).toBeLessThan(10);
  });
});

describe("placement", () => {
  const distance = ({ body }) => Math.hypot(body.position[0], body.position[2]);

  test("junk first frames never show, and do not set the origin or the floor", () => {
    const junk = () => bodyWith({ pelvis: turn(70, 150), knee_left: turn(120) }, [4, 3, -2]);
    const frames = performLog([
      settingsEvent({}),
      ...ticks(-0.2, 0),
      ...phone(1.5, (_, index) => (index < 3 ? junk() : bodyWith())),
    ]);
    for (const frame of frames.filter(({ body }) => body)) {
      expect(distance(frame)).toBeLessThan(0.01);
      expect(jointPositions(frame.body).ankle_left.y).toBeCloseTo(0.08, 2);
      expect(Math.abs(headingIn(frame))).toBeLessThan(0.1);
    }
    expect(bodiesApart(frames.at(-1).body, bodyWith())).toBeLessThan(1);
  });

  test("when the tracker leaps to a place metres away, the performer stays", () => {
    const events = phone(2, (t) => bodyWith({}, t < 1 ? [0, 1, 0] : [2, 1.4, 1]));
    const frames = performLog([settingsEvent({ body: { footLock: false } }), ...events]);
    expect(largest(frames.map(distance))).toBeLessThan(0.01);
    expect(largest(steps(frames.map(({ body }) => body.position[1])))).toBeLessThan(0.001);
  });

  test("someone who starts with their back to the phone faces the audience once they turn round", () => {
    const frames = performLog(
      phone(3, (t) => bodyWith({ pelvis: turn(0, 170 * (1 - MathUtils.smoothstep(t, 1, 2))) })),
    );
    expect(headingIn(frames[30])).toBeCloseTo(170, 0);
    expect(headingIn(frames.at(-1))).toBeCloseTo(0, 0);
  });

  test("a phone that was turned after its app started is still the audience, except under raw", () => {
    const events = during(0, 1, (t) => bodyEvent(t, asArkit(bodyWith({ pelvis: turn(0, -90) }), t, [3, -1, 0])));
    expect(headingIn(performLog(events).at(-1))).toBeCloseTo(0, 0);
    expect(headingIn(performLog(events, { raw: true }).at(-1))).toBeCloseTo(-90, 0);
  });

  test("an anchor that travels under motionless legs takes the body along in the end", () => {
    const frames = performLog(phone(6, (t) => bodyWith({}, [0.5 * t, 1, 0])));
    expect(frames.at(-1).body.position[0]).toBeGreaterThan(2);
  });

  test("a source that knows its floor keeps its positions", () => {
    const bodies = during(0, 1, (t) =>
      bodyWith({ pelvis: turn(10, 140), knee_left: turn(50 * t) }, [3 + t, 2 - t, -5]),
    );
    const frames = bodies.map((body, index) => ({ t: index / 60, tracked: true, ...bodyToSource(body) }));
    const performed = performLog(clipEvents({ skeleton: CANONICAL_SKELETON, frames }), { raw: true });
    for (const [index, { body }] of performed.entries()) {
      expect([...body.position]).toEqual([...bodies[index].position].map((value) => expect.closeTo(value, 4)));
      expect(bodiesApart(body, bodies[index])).toBeLessThan(0.01);
    }
  });
});

test("a side swap gives the body's reflection", () => {
  const source = {
    type: "source",
    at: -1,
    performer: "main",
    source: "body",
    name: "",
    swapSides: true,
    skeleton: null,
  };
  const { body } = performLog([source, ...phone(0.1, () => withElbow(50))], { raw: true }).at(-1);
  expect(degreesBetween(rotationOf(body, "elbow_right"), turn(0, 50))).toBeLessThan(0.1);
  expect(elbowOf({ body })).toBeLessThan(0.1);
});

test("a sender at three frames a second is shown", () => {
  const frames = performLog([settingsEvent({}), ...ticks(-0.1, 3), ...phone(3, () => withElbow(50), 3)]);
  expect(elbowOf(frames.at(-1))).toBeCloseTo(50, 0);
});

test("a frame that does not fit the skeleton counts as untracked", () => {
  const [frame] = performLog([bodyEvent(0, { t: 0, tracked: true, anchor: null, rotations: new Float32Array(96) })]);
  expect(frame).toMatchObject({ tracking: { body: "lost" }, body: null });
});

test("whatever a sender does, every body is finite and its rotations are whole", () => {
  const packet = fc.record({
    wait: fc.constantFrom(1e-6, 1 / 60, 1 / 60, 1 / 60, 0.2, 2),
    clockJump: fc.constantFrom(0, 0, 0, 0, -50, 1e6),
    tracked: fc.boolean(),
    reach: fc.constantFrom(0, 0.01, 1, 3e38),
    seed: fc.integer({ min: 1, max: 1e9 }),
  });
  fc.assert(
    fc.property(fc.array(packet, { minLength: 20, maxLength: 40 }), (packets) => {
      let [at, t] = [0, 0];
      const events = packets.map(({ wait, clockJump, tracked, reach, seed }) => {
        const random = seeded(seed);
        const quaternion = () => turn(360 * random(), 360 * random(), 360 * random()).toArray();
        const anchor = Float32Array.of(reach * random(), reach * random(), -reach * random(), ...quaternion());
        const rotations = Float32Array.from(Array.from({ length: 91 }, quaternion).flat());
        at += wait;
        t += wait + clockJump;
        return bodyEvent(at, { t, tracked: tracked || seed % 2 === 0, anchor, rotations });
      });
      for (const { body } of performLog(events).filter(({ body }) => body)) {
        expect(body.position.every(Number.isFinite)).toBe(true);
        const lengths = Object.values(JOINT).map((joint) =>
          Math.hypot(...body.rotations.subarray(4 * joint, 4 * joint + 4)),
        );
        expect(lengths.every((length) => Math.abs(length - 1) < 1e-3)).toBe(true);
      }
    }),
    { numRuns: 40 },
  );
});
