import { FaceLayers, stackExpressions } from "@mien/blend";
import { FACE_UNIT_COUNT, faceFromWeights, faceToWeights, UNIT } from "@mien/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { during, faceEvent, faceLayer, largest, layerEvent, performLog, steps, ticks } from "../support/performance.ts";

function blended(layers, live, now = 100) {
  const out = new Float32Array(FACE_UNIT_COUNT);
  layers.apply(out, faceFromWeights(live), now);
  return faceToWeights(out);
}

function stackOf(...list) {
  const layers = new FaceLayers();
  for (const layer of list) layers.set(layer, 0);
  return layers;
}

const jaw = (name, jawOpen, options) => faceLayer(name, { jawOpen }, options);
const OVERRIDE = { mode: "override" };

test("additive layers sum with the live value, and are clamped once", () => {
  expect(blended(stackOf(jaw("a", 0.4, { weight: 0.5 }), jaw("b", 0.1)), { jawOpen: 0.3 })).toEqual({ jawOpen: 0.6 });
  expect(blended(stackOf(jaw("a", 0.9), jaw("b", 0.9)), { jawOpen: 0.3 })).toEqual({ jawOpen: 1 });
});

test("overrides act in layer order, and before the additive layers wherever those stand", () => {
  const layers = stackOf(jaw("add", 0.1), jaw("a", 1, OVERRIDE), jaw("b", 0.2, { ...OVERRIDE, weight: 0.5 }));
  expect(blended(layers, { jawOpen: 0.3 })).toEqual({ jawOpen: 0.7 });
});

test("a layer without a mask touches only its own units, so speech carries on under a smile", () => {
  const smile = { mouthSmileLeft: 0.5, browInnerUp: 0.5 };
  const live = { jawOpen: 0.4, mouthFunnel: 0.3, mouthSmileLeft: 0.9 };
  expect(blended(stackOf(faceLayer("smile", smile, OVERRIDE)), live)).toEqual({ ...live, ...smile });
  const mouth = faceLayer("smile", smile, { ...OVERRIDE, mask: ["mouth", "ARM_LEFT"] });
  expect(blended(stackOf(mouth), live)).toEqual({ jawOpen: 0.4, mouthSmileLeft: 0.5 });
  expect(blended(stackOf(faceLayer("smile", smile, { mask: ["browInnerUp"] })), {})).toEqual({ browInnerUp: 0.5 });
});

test("a changed layer keeps its place, and one that was released comes back on top", () => {
  const layers = stackOf(jaw("a", 0.25, OVERRIDE), jaw("b", 0.5, OVERRIDE));
  layers.set(jaw("a", 0.75, OVERRIDE), 1);
  expect(blended(layers, {}, 2)).toEqual({ jawOpen: 0.5 });
  layers.release("a", 2);
  layers.set(jaw("a", 0.75, OVERRIDE), 3);
  expect(blended(layers, {}, 4)).toEqual({ jawOpen: 0.75 });
});

test("a fade is eased, and a release takes the layer's own time unless it gives one", () => {
  const layers = stackOf(jaw("a", 1, { fade: 1 }));
  expect([0.1, 0.5, 1].map((now) => blended(layers, {}, now).jawOpen)).toEqual([0.028, 0.5, 1]);
  layers.release("a", 2);
  expect(blended(layers, {}, 2.5)).toEqual({ jawOpen: 0.5 });
  layers.release("a", 2.5, 0);
  expect(blended(layers, {}, 2.5)).toEqual({});
});

test("a weight that is dragged is followed closely", () => {
  const layers = new FaceLayers();
  for (const now of during(0, 1, (time) => time)) layers.set(jaw("a", 1, { weight: now }), now);
  expect(blended(layers, {}, 1).jawOpen).toBeGreaterThan(0.8);
});

test("no change of weight, mode, mask or values, at any moment, makes a jump", () => {
  const share = fc.integer({ min: 0, max: 10 }).map((tenths) => tenths / 10);
  const options = fc.record({
    weight: share,
    mode: fc.constantFrom("add", "override"),
    mask: fc.constantFrom(null, ["jaw"], ["brow"]),
  });
  const change = fc.record({ wait: fc.integer({ min: 0, max: 300 }), value: fc.option(share, { freq: 3 }), options });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 10 }), (changes) => {
      const layers = new FaceLayers();
      const values = [0.5];
      for (const { wait, value, options } of changes) {
        if (value === null) layers.release("a", values.length / 1000);
        else layers.set(jaw("a", value, options), values.length / 1000);
        for (let k = 0; k < wait; k += 1)
          values.push(blended(layers, { jawOpen: 0.5 }, values.length / 1000).jawOpen ?? 0);
      }
      // In a millisecond of a 0.2 s fade. Adding and overriding can each move at three times the mean speed.
      expect(largest(steps(values))).toBeLessThan(0.03);
    }),
    { numRuns: 40 },
  );
});

test("in a performance, a fade goes on through the hold, and one of no length shows in the next frame", () => {
  const log = [
    ...during(0, 1, (at) => faceEvent(at + 0.01, {}, { t: at })),
    layerEvent(0.5, jaw("now", 0.5, { fade: 0 })),
    layerEvent(1.1, faceLayer("puff", { cheekPuff: 1 })),
    ...ticks(0.02, 2),
  ];
  const frames = performLog(log, { raw: true });
  expect([29, 30].map((k) => frames[k].face[UNIT.jawOpen])).toEqual([0, 0.5]);
  expect(largest(steps(frames.map(({ face }) => face[UNIT.cheekPuff])))).toBeLessThan(0.13);
  expect(frames.findLast(({ waiting }) => waiting).face[UNIT.cheekPuff]).toBe(1);
});

test("expressions stack as in MPFB", () => {
  const stack = [
    { units: { jawOpen: 0.5, cheekPuff: 1 }, weight: 0.5 },
    { units: { jawOpen: 1, tongueOut: 0 }, weight: 1 },
  ];
  expect(stackExpressions(stack)).toEqual({ jawOpen: 1, cheekPuff: 0.5 });
});
