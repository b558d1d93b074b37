// Runs each `*.bench.ts` in a process of its own, so that none warms or pollutes another. Arguments pick by name.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { dataPath } from "../support/paths.ts";

if (!existsSync(dataPath())) {
  console.error("The benchmarks read real captures and avatars from ../shared/data, which is not there.");
  process.exit(1);
}

const wanted = process.argv.slice(2);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
for (const file of readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".bench.ts"))) {
  if (wanted.length > 0 && !wanted.some((name) => file.includes(name))) continue;
  const path = fileURLToPath(new URL(file, import.meta.url));
  const { status } = spawnSync(process.execPath, [...process.execArgv, path], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
