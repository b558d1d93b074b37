import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { median, UNIT } from "@mien/core";
import { openStoredTake, openTake, retunedFrames } from "@mien/takes";
import { expect, onTestFinished, test } from "vitest";
import { convertTo } from "../formats/files.ts";
import { bodyMessage } from "../support/body-clips.ts";
import { asArkit, bodyEvent, bodyWith } from "../support/body-motion.ts";
import { settingsEvent } from "../support/performance.ts";
import { connectSender, every60Hz } from "../support/phones.ts";
import { startTestServer } from "../support/server.ts";
import { collect, faceEvent, performed, takeOf, timesOf } from "../support/take-samples.ts";

/** In its first second the performer blinks, leans and walks aside, and then keeps still. */
function settlingIn(t) {
  const way = Math.min(t, 1);
  const lid = t > 0.5 && t < 0.6 ? 0.8 : 0.2;
  return {
    body: asArkit(bodyWith(), t, [way, -1.2, -3]),
    blendShapes: { eyeBlinkLeft: lid, eyeBlinkRight: lid },
    headPosition: [0.1 * way, 0, 0],
  };
}

const learnt = ({ body, face, headPosition }) => [body.position[0], face[UNIT.eyeBlinkLeft], headPosition[0]];

test("a take that is made again after a stall carries on from what the show had learnt before it", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  await server.call("PATCH", "/settings", { performers: { main: { body: { footLock: false } } } });
  const { send } = await connectSender(server.ingest, { device: "phone" });
  const unsent = [];
  let isStalled = false;
  let captured = 0;
  every60Hz((frame) => {
    const t = frame / 60;
    const { body, ...face } = settlingIn(t);
    unsent.push(bodyMessage(body), { type: "face", t, ...face });
    if (!isStalled) for (const message of unsent.splice(0)) send(message);
    captured = t;
  });
  const untilCaptured = (t) => expect.poll(() => captured).toBeGreaterThan(t);

  // A take keeps two seconds of its past.
  await untilCaptured(3.4);
  const { path } = await server.call("POST", "/record/start");
  await untilCaptured(captured + 0.3);
  isStalled = true;
  await setTimeout(100);
  isStalled = false;
  await expect.poll(async () => (await openStoredTake(path)).link).toBe("late");
  const [seen] = await collect((await openStoredTake(path)).frames());
  await server.call("POST", "/record/stop");

  const take = await openTake(path);
  expect(learnt(seen)).toEqual([expect.closeTo(0.9, 0), expect.closeTo(0, 2), expect.closeTo(0.08, 1)]);
  for (const frames of [take.frames(), retunedFrames(take, {})]) {
    const [first] = await collect(frames);
    expect(learnt(first)).toEqual(learnt(seen).map((value) => expect.closeTo(value, 2)));
  }
});

test("a part that is cut from a take, or from such a part, is retuned from what the show had learnt by then", async () => {
  const captures = timesOf(4).flatMap((t) => {
    const { body, blendShapes, headPosition } = settlingIn(t);
    return [bodyEvent(t, body), faceEvent(t, blendShapes, { headPosition: Float32Array.from(headPosition) })];
  });
  const settings = settingsEvent({ body: { footLock: false }, face: { idle: false } }, 0);
  let path = await takeOf(performed([settings, ...captures], {}));
  for (const from of [2, 0.5]) {
    ({ path } = await convertTo("mcap", path, { from }));
    const take = await openTake(path);
    const [stored, retuned] = await Promise.all([take.frames(), retunedFrames(take, {})].map(collect));
    expect(learnt(stored.at(-1))).toEqual([expect.closeTo(0.9, 0), expect.closeTo(0, 2), expect.closeTo(0.08, 1)]);
    expect(learnt(retuned.at(-1))).toEqual(learnt(stored.at(-1)).map((value) => expect.closeTo(value, 2)));
  }
});

test("performing over a take starts in step with it, though the phone's first packet came late", async () => {
  const server = await startTestServer({ raw: true });
  onTestFinished(() => server.close());
  const old = performed(timesOf(1).map((t) => faceEvent(t, { jawOpen: t })));
  await takeOf(old, { path: join(server.dir, "takes", "old.mcap"), raw: true });
  const { send } = await connectSender(server.ingest, { device: "phone" });
  // The show takes that packet for one on time, so it dates those that follow ahead of its own clock.
  every60Hz((frame) => send({ type: "face", t: frame === 0 ? -0.2 : frame / 60, blendShapes: {} }));
  const { path } = await server.call("POST", "/record/over", { take: "old", live: ["brow"], countIn: 0.2 });
  await expect.poll(() => server.status().recording.state).toBe("idle");
  const frames = await collect((await openTake(path)).frames());
  expect(Math.abs(median(frames.map(({ t, face }) => face[UNIT.jawOpen] - t)))).toBeLessThan(0.035);
});
