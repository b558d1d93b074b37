import { BodyMapper, createBody, faceToWeights, JOINT, LEG_LENGTH, REST_PELVIS_HEIGHT, UNIT } from "@mien/core";
import { DIALECTS } from "@mien/dialects";
import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import {
  degreesApart,
  headOf,
  oscBundle,
  oscMessage,
  oscPacket,
  vmcBone,
  vmcWeights,
} from "../../../../test/support/phone-packets.ts";

const STILL = new Quaternion();
const OK = oscMessage("/VMC/Ext/OK", "i", 1);

function receiver() {
  const decode = DIALECTS.vmc.createDecoder();
  return (...messages) => decode(oscBundle(messages.flat()));
}

const weightsOf = (weights) => faceToWeights(receiver()(vmcWeights(weights))[0].frame.units);

function mapBody({ frame }) {
  const body = createBody();
  new BodyMapper(DIALECTS.vmc.skeleton).map(body, frame);
  return { position: [...body.position], joint: (id) => body.rotations.subarray(4 * JOINT[id], 4 * JOINT[id] + 4) };
}

describe("expressions", () => {
  test("presets of either VRM version talk, blink, look and smile", () => {
    expect(weightsOf({ Blink_L: 1 })).toEqual({ eyeBlinkLeft: 1 });
    expect(weightsOf({ blinkRight: 0.5, BLINK: 0.75 })).toEqual({ eyeBlinkLeft: 0.75, eyeBlinkRight: 1 });
    expect(weightsOf({ LookLeft: 0.5 })).toEqual({ eyeLookOutLeft: 0.5, eyeLookInRight: 0.5 });
    expect(weightsOf({ A: 1 }).jawOpen).toBeGreaterThan(0.5);
    expect(weightsOf({ aa: 1 })).toEqual(weightsOf({ A: 1 }));
    expect(weightsOf({ Joy: 1 }).mouthSmileLeft).toBe(1);
  });

  test("presets that come with perfect sync do not double it, and moods still show", () => {
    expect(weightsOf({ eyeBlinkLeft: 0.5, JawOpen: 0.25, Blink: 1, A: 1 })).toEqual({
      eyeBlinkLeft: 0.5,
      jawOpen: 0.25,
    });
    expect(weightsOf({ JawOpen: 0.25, Fun: 1 }).mouthSmileRight).toBeGreaterThan(0.5);
  });

  test("ARKit names that never move leave the presets working", () => {
    expect(weightsOf({ EyeBlinkLeft: 0, Blink_L: 1 })).toEqual({ eyeBlinkLeft: 1 });
  });

  test("weights wait for Apply, and hold until they are set again", () => {
    const receive = receiver();
    const [value, apply] = vmcWeights({ JawOpen: 0.5 });
    expect(receive(value, OK)).toEqual([]);
    expect(faceToWeights(receive(apply)[0].frame.units)).toEqual({ jawOpen: 0.5 });
    expect(faceToWeights(receive(vmcWeights({ CheekPuff: 1 }))[0].frame.units)).toEqual({ jawOpen: 0.5, cheekPuff: 1 });
  });

  test("a VRM's 12 degrees are full gaze, until the sender shows a wider range, up to a real eye's", () => {
    const send = receiver();
    const gazeAt = (yaw) =>
      send(vmcBone("LeftEye", headOf({ yaw })), vmcWeights({ A: 0 }))[0].frame.units[UNIT.eyeLookOutLeft];
    expect([12, 3, 24, 12, 80, 17.5].map(gazeAt)).toEqual(
      [1, 0.25, 1, 0.5, 1, 0.5].map((gaze) => expect.closeTo(gaze, 4)),
    );
  });

  test("VSeeFace's brows move the brows, and a clip's prefix is no part of its name", () => {
    expect(weightsOf({ "Brows up": 1 })).toEqual({ browInnerUp: 1, browOuterUpLeft: 1, browOuterUpRight: 1 });
    expect(weightsOf({ "BlendShape.BROWS DOWN": 0.5 })).toEqual({ browDownLeft: 0.5, browDownRight: 0.5 });
    expect(weightsOf({ "BlendShape.Blink_L": 1 })).toEqual({ eyeBlinkLeft: 1 });
    expect(weightsOf({ "blendShape1.jawOpen": 0.5 })).toEqual({ jawOpen: 0.5 });
    expect(receiver()(vmcWeights({ "BlendShape.Blush": 1 }))[0].frame.extras).toEqual({ Blush: 1 });
  });

  test("eye bones give the gaze when no expression does", () => {
    const eyes = [vmcBone("LeftEye", headOf({ yaw: 6 })), vmcBone("RightEye", headOf({ yaw: 6 }))];
    const [{ frame }] = receiver()(eyes, vmcWeights({ A: 0 }));
    expect(faceToWeights(frame.units)).toEqual({ eyeLookOutLeft: 0.5, eyeLookInRight: 0.5 });
    expect(receiver()(eyes, vmcWeights({ EyeLookOutLeft: 0.25 }))[0].frame.units[UNIT.eyeLookOutLeft]).toBe(0.25);
  });

  test("OK with a tracking flag of 0 is a lost face", () => {
    const lost = oscMessage("/VMC/Ext/OK", "iiii", 1, 3, 0, 0);
    expect(receiver()(vmcWeights({ A: 1 }), lost)[0].frame.tracked).toBe(false);
  });

  test("a faulty message is skipped, and reported when it comes alone", () => {
    const faulty = oscMessage("/VMC/Ext/Blend/Val", "ss", "A", "wide");
    expect(receiver()(faulty, oscMessage("/VMC/Ext/Cam", "s", "x"), vmcWeights({ Blink: 1 }))).toHaveLength(1);
    expect(() => receiver()(faulty)).toThrow('"wide"');
  });
});

