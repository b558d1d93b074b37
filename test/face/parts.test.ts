import {
  bodyToSource,
  CANONICAL_SKELETON,
  createBody,
  createHand,
  FACE_REGIONS,
  JOINT,
  restingHand,
  UNIT,
} from "@mien/core";
import { layerOptionsSchema } from "@mien/settings";
import { describe, expect, test } from "vitest";
import {
  during,
  faceEvent,
  faceLayer,
  largest,
  layerEvent,
  performLog,
  seeded,
  settingsEvent,
  steps,
  ticks,
} from "../support/performance.ts";

const described = (source, fields = {}, at = -1) => ({
  type: "source",
  at,
  performer: "main",
  source,
  name: source,
  swapSides: false,
  skeleton: null,
  ...fields,
});
const faces = (source, start, end, weights, fields = {}) =>
  during(start, end, (at) => faceEvent(at, weights, { source, ...fields }));
const about = (axis, radians) =>
  [0, 1, 2].map((i) => (i === axis ? Math.sin(radians / 2) : 0)).concat(Math.cos(radians / 2));

const INDEX = 4 * 3;
function hand(curl) {
  const rotations = createHand();
  rotations.set(about(2, -curl), INDEX);
  return rotations;
}
const curlOf = (rotations) => -2 * Math.asin(rotations[INDEX + 2]);
const handEvent = (at, curl, { source = "glove", side = "left", tracked = true } = {}) => ({
  type: "hand",
  at,
  performer: "main",
  source,
  frame: { t: at, tracked, side, rotations: hand(curl) },
});

function bodies(source, start, end, radians) {
  const body = createBody();
  for (const joint of ["elbow_left", "elbow_right", "spine_mid", "head"])
    body.rotations.set(about(1, radians), 4 * JOINT[joint]);
  return during(start, end, (at) => ({
    type: "body",
    at,
    performer: "main",
    source,
    frame: { t: at, tracked: true, ...bodyToSource(body) },
  }));
}
const turnOf = ({ body }, joint) => 2 * Math.asin(body.rotations[4 * JOINT[joint] + 1]);

const at = (frames, t) => frames.findLast((frame) => frame.t <= t);
const jaw = ({ face }) => face[UNIT.jawOpen];
const brow = ({ face }) => face[UNIT.browInnerUp];
const run = (...events) => performLog([...events.flat(), ...ticks(0, 8)]);

