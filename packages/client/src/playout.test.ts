import { Playout } from "@mien/client";
import { createFrame, createHand } from "@mien/core";
import fc from "fast-check";
import { expect, test } from "vitest";

const OFFSET = 500;

/** Captures at `fps` for `seconds`, sent in order over a link, and shown at `hz`. Unit 0 rises by 0.001 a second. */
function play({ seconds, fps = 60, hz = 60, delay = 0, transit = (_t) => 0, stamp = (t) => t }) {
  const playout = Object.assign(new Playout(), { delay });
  const shown = [];
  let index = 0;
  let arrival = transit(0);
  for (let now = 0.003; now < seconds; now += 1 / hz) {
    while (arrival <= now) {
      const frame = createFrame("main", stamp(index / fps));
      frame.face[0] = index / fps / 1000;
      playout.push(frame, arrival + OFFSET);
      index++;
      arrival = Math.max(arrival, index / fps + transit(index / fps));
    }
    const frame = playout.sample(now + OFFSET);
    if (frame) shown.push({ now, delay: now - 1000 * frame.face[0] });
  }
  return (from, until = seconds) => {
    const delays = shown.filter(({ now }) => now >= from && now < until).map((each) => each.delay);
    return { least: Math.min(...delays), most: Math.max(...delays) };
  };
}

const jitter = (seconds) => (t) => seconds * ((Math.sin(t * 12345.678) * 43758.5453 + 50_000) % 1);

test.each([30, 60, 75, 144])("a clean link is shown at most a frame late and evenly at %i Hz", (hz) => {
  const { least, most } = play({ seconds: 5, hz })(2);
  expect(most).toBeLessThanOrEqual(1 / 60);
  expect(most - least).toBeLessThan(0.0025);
});

test("30 fps is interpolated for a 60 Hz display", () => {
  const { least, most } = play({ seconds: 5, fps: 30 })(2);
  expect(most).toBeLessThanOrEqual(1 / 30);
  expect(most - least).toBeLessThan(0.0025);
});

test.each([30, 60])("batches of a %i fps show are played evenly, a batch and a frame late", (fps) => {
  // A batch leaves 53 ms after its first frame, and so one leaves every fifteenth of a second.
  const transit = (t) => 0.053 - (Math.round(t * fps) % (fps / 15)) / fps;
  const { least, most } = play({ seconds: 6, fps, transit })(2);
  expect(most).toBeCloseTo(0.053 + 1 / fps, 3);
  expect(most - least).toBeLessThan(0.0025);
});

test("the buffer deepens for jitter, and drains when the link is clean again", () => {
  const delays = play({ seconds: 30, transit: (t) => (t > 5 && t < 20 ? jitter(0.06)(t) : 0) });
  expect(delays(10, 20).least).toBeGreaterThan(0.065);
  expect(delays(10, 20).most).toBeLessThan(0.078);
  expect(delays(27).most).toBeLessThan(1 / 60);
});

test.each([0.2, 0.45, 3, 20])("after a stall of %f s it is live again with the burst", (stall) => {
  const delays = play({ seconds: 10 + stall, transit: (t) => (t > 5 && t < 5 + stall ? 5 + stall - t : 0) });
  expect(delays(5, 5 + stall).most).toBeGreaterThan(stall - 0.05);
  expect(delays(5.02 + stall).most).toBeLessThan(0.02);
});

test("a hiccup every half second is buffered over", () => {
  const { least, most } = play({ seconds: 12, transit: (t) => Math.max(0, 0.12 - (t % 0.5)) })(6);
  expect(most - least).toBeLessThan(0.01);
  expect(most).toBeLessThan(0.14);
});

test.each([0.9995, 1.0005])("delay does not build up in ten minutes when the server's clock runs at %f", (rate) => {
  expect(play({ seconds: 600, hz: 10, stamp: (t) => t * rate })(2).most).toBeLessThan(0.02);
});

test.each([-1000, 1000])("it carries on at once when the server's clock jumps by %i s", (jump) => {
  expect(play({ seconds: 8, stamp: (t) => (t < 5 ? t : t + jump) })(5).most).toBeLessThan(0.02);
});

test("a fixed delay holds the same on a clean and a jittery link, and the first frame shows at once", () => {
  for (const transit of [() => 0, jitter(0.06)]) {
    const delays = play({ seconds: 12, delay: 2, transit });
    expect(delays(0, 0.1).most).toBeLessThan(0.1);
    expect(delays(5).least).toBeGreaterThan(1.999);
    expect(delays(5).most).toBeLessThan(2.012);
  }
});

test("the frames that a server holds while it waits for a phone do not deepen the buffer", () => {
  // Twice the phone is silent for 0.35 s, in which frame times creep, and then it goes on from the present.
  const stamp = (t) => (t > 4 && t < 6 && t % 1 > 0.65 ? Math.floor(t) + 0.65 + ((t % 1) - 0.65) * 0.006 : t);
  expect(play({ seconds: 9, stamp })(6.1).most).toBeLessThan(0.02);
});

test("a fade that goes on between a slow sender's packets is played evenly", () => {
  const playout = new Playout();
  playout.delay = 0.3;
  const shown = [];
  for (let tick = 0; tick < 120; tick++) {
    // A packet comes on every tenth tick, and time all but stands still for the others.
    const t = Math.floor(tick / 10) / 6 + (tick % 10) * 1e-4;
    playout.push({ ...createFrame("main", t), face: new Float32Array(52).fill(tick / 120) }, tick / 60);
    shown.push(playout.sample(tick / 60).face[0]);
  }
  for (let tick = 60; tick < 120; tick++) expect(120 * (shown[tick] - shown[tick - 1])).toBeCloseTo(1, 1);
});

test("hands and extras are shown between their frames, and go when the frames lose them", () => {
  const playout = Object.assign(new Playout(), { delay: 1 });
  const bent = createHand();
  bent.set([0, 0, Math.SQRT1_2, Math.SQRT1_2]);
  const parts = [
    { hands: { left: createHand(), right: null } },
    { hands: { left: bent, right: null }, extras: { blush: 1 } },
    {},
  ];
  for (const [index, part] of parts.entries())
    playout.push({ ...createFrame("main", index / 10), ...part }, index / 10);
  const { hands, extras } = playout.sample(1.05);
  expect(hands.left[2]).toBeCloseTo(Math.sin(Math.PI / 8));
  expect(extras.blush).toBeCloseTo(0.5);
  expect(playout.sample(1.3)).toMatchObject({ hands: null, extras: null });
});

test("whatever the times, it shows a moment between frames that it was given", () => {
  const step = fc.record({
    t: fc.double({ min: -2, max: 2, noNaN: true }),
    wait: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      const playout = new Playout();
      let now = 0;
      for (const [index, { t, wait }] of steps.entries()) {
        const frame = createFrame("main", t);
        frame.face[0] = index % 2;
        playout.push(frame, now);
        now += wait;
        expect(playout.sample(now).face[0]).toSatisfy((weight) => weight >= 0 && weight <= 1);
      }
    }),
  );
});
