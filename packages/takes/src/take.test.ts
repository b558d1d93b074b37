import { readFileSync, writeFileSync } from "node:fs";
import { McapIndexedReader, McapWriter, TempBuffer } from "@mcap/core";
import { bodyToSource, CANONICAL_SKELETON, createBody, UNIT, UserError } from "@mien/core";
import fc from "fast-check";
import { pack, unpack } from "msgpackr";
import { beforeAll, describe, expect, test } from "vitest";
import {
  clockFrame,
  collect,
  faceEvent,
  layerEvent,
  newTakePath,
  performed,
  plainFrame,
  takeOf,
  timesOf,
} from "../../../test/support/take-samples.ts";
import { companionsOf, frameAt, openTake, packBlock, retunedFrames, summarizeTake, TakeWriter } from "./index.ts";

const frames = timesOf(30).flatMap((t) => [clockFrame(t), clockFrame(t, { performer: "Zoë", body: true })]);
let path;
let bytes;
beforeAll(async () => {
  path = await takeOf({ frames }, { slate: "Scene 1", number: 3 });
  bytes = readFileSync(path);
});

function copyOf(content) {
  const copy = newTakePath();
  writeFileSync(copy, content);
  return copy;
}

async function messagesOf(file) {
  const readable = {
    size: async () => BigInt(file.length),
    read: async (at, size) => file.subarray(Number(at), Number(at + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable });
  const messages = [];
  for await (const message of reader.readMessages({ validateCrcs: true })) messages.push(message);
  return { reader, messages };
}

/** A take with sound checksums whose messages say something else. */
async function rewritten(file, change) {
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable, chunkSize: 0 });
  await writer.start();
  for (const topic of ["start", "blocks"]) {
    await writer.registerChannel({ topic, schemaId: 0, messageEncoding: "msgpack", metadata: new Map() });
  }
  for (const message of (await messagesOf(file)).messages) {
    await writer.addMessage({ ...message, data: change(Buffer.from(message.data), message.sequence) });
  }
  await writer.end();
  return copyOf(writable.get());
}

describe("a whole take", () => {
  test("gives back every frame exactly, and describes itself without being read through", async () => {
    const take = await openTake(path);
    expect(take.info).toMatchObject({
      slate: "Scene 1",
      number: 3,
      frameCount: 3600,
      performers: ["main", "Zoë"],
      finished: true,
    });
    expect(take.info.duration).toBe(frames.at(-1).t);
    expect(take.warnings).toEqual([]);
    expect(JSON.stringify((await collect(take.frames())).map(plainFrame))).toBe(JSON.stringify(frames.map(plainFrame)));
  });

  const bodyEvent = (source, rotations, index) => {
    const frame = { t: index / 60, tracked: true, anchor: null, rotations: Float32Array.from(rotations) };
    return { type: "body", at: index / 60, performer: "main", source, frame };
  };

  test("gives back each sender's joints exactly, whichever of them moved", async () => {
    const joint = fc.constantFrom([0, 0, 0, 1], [0, 0, 0, 1], [-0, 0, 0, 1], [0, 0, 0.6, 0.8], [0, 0, 0.6, -0.8]);
    const joints = fc
      .constantFrom(9, 9, 9, 3)
      .chain((length) => fc.array(joint, { minLength: length, maxLength: length }));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.constantFrom("a", "b"), joints), { maxLength: 80, size: "max" }),
        async (bodies) => {
          const events = bodies.map(([source, rotations], index) => bodyEvent(source, rotations.flat(), index));
          const read = [];
          for await (const block of (await openTake(await takeOf({ events }))).blocks()) read.push(...block.events);
          expect(read).toEqual(events);
        },
      ),
      { numRuns: 20 },
    );
  });

  test("spends next to nothing on joints that keep still", () => {
    const still = Array(91 * 4).fill(0.5);
    const events = timesOf(0.2).map((t, index) => bodyEvent("phone", still.with(0, t), index));
    expect(packBlock(1, { events, frames: [] }).events.length).toBeLessThan(2 * 4 * still.length);
  });

  test("is an indexed file to the MCAP library's own reader", async () => {
    const { reader, messages } = await messagesOf(bytes);
    expect(reader.header.profile).toBe("mien.take");
    expect(messages).toHaveLength(Number(reader.statistics.messageCount));
    expect(unpack(messages[0].data)).toMatchObject({ version: 1, slate: "Scene 1" });
  });

  test("gives the same frames for any span as reading from the start does", async () => {
    const take = await openTake(path);
    const seconds = fc.double({ min: 0, max: 31, noNaN: true });
    const property = fc.asyncProperty(seconds, seconds, async (from, length) => {
      const until = from + length / 10;
      const read = await collect(take.frames({ from, until, performer: "Zoë" }));
      expect(read.map(({ t }) => t)).toEqual(timesOf(30).filter((t) => t >= from && t <= until));
    });
    await fc.assert(property, { numRuns: 25 });
  });

  test("has a frame for a moment between two", async () => {
    expect((await frameAt(await openTake(path), "main", 12.345)).face[UNIT.jawOpen]).toBeCloseTo(0.2345, 5);
  });

  test("starts at its first frame, also when that comes late and after a block without any", async () => {
    const writer = await TakeWriter.create(newTakePath(), { slate: "late" });
    await writer.append(packBlock(100.25, { events: [], frames: [] }));
    await writer.append(packBlock(100.5, { events: [], frames: [clockFrame(100), clockFrame(100.5)] }));
    await writer.finish();
    expect((await collect((await openTake(writer.path)).frames())).map(({ t }) => t)).toEqual([0, 0.5]);
  });

  test("is never written over", async () => {
    await expect(takeOf({}, { path })).rejects.toMatchObject({ code: "FILE_EXISTS" });
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test("opens with a warning when its edits are unreadable", async () => {
    const copy = copyOf(bytes);
    writeFileSync(companionsOf(copy).edits, '{"trim":{"from":2,"until":1}}');
    expect((await openTake(copy)).warnings).toEqual([expect.stringContaining("from must come before until")]);
  });
});

