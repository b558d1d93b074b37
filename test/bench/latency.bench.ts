// Packet in to frame out, timed at a phone and a viewer in this process. Each server is a process of its own.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { STARTER_EXPRESSIONS } from "@mien/character";
import { FACE_UNITS } from "@mien/core";
import { pack } from "msgpackr";
import { WebSocket } from "ws";
import { loadFaceCapture } from "../support/face-captures.ts";
import { spawnMien, spawnServer } from "../support/server.ts";
import { median, percentile, report } from "./report.ts";

const WARM_UP_FRAMES = 20 * 60;
const TIMED_FRAMES = 40 * 60;
const FRAME_MS = 1000 / 60;

const faces = await loadFaceCapture("speech-with-head");
const named = (units) => Object.fromEntries(FACE_UNITS.map((name, unit) => [name, Number(units[unit].toFixed(7))]));
const FORMS = {
  "JSON, 52 names": (face) => JSON.stringify({ ...face, blendShapes: named(face.blendShapes) }),
  "MessagePack, 52 values": (face) => Buffer.from(pack({ ...face, blendShapes: [...face.blendShapes] })),
};

async function startMien() {
  const server = await spawnServer();
  for (const [index, name] of Object.keys(STARTER_EXPRESSIONS).slice(0, 8).entries()) {
    await server.call("PUT", `/performers/main/layers/${name}`, { weight: 0.1, mode: index % 2 ? "add" : "override" });
  }
  return server;
}

const startRelay = () => spawnMien([fileURLToPath(new URL("bare-relay.ts", import.meta.url))], { cli: "--import=tsx" });

async function openLane(server, encode) {
  const [phone, viewer] = [new WebSocket(server.ingest), new WebSocket(server.stream)];
  await Promise.all([once(phone, "open"), once(viewer, "open")]);
  let arrived = () => {};
  viewer.on("message", (_data, isBinary) => isBinary && arrived(performance.now()));
  const microseconds = [];
  const time = (face) =>
    new Promise((resolve) => {
      const message = encode(face);
      const sentAt = performance.now();
      arrived = (now) => resolve(1000 * (now - sentAt));
      phone.send(message);
    });
  return { server, microseconds, time };
}

const trials = [];
for (const [form, encode] of Object.entries(FORMS)) {
  trials.push({
    form,
    mien: await openLane(await startMien(), encode),
    peer: await openLane(await startRelay(), encode),
  });
}

// The servers take turns within each frame's time, in a rotating order, so that all meet the same machine.
const lanes = trials.flatMap(({ mien, peer }) => [mien, peer]);
let due = performance.now();
for (let frame = 0; frame < WARM_UP_FRAMES + TIMED_FRAMES; frame++) {
  const { units, head } = faces[frame % faces.length];
  if (frame % 60 === 0) lanes.push(lanes.shift());
  for (const lane of lanes) {
    due += FRAME_MS / lanes.length;
    await sleep(Math.max(1, due - performance.now()));
    const taken = await lane.time({ type: "face", t: performance.now() / 1000, blendShapes: units, head: [...head] });
    if (frame >= WARM_UP_FRAMES) lane.microseconds.push(taken);
  }
}

for (const { form, mien, peer } of trials) {
  const [ours, theirs] = [mien, peer].map(({ microseconds }) => [median(microseconds), percentile(microseconds, 0.99)]);
  const describe = ([middle, tail]) => `median ${middle.toFixed(0)} µs, p99 ${tail.toFixed(0)} µs`;
  const ratios = ours.map((value, index) => value / theirs[index]);
  report({
    what: `Packet in to frame out at 60 Hz, default settings, 8 layers (${form})`,
    mien: describe(ours),
    peer: `${describe(theirs)} (a bare ws relay)`,
    result: `median ${ratios[0].toFixed(2)}×, p99 ${ratios[1].toFixed(2)}×`,
    target: "median ≤ 1.5×, p99 ≤ 2×",
    met: ratios[0] <= 1.5 && ratios[1] <= 2,
  });
}
process.exit();
