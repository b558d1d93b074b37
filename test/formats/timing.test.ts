import { parseFrameRate } from "@mien/formats";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { framesOf, jsonFrames, jsonlFile } from "./files.ts";

const ramp = (seconds) => jsonlFile(jsonFrames(seconds, 60, (t) => ({ face: { browInnerUp: t / seconds } })));

describe("resampling", () => {
  test("23.976 is 24000/1001, however it is written", () => {
    expect(["23.976", "23,976", "23.98", "24000/1001"].map(parseFrameRate)).toEqual(Array(4).fill(24000 / 1001));
    expect(["24", "12.5"].map(parseFrameRate)).toEqual([24, 12.5]);
    for (const text of ["0", "-1", "fast", "", "1e9", "2000", "1/0"])
      expect(() => parseFrameRate(text)).toThrow(/rate/);
  });

  test("an hour at 23.976 does not drift by a frame", async () => {
    const slow = jsonlFile(jsonFrames(3600, 0.1, (t) => ({ face: { jawOpen: t / 3600 } })));
    const frames = await framesOf(slow, { fps: 23.976 });
    expect(frames).toHaveLength(86_315);
    expect(frames[86_000].t).toBeCloseTo((86_000 * 1001) / 24_000, 5);
  });

  test("at any rate, frames are evenly spaced and on time, and end within half a frame of the input", async () => {
    const input = ramp(2);
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 10, max: 2400 }), async (tenths) => {
        const fps = tenths / 10;
        const frames = await framesOf(input, { fps });
        expect(Math.abs(frames.at(-1).t - 2)).toBeLessThanOrEqual(0.5 / fps + 1e-6);
        const errors = frames.flatMap(({ t, face }, n) => [t - n / fps, (face.browInnerUp ?? 0) - Math.min(1, t / 2)]);
        expect(Math.max(...errors.map(Math.abs))).toBeLessThan(2e-4);
      }),
      { numRuns: 20 },
    );
  });

  test.each([5, 12, 23.976, 25, 50, 90])("a blink and a lip closure of one frame survive at %d fps", async (fps) => {
    const input = jsonlFile(
      jsonFrames(2, 60, (_, index) => ({
        face: { eyeBlinkLeft: index === 31 ? 0.97 : 0, jawOpen: 0.5, mouthClose: index === 77 ? 0.5 : 0 },
      })),
    );
    const frames = await framesOf(input, { fps });
    const blinks = frames.filter(({ face }) => face.eyeBlinkLeft === 0.97);
    const closures = frames.filter(({ face }) => face.mouthClose === 0.5);
    expect([blinks.length, closures.length]).toEqual([1, 1]);
    expect(Math.abs(blinks[0].t - 31 / 60)).toBeLessThanOrEqual(0.501 / fps);
    expect(Math.abs(closures[0].t - 77 / 60)).toBeLessThanOrEqual(0.501 / fps);
    expect(frames.some(({ face }) => face.eyeBlinkRight)).toBe(false);
  });
});

describe("a part of a file", () => {
  test("starts at 0 and is exactly as long as was asked, between frames too", async () => {
    const frames = await framesOf(ramp(2), { from: 0.505, until: 1.255 });
    expect(frames[0]).toMatchObject({ t: 0, face: { browInnerUp: expect.closeTo(0.2525, 3) } });
    expect(frames.at(-1)).toMatchObject({ t: 0.75, face: { browInnerUp: expect.closeTo(0.6275, 3) } });
    expect(frames).toHaveLength(47);
  });

  test("stops where the file does", async () => {
    expect((await framesOf(ramp(2), { from: 1, until: 50 })).at(-1).t).toBe(1);
  });

  test("is refused when it is empty", async () => {
    await expect(framesOf(ramp(2), { from: 3 })).rejects.toThrow(/ends at 2.000 s, before --from 3/);
    await expect(framesOf(ramp(2), { from: 1, until: 1 })).rejects.toMatchObject({ code: "SPAN_INVALID" });
  });
});
