// `npm run soak -- [MINUTES]`: 16 performers, recorded, before 200 live viewers. Each has a body phone, a face phone with
// extras, and a camera that sends a second face and both hands at 30 Hz.
// It stays on loopback, stops by itself, and exits with 1 if a frame is missing or latency or memory grows.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@mien/client";
import { HAND_SIDES, UNIT } from "@mien/core";
import { isCapture } from "@mien/events";
import { openTake } from "@mien/takes";
import { pack } from "msgpackr";
import { WebSocket } from "ws";
import { bodyMessage, loadArkitClip } from "../support/body-clips.ts";
import { loadFaceCapture } from "../support/face-captures.ts";
import { median, percentile, report } from "./report.ts";
import { startWorker } from "./stream/worker.ts";
import { trackedHand } from "./tracked-hands.ts";

const PERFORMERS = ["main", ...Array.from({ length: 15 }, (_, index) => `guest ${index + 1}`)];
const VIEWERS = 200;
const ROUNDS = 10;
const minutes = Math.min(Number(process.argv[2] ?? 10), 60);
const framesARound = Math.round((minutes * 3600) / ROUNDS);

// Each face phone numbers its frames in an extra, which nothing smooths. A number comes round again after 15 s.
const MARKS = 900;
const faces = (await loadFaceCapture("speech-with-head")).map(({ units, head }) => ({
  type: "face",
  blendShapes: [...units],
  head: [...head],
  extras: { blush: units[UNIT.jawOpen], happy: 1, mark: 0.5 },
}));
const bodies = loadArkitClip("arkit-2020-squat-anchor.json").frames.map(bodyMessage);
const hands = HAND_SIDES.map((side) =>
  trackedHand(side, 10, 60).map(({ rotations }) => ({ type: "hand", side, rotations: [...rotations] })),
);

/** Packs once, and leaves `t` last as a float64 to overwrite: 48 senders must not cost this process more than a core. */
function packClip(messages) {
  return messages.map(({ t: _t, ...message }) => Buffer.from(pack({ ...message, t: 0.5 })));
}

async function connectSender(url, performer, { device, kind, clips, everyFrames = 1 }, place) {
  const socket = new WebSocket(url, { generateMask: (mask) => mask.fill(0) });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "hello", version: 1, device: `${performer} ${device}`, kind, performer }));
  await once(socket, "message");
  const clockOrigin = 1000 * (PERFORMERS.indexOf(performer) + 100 * place);
  return (frame) => {
    for (const clip of frame % everyFrames === 0 ? clips : []) {
      const message = Buffer.from(clip[(frame + clockOrigin) % clip.length]);
      message.writeDoubleBE(clockOrigin + frame / 60, message.length - 8);
      // The mark is followed by the three bytes that name `t`, and its eight.
      if (device === "face") message.writeDoubleBE((1 + (frame % MARKS)) / MARKS, message.length - 19);
      socket.send(message);
    }
  };
}

const [server, crowd] = await Promise.all([startWorker("server.ts"), startWorker("viewers.ts")]);
const { ingest, stream } = await server("start", {});
const devices = [
  { device: "body", clips: [packClip(bodies)] },
  { device: "face", clips: [packClip(faces)] },
  {
    device: "camera",
    kind: "camera",
    everyFrames: 2,
    clips: [...hands, faces.map(({ extras: _extras, ...face }) => face)].map(packClip),
  },
];
const senders = await Promise.all(
  PERFORMERS.flatMap((performer) => devices.map((device, place) => connectSender(ingest, performer, device, place))),
);

const markedAt = [];
let latencies = [];
connect(stream, { WebSocket, tier: "live" }).on("frame", ({ tracking, extras }) => {
  const sentAt = markedAt[Math.round(MARKS * extras?.mark) - 1];
  if (tracking.face === "live" && sentAt) latencies.push(performance.now() - sentAt);
});
await crowd("join", `${stream}&tier=live`, VIEWERS - 1);
await server("call", "POST", "/record/start", { name: "soak" });

const rounds = [];
const startedAt = performance.now();
for (let frame = 0; frame < ROUNDS * framesARound; frame++) {
  await sleep(Math.max(0, startedAt + (1000 * frame) / 60 - performance.now()));
  markedAt[frame % MARKS] = performance.now();
  for (const send of senders) send(frame);
  if ((frame + 1) % framesARound > 0) continue;
  const round = { latencies };
  latencies = [];
  // A worker answers one call at a time.
  const counted = Promise.resolve(rounds.at(-1)).then(() => Promise.all([server("memory"), crowd("count")]));
  rounds.push(counted.then(([memory, { fewest }]) => ({ ...round, ...memory, fewest })));
}
const measured = await Promise.all(rounds);
await sleep(1000);
const cpuShare = (await server("cpu")) / 1000 / (performance.now() - startedAt);
const take = await openTake((await server("call", "POST", "/record/stop")).path);

const sent = ROUNDS * framesARound;
const counts = new Map(PERFORMERS.map((performer) => [performer, { face: 0, body: 0, hand: 0, shown: 0 }]));
for await (const { events } of take.blocks(0, ["events"])) {
  for (const event of events) if (isCapture(event)) counts.get(event.performer)[event.type]++;
}
for await (const frames of take.frames()) {
  for (const { performer, tracking } of frames) if (tracking.face === "live") counts.get(performer).shown++;
}
const least = (key) => Math.min(...[...counts.values()].map((count) => count[key]));

const delays = measured.map((round) => ({
  median: median(round.latencies),
  p99: percentile(round.latencies, 0.99),
}));
const list = (values) => values.map((value) => value.toFixed(1)).join(", ");
const growth = (values, from) => median(values.slice(-3)) - median(values.slice(from, from + 3));
const medians = delays.map((delay) => delay.median);
const held = measured.map((round) => round.held);
// "Keep the last minute" fills during the first minute.
const settled = Math.min(Math.floor(ROUNDS / minutes), ROUNDS - 4);
const viewerShare = measured.reduce((sum, { fewest }) => sum + fewest, 0) / (sent * PERFORMERS.length);

const rows = [
  {
    what: `The take of ${PERFORMERS.length} performers over ${minutes} minutes (${(take.info.bytes / 1e6).toFixed(0)} MB; the server used ${(100 * cpuShare).toFixed(0)}% of a core)`,
    mien: `at least ${least("face")} face, ${least("body")} body and ${least("hand")} hand packets, and ${least("shown")} live frames a performer`,
    result: `of ${1.5 * sent}, ${sent} and ${sent} sent; the worst-served of ${VIEWERS} viewers got ${(100 * viewerShare).toFixed(1)}%`,
    target: "none missing",
    met: Math.min(least("face") / 1.5, least("body"), least("hand"), least("shown")) >= sent,
  },
  {
    what: "From the phones, which all send at once, to the first viewer, in each tenth",
    mien: `median ${list(medians)} ms; p99 ${list(delays.map(({ p99 }) => p99))} ms`,
    result: `${growth(medians, 0).toFixed(1)} ms more at the end`,
    target: "flat, within 5 ms",
    met: growth(medians, 0) <= 5,
  },
  {
    what: "The server's memory after a collection, in each tenth",
    mien: `${list(held)} MB held; ${list(measured.map(({ resident }) => resident))} MB resident`,
    result: `${growth(held, settled).toFixed(1)} MB more at the end than after the first minute`,
    target: "flat, within 5 MB",
    met: growth(held, settled) <= 5,
  },
];
rows.forEach(report);
for (const worker of [crowd, server]) worker.stop();
process.exit(rows.every(({ met }) => met) ? 0 : 1);
