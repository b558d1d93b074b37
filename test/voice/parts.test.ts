import { bodyToSource, CANONICAL_SKELETON, createBody } from "@mien/core";
import { expect, test } from "vitest";
import { during, faceEvent, performLog, settingsEvent } from "../support/performance.ts";

const stamp = { type: "source", at: -1, performer: "main", name: "", swapSides: false, skeleton: CANONICAL_SKELETON };
const voice = (parts) => [
  { ...stamp, source: "voice", kind: "voice", parts },
  ...during(0, 1, (at) => faceEvent(at, { jawOpen: 0.4 }, { source: "voice", head: Float32Array.of(0, 0, 0, 1) })),
];
const body = [
  { ...stamp, source: "body" },
  ...during(0.005, 1.005, (at) => {
    const frame = { t: at, tracked: true, ...bodyToSource(createBody()) };
    return { type: "body", at, performer: "main", source: "body", frame };
  }),
];
const driversIn = (events, options) => performLog(events, options).at(-1).drivers;

test("a voice's nods give way to a tracked neck, unless it is given the head", () => {
  expect(driversIn(voice())).toMatchObject({ jaw: "voice", eye: "voice", head: "voice" });
  expect(driversIn([...voice(), ...body])).toMatchObject({ jaw: "voice", head: "body" });
  expect(driversIn([...voice(["head"]), ...body])).toMatchObject({ head: "voice" });
});

test("without idle motion, a voice moves the jaw and the mouth alone", () => {
  expect(driversIn([settingsEvent({ face: { idle: false } }), ...voice()])).toEqual({ jaw: "voice", mouth: "voice" });
});