describe("bones", () => {
  const armDown = headOf({ roll: -70 });

  test("a skeleton that stays in its T-pose gives a head from neck and head together, and no body", () => {
    const bones = [vmcBone("Hips", STILL, [0, 1, 0]), vmcBone("LeftUpperArm", STILL)];
    const frames = receiver()(bones, vmcBone("Neck", headOf({ yaw: 10 })), vmcBone("Head", headOf({ yaw: 20 })), OK);
    expect(frames.map(({ type }) => type)).toEqual(["face"]);
    expect(degreesApart(frames[0].frame.head, headOf({ yaw: 30 }))).toBeLessThan(0.01);
  });

  test("root and hips place and turn the pelvis, and a limb keeps its side", () => {
    const root = vmcBone("root", headOf({ yaw: 90 }), [1, 0, 2]);
    const [body] = receiver()(root, vmcBone("Hips", STILL, [0, 0.9, 0.5]), vmcBone("LeftUpperArm", armDown), OK);
    const { position, joint } = mapBody(body);
    expect(position).toEqual([1.5, 0.9, 2].map((value) => expect.closeTo(value, 4)));
    expect(degreesApart(joint("pelvis"), headOf({ yaw: 90 }))).toBeLessThan(0.1);
    expect(degreesApart(joint("shoulder_left"), armDown)).toBeLessThan(0.1);
    expect(degreesApart(joint("shoulder_right"), STILL)).toBeLessThan(0.1);
  });

  test("a small model's hips are scaled by its legs, and hips at zero stand on the floor", () => {
    const legs = ["LeftLowerLeg", "LeftFoot"].map((name) => vmcBone(name, STILL, [0, -LEG_LENGTH / 4, 0]));
    const arm = vmcBone("LeftUpperArm", armDown);
    expect(mapBody(receiver()(vmcBone("Hips", STILL, [0, 0.45, 0]), legs, arm, OK)[0]).position[1]).toBeCloseTo(0.9);
    expect(mapBody(receiver()(vmcBone("Hips", STILL), arm, OK)[0]).position[1]).toBeCloseTo(REST_PELVIS_HEIGHT);
  });

  test("a model that rests with its arms down is read by where they point, and so is the next model", () => {
    const receive = receiver();
    const armOf = (degrees) => {
      const offset = new Vector3(0.25, 0, 0).applyQuaternion(headOf({ roll: degrees })).toArray();
      const lower = ["LeftLowerArm", "LeftHand"].map((name) => vmcBone(name, STILL, offset));
      const frames = Array.from({ length: 31 }, () =>
        receive(vmcBone("LeftUpperArm", headOf({ roll: -25 })), lower, OK),
      );
      return mapBody(frames.at(-1)[0]).joint;
    };
    expect(degreesApart(armOf(-45)("shoulder_left"), armDown)).toBeLessThan(0.1);
    expect(degreesApart(armOf(-45)("elbow_left"), STILL)).toBeLessThan(0.1);
    expect(degreesApart(armOf(0)("shoulder_left"), headOf({ roll: -25 }))).toBeLessThan(0.1);
  });

  test("with no end marker, a frame ends when a bone comes round again", () => {
    const decode = DIALECTS.vmc.createDecoder();
    const sent = [-10, -20, -30].flatMap((roll) => [vmcBone("Hips", STILL), vmcBone("LeftUpperArm", headOf({ roll }))]);
    const bodies = sent.flatMap((message) => decode(oscPacket(message)));
    expect(bodies.map((body) => Math.round(degreesApart(mapBody(body).joint("shoulder_left"), STILL)))).toEqual([
      10, 20,
    ]);
  });

  test("a body app that sends Apply with no expressions does not claim the face", () => {
    expect(receiver()(vmcBone("LeftUpperArm", armDown), vmcWeights({})).map(({ type }) => type)).toEqual(["body"]);
  });
});

