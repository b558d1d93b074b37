import { Playout } from "@mien/client";
import {
  bodyToSource,
  CANONICAL_SKELETON,
  createBody,
  createHand,
  JOINT,
  restingBody,
  restingHand,
  UNIT,
} from "@mien/core";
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

const FROM = { performer: "main", source: "camera" };
const END = 11;
const [ELBOW, INDEX] = [4 * JOINT.elbow_right, 4 * 3];
const bendOf = (rotations, start) => 2 * Math.acos(Math.min(Math.abs(rotations[start + 3]), 1));

/** Takes the newest of 30 pictures a second whenever it has done with the last, which takes `work` seconds. */
function camera(end, [least, most], random, { hasFace = (_) => true, bendAt = (_) => 2 } = {}) {
  const hello = { name: "", swapSides: false, kind: "camera", skeleton: CANONICAL_SKELETON };
  const events = [{ type: "source", at: -1, ...FROM, ...hello }];
  for (let at = 0.7; at < end; ) {
    const t = Math.floor(30 * at + 1e-6) / 30;
    const [body, rotations, bend] = [createBody(), createHand(), bendAt(t)];
    body.rotations.set([0, Math.sin(bend / 2), 0, Math.cos(bend / 2)], ELBOW);
    rotations.set([0, 0, Math.sin(bend / 2), Math.cos(bend / 2)], INDEX);
    const faces = hasFace(at) ? [{ jawOpen: 0 }] : [];
    at = Math.max(at + least + (most - least) * random(), t + 1 / 30);
    events.push(
      { type: "hand", at, ...FROM, frame: { t, tracked: true, side: "right", rotations } },
      { type: "body", at, ...FROM, frame: { t, tracked: true, ...bodyToSource(body) } },
      ...faces.map((weights) => faceEvent(at, weights, { ...FROM, t })),
    );
  }
  return events;
}

const phone = (start, end) => during(start, end, (at) => faceEvent(at, { mouthSmileLeft: 1 }));
const run = (...events) => performLog([settingsEvent({}), ...ticks(0, END), ...events.flat()]);

/** What a viewer shows on each refresh, as it gets the frames. Each value goes from about 0 to about 1. */
function watch(frames, delay) {
  const playout = Object.assign(new Playout(), { delay });
  const rest = createBody();
  let next = 0;
  return during(0.1, END, (now) => {
    for (; frames[next]?.cause.at <= now; next++) playout.push(frames[next], frames[next].cause.at);
    const { face, body, hands, t, life } = playout.sample(now);
    restingBody(rest, null, t, null, life);
    return {
      now,
      smile: face[UNIT.mouthSmileLeft],
      elbow: bendOf((body ?? rest).rotations, ELBOW) / 2,
      finger: bendOf(hands?.right ?? restingHand("right"), INDEX) / 2,
    };
  });
}

describe.each([
  ["30 pictures a second", [0.01, 0.03]],
  ["15", [0.04, 0.09]],
  ["7", [0.08, 0.2]],
  ["4", [0.15, 0.35]],
  ["2", [0.4, 0.5]],
  ["2 to 20", [0.05, 0.6]],
  ["1", [0.5, 1.5]],
])("with a camera that manages %s", (_, work) => {
  test("nothing pops as it and a phone come and go", () => {
    for (let seed = 1; seed <= 6; seed++) {
      const random = seeded(104_729 * seed);
      const [unplugged, plugged] = [3 + random(), 6 + random()];
      // It takes a moment to learn whether its face is wanted.
      const hasFace = (at) => at < 1.7 || (at > unplugged + (seed % 3) / 4 && at < plugged + 0.2);
      const frames = run(
        camera(8 + random(), work, random, { hasFace }),
        phone(1.5, unplugged),
        seed % 2 ? [{ type: "end", at: unplugged + 0.01, performer: "main", source: "phone" }] : [],
        phone(plugged, END),
      );
      // With no delay, a viewer has no buffer yet for a source that is slower than the last.
      for (const [delay, bound] of [
        [0, 0.3],
        [0.5, 0.2],
      ]) {
        const shown = watch(frames, delay);
        for (const part of ["smile", "elbow", "finger"]) {
          const values = shown.map((picture) => picture[part]);
          expect(largest(values), `${part}, seed ${seed}`).toBeGreaterThan(0.5);
          expect(largest(steps(values)), `${part}, seed ${seed}, delay ${delay}`).toBeLessThan(bound);
        }
      }
    }
  });

  test("an arm and a finger keep up with the performer", () => {
    for (let seed = 1; seed <= 6; seed++) {
      const bendAt = (t) => (t < 5 ? 0.5 : 2);
      const shown = watch(run(camera(END, work, seeded(104_729 * seed), { bendAt })), 0);
      // The picture being worked on, the one that sees the move, and an ease.
      const arrived = shown.find(({ now, elbow, finger }) => now > 5 && Math.min(elbow, finger) > 0.85);
      expect(arrived.now - 5, `seed ${seed}`).toBeLessThan(2 * work[1] + 0.8);
    }
  });
});

describe("with a camera that manages 7 pictures a second", () => {
  const work = [0.12, 0.17];

  test("an expression fades in evenly", () => {
    const smile = layerEvent(6, faceLayer("smile", { mouthSmileLeft: 1 }, { fade: 1 }));
    const values = watch(run(camera(END, work, seeded(7919)), smile), 0).map(({ smile }) => smile);
    expect(values.at(-1)).toBe(1);
    // The fade's own steepest is 1.5 in a second.
    expect(largest(steps(values))).toBeLessThan(2.5 / 60);
  });

  test("an arm and a finger move evenly beside a phone's face", () => {
    const moving = camera(END, work, seeded(7919), { hasFace: () => false, bendAt: (t) => 0.2 * t });
    const shown = watch(run(moving, phone(0, END)), 0).filter(({ now }) => now > 4);
    for (const part of ["elbow", "finger"]) {
      const speeds = steps(shown.map((picture) => picture[part])).map((step) => (60 * step) / 0.1);
      expect(largest(speeds.map((speed) => speed - 1)), part).toBeLessThan(0.6);
    }
  });
});
