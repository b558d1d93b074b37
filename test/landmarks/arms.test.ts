import { HAND_SHAPES, handShape } from "@mien/character";
import { FINGER_JOINTS, HAND_SIDES, JOINT } from "@mien/core";
import { SOLVER_HELLO } from "@mien/landmarks";
import { readIngestMessage } from "@mien/protocol";
import fc from "fast-check";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { ARM_POSES, bodyWith, gestures, standing } from "../support/arm-poses.ts";
import { largest, seeded } from "../support/performance.ts";
import { performAll, solveAll } from "../support/solved-landmarks.ts";
import { DESK, HALL, handPoints, held, MOUTH, personIn, picture, ROOM } from "./pictures.ts";

const { radToDeg, degToRad } = MathUtils;
const rotationOf = (rotations, joint) => new Quaternion().fromArray(rotations, 4 * joint);
const wristOf = ({ body }, side) => personIn(body).at(`wrist_${side}`);
const settled = (landmarks) => performAll(held(landmarks)).at(-1);
const both = (shape) => ({ left: handShape(shape, "left"), right: handShape(shape, "right") });
const turned = (body, joint, x, y, z) => {
  new Quaternion().setFromEuler(new Euler(...[x, y, z].map(degToRad))).toArray(body.rotations, 4 * JOINT[joint]);
  return body;
};
/** The furthest that a wrist goes in one frame, in metres. */
const largestStep = (frames, side) =>
  largest(frames.slice(1).map((frame, i) => wristOf(frame, side).distanceTo(wristOf(frames[i], side))));

describe("arms", () => {
  test.each(Object.keys(ARM_POSES))("the %s pose is found on its own side, and the other arm hangs", (name) => {
    for (const [side, other] of [HAND_SIDES, HAND_SIDES.toReversed()]) {
      const body = bodyWith({ [side]: name });
      const [found, real] = [settled(picture({ body })).body, body].map(personIn);
      for (const joint of [`wrist_${side}`, `elbow_${side}`, `wrist_${other}`])
        expect(found.at(joint).distanceTo(real.at(joint)), joint).toBeLessThan(0.06);
      expect(radToDeg(found.turnOf(`wrist_${side}`).angleTo(real.turnOf(`wrist_${side}`)))).toBeLessThan(15);
    }
  });

  test.each([
    ["at a desk", DESK],
    ["in a room", ROOM],
  ])("a hand at the chin or the chest lands there, %s", (_, view) => {
    const gapTo = (pose, joint, offset) => {
      const { body, hands } = settled(picture({ body: bodyWith({ right: pose }), hands: both("open"), view }));
      const person = personIn(body);
      return Math.min(
        ...handPoints(person, "right", hands.right).map((point) => point.distanceTo(person.at(joint, offset))),
      );
    };
    expect(gapTo("chin", "head", MOUTH)).toBeLessThan(0.04);
    expect(gapTo("chest", "spine_upper", [0, 0, 0.14])).toBeLessThan(0.04);
  });

  test("a hand at the mouth of someone with a long neck lands on the avatar's mouth, and not over its eyes", () => {
    const landmarks = picture({ body: bodyWith({ right: "chin" }) });
    const raise = (points, isRaised = () => true) =>
      points.map((point, i) => (isRaised(i) ? { ...point, y: point.y - 0.04 } : point));
    const taller = {
      ...landmarks,
      face: { scores: {}, points: raise(landmarks.face.points) },
      hands: landmarks.hands.map((hand) => ({ ...hand, points: raise(hand.points) })),
      pose: { ...landmarks.pose, points: raise(landmarks.pose.points, (i) => i < 11 || i === 16) },
    };
    expect(wristOf(settled(taller), "right").y).toBeCloseTo(wristOf(settled(landmarks), "right").y, 1.7);
  });

  test("the forearm takes half of the palm's turn", () => {
    const { rotations } = settled(picture({ body: bodyWith({ left: "raised" }) })).body;
    for (const joint of [JOINT.elbow_left, JOINT.wrist_left]) {
      const { x, w } = rotationOf(rotations, joint);
      expect(Math.abs(radToDeg(2 * Math.atan2(x, w)) - 40)).toBeLessThan(10);
    }
  });

  test("an arm that leaves the picture eases to rest, and eases back", () => {
    const up = picture({ body: bodyWith({ right: "edge" }), view: DESK });
    const frames = performAll([...held(up), ...held(picture({ body: standing(), view: DESK }), 60), ...held(up, 25)]);
    expect(wristOf(frames[74], "right").distanceTo(wristOf({ body: standing() }, "right"))).toBeLessThan(0.02);
    expect(frames[74].hands).toBeNull();
    expect(wristOf(frames.at(-1), "right").distanceTo(wristOf(frames[14], "right"))).toBeLessThan(0.02);
    expect(largestStep(frames, "right")).toBeLessThan(0.14);
  });

  const signing = gestures(
    [
      ["edge", "point"],
      ["chest", "open"],
      ["raised", "peace"],
      ["chin", "open"],
    ],
    30,
  );
  test.each([
    ["the pose at a sixth of the rate", ({ pose, ...rest }, i) => (i % 6 ? rest : { ...rest, pose }), 0.06],
    [
      "the hands at a third of it too",
      ({ pose, hands, ...rest }, i) => ({ ...rest, ...(i % 6 === 0 && { pose }), ...(i % 3 === 1 && { hands }) }),
      0.06,
    ],
    ["no face", ({ face, ...rest }) => rest, 0.06],
    ["no hand task", ({ hands, ...rest }) => rest, 0.07],
    ["no pose", ({ pose, ...rest }) => rest, 0.1],
    ["a pose that stops", ({ pose, ...rest }, i) => (i > 35 ? rest : { ...rest, pose }), 0.1],
    ["only hands, after one pose", ({ pose, face, ...rest }, i) => (i ? rest : { ...rest, pose }), 0.1],
  ])("arms are followed with %s", (_, thin, tolerance) => {
    const frames = performAll(signing.map((frame, i) => thin(picture(frame), i)));
    for (const [i, truth] of signing.entries())
      if (truth.isHeld) expect(wristOf(frames[i], "right").distanceTo(wristOf(truth, "right"))).toBeLessThan(tolerance);
    // The gestures themselves go 3.5 cm in a frame, once the body has eased in.
    expect(largestStep(frames.slice(15), "right")).toBeLessThan(0.06);
  });
});

