import { readFileSync } from "node:fs";
import { FACE_UNITS, median, UNIT } from "@mien/core";
import { DIALECTS } from "@mien/dialects";
import { motionFrames, openMotion } from "@mien/formats";
import { findRestlessUnit, judgeSides, measureNeutral, measureRange, mirrorCalibration } from "@mien/pipeline";
import { expect, test } from "vitest";
import { FACE_CAPTURES, faceCaptureEvents, faceCapturePath } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { largest, performLog, settingsEvent } from "../support/performance.ts";
import { classify, measure, REPORTED_TAKES, smoothedByMien } from "./smoothing-measures.ts";

const ROM = "range-of-motion-30fps";

/** The UDP dump has no framing: seven packets without a face are 74 bytes long, and the rest 319. */
function dumpEvents() {
  const bytes = readFileSync(dataPath("face", "livelink-udp", "stream-with-face-loss.bin"));
  const decode = DIALECTS.livelink.createDecoder();
  let end = 0;
  const frames = Array.from({ length: 567 }, (_, k) => {
    const start = end;
    end += k >= 546 && k <= 552 ? 74 : 319;
    return decode(bytes.subarray(start, end))[0].frame;
  });
  return frames.map((frame) => ({
    type: "face",
    at: frame.t - frames[0].t,
    performer: "main",
    source: "phone",
    frame,
  }));
}

const firstSecond = (events) => events.filter(({ at }) => at < 1).map(({ frame }) => frame);
const unitsOf = (events) => events.filter(({ frame }) => frame.tracked).map(({ frame }) => frame.units);
const calibrateOn = (events) => measureRange(unitsOf(events), measureNeutral(firstSecond(events)));
const bothLids = (face) => Math.min(face[UNIT.eyeBlinkLeft], face[UNIT.eyeBlinkRight]);

/** For each run of source frames with both lids above 0.6, how far the output closed the less closed one. */
function blinkHeights(events, frames) {
  const heights = [];
  const blinking = (k) => k >= 0 && bothLids(events[k].frame.units) > 0.6;
  for (const [k, { face }] of frames.entries()) {
    if (blinking(k)) heights.push(Math.max(bothLids(face), blinking(k - 1) ? heights.pop() : 0));
  }
  return heights;
}

