import { CANONICAL_SKELETON, FACE_UNITS, faceToWeights, UserError } from "@mien/core";
import { DEFAULT_HELLO, readIngestMessage, writeIngestMessage } from "@mien/protocol";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const identities = (joints) => Array.from({ length: joints }, () => [0, 0, 0, 1]).flat();
const read = (message, hello = {}) => readIngestMessage(message, { ...DEFAULT_HELLO, ...hello });

describe("ingest messages", () => {
  test("units are read in any spelling or as a list, and unknown names are skipped", () => {
    const blendShapes = { jawOpen: 0.5, eyeBlink_L: 1, MouthSmileRight: 0.25, brow_inner_up: 0.75, hapihapi: "x" };
    const { frame } = read({ type: "face", t: 12.5, blendShapes });
    expect(frame).toMatchObject({ t: 12.5, tracked: true, head: null });
    const expected = { jawOpen: 0.5, eyeBlinkLeft: 1, mouthSmileRight: 0.25, browInnerUp: 0.75 };
    expect(faceToWeights(frame.units)).toEqual(expected);
    const list = FACE_UNITS.map((name) => expected[name] ?? 0);
    expect(read({ type: "face", blendShapes: list }).frame.units).toEqual(frame.units);
  });

  test("a mirrored sender's face and head are turned round, and its body is not", () => {
    const face = { type: "face", blendShapes: { eyeBlink_L: 1 }, head: [1, 1, 1, 1], headPosition: [1, 2, 3] };
    expect(writeIngestMessage(read(face, { mirrored: true }))).toEqual({
      type: "face",
      tracked: true,
      blendShapes: { eyeBlinkRight: 1 },
      head: [0.5, -0.5, -0.5, 0.5],
      headPosition: [-1, 2, 3],
    });
    const body = { type: "body", t: 1, tracked: true, anchor: [1, 2, 3, 0, 1, 0, 0], rotations: identities(91) };
    expect(writeIngestMessage(read(body, { mirrored: true }))).toEqual(body);
  });

  test("a hello's skeleton sets how many rotations a body needs, and a lost body needs none", () => {
    const { hello } = read({ type: "hello", device: "a", skeleton: CANONICAL_SKELETON });
    expect(read(writeIngestMessage({ type: "hello", hello })).hello).toEqual(hello);
    expect(read({ type: "body", rotations: identities(24) }, hello).frame.rotations).toHaveLength(96);
    expect(() => read({ type: "body", rotations: identities(91) }, hello)).toThrow("a list of 364");
    expect([...read({ type: "body", tracked: false }, hello).frame.rotations]).toEqual(identities(24));
  });

  test.each([
    [[], "a list of 0"],
    [{ type: "foot" }, '"foot"'],
    [{ type: "hand" }, "side is missing"],
    [{ type: "hand", side: "left", rotations: identities(14) }, "a list of 56"],
    [{ type: "face", extras: [1] }, "extras is a list of 1"],
    [{ type: "face", extras: { blush: "1" } }, 'extra "blush"'],
    [{ type: "face", extras: { "two\nlines": 1 } }, "name of an extra"],
    [{ type: "face", extras: JSON.parse('{"__proto__":1}') }, "name of an extra"],
    [{ type: "face", extras: { ...Array(257).fill(1) } }, "extras is an object"],
    [{ type: "face", t: "now" }, 't is "now"'],
    [{ type: "face", tracked: 1 }, "tracked is 1"],
    [{ type: "face", blendShapes: { jawOpen: Number.NaN } }, '"jawOpen" is NaN'],
    [{ type: "face", blendShapes: { jawOpen: 1e39 } }, '"jawOpen" is 1e+39'],
    [{ type: "face", blendShapes: [0.5] }, "blendShapes is a list of 1"],
    [{ type: "face", blendShapes: Buffer.alloc(208) }, "blendShapes is an object"],
    [{ type: "face", head: [0, 0, 0, 0] }, "quaternion of length 0"],
    [{ type: "face", headPosition: [0, null, 0] }, "headPosition[1] is null"],
    [{ type: "body" }, "rotations is missing"],
    [{ type: "hello", version: 2 }, "speaks version 1"],
    [{ type: "hello", performer: "../x" }, "performer"],
    [{ type: "hello", skeleton: { joints: [] } }, "skeleton"],
  ])("%j is refused with its cause", (message, cause) => {
    expect(() => read(message)).toThrow(cause);
  });

  test("whatever the fields hold, the result is finite or the cause is named", () => {
    const numbers = (length) =>
      fc.array(fc.oneof(fc.double(), fc.integer({ min: -1, max: 1 })), { minLength: length, maxLength: length });
    const either = (plausible) =>
      fc.oneof({ weight: 5, arbitrary: plausible }, fc.anything({ withBigInt: true, maxDepth: 1 }));
    const message = fc.record(
      {
        type: fc.constantFrom("face", "body", "hand", "hello"),
        side: either(fc.constantFrom("left", "right")),
        rotations: either(numbers(60)),
        extras: either(fc.dictionary(fc.string(), either(fc.double()))),
        t: either(fc.double()),
        tracked: either(fc.boolean()),
        blendShapes: either(fc.dictionary(fc.constantFrom(...FACE_UNITS), fc.double())),
        head: either(numbers(4)),
        headPosition: either(numbers(3)),
        anchor: either(numbers(7)),
        skeleton: either(fc.constant(null)),
      },
      { requiredKeys: ["type"] },
    );
    fc.assert(
      fc.property(message, (fields) => {
        try {
          const values = Object.values(read(fields).frame ?? {}).flatMap((value) =>
            typeof value === "object" ? Object.values(value ?? {}) : typeof value === "string" ? [] : Number(value),
          );
          return values.every(Number.isFinite);
        } catch (error) {
          return error instanceof UserError;
        }
      }),
      { numRuns: 500 },
    );
  });
});