describe("hands", () => {
  test.each(HAND_SHAPES)(
    "the %s shape comes out with its fingertips in place, from the palm and from behind",
    (shape) => {
      const person = personIn(standing());
      for (const pose of ["raised", "back"]) {
        const { hands } = settled(picture({ body: bodyWith({ left: pose, right: pose }), hands: both(shape) }));
        for (const side of HAND_SIDES) {
          const [found, real] = [hands[side], handShape(shape, side)].map((hand) => handPoints(person, side, hand));
          for (const tip of [4, 8, 12, 16, 20])
            expect(found[tip].distanceTo(real[tip]), `${pose} ${tip}`).toBeLessThan(0.025);
        }
      }
    },
  );

  const together = picture({
    body: bodyWith({ left: "chin", right: "chest" }),
    hands: { left: handShape("fist", "left"), right: handShape("open", "right") },
  });
  const curlOf = (hand) => radToDeg(rotationOf(hand, 7).angleTo(new Quaternion()));

  test("wrong labels, a changing order and dropped frames neither swap the hands nor make them flicker", () => {
    const random = seeded(7);
    const pictures = held(together, 90).map((landmarks, i) => {
      const hands = landmarks.hands
        .filter(() => i === 0 || random() > 0.4)
        .map((hand) => (i > 0 && random() < 0.3 ? mislabelled(hand) : hand));
      return { ...landmarks, hands: random() < 0.5 ? hands : hands.toReversed() };
    });
    for (const [left, right] of solveAll(pictures)) {
      expect(curlOf(left.rotations)).toBeGreaterThan(70);
      expect(curlOf(right.rotations)).toBeLessThan(20);
    }
  });

  /** With the wrong label the task also has the hand inside out. */
  function mislabelled({ points, world, side }) {
    const inverted = (list) => list.map((point) => ({ ...point, z: -point.z }));
    return { points: inverted(points), world: inverted(world), side: side === "left" ? "right" : "left", score: 0.8 };
  }

  test("a hidden hand keeps its shape and goes on with its arm, and relaxes if it stays hidden", () => {
    const moving = gestures(
      [
        ["edge", "fist"],
        ["chest", "fist"],
      ],
      20,
    );
    const pictures = moving.map((frame, i) => ({ ...picture(frame), ...(i >= 20 && { hands: [] }) }));
    const frames = performAll([...pictures, ...held(pictures.at(-1), 50)]);
    expect(curlOf(frames[39].hands.right)).toBeGreaterThan(70);
    expect(wristOf(frames[39], "right").distanceTo(wristOf(moving[39], "right"))).toBeLessThan(0.06);
    expect(frames.at(-1).hands).toBeNull();
  });

  test("a hand behind the other keeps its shape and its turn for as long as it is there, and stays behind", () => {
    const crossed = picture({ body: bodyWith({ left: "chin", right: "chin" }), hands: both("fist") });
    const hidden = { ...crossed, hands: crossed.hands.filter(({ side }) => side === "left") };
    const frames = performAll([...held(crossed), ...held(hidden, 90)]);
    const [before, after] = [frames[14], frames.at(-1)];
    expect(curlOf(after.hands.right)).toBeGreaterThan(70);
    const palmOf = ({ body }) => personIn(body).turnOf("wrist_right");
    expect(radToDeg(palmOf(after).angleTo(palmOf(before)))).toBeLessThan(10);
    expect(wristOf(after, "left").z - wristOf(after, "right").z).toBeGreaterThan(0.03);
  });

  test("an edge-on hand whose depth the task understates still has its fingers where the picture does", () => {
    const body = bodyWith({ right: "edge" });
    const bent = handShape("open", "right");
    const knuckle = new Quaternion().setFromAxisAngle(new Vector3(0, 0, 1), degToRad(60));
    for (const joint of [3, 6, 9, 12]) knuckle.toArray(bent, 4 * joint);
    const landmarks = picture({ body: turned(body, "wrist_right", 20, 0, 0), hands: { right: bent } });
    const flattened = (points) => points.map((point) => ({ ...point, z: 0.3 * point.z }));
    const hands = landmarks.hands.map((hand) => ({
      ...hand,
      points: flattened(hand.points),
      world: flattened(hand.world),
    }));
    const frame = settled({ ...landmarks, hands });
    const tipsOf = (body, hand) => {
      const points = handPoints(personIn(body), "right", hand);
      return [8, 12, 16, 20].map((tip) => points[tip].sub(points[0]).setZ(0));
    };
    const real = tipsOf(body, bent);
    expect(largest(tipsOf(frame.body, frame.hands.right).map((tip, i) => tip.distanceTo(real[i])))).toBeLessThan(0.03);
  });

  test("a hand that is found twice, in one frame only, or far from the performer drives nothing", () => {
    const landmarks = picture({ body: bodyWith({ right: "chest" }), view: DESK });
    const [hand] = landmarks.hands;
    const tracked = (pictures) =>
      new Set(
        solveAll(pictures)
          .flat()
          .flatMap(({ side, tracked }) => (side && tracked ? side : [])),
      );
    expect(tracked(held({ ...landmarks, hands: [hand, mislabelled(hand)] }))).toEqual(new Set(["right"]));
    const none = held({ ...landmarks, hands: [] });
    expect(tracked([...none, landmarks, ...none]).size).toBe(0);

    const far = picture({ body: standing(), view: HALL });
    const strangers = far.hands.map((own) => ({
      ...own,
      points: own.points.map((point) => ({ ...point, x: point.x + 0.35 })),
    }));
    expect(tracked(held({ ...far, hands: strangers })).size).toBe(0);
  });
});