describe("the choice of source", () => {
  test("is a phone before a camera before a voice, whichever came first, and each change is eased", () => {
    const frames = run(
      described("voice", { kind: "voice" }),
      described("camera", { kind: "camera" }),
      faces("voice", 0, 6, { jawOpen: 0.1 }),
      faces("camera", 1.001, 5, { jawOpen: 0.5 }),
      faces("phone", 2.002, 3, { jawOpen: 0.9 }),
    );
    const times = [0.9, 1.9, 2.9, 3.9, 5.9];
    expect(times.map((t) => at(frames, t).drivers.jaw)).toEqual(["voice", "camera", "phone", "camera", "voice"]);
    expect(times.map((t) => jaw(at(frames, t)))).toEqual(
      [0.1, 0.5, 0.9, 0.5, 0.1].map((value) => expect.closeTo(value, 3)),
    );
    expect(largest(steps(frames.map(jaw)))).toBeLessThan(0.06);
    expect(Math.min(...frames.filter(({ t }) => t < 6).map(jaw))).toBeCloseTo(0.1, 3);
  });

  test("gives a source its chosen parts first and no others, at one frame for each of the phone's packets", () => {
    const frames = run(
      described("lips", { kind: "voice", parts: ["mouth", "jaw"] }),
      faces("lips", 0.007, 6, { jawOpen: 0.2, browInnerUp: 0.2 }),
      faces("phone", 1, 3, { jawOpen: 0.9, browInnerUp: 0.9 }),
    );
    expect([jaw(at(frames, 2)), brow(at(frames, 2))]).toEqual([expect.closeTo(0.2), expect.closeTo(0.9)]);
    expect(at(frames, 2).drivers).toMatchObject({ jaw: "lips", mouth: "lips", brow: "phone", eye: "phone" });
    expect(at(frames, 2).source[UNIT.jawOpen]).toBeCloseTo(0.2);
    expect(frames.filter(({ t }) => t > 1.495 && t < 2.495).map(({ cause }) => cause.source)).toEqual(
      Array(60).fill("phone"),
    );
    expect([jaw(at(frames, 5)), brow(at(frames, 5))]).toEqual([expect.closeTo(0.2), 0]);
    expect(largest(frames.filter(({ t }) => t > 4).map(({ face }) => face[UNIT.eyeBlinkLeft]))).toBeGreaterThan(0.9);
  });

  test("leaves every part with a phone that loses the face for a moment, and moves on from one that stays lost", () => {
    const head = Float32Array.from(about(1, 0.3));
    const frames = run(
      faces("first", 0, 1, { jawOpen: 0.9 }, { head }),
      faces("first", 1, 1.1, {}, { tracked: false }),
      faces("first", 1.1, 2, { jawOpen: 0.9 }, { head }),
      faces("first", 2, 6, {}, { tracked: false }),
      faces("second", 0.005, 6, { jawOpen: 0.3 }, { head }),
    );
    expect(frames.filter(({ t }) => t < 2).flatMap(({ drivers }) => Object.values(drivers))).not.toContain("second");
    expect(at(frames, 3).drivers).toMatchObject({ jaw: "second", head: "second" });
  });

  test("gives a part that two sources were given to the later, and back to a phone when neither has it", () => {
    const frames = run(
      [described("a", { parts: ["jaw"] }), described("b", { parts: ["jaw"] }, 2)],
      ["a", "b"].map((source) => described(source, { parts: null }, 3)),
      ["phone", "a", "b"].flatMap((source, k) => faces(source, k / 2, 6, {})),
    );
    expect([1.9, 2.9, 3.9].map((t) => at(frames, t).drivers.jaw)).toEqual(["a", "b", "phone"]);
  });

  test("does not wait for a source that has ended", () => {
    const ended = { type: "end", at: 0.999, performer: "main", source: "first" };
    const frames = performLog(
      [...faces("first", 0, 1, { jawOpen: 1 }), ended, ...faces("second", 1, 2, { jawOpen: 0.5 })],
      { raw: true },
    );
    expect(frames.map(jaw)).toEqual([...Array(60).fill(1), ...Array(60).fill(0.5)]);
  });

  test("follows what a take's state says of who had which part, whoever is heard first", () => {
    const holding = { type: "prefer", at: -0.01, performer: "main", source: "first", parts: [...FACE_REGIONS] };
    const frames = run(holding, faces("second", 0, 2, { jawOpen: 0.3 }), faces("first", 0.01, 2, { jawOpen: 0.9 }));
    expect(at(frames, 1).drivers).toMatchObject({ jaw: "first", brow: "first" });
    expect(frames.map(({ drivers }) => drivers.jaw)).not.toContain("second");
  });

  test("takes each limb of a body from its own source, and rests those that nothing drives", () => {
    const skeleton = CANONICAL_SKELETON;
    const frames = run(
      described("suit", { skeleton }),
      described("sleeve", { skeleton, parts: ["arm_left"] }),
      bodies("suit", 0, 3, 0.2),
      bodies("sleeve", 1.005, 6, -1),
    );
    const turns = (t) => ["elbow_left", "elbow_right", "spine_mid"].map((joint) => turnOf(at(frames, t), joint));
    expect(turns(0.9)).toEqual([0.2, 0.2, 0.2].map((value) => expect.closeTo(value, 2)));
    expect(turns(2.5)).toEqual([-1, 0.2, 0.2].map((value) => expect.closeTo(value, 2)));
    expect(turns(5)).toEqual([-1, 0.28, 0].map((value) => expect.closeTo(value, 1)));
    expect(largest(steps(frames.filter(({ body }) => body).map((frame) => turnOf(frame, "elbow_left"))))).toBeLessThan(
      0.09,
    );
  });

  test("gives the head to a face tracker, unless the user gave it to a body", () => {
    const log = (parts) =>
      run(
        described("suit", { skeleton: CANONICAL_SKELETON, parts }),
        bodies("suit", 0, 3, 0.3),
        faces("phone", 0.005, 3, {}, { head: Float32Array.from(about(1, -0.6)) }),
      );
    expect([at(log(null), 2).drivers.head, turnOf(at(log(null), 2), "head")]).toEqual(["phone", expect.closeTo(-0.2)]);
    const chosen = at(log(["body", "head"]), 2);
    expect([chosen.drivers.head, chosen.head, turnOf(chosen, "head")]).toEqual(["suit", null, expect.closeTo(0.3)]);
  });

  test("never shows a jump or a stray value, however sources come and go", () => {
    for (let seed = 1; seed <= 25; seed++) {
      const random = seeded(7919 * seed);
      const sources = ["a", "b", "c", "d"].flatMap((source) => {
        const start = 0.1 + 2 * random();
        const fields = {
          kind: ["phone", "camera", "voice"][Math.floor(3 * random())],
          parts: random() < 0.3 ? ["jaw"] : null,
        };
        const weights = { jawOpen: random() };
        return [
          described(source, fields),
          ...faces(source, start, start + 2 * random(), weights),
          ...faces(source, 4 + random(), 6, weights),
        ];
      });
      const frames = run(sources);
      expect(Math.min(...steps(frames.map(({ t }) => t)))).toBeGreaterThan(0);
      const speeds = frames
        .slice(1)
        .map((frame, i) => (jaw(frame) - jaw(frames[i])) / Math.max(frame.cause.at - frames[i].cause.at, 1 / 60));
      expect(largest(speeds), `seed ${seed}`).toBeLessThan(9);
    }
  });
});

