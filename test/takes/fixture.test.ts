import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { JOINT, UNIT } from "@mien/core";
import { cutWav, openAudio, openTake, retunedFrames, summarizeTake } from "@mien/takes";
import { describe, expect, test } from "vitest";
import { collect, samplesOfWav } from "../support/take-samples.ts";

// Synthetic, and written by release 0.1.0. Never write it again: a new version of the format adds a file beside it.
const path = fileURLToPath(new URL("fixtures/version-1.mcap", import.meta.url));

describe("a take of version 1", () => {
  test("has its summary", async () => {
    expect(await summarizeTake(await openTake(path))).toMatchObject({
      slate: "fixture",
      number: 7,
      recordedAt: "2027-01-01T12:00:00.000Z",
      timeOfDay: 13 * 3600,
      duration: expect.closeTo(0.9),
      frameCount: 20,
      performers: ["Zoë", "main"],
      finished: true,
      gaps: [{ kind: "face", performer: "main", from: expect.closeTo(0.8) }],
      sources: [
        { name: "Face phone", faceFrames: 10 },
        { name: "Body phone", bodyFrames: 10 },
      ],
      cues: [{ name: "smile", from: 0, until: expect.closeTo(0.45) }],
      markers: [{ t: expect.closeTo(0.5), label: "middle" }],
      warnings: [],
    });
  });

  test.each([
    ["as recorded", (take) => take.frames()],
    ["run again from its log", (take) => retunedFrames(take, {})],
  ])("has its face and body %s", async (_, read) => {
    const frames = (await collect(read(await openTake(path)))).filter(({ t }) => Math.abs(t - 0.3) < 0.01);
    const [{ face, head }, { body }] = ["main", "Zoë"].map((name) =>
      frames.find(({ performer }) => performer === name),
    );
    const near = (...values) => values.map((value) => expect.closeTo(value, 4));
    expect([face[UNIT.jawOpen], face[UNIT.mouthSmileLeft], ...head]).toEqual(near(0.3, 0.5, 0, 0.6, 0, 0.8));
    const elbow = body.rotations.subarray(4 * JOINT.elbow_left, 4 * JOINT.elbow_left + 4);
    expect([body.position[2], ...elbow]).toEqual(near(0.3, 0, -0.6, 0, 0.8));
  });

  test("has its settings and its voice", async () => {
    const take = await openTake(path);
    expect(take.state[0].settings.face.tuning).toEqual({ brow: { gain: 1.5 } });
    const wav = await buffer(cutWav(await openAudio(take), { from: 0.2, until: 0.3 }).read());
    expect([...samplesOfWav(wav).subarray(2399, 2403)]).toEqual([0, 1, 2, 3]);
  });
});
