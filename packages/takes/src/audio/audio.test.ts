import { writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { UserError } from "@mien/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  clockFrame,
  countingSamples,
  newTakePath,
  samplesOfWav,
  takeOf,
  timesOf,
  wavOf,
} from "../../../../test/support/take-samples.ts";
import {
  companionsOf,
  cutWav,
  inspectWav,
  NO_EDITS,
  openAudio,
  openTake,
  timelineOf,
  VoiceClock,
  writeEdits,
} from "../index.ts";

const frames = timesOf(3).map((t) => clockFrame(t));

async function withAttached(wav, offset) {
  const path = await takeOf({ frames });
  writeFileSync(companionsOf(path).audio, wav);
  await writeEdits(path, { ...NO_EDITS, audio: { offset } });
  return openTake(path);
}

const cut = async (take, from, until) => buffer(cutWav(await openAudio(take), { from, until }).read());

describe("a take's audio", () => {
  test("is cut to the sample from recorded pieces, with silence in a hole", async () => {
    const voice = timesOf(3, 10)
      .filter((t) => t < 1.45 || t > 1.95)
      .map((t) => ({ t, samples: countingSamples(Math.round(t * 48_000), 4800) }));
    const wav = await cut(await openTake(await takeOf({ frames, voice })), 1.25, 2.25);
    const expected = Buffer.concat([
      countingSamples(60_000, 12_000),
      Buffer.alloc(48_000),
      countingSamples(96_000, 12_000),
    ]);
    expect(wav.subarray(44).equals(expected)).toBe(true);
    expect(wav.readUInt32LE(24)).toBe(48_000);
  });

  test.each([
    [0.5, [0, 1, 4000]],
    [-0.5, [8000, 0, 0]],
  ])("from a file at an offset of %s s lies there", async (offset, expected) => {
    const take = await withAttached(wavOf(countingSamples(0, 8000), { before: Buffer.from("odd") }), offset);
    const samples = samplesOfWav(await cut(take, 0, 2));
    expect(samples).toHaveLength(16_000);
    expect([samples[3999], samples[4000], samples[7999]]).toEqual(expected);
  });

  test("gives any range of its bytes as they are in the whole", async () => {
    const take = await withAttached(wavOf(countingSamples(0, 12_000), { channels: 2, bits: 24 }), 0.1);
    const { size, read } = cutWav(await openAudio(take), { from: 0, until: 1 });
    const whole = await buffer(read());
    expect(whole).toHaveLength(size);
    const place = fc.oneof(fc.nat(60), fc.nat(size));
    await fc.assert(
      fc.asyncProperty(place, place, async (a, b) => {
        const [start, end] = [Math.min(a, b), Math.max(a, b)];
        expect((await buffer(read(start, end))).equals(whole.subarray(start, end))).toBe(true);
      }),
    );
  });

  test("is drawn in the timeline beside the face's curves", async () => {
    const take = await withAttached(
      wavOf(Buffer.from(new Float32Array(8000).fill(-0.5).buffer), { bits: 32, tag: 3 }),
      1,
    );
    const { waveform, curves } = await timelineOf(take, "main", { from: 0, until: 3 }, 3);
    expect(waveform).toEqual([0, 0.5, 0]);
    expect([curves.jaw, curves.brow]).toEqual([
      [0.098, 0.198, 0.298],
      [0, 0, 0],
    ]);
  });

  test("is refused with a cause, or lies within its file, whatever is wrong with the header", async () => {
    const path = newTakePath();
    writeFileSync(path, wavOf(Buffer.alloc(100), { tag: 85 }));
    await expect(inspectWav(path)).rejects.toThrow(/compressed/);
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(55), fc.nat(255)), { maxLength: 4 }),
        fc.nat(160),
        async (changes, length) => {
          const wav = wavOf(Buffer.alloc(100));
          for (const [at, value] of changes) wav[at] = value;
          writeFileSync(path, wav.subarray(0, length));
          const found = await inspectWav(path).catch((error) => error);
          expect(found instanceof UserError || found.start + found.bytes <= length).toBe(true);
        },
      ),
    );
  });
});

describe("the voice clock", () => {
  const place = (arrivals) => {
    const clock = new VoiceClock();
    return arrivals.map((at) => clock.place(0.05, at));
  };

  test("lays pieces end to end through jitter, and through a stall with its burst", () => {
    const sounded = timesOf(20, 20);
    const arrivals = sounded.map((t, i) => Math.max(t + 0.05 + ((i * 7) % 5) * 0.01, t > 5 && t < 8 ? 8.05 : 0));
    for (const [i, t] of place(arrivals).entries()) expect(t).toBeCloseTo(sounded[i], 6);
  });

  test.each([1.0002, 0.9998])("stays within 30 ms of a sound card that runs at %s for an hour", (pace) => {
    const sounded = timesOf(3600, 20).map((t) => t * pace);
    const errors = place(sounded.map((t) => t + 0.05)).map((t, i) => Math.abs(t - sounded[i]));
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(0.03);
  });

  test("finds its place again after the page lost some sound", () => {
    expect(
      place(
        timesOf(10, 20)
          .filter((t) => t < 2 || t >= 4)
          .map((t) => t + 0.05),
      ).at(-1),
    ).toBeCloseTo(9.95, 6);
  });
});
