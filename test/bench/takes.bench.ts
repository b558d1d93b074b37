// An hour of real face and body capture as a take: reading, seeking and searching it, and what recording costs.
import { copyFileSync, linkSync, mkdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { createFrame } from "@mien/core";
import { frameAt, openTake, packBlock, pickSnapshots, summarizeTake, TakeWriter, timelineOf } from "@mien/takes";
import { loadArkitClip } from "../support/body-clips.ts";
import { loadFaceCapture } from "../support/face-captures.ts";
import { startTestServer, temporaryFolder } from "../support/server.ts";
import { takeOf } from "../support/take-samples.ts";
import { median, percentile, report } from "./report.ts";

const HOUR = 3600;
const BLOCK_FRAMES = 12;
const faces = await loadFaceCapture("range-of-motion-30fps");
const clip = await loadArkitClip("arkit-2020-squat-anchor.json");

/** The block that the server would cut at this place, for performers who each have a face and a body phone. */
function blockAt(index, performers) {
  const events = [];
  const frames = [];
  for (let i = index * BLOCK_FRAMES; i < (index + 1) * BLOCK_FRAMES; i++) {
    const at = i / 60;
    const face = faces[i % faces.length];
    const pose = i % clip.frames.length;
    events.push({ type: "tick", at });
    for (const performer of performers) {
      events.push({ type: "body", at, performer, source: `${performer}/body`, frame: { ...clip.frames[pose], t: at } });
      events.push({ type: "face", at, performer, source: `${performer}/face`, frame: { ...face, t: at } });
      frames.push({ ...createFrame(performer, at), face: face.units, body: clip.bodies[pose] });
    }
  }
  return { end: frames.at(-1).t, events, frames };
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function record(path, seconds, performers) {
  const writer = await TakeWriter.create(path, { slate: "bench" });
  const costs = [];
  for (let index = 0; index < (seconds * 60) / BLOCK_FRAMES; index++) {
    const batch = blockAt(index, performers);
    const before = performance.eventLoopUtilization();
    await writer.append(packBlock(batch.end, batch));
    costs.push(performance.eventLoopUtilization(before).active);
  }
  await writer.finish();
  const megabytes = (statSync(path).size / 2 ** 20) * (HOUR / seconds);
  report({
    what: `Packing and writing 0.2 s of ${performers.length} with face and body`,
    mien: `median ${median(costs).toFixed(2)} ms, p99 ${percentile(costs, 0.99).toFixed(2)} ms of the main thread; ${Math.round(megabytes)} MB an hour`,
  });
}

const folder = temporaryFolder();
const [whole, cut] = [join(folder, "whole.mcap"), join(folder, "cut.mcap")];
await new Promise(setImmediate);
await record(whole, HOUR, ["main"]);
await record(
  join(folder, "cast.mcap"),
  60,
  Array.from({ length: 16 }, (_, i) => `performer ${i}`),
);
copyFileSync(whole, cut);
truncateSync(cut, Math.round(statSync(whole).size * 0.99));

for (const [what, path, performer, seconds] of [
  ["an hour's take", whole, "main", HOUR * 0.98],
  ["an unfinished hour's take", cut, "main", HOUR * 0.98],
  ["a take of 16 performers", join(folder, "cast.mcap"), "performer 3", 45],
]) {
  const times = [];
  for (let i = 1; i <= 30; i++) {
    times.push(await timed(async () => frameAt(await openTake(path), performer, ((i * 0.618) % 1) * seconds)));
  }
  report({
    what: `Opening ${what} and seeking`,
    mien: `median ${median(times).toFixed(1)} ms, worst ${Math.max(...times).toFixed(1)} ms`,
  });
}

const take = await openTake(whole);
async function* eachFrame() {
  for await (const frames of take.frames()) yield* frames;
}
for (const [what, work] of Object.entries({
  "Reading the frames": async () => {
    for await (const _ of take.frames());
  },
  Summarising: () => summarizeTake(take),
  "Drawing the timeline": () => timelineOf(take, "main", { from: 0, until: HOUR }, 1000),
  "Finding 12 expressions": () => pickSnapshots(eachFrame(), { auto: 12 }),
})) {
  const ms = await timed(work);
  report({
    what: `${what} of an hour's take`,
    mien: `${(ms / 1000).toFixed(2)} s, ${Math.round((1000 * HOUR) / ms)}× real time`,
  });
}

const dir = temporaryFolder();
const short = await takeOf(blockAt(0, ["main"]));
mkdirSync(join(dir, "takes"));
for (let i = 0; i < 500; i++) linkSync(i % 10 ? short : whole, join(dir, "takes", `take-${i}.mcap`));
const server = await startTestServer({ dir });
const list = () => timed(() => server.call("GET", "/takes"));
report({ what: "Listing 500 takes", mien: `${Math.round(await list())} ms, then ${Math.round(await list())} ms` });
await server.close();
