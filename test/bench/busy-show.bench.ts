// Packet in to frame out at 60 Hz, while the same server works through an hour's take.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { WebSocket } from "ws";
import { writeLongTake } from "../support/long-take.ts";
import { spawnServer, temporaryFolder } from "../support/server.ts";
import { median, percentile, report } from "./report.ts";

const FRAME_MS = 1000 / 60;
const DOWNLOAD = `require("http").get(process.argv[1], (answer) => { process.exitCode = +(answer.statusCode > 200); answer.resume(); })`;

const dir = temporaryFolder();
mkdirSync(join(dir, "takes"));
await writeLongTake(join(dir, "takes", "hour.mcap"), 3600);
const server = await spawnServer(["--raw"], { dir });
const [phone, viewer] = [new WebSocket(server.ingest), new WebSocket(`${server.stream}&format=json`)];
await Promise.all([once(phone, "open"), once(viewer, "open")]);

// The jaw numbers each packet, so that a frame which only fills in for a late one is not taken for its answer.
const sentAt = new Map();
let delays = [];
viewer.on("message", (data) => {
  const number = Math.round(JSON.parse(data).face?.jawOpen * 1000);
  if (sentAt.has(number)) delays.push(performance.now() - sentAt.get(number));
  sentAt.delete(number);
});
let sent = 0;
setInterval(() => {
  const number = 1 + (sent++ % 1000);
  sentAt.set(number, performance.now());
  phone.send(JSON.stringify({ type: "face", t: performance.now() / 1000, blendShapes: { jawOpen: number / 1000 } }));
}, FRAME_MS);

/** In another process, as receiving it here would delay the viewer. */
const download = (format) =>
  promisify(execFile)(process.execPath, [
    "-e",
    DOWNLOAD,
    `${server.api}/takes/hour/export?format=${format}&token=${server.token}`,
  ]);

await sleep(1000);
for (const [what, work] of Object.entries({
  "with nothing else to do": () => sleep(4000),
  "while an hour's take is summarised, drawn and searched": async () => {
    await server.call("GET", "/takes/hour");
    await server.call("GET", "/takes/hour/timeline");
    await server.call("POST", "/snapshots", { take: "hour", auto: 12 });
  },
  "while it is exported as GLB and JSONL": () => download("glb").then(() => download("jsonl")),
  "while it is retuned": () => server.call("POST", "/takes/hour/retune"),
})) {
  delays = [];
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const figures = { median: median(delays), p99: percentile(delays, 0.99), worst: Math.max(...delays) };
  const described = Object.entries(figures).map(([name, ms]) => `${name} ${ms.toFixed(1)} ms`);
  report({ what: `Packet in to frame out ${what}`, mien: `${described.join(", ")}, over ${seconds.toFixed(1)} s` });
}
await server.close();
process.exit();