describe("calibrations", () => {
  const measured = (source, jawOpen) => ({ source, neutral: { jawOpen } });
  const jawWith = (face, source, ...others) =>
    jaw(at(run(settingsEvent({ face }), others, faces(source, 0, 1, { jawOpen: 0.6 })), 0.9));

  test("are each source's own", () => {
    const face = { calibration: measured("websocket:a", 0.2), otherCalibrations: [measured("websocket:b", 0.5)] };
    expect(["a", "b", "c"].map((device) => jawWith(face, `websocket:${device}`))).toEqual(
      [0.5, 0.2, 0.6].map((value) => expect.closeTo(value)),
    );
  });

  test("that name no source serve every phone, and no camera", () => {
    const face = { calibration: measured(undefined, 0.2) };
    expect(jawWith(face, "websocket:a")).toBeCloseTo(0.5);
    expect(jawWith(face, "websocket:a", described("websocket:a", { kind: "camera" }))).toBeCloseTo(0.6);
  });

  test("follow an app to a new address, but not to a second phone beside it", () => {
    const face = { calibration: measured("livelink:10.0.0.2", 0.2) };
    expect(jawWith(face, "livelink:10.0.0.3")).toBeCloseTo(0.5);
    expect(jawWith(face, "livelink:10.0.0.3", described("livelink:10.0.0.2"))).toBeCloseTo(0.6);
    expect(jawWith(face, "facecap:10.0.0.2")).toBeCloseTo(0.6);
  });
});