describeWith(["data"], "real face captures", () => {
  test.each(FACE_CAPTURES)("%s comes out of a raw performance as it went in, but clamped", async (name) => {
    const events = await faceCaptureEvents(name);
    const frames = performLog(events, { raw: true });
    expect(frames).toHaveLength(events.length);
    expect(largest(frames.map(({ t }, k) => t - events[k].at))).toBeLessThan(1e-9);
    const isExact = ({ face, head }, k) =>
      head === events[k].frame.head &&
      face.every((value, unit) => value === Math.min(Math.max(events[k].frame.units[unit], 0), 1));
    expect(frames.every(isExact)).toBe(true);
  });

  test("the UDP dump's seven faceless frames are lost and held, and raw is exact straight after them", () => {
    const events = dumpEvents();
    const frames = performLog(events, { raw: true });
    expect(frames.flatMap(({ tracking }, k) => (tracking.face === "lost" ? [k] : []))).toEqual([
      546, 547, 548, 549, 550, 551, 552,
    ]);
    expect(frames[552].face).toEqual(frames[545].face);
    expect(frames[553].face).toEqual(events[553].frame.units);
    expect(frames[348].face[UNIT.jawOpen]).toBeCloseTo(0.9731455, 6);
  });

  test("calibrated on the range of motion, each unit averages under 0.02 over the neutral second", async () => {
    const events = await faceCaptureEvents(ROM);
    const frames = performLog([settingsEvent({ face: { calibration: calibrateOn(events) } }), ...events]);
    const resting = frames.filter(({ t }) => t < 1);
    for (const name of FACE_UNITS) {
      const mean = resting.reduce((sum, { face }) => sum + face[UNIT[name]], 0) / resting.length;
      expect(mean, name).toBeLessThan(0.02);
    }
    // The source's own peaks for these are 0.61, 0.52 and 0.99.
    for (const name of ["mouthPucker", "mouthFunnel", "jawOpen"]) {
      expect(largest(frames.map(({ face }) => face[UNIT[name]])), name).toBeGreaterThan(0.98);
    }
  });

  test.each([
    ["the range of motion", () => faceCaptureEvents(ROM), 29],
    ["the UDP dump", dumpEvents, 5],
  ])("calibrated on itself, every blink in %s closes after default smoothing", async (_, load, count) => {
    const events = (await load()).filter(({ frame }) => frame.tracked);
    for (const calibration of [calibrateOn(events), measureNeutral(firstSecond(events))]) {
      const heights = blinkHeights(events, performLog([settingsEvent({ face: { calibration } }), ...events]));
      expect(heights).toHaveLength(count);
      expect(Math.min(...heights)).toBeGreaterThanOrEqual(0.95);
    }
  });

  test.each([
    ["the range of motion", () => faceCaptureEvents(ROM)],
    ["the UDP dump", dumpEvents],
    ["a take that the app calibrated", () => faceCaptureEvents("sad_cal")],
  ])("uncalibrated, the eyes of %s close in every blink after the first, and open again", async (_, load) => {
    const events = (await load()).filter(({ frame }) => frame.tracked);
    const frames = performLog(events);
    expect(Math.min(...blinkHeights(events, frames).slice(1))).toBeGreaterThanOrEqual(0.95);
    const first = events.findIndex(({ frame }) => bothLids(frame.units) > 0.6);
    expect(median(frames.slice(first).map(({ face }) => bothLids(face)))).toBeLessThan(0.03);
  });

  test("a file that is smoothed has even its first blink closed, and one that is not stays as it is", async () => {
    const motion = await openMotion(faceCapturePath("sad_cal"));
    const heights = [];
    for (const smooth of [false, true]) {
      const lids = [];
      for await (const { face } of motionFrames(motion, { smooth, until: 1 })) lids.push(bothLids(face));
      heights.push(largest(lids));
    }
    expect(heights).toEqual([expect.closeTo(0.76, 2), expect.closeTo(1, 2)]);
  });

  test.each([false, true])("the winks stay winks, with linkBlinks %s", async (linkBlinks) => {
    const events = await faceCaptureEvents(ROM);
    const frames = performLog([settingsEvent({ face: { calibration: calibrateOn(events), linkBlinks } }), ...events]);
    for (const [row, shut, open] of [
      [2739, UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight],
      [2660, UNIT.eyeBlinkRight, UNIT.eyeBlinkLeft],
    ]) {
      expect(frames[row].face[shut]).toBeGreaterThanOrEqual(0.95);
      expect(frames[row].face[open]).toBeLessThan(0.05);
    }
  });

  test("a neutral is the same with a blink in it, and speech is no neutral", async () => {
    const faces = (await faceCaptureEvents(ROM)).map(({ frame }) => frame);
    const { neutral } = measureNeutral([...faces.slice(0, 30), ...faces.slice(241, 251)]);
    expect(neutral.eyeBlinkLeft).toBeCloseTo(measureNeutral(faces.slice(0, 30)).neutral.eyeBlinkLeft, 1);
    expect(findRestlessUnit(faces.slice(0, 45))).toBeUndefined();
    const speech = (await faceCaptureEvents("speech-with-head")).map(({ frame }) => frame);
    expect(findRestlessUnit(speech.slice(1110, 1200))).toBeDefined();
  });

  test("a real wink tells whether the sides are swapped", async () => {
    const events = await faceCaptureEvents(ROM);
    const calibration = calibrateOn(events);
    const verdicts = [2730, 2650, 0].map((row) => judgeSides(unitsOf(events.slice(row, row + 20)), calibration));
    expect(verdicts).toEqual(["correct", "swapped", "unclear"]);
    expect(mirrorCalibration(calibration).neutral.mouthLeft).toBe(calibration.neutral.mouthRight);
  });

  test("default smoothing takes out two thirds of the jitter, without stair-steps, for under 1.6 ms of lag", async () => {
    const takes = await Promise.all(REPORTED_TAKES.map(async (name) => classify(await faceCaptureEvents(name))));
    const { jitter, slow, lag } = measure(takes, smoothedByMien);
    expect(jitter).toBeLessThanOrEqual(0.33);
    expect(slow).toBeLessThanOrEqual(0.95);
    expect(lag).toBeLessThan(0.0016);
  });
});