describe("fingers", () => {
  const curl = (degrees) => headOf({ roll: -degrees });
  const hand = (degrees) => [vmcBone("LeftIndexProximal", curl(degrees)), vmcBone("RightIndexProximal", STILL), OK];
  const handsIn = (frames) => frames.filter(({ type }) => type === "hand").map(({ frame }) => frame);

  test("a hand that moves is read, and a glove alone claims neither the other hand nor the face", () => {
    const receive = receiver();
    receive(hand(0));
    const frames = receive(hand(60));
    expect(frames).toMatchObject([{ type: "hand", frame: { side: "left", tracked: true } }]);
    expect(degreesApart(frames[0].frame.rotations.subarray(12, 16), curl(60))).toBeLessThan(0.1);
  });

  test.each([0, 30])("fingers that are always at %i degrees drive no hand", (degrees) => {
    const receive = receiver();
    const frames = Array.from({ length: 100 }, (_, yaw) => receive(vmcBone("Head", headOf({ yaw })), hand(degrees)));
    expect(frames.flat().map(({ type }) => type)).toEqual(Array(100).fill("face"));
  });

  test("a gesture counts for as long as it is held, and the hand is let go once it is back in its first shape", () => {
    const receive = receiver();
    const counts = [15, 80, 15, 15].map(
      (degrees) => handsIn(Array.from({ length: 100 }, () => receive(hand(degrees))).flat()).length,
    );
    expect(counts).toEqual([0, 100, 60, 0]);
  });

  test("a gesture that is already held at the start shows at once, and for as long as it is held", () => {
    const receive = receiver();
    expect(handsIn(Array.from({ length: 100 }, () => receive(hand(70))).flat())).toHaveLength(100);
  });

  test("fingers that join a stream count at once, though they hold still", () => {
    const receive = receiver();
    for (let frame = 0; frame < 3; frame++) receive(vmcBone("Hips", STILL), OK);
    expect(handsIn(receive(vmcBone("Hips", STILL), hand(80)))).toMatchObject([{ side: "left" }]);
  });

  test.each([[["Proximal", "Intermediate", "Distal"]], [["Metacarpal", "Proximal", "Distal"]]])(
    "a thumb may be named %j",
    (names) => {
      const receive = receiver();
      const thumb = (step) => names.map((name, joint) => vmcBone(`LeftThumb${name}`, curl(step * (joint + 1))));
      receive(thumb(0), OK);
      const [{ rotations }] = handsIn(receive(thumb(10), OK));
      expect([0, 4, 8].map((at) => Math.round(degreesApart(rotations.subarray(at, at + 4), STILL)))).toEqual([
        10, 20, 30,
      ]);
    },
  );
});

describe("extras", () => {
  const extrasOf = (frames) => frames[0].frame.extras;

  test("are the names that are no unit or preset, and hold until they are set again", () => {
    const receive = receiver();
    const weights = { JawOpen: 0.5, Joy: 1, Neutral: 1, Blush: 0.5, Hat: 7, Tears: 0, ["x".repeat(65)]: 1 };
    expect(extrasOf(receive(vmcWeights(weights)))).toEqual({ Blush: 0.5, Hat: 1 });
    expect(extrasOf(receive(vmcWeights({ Hat: 0 })))).toEqual({ Blush: 0.5 });
    expect(extrasOf(receive(vmcWeights({ Blush: 0 })))).toBeNull();
  });

  test("that stay at zero do not make a body app claim the face", () => {
    expect(receiver()(vmcWeights({ Blush: 0, Neutral: 1 }))).toEqual([]);
  });

  test("stop at 256, and one that ends makes room", () => {
    const receive = receiver();
    const many = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`e${index}`, 1]));
    expect(Object.keys(extrasOf(receive(vmcWeights(many))))).toHaveLength(256);
    expect(extrasOf(receive(vmcWeights({ e0: 0, late: 1 })))).toHaveProperty("late", 1);
  });
});