describe("hands", () => {
  test("are absent until driven, ease in from rest and back, and leave the face and body alone", () => {
    const frames = run(
      settingsEvent({}),
      during(1, 3, (t) => handEvent(t, 1.4)),
    );
    expect([at(frames, 0.5).hands, at(frames, 5).hands]).toEqual([null, null]);
    expect(at(frames, 2)).toMatchObject({
      body: null,
      hands: { right: null },
      tracking: { face: "none", body: "none" },
    });
    expect(curlOf(at(frames, 2).hands.left)).toBeCloseTo(1.4);
    expect(largest(steps(frames.map(({ hands }) => curlOf(hands?.left ?? restingHand("left")))))).toBeLessThan(0.2);
  });

  test("from a slower tracker move evenly between a face's frames", () => {
    const frames = run(
      settingsEvent({ body: { smoothing: 0 } }),
      faces("phone", 0, 3, {}),
      during(0.005, 3, (t) => handEvent(t, t / 2), 24),
    );
    const moves = steps(frames.filter(({ t }) => t > 2 && t < 2.9).map(({ hands }) => curlOf(hands.left)));
    expect(moves).toEqual(moves.map(() => expect.closeTo(1 / 120, 3)));
  });

  test("are steadied", () => {
    const random = seeded(5);
    const frames = run(during(0, 3, (t) => handEvent(t, 1 + 0.05 * (random() - 0.5)))).filter(
      ({ t }) => t > 1 && t < 2.9,
    );
    const shake = (read) => largest(steps(frames.map(read)));
    expect(shake(({ hands }) => curlOf(hands.left))).toBeLessThan(
      shake(({ cause }) => curlOf(cause.frame.rotations)) / 3,
    );
  });

  test.each([
    ["the mirror", settingsEvent({ mirror: true })],
    ["a source's swapped sides", described("glove", { swapSides: true })],
  ])("change sides, and still close toward the palm, under %s", (_, event) => {
    const { hands } = at(
      run(
        event,
        during(0, 1, (t) => handEvent(t, 1)),
      ),
      0.9,
    );
    expect([hands.left, curlOf(hands.right)]).toEqual([null, expect.closeTo(-1)]);
  });

  test("take a pose's fingers over live ones or none, within its mask", () => {
    const fingers = { index_1: about(2, -1.5) };
    const pose = { joints: {}, hands: { left: fingers, right: fingers } };
    const layer = (options) =>
      layerEvent(0, {
        kind: "pose",
        name: "hook",
        pose,
        ...layerOptionsSchema.parse({ mode: "override", ...options }),
      });
    const alone = at(run(layer({})), 1);
    expect([curlOf(alone.hands.left), alone.body]).toEqual([expect.closeTo(1.5), null]);
    expect(alone.hands.left.subarray(INDEX + 4)).toEqual(restingHand("left").subarray(INDEX + 4));
    expect(curlOf(at(run(layer({ mode: "add" })), 1).hands.left)).toBeCloseTo(1.5);
    const { hands } = at(
      run(
        layer({ weight: 0.5, mask: ["HAND_LEFT"] }),
        during(0, 2, (t) => handEvent(t, 0.5)),
      ),
      1,
    );
    expect([curlOf(hands.left), hands.right]).toEqual([expect.closeTo(1), null]);
    expect(
      at(run(layer({}), { type: "release", at: 1, performer: "main", name: "hook", fade: null }), 2).hands,
    ).toBeNull();
  });
});