describe("the trunk and the legs", () => {
  const legsOf = ({ body }) => [
    ...body.position,
    ...body.rotations.subarray(4 * JOINT.hip_left, 4 * JOINT.clavicle_left),
  ];

  test("a seated performer's legs stand still, in view or not, while the chest turns and tilts", () => {
    const seated = (turn) => {
      const body = turned(standing(), "spine_mid", 0, turn, turn / 2);
      for (const side of HAND_SIDES) turned(turned(body, `hip_${side}`, -85, 0, 0), `knee_${side}`, 85 + turn, 0, 0);
      return body;
    };
    for (const view of [DESK, HALL]) {
      const frames = performAll([0, 20].flatMap((turn) => held(picture({ body: seated(turn), view }), 20)));
      const [found, real] = [frames.at(-1).body, seated(20)].map((body) => personIn(body).turnOf("spine_upper"));
      expect(radToDeg(found.angleTo(real))).toBeLessThan(8);
      for (const frame of frames)
        expect(largest(legsOf(frame).map((value, i) => value - legsOf({ body: standing() })[i]))).toBeLessThan(0.005);
    }
  });

  test("a performer at a desk who leans toward the camera leans on the avatar", () => {
    const bodies = [standing(), turned(standing(), "spine_lower", 10, 0, 0)];
    const { body } = performAll(
      bodies.flatMap((pose) => held(picture({ body: pose, view: { ...DESK, distance: 0.75 } }), 25)),
    ).at(-1);
    const forward = personIn(body).at("head").z - personIn(bodies[0]).at("head").z;
    expect(forward).toBeGreaterThan(0.04);
    expect(forward).toBeLessThan(0.14);
  });

  test("someone who stands in full view lifts the same leg, and keeps the other on the floor", () => {
    const body = turned(turned(standing(), "hip_left", -60, 0, 15), "knee_left", 70, 0, 0);
    const frames = performAll([standing(), body].flatMap((pose) => held(picture({ body: pose, view: HALL }), 30)));
    const [found, real] = [frames.at(-1).body, body].map(personIn);
    for (const joint of ["knee_left", "ankle_left", "ankle_right"])
      expect(found.at(joint).distanceTo(real.at(joint)), joint).toBeLessThan(0.12);
    expect(found.at("ankle_right").y).toBeCloseTo(0.08, 2);
  });
});

