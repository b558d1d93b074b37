import { bodyToSource, CANONICAL_SKELETON, createBody, UNIT } from "@mien/core";
import { perform } from "@mien/pipeline";
import fc from "fast-check";
import { Subject } from "rxjs";
import { describe, expect, test } from "vitest";
import { during, faceEvent, largest, performLog, seeded, steps, ticks } from "../support/performance.ts";

const RAW = { raw: true };
const captured = (frames) => frames.filter(({ cause }) => cause.type !== "tick");
const times = (frames) => frames.map(({ t }) => t);
const spacingError = (values, fps = 60) => largest(steps(values).map((step) => step - 1 / fps));
const numbered = (stamps) => stamps.map((t, k) => faceEvent(k / 60, { jawOpen: k / 100 }, { t }));
const numbersOf = (frames) => frames.map(({ face }) => Math.round(100 * face[UNIT.jawOpen]));

/** Six seconds of capture, of which those from 2 s on are held up for `stall` and then come all at once. */
function stalled(stall, stamp = (t) => t + 900) {
  const arrival = (t) => (t > 2 && t < 2 + stall ? 2 + stall : t);
  return [...during(0, 6, (t, k) => faceEvent(arrival(t), { jawOpen: k / 360 }, { t: stamp(t) })), ...ticks(0, 6)];
}

describe("a sender's clock", () => {
  test("late and repeated frames are dropped", () => {
    const frames = performLog(numbered([5, 5.05, 5.05, 5.02, 5.03, 5.04, 5.1, 3, 5.12]), RAW);
    expect(numbersOf(frames)).toEqual([0, 1, 6, 8]);
  });

  test.each([
    ["restarts", -1000, 0],
    ["steps back by seconds", -3, 2],
    ["steps back a little", -0.6, 3],
    ["jumps ahead a little", 0.5, 0],
    ["jumps ahead by years", 1e8, 0],
  ])("a phone whose clock %s carries on, on the server's time", (_, jump, mayLose) => {
    const log = during(0, 4, (at) => faceEvent(at, {}, { t: 1000 + at + (at > 2 ? jump : 0) }));
    const frames = performLog(log, RAW);
    expect(frames.length).toBeGreaterThanOrEqual(log.length - mayLose);
    expect(frames.at(-1).t).toBeCloseTo(log.at(-1).at, 4);
    expect(spacingError(times(frames.slice(-90)))).toBeLessThan(1e-5);
  });

  test("a clock that was paused is back on the server's time within a second", () => {
    const log = [...during(0, 1, (at) => faceEvent(at)), ...during(4, 6, (at) => faceEvent(at, {}, { t: at - 3 }))];
    const frames = captured(performLog([...log, ...ticks(0, 6)], RAW));
    expect(frames).toHaveLength(180);
    expect(largest(frames.slice(-60).map(({ t }, k) => t - (5 + k / 60)))).toBeLessThan(1e-3);
  });

  test("60 ms of network jitter does not reach the frames' times", () => {
    const random = seeded(1);
    let at = 0;
    const log = during(0, 30, (t) => {
      at = Math.max(at, t + 0.06 * random());
      return faceEvent(at, {}, { t });
    });
    const frames = captured(performLog([...log, ...ticks(0, 30)], RAW));
    expect(frames).toHaveLength(log.length);
    expect(spacingError(times(frames))).toBeLessThan(4e-4);
  });

  test.each([1.01, 0.99])("even a clock that runs at %f is followed", (rate) => {
    const log = during(0, 120, (at) => faceEvent(at, {}, { t: rate * at }));
    expect(largest(performLog(log, RAW).map(({ t }, k) => t - log[k].at))).toBeLessThan(0.07);
  });

  test("a sender that outruns real time keeps its spacing, until it is 2 s ahead", () => {
    const frames = performLog(
      during(0, 5, (t) => faceEvent(t / 100, {}, { t })),
      RAW,
    );
    expect(frames).toHaveLength(300);
    expect(spacingError(times(frames.slice(0, 120)))).toBeLessThan(4e-4);
    expect(frames.at(-1).t).toBeLessThan(2.1);
  });

  test.each([1.001, 0.999])("four hours of a clock that runs at %f neither drift nor lose precision", (rate) => {
    const random = seeded(2);
    const events = new Subject();
    const { frame, ...event } = faceEvent(0);
    const worst = { offset: 0, spacing: 0, count: 0 };
    let [truth, previous] = [0, 0];
    events.pipe(perform(RAW)).subscribe(({ t }) => {
      if (worst.count++ > 0) worst.spacing = Math.max(worst.spacing, Math.abs(t - previous - 1 / 30));
      worst.offset = Math.max(worst.offset, Math.abs(t - truth));
      previous = t;
    });
    for (let k = 0; k < 4 * 3600 * 30; k++) {
      truth = 1e5 + k / 30;
      events.next({ ...event, at: truth + 0.01 * random(), frame: { ...frame, t: 1.7e9 + (rate * k) / 30 } });
    }
    expect(worst.count).toBe(432_000);
    expect(worst.offset).toBeLessThan(0.012);
    expect(worst.spacing).toBeLessThan(1e-4);
  });
});

