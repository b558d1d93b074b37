// Converts a one-hour take of a real face and a real ARKit body, both at 60 Hz, through the real command.
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { perform } from "@mien/pipeline";
import { writeTake } from "@mien/takes";
import { from, lastValueFrom, toArray } from "rxjs";
import { loadArkitClip } from "../support/body-clips.ts";
import { loadFaceCapture } from "../support/face-captures.ts";
import { CLI, dataPath } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { report } from "./report.ts";

const SECONDS = 3600;
const LOOP_SECONDS = 20;
const TARGET = { times: 300, megabytes: 300 };
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

const faces = await loadFaceCapture("speech-with-head");
const bodies = loadArkitClip("arkit-2020-squat-anchor.json").frames;
const events = Array.from({ length: 60 * LOOP_SECONDS }, (_, index) => {
  const t = index / 60;
  const stamp = { at: t, performer: "main" };
  return [
    { type: "body", ...stamp, source: "body", frame: { ...bodies[index % bodies.length], t } },
    { type: "face", ...stamp, source: "face", frame: { ...faces[index], t } },
    { type: "tick", at: t },
  ];
}).flat();
const performed = await lastValueFrom(from(events).pipe(perform(), toArray()));
const frames = performed.filter(({ tracking }) => tracking.face === "live");

function* loops() {
  for (let shift = 0; shift < SECONDS; shift += LOOP_SECONDS) {
    yield {
      events: events.map(({ at, frame, ...event }) => ({
        ...event,
        at: at + shift,
        frame: frame && { ...frame, t: frame.t + shift },
      })),
      frames: frames.map((frame) => ({ ...frame, t: frame.t + shift, capturedAt: null })),
    };
  }
}

const folder = temporaryFolder();
const take = join(folder, "hour.mcap");
await writeTake(take, { slate: "hour" }, loops());
const megabytesOf = (path) => Math.round(statSync(path).size / 2 ** 20);

const avatar = ["--avatar", dataPath("avatars", "mpfb-assembled.glb")];
for (const [format, ...flags] of [["csv"], ["jsonl"], ["bvh"], ["vrma"], ["glb", ...avatar], ["mcap"]]) {
  const output = join(folder, `out.${format}`);
  const started = performance.now();
  const run = spawnSync(process.execPath, ["--import", PRINT_PEAK, CLI, "convert", take, output, ...flags]);
  const seconds = (performance.now() - started) / 1000;
  if (run.status !== 0) throw new Error(String(run.stderr));
  const megabytes = Number(String(run.stdout).trim().split("\n").at(-1)) / 1024;
  report({
    what: `Converting a one-hour take (${megabytesOf(take)} MB) to ${format} (${megabytesOf(output)} MB)`,
    mien: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB at most`,
    peer: `real time, ${SECONDS} s`,
    result: `${(SECONDS / seconds).toFixed(0)}× faster`,
    target: `≥ ${TARGET.times}×, in under ${TARGET.megabytes} MB`,
    met: SECONDS / seconds >= TARGET.times && megabytes < TARGET.megabytes,
  });
  rmSync(output);
}
