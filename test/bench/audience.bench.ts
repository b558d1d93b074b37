// A whole server, a phone, a first viewer at the live tier, and a crowd. It needs `ulimit -n` above the crowd's size.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { writeIngestMessage } from "@mien/protocol";
import { WebSocket } from "ws";
import { loadFaceCapture } from "../support/face-captures.ts";
import { median, percentile, report } from "./report.ts";
import { isPinned, pin, startWorker } from "./stream/worker.ts";

const VIEWERS = 2000;
const SECONDS = 5;
const CROWD_ROUNDS = 4;

const faces = await loadFaceCapture("speech-with-head");
const [server, crowd] = await Promise.all([startWorker("server.ts"), startWorker("viewers.ts")]);
pin(crowd.pid, "1");
for (const pid of [server.pid, process.pid]) pin(pid, "0");
const { ingest, stream } = await server("start");
const [phone, first] = [new WebSocket(ingest), new WebSocket(stream)];
await Promise.all([once(phone, "open"), once(first, "open")]);

let sentAt = null;
let latencies = [];
first.on("message", (_, isBinary) => {
  if (isBinary && sentAt !== null) latencies.push(performance.now() - sentAt);
  if (isBinary) sentAt = null;
});

// The phone never pauses, so every frame that the first viewer gets answers a packet.
let isSending = true;
let sent = 0;
const sending = (async () => {
  const startedAt = performance.now();
  while (isSending) {
    const frame = { ...faces[sent % faces.length], t: sent / 60 };
    const message = JSON.stringify(writeIngestMessage({ type: "face", frame }));
    sentAt ??= performance.now();
    phone.send(message);
    await sleep(Math.max(0, startedAt + (++sent * 1000) / 60 - performance.now()));
  }
})();

async function measure() {
  await crowd("count");
  const [cpuBefore, sentBefore] = [await server("cpu"), sent];
  latencies = [];
  await sleep(1000 * SECONDS);
  const round = { latencies: [...latencies], share: (await crowd("count")).fewest / (sent - sentBefore) };
  return { ...round, cpu: ((await server("cpu")) - cpuBefore) / 1e6 / SECONDS, ...(await server("memory")) };
}

await sleep(4000);
const alone = [await measure()];
await crowd("join", `${stream}&tier=audience`, VIEWERS);
const crowded = [];
for (let round = 0; round < CROWD_ROUNDS; round++) crowded.push(await measure());
await crowd("leave");
await sleep(500);
alone.push(await measure());
isSending = false;
await sending;
for (const socket of [phone, first]) socket.terminate();
for (const worker of [crowd, server]) worker.stop();

const latencyOf = (rounds) => {
  const all = rounds.flatMap((round) => round.latencies);
  return { median: median(all), p99: percentile(all, 0.99) };
};
const describe = (latency) => `median ${latency.median.toFixed(2)} ms, p99 ${latency.p99.toFixed(2)} ms`;
const list = (rounds, key) => rounds.map((round) => round[key].toFixed(1)).join(", ");
const [withCrowd, without] = [latencyOf(crowded), latencyOf(alone)];
const leastShare = Math.min(...crowded.map(({ share }) => share));

report({
  what: `The first viewer's latency, packet out to frame in, with ${VIEWERS} audience viewers${isPinned ? " on another core" : ""}`,
  mien: describe(withCrowd),
  peer: `${describe(without)}, with no audience`,
  result: `the worst-served viewer got ${(100 * leastShare).toFixed(0)}% of the frames sent in any ${SECONDS} s, for ${(100 * median(crowded.map(({ cpu }) => cpu))).toFixed(0)}% of a core`,
  target: "median within 0.5 ms of that, with the whole audience served",
  met: withCrowd.median - without.median <= 0.5 && leastShare >= 0.97,
});
report({
  what: `The server's memory with ${VIEWERS} audience viewers, every ${SECONDS} s`,
  mien: `${list(crowded, "held")} MB held; ${list(crowded, "resident")} MB resident`,
  peer: `${list(alone, "held")} MB held, before and after the audience`,
  result: `${(crowded.at(-1).held - crowded[0].held).toFixed(1)} MB more at the end`,
  target: "flat, within 2 MB",
  met: crowded.at(-1).held - crowded[0].held <= 2,
});