test("whatever the landmarks, messages are valid, joints bend only as real ones can, and the next good frames are right", () => {
  const { hello } = readIngestMessage(SOLVER_HELLO);
  const good = picture({ body: bodyWith({ left: "raised", right: "chest" }) });
  const expected = settled(good);
  const spoilers = [
    (value, random) => value + 0.1 * (random() - 0.5),
    (_, random) => random(),
    () => 0.5,
    (value, random) => (random() < 0.01 ? Number.NaN : value),
    (value) => 1e9 * value,
  ];
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 1e9 }),
      fc.array(fc.constantFrom(...spoilers), { minLength: 3, maxLength: 8 }),
      (seed, picked) => {
        const random = seeded(seed);
        const bad = picked.map((spoil) => {
          const list = (points) =>
            points
              .map(({ x, y, z }) => ({ x: spoil(x, random), y: spoil(y, random), z: spoil(z, random) }))
              .slice(random() < 0.05 ? 3 : 0);
          const result = (found) =>
            random() < 0.3 ? found : { ...found, points: list(found.points), world: list(found.world ?? []) };
          return { ...good, face: result(good.face), pose: result(good.pose), hands: good.hands.map(result) };
        });
        const solved = solveAll([...bad, ...held(good, 60)]);
        for (const message of solved.slice(0, bad.length + 2).flat()) {
          readIngestMessage(message, hello);
          if (message.tracked && message.type === "body") expectRealElbows(message.rotations);
          if (message.tracked && message.type === "hand") expectRealFingers(message);
        }
        const { rotations } = solved.at(-1).find(({ type }) => type === "body");
        const body = { position: expected.body.position, rotations };
        expect(wristOf({ body }, "left").distanceTo(wristOf(expected, "left"))).toBeLessThan(0.05);
      },
    ),
    { numRuns: 15 },
  );
});

function expectRealElbows(rotations) {
  for (const [side, sign] of [
    ["left", 1],
    ["right", -1],
  ]) {
    const forearm = new Vector3(sign, 0, 0).applyQuaternion(rotationOf(rotations, JOINT[`elbow_${side}`]));
    // An elbow that eases from rest goes the shortest way, which is a little off its hinge.
    expect(Math.abs(forearm.y)).toBeLessThan(0.15);
    expect(forearm.z).toBeGreaterThan(0);
    expect(radToDeg(Math.acos(sign * forearm.x))).toBeLessThan(151);
  }
}

function expectRealFingers({ side, rotations }) {
  for (const [joint, { finger, parent }] of FINGER_JOINTS.entries()) {
    if (finger === "thumb" || parent < 0) continue;
    const { x, y, z, w } = rotationOf(rotations, joint);
    const curl = radToDeg(2 * Math.atan2(side === "left" ? -z : z, w));
    expect(Math.hypot(x, y)).toBeLessThan(1e-4);
    expect(curl).toBeGreaterThan(-0.01);
    expect(curl).toBeLessThan(105.01);
  }
}
