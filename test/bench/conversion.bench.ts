// Converts a one-hour take of a real face and a real ARKit body, both at 60 Hz, through the real command.
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeLongTake } from "../support/long-take.ts";
import { CLI, dataPath } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";
import { report } from "./report.ts";

const SECONDS = 3600;
const TARGET = { times: 300, megabytes: 300 };
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

const folder = temporaryFolder();
const take = join(folder, "hour.mcap");
await writeLongTake(take, SECONDS);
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
