import { UNIT } from "@mien/core";
import { LIP_SYNC_DELAY, LipSync } from "@mien/lipsync";
import { beforeAll, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { largest, seeded } from "../support/performance.ts";
import { faultRates, gapOf, moves } from "./measures.ts";
import { fan, keyboard, SENTENCES, say, withNoise } from "./sounds.ts";

const facesOf = ({ samples, rate }) => new LipSync(rate).push(samples).map(({ units }) => units);
const ratesOf = (clips) => faultRates(clips.map((clip) => ({ ...clip, faces: facesOf(clip) })));
const gapsApart = (a, b) => a.map((face, i) => Math.abs(gapOf(face) - gapOf(b[i] ?? face)));

describeWith(["flite"], "lip-sync", () => {
  let clips;
  beforeAll(() => {
    clips = SENTENCES.slice(0, 8).map((text, i) => say(i % 2 ? "slt" : "rms", text));
  });

  test("closes, opens and rounds the lips where the sounds are, for voices that it was not fitted to", () => {
    const rates = ratesOf(clips);
    // Half of the benchmark's best peer, on these voices: over all four faults, and for the two that are hardest.
    expect(rates.missed).toBeLessThan(0.25);
    expect(rates.closing).toBeLessThan(0.29);
    expect(rates.rounding).toBeLessThan(0.34);
    expect(rates.opening).toBeLessThan(0.25);
    for (const fault of ["needlessClosing", "needlessRounding"]) expect(rates[fault], fault).toBeLessThan(0.3);
    expect(rates.pause).toBe(0);
  });

  test("follows speech over a fan and a keyboard", () => {
    const rates = ratesOf(clips.map((clip) => withNoise(clip, 20)));
    expect(rates.missed).toBeLessThan(0.25);
    expect(rates.pause).toBe(0);
  });

  test.each([0.001, 30])("is the same at %d times the level", (gain) => {
    const [clip] = clips;
    const scaled = facesOf({ ...clip, samples: clip.samples.map((sample) => gain * sample) });
    expect(largest(gapsApart(scaled, facesOf(clip)))).toBeLessThan(0.02);
  });

  test("is the same however the sound is cut up, and has each frame within 80 ms", () => {
    const { samples, rate } = clips[0];
    const [lips, random, frames] = [new LipSync(rate), seeded(7), []];
    for (let start = 0, end = 0; start < samples.length; start = end) {
      end = Math.min(samples.length, start + Math.floor(40 * random()));
      for (const frame of lips.push(samples.subarray(start, end))) {
        expect(end / rate - frame.t).toBeCloseTo(LIP_SYNC_DELAY, 2);
        frames.push(frame);
      }
    }
    expect(LIP_SYNC_DELAY).toBeLessThanOrEqual(0.08);
    expect(frames).toEqual(new LipSync(rate).push(samples));
  });

  test("holds a vowel that is held", () => {
    const { samples, rate, phones } = say("kal16", "Ah.", { duration_stretch: 8 });
    const { from, until } = phones.find(({ name }) => name === "aa");
    expect(until - from).toBeGreaterThan(1);
    const held = facesOf({ samples, rate }).slice(Math.round(60 * from) + 12, Math.round(60 * until) - 12);
    expect(Math.min(...held.map(gapOf))).toBeGreaterThan(0.35);
  });

  test("gets over samples that are no numbers", () => {
    const [clip] = clips;
    const samples = clip.samples.slice();
    samples.set([Number.NaN, Number.POSITIVE_INFINITY, -3e38], 100);
    expect(facesOf({ ...clip, samples })).toEqual(facesOf(clip));
  });

  test("blinks, and nods a little while it talks", () => {
    const frames = new LipSync(clips[0].rate).push(clips[0].samples);
    expect(largest(frames.map(({ units }) => units[UNIT.eyeBlinkLeft]))).toBeGreaterThan(0.9);
    const degrees = frames.map(({ head }) => (360 / Math.PI) * Math.asin(head[0]));
    expect(largest(degrees.slice(0, 25))).toBe(0);
    expect(Math.max(...degrees)).toBeGreaterThan(2);
    expect(largest(degrees)).toBeLessThan(8);
  });
});

const NOISES = {
  silence: (length) => new Float32Array(length),
  "an offset": (length) => new Float32Array(length).fill(0.3),
  "a fan": fan,
  "a keyboard": keyboard,
  "a keyboard beside a fan": (length, rate) => {
    const keys = keyboard(length, rate);
    return fan(length, rate).map((sample, i) => 0.03 * sample + keys[i]);
  },
};

test.each(Object.keys(NOISES))("the mouth stays still for %s, loud or faint", (name) => {
  for (const [rate, gain] of [
    [16_000, 1],
    [44_100, 0.002],
  ]) {
    const faces = facesOf({ rate, samples: NOISES[name](5 * rate, rate).map((sample) => gain * sample) });
    expect(faces.length).toBeGreaterThan(290);
    expect(faces.flatMap((face, frame) => (moves(face) ? frame : []))).toEqual([]);
  }
});