describe("a stall and then a burst", () => {
  test("within the hold, the frames keep their times, and the face stays live", () => {
    const frames = performLog(stalled(0.35), RAW);
    const kept = frames.filter(({ waiting }) => !waiting);
    expect(frames.length).toBeGreaterThan(370);
    expect(kept.map(({ face }) => Math.round(360 * face[UNIT.jawOpen]))).toEqual(during(0, 6, (_, k) => k));
    expect(spacingError(times(kept))).toBeLessThan(1e-6);
    expect(frames.every(({ tracking }) => tracking.face === "live")).toBe(true);
  });

  test.each([0.2, 0.35, 0.6, 1, 3])("after %f s, viewers see an ease back to live, and no cut", (stall) => {
    const burst = (t) => (t > 2 && t < 2 + stall ? 2 + stall : t);
    const log = during(0, 6, (t) => faceEvent(burst(t), { jawOpen: t > 2.1 ? 1 : 0 }, { t: t + 900 }));
    const frames = performLog([...log, ...ticks(0, 6)], { smooth: false });
    const shown = during(0, 6, (t) => frames.findLast(({ cause }) => cause.at <= t).face[UNIT.jawOpen]);
    expect(largest(steps(shown))).toBeLessThan(0.14);
    expect(shown.at(-1)).toBe(1);
    expect(Math.min(...steps(times(frames)))).toBeGreaterThan(0);
    expect(frames.at(-1).t).toBeCloseTo(6 - 1 / 60, 6);
  });

  test("a source without timestamps loses no frame either, and stays roughly even", () => {
    const frames = captured(
      performLog(
        stalled(0.2, () => null),
        RAW,
      ),
    );
    expect(frames).toHaveLength(360);
    expect(spacingError(times(frames))).toBeLessThan(0.005);
  });
});

describe("a source without timestamps", () => {
  test.each([30, 60])("gets a steady clock at %i fps", (fps) => {
    const random = seeded(3);
    const log = during(0, 20, (t) => faceEvent(t + 0.014 * random(), {}, { t: null }), fps);
    const frames = performLog(log, RAW).slice(2 * fps);
    expect(spacingError(times(frames), fps)).toBeLessThan(0.0015);
    expect(Math.abs(frames.at(-1).t - log.at(-1).at)).toBeLessThan(0.014);
  });

  test("is followed when it drops from 60 to 30 fps", () => {
    const packet = (at) => faceEvent(at, {}, { t: null });
    const log = [...during(0, 3, packet), ...during(3, 9, packet, 30)];
    const frames = performLog(log, RAW);
    expect(largest(frames.map(({ t }, k) => t - log[k].at))).toBeLessThan(0.2);
    expect(spacingError(times(frames.slice(-30)), 30)).toBeLessThan(0.001);
  });
});

describe("pacing", () => {
  const bodyEvent = (at, t = at - 50) => ({
    type: "body",
    at,
    performer: "main",
    source: "body",
    frame: { t, tracked: true, ...bodyToSource(createBody()) },
  });
  const declared = {
    type: "source",
    at: -1,
    performer: "main",
    source: "body",
    name: "",
    swapSides: false,
    skeleton: CANONICAL_SKELETON,
  };

  test("ticks bring frames only after 50 ms of silence", () => {
    const frames = performLog([...during(0, 1, (at) => faceEvent(at), 30), ...ticks(0, 2)]);
    expect(frames.slice(0, 30).every(({ cause }) => cause.type !== "tick")).toBe(true);
    expect(frames).toHaveLength(30 + 59);
  });

  test("a live face paces the output, and the body when there is none", () => {
    const faces = during(1, 2, (at) => faceEvent(at), 30);
    const frames = performLog(
      [declared, ...during(0.005, 3.005, (at) => bodyEvent(at)), ...faces, ...ticks(0.01, 3)],
      RAW,
    );
    const between = (start, end) => times(frames).filter((t) => t >= start && t < end);
    expect([between(0, 1).length, between(1, 2).length, between(2.5, 3).length]).toEqual([60, 30, 30]);
    expect(captured(frames)).toHaveLength(frames.length);
  });

  test("late and repeated body frames are dropped too", () => {
    const log = [1, 1.02, 1.02, 1.01, 1.06].map((t, k) => bodyEvent(k / 60, t));
    expect(performLog([declared, ...log], RAW)).toHaveLength(3);
  });

  test("whatever the senders' clocks say, time strictly increases and stays near the server's", () => {
    const stamp = fc.oneof(
      fc.constant(null),
      fc.double({ min: 0, max: 3, noNaN: true }),
      fc.double({ min: -1e15, max: 1e15, noNaN: true }),
    );
    const packet = fc.record({
      wait: fc.constantFrom(0, 0.001, 0.016, 0.1, 1),
      t: stamp,
      source: fc.constantFrom("a", "a", "a", "b"),
      kind: fc.constantFrom("face", "lost", "body", "tick"),
    });
    fc.assert(
      fc.property(fc.array(packet, { maxLength: 80, size: "max" }), (packets) => {
        let at = 0;
        const log = packets.map(({ wait, t, source, kind }) => {
          at += wait;
          if (kind === "tick") return { type: "tick", at };
          return kind === "body"
            ? bodyEvent(at, t)
            : faceEvent(at, { jawOpen: 1 }, { t, source, tracked: kind === "face" });
        });
        const frames = performLog([declared, ...log]);
        expect(steps(times(frames)).every((step) => step > 0)).toBe(true);
        expect(frames.every(({ t, face }) => t < at + 2.1 && face.every((value) => value >= 0 && value <= 1))).toBe(
          true,
        );
      }),
    );
  });
});