describe("extras", () => {
  const layer = (time, name, extras, options) => layerEvent(time, { ...faceLayer(name, {}, options), extras });

  test("come from the source that has any, beside another's face, and fade when it stops", () => {
    const frames = run(faces("phone", 0, 6, { jawOpen: 0.5 }), faces("deck", 1, 3, {}, { extras: { blush: 0.8 } }));
    expect([at(frames, 2).extras, jaw(at(frames, 2))]).toEqual([{ blush: 0.8 }, 0.5]);
    expect([at(frames, 0.5).extras, at(frames, 5).extras]).toEqual([null, null]);
    expect(largest(steps(frames.map(({ extras }) => extras?.blush ?? 0)))).toBeLessThan(0.11);
  });

  test("blend like face units, by any name", () => {
    const frames = run(
      faces("phone", 0, 6, {}, { extras: { blush: 0.5, hat: 1, tail: 0.25 } }),
      layer(1, "shy", { blush: 0.8, constructor: 1 }, { weight: 0.5 }),
      layer(1, "bare", { hat: 0 }, { mode: "override" }),
      layer(1, "masked", { tears: 1 }, { mask: ["mouth"] }),
      layer(3, "shy", { blush: 1 }),
    );
    expect(at(frames, 2).extras).toEqual({ blush: expect.closeTo(0.9), constructor: 0.5, tail: 0.25 });
    expect(at(frames, 1.1).extras.hat).toBeCloseTo(0.5, 0);
    expect(at(frames, 4).extras).toEqual({ blush: 1, tail: 0.25 });
  });

  test("stay within 256, and those of layers come first", () => {
    const extras = Object.fromEntries(Array.from({ length: 256 }, (_, i) => [`sent ${i}`, 1]));
    const shown = at(run(faces("phone", 0, 1, {}, { extras }), layer(0, "shy", { blush: 1 })), 0.9).extras;
    expect([Object.keys(shown).length, shown.blush]).toEqual([256, 1]);
  });

  test("that name a side change sides in the mirror", () => {
    const frames = run(
      settingsEvent({ mirror: true }),
      faces("phone", 0, 1, {}, { extras: { earLeft: 1, horn_R: 0.5, COOL: 1 } }),
    );
    expect(at(frames, 0.9).extras).toEqual({ earRight: 1, horn_L: 0.5, COOL: 1 });
  });
});

test("a playback brings its hands and extras, but for those that stay live", () => {
  const played = {
    ...at(run(settingsEvent({})), 0.5),
    hands: { left: hand(0.2), right: hand(0.3) },
    extras: { played: 1 },
  };
  const live = [faces("phone", 0, 2, {}, { extras: { live: 1 } }), during(0, 2, (t) => handEvent(t, 1))];
  const shown = (parts) =>
    at(run(...live, { type: "playback", at: 1, performer: "main", frame: played, live: parts }), 1.5);
  expect(shown([])).toMatchObject({ hands: played.hands, extras: { played: 1 } });
  const { hands, extras } = shown(["HAND_LEFT", "extras"]);
  expect([curlOf(hands.left), curlOf(hands.right), extras]).toEqual([
    expect.closeTo(1),
    expect.closeTo(0.3),
    { live: 1 },
  ]);
});

test("a layer that is set again while it fades out goes on top, without a jump", () => {
  const override = (time, name, jawOpen) =>
    layerEvent(time, faceLayer(name, { jawOpen }, { mode: "override", fade: 1 }));
  const release = { type: "release", at: 2, performer: "main", name: "open", fade: null };
  const frames = run(override(0, "open", 1), override(0, "shut", 0.1), release, override(2.2, "open", 1));
  expect([jaw(at(frames, 1.5)), jaw(at(frames, 4))]).toEqual([expect.closeTo(0.1), 1]);
  expect(largest(steps(frames.map(jaw)))).toBeLessThan(0.05);
});

test("a slow camera's picture makes one frame, with all its parts", () => {
  const from = { performer: "main", source: "camera" };
  const pictures = Array.from({ length: 10 }, (_, i) => i / 10).flatMap((t) => [
    { type: "hand", at: t, ...from, frame: { t, tracked: true, side: "right", rotations: hand(t) } },
    faceEvent(t, { jawOpen: t }, from),
  ]);
  const frames = performLog([described("camera", { kind: "camera" }), ...pictures], { raw: true });
  const later = frames.filter(({ t }) => t > 0.05);
  expect(later.map(({ cause }) => cause.type)).toEqual(Array(9).fill("face"));
  expect(later.at(-1).hands.right).toEqual(hand(0.9));
});