describe("a harmed take", () => {
  test("cut anywhere, keeps all but its last block, can be sought, and is left as it is", async () => {
    const property = fc.asyncProperty(fc.integer({ min: 400, max: bytes.length - 1 }), async (length) => {
      const cut = copyOf(bytes.subarray(0, length));
      const take = await openTake(cut);
      const read = await collect(take.frames());
      expect(take.info).toMatchObject({ finished: false, frameCount: read.length });
      expect(take.info.duration).toBeGreaterThan((30 * length) / bytes.length - 1.1);
      expect(read.map(({ t }) => t)).toEqual(frames.slice(0, read.length).map(({ t }) => t));
      const from = take.info.duration / 2;
      expect((await collect(take.frames({ from }))).length).toBe(read.filter(({ t }) => t >= from).length);
      expect(readFileSync(cut).length).toBe(length);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test("loses only the block with a flipped bit, and says where", async () => {
    const flipped = Buffer.from(bytes);
    flipped[Math.round(bytes.length * 0.41)] ^= 4;
    const { gaps, frameCount, warnings } = await summarizeTake(await openTake(copyOf(flipped)));
    expect(gaps).toEqual([
      { kind: "damage", performer: null, from: expect.closeTo(12, 0), until: expect.closeTo(13, 0) },
    ]);
    expect(frameCount).toBeGreaterThan(3600 - 125);
    expect(warnings).toEqual([expect.stringContaining("damaged in 1 place")]);
  });

  test("says so when it is its last blocks that are lost", async () => {
    const take = await openTake(copyOf(Buffer.from(bytes).fill(0, bytes.length - 90_000, bytes.length - 9000)));
    expect(take.warnings).toEqual([expect.stringMatching(/end is damaged, so it stops at 2\d/)]);
  });

  test("opens with its beginning zeroed, and with the zeroed tail that a power cut leaves", async () => {
    const take = await openTake(
      copyOf(Buffer.concat([Buffer.alloc(5000), bytes.subarray(5000, 500_000), Buffer.alloc(2 ** 20)])),
    );
    expect(take.warnings).toEqual([
      expect.stringContaining("beginning is damaged"),
      expect.stringContaining("not finished"),
    ]);
    expect((await collect(take.frames())).length).toBeGreaterThan(800);
  });

  test.each([
    ["empty", ""],
    ["text", "Timecode,BlendShapeCount\n".repeat(99)],
  ])("is told apart from a file that is %s", async (_, text) => {
    await expect(openTake(copyOf(text))).rejects.toMatchObject({ code: "TAKE_INVALID" });
  });

  test("from a later version is refused by name", async () => {
    const later = await rewritten(bytes, (data, sequence) => (sequence === 0 ? pack({ version: 2 }) : data));
    await expect(openTake(later)).rejects.toMatchObject({ code: "TAKE_TOO_NEW" });
  });

  test("with nonsense behind sound checksums gives finite frames or a clear error", async () => {
    const events = [
      layerEvent(0, "smile", { mouthSmileLeft: 1 }),
      ...timesOf(2, 3).map((t) => faceEvent(t, { jawOpen: t / 2 })),
    ];
    const frame = { t: 0, tracked: true, ...bodyToSource(createBody()) };
    const from = { at: 0, performer: "main", source: "tripod" };
    events.push({ type: "source", ...from, name: "", swapSides: false, skeleton: CANONICAL_SKELETON });
    events.push({ type: "body", ...from, frame });
    const small = readFileSync(await takeOf(performed(events)));
    const property = fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 }),
      async (changes) => {
        const fuzzed = await rewritten(small, (data) => {
          for (const [at, value] of changes) data[at % data.length] = value;
          return data;
        });
        const take = await openTake(fuzzed).catch((error) => expect(error).toBeInstanceOf(UserError) && null);
        if (!take) return;
        await summarizeTake(take);
        for (const { t, face, body } of [
          ...(await collect(take.frames())),
          ...(await collect(retunedFrames(take, {}))),
        ]) {
          expect([t, ...face, ...(body?.rotations ?? [])].every(Number.isFinite)).toBe(true);
        }
      },
    );
    await fc.assert(property, { numRuns: 100 });
  });
});
