import { basename, extname, join } from "node:path";
import { oneLine } from "@mien/core";
import { defaultWorkspace } from "@mien/files";
import type { SnapshotOptions } from "@mien/takes";
import type { Command } from "commander";
import { parseCount, parseSeconds } from "../options.ts";
import { printWarning, withProgressBar } from "../terminal.ts";

interface Flags extends Pick<SnapshotOptions, "blinks" | "gaze"> {
  out: string;
  at?: number;
  every?: number;
  auto?: number;
  name?: string;
  region?: SnapshotOptions["parts"];
  pose?: boolean;
  performer?: string;
  from?: number;
  until?: number;
  dir?: string;
}

export function addSnapshotCommand(program: Command): void {
  program
    .command("snapshot")
    .description("save expression files, or poses, from a take or a capture")
    .argument("<in>", "any motion file that convert reads")
    .requiredOption("--out <dir>", "the folder to write to; nothing in it is overwritten")
    .option("--at <seconds>", "one moment", parseSeconds)
    .option("--every <seconds>", "a series, with an index of its times", parseSeconds)
    .option("--auto <count>", "the most distinct held expressions", parseCount)
    .option("--name <name>", "the name of the file, or of the series")
    .option("--region <parts>", "only these, such as brow,mouth", (list) => list.split(/[\s,]+/).filter(Boolean))
    .option("--blinks", "keep the lids as they are, also in a blink")
    .option("--gaze", "keep where the eyes look")
    .option("--pose", "save the body in place of the face")
    .option("--performer <name>", "who, if the file has several")
    .option("--from <seconds>", "search from here", parseSeconds)
    .option("--until <seconds>", "search up to here", parseSeconds)
    .option("--dir <dir>", "the workspace whose settings give the author and licence (default: ~/Mien)")
    .action(snapshot);
}

async function snapshot(input: string, flags: Flags): Promise<void> {
  const { chooseMoments, motionFrames, openMotion, pickSnapshots, readCredits, saveSnapshots, spanAround } =
    await import("../motion-files.ts");
  const { out, performer, from, until, blinks, gaze, every, auto } = flags;
  const moments = chooseMoments(flags);
  const motion = await openMotion(input);
  const kind = flags.pose || motion.kind === "bvh" ? "pose" : "expression";
  const credits = await readCredits(join(flags.dir ?? defaultWorkspace(), "settings.json"));

  const snapshots = await withProgressBar("Reading", (onProgress) => {
    const frames = motionFrames(motion, { performer, from, until, ...spanAround(moments, motion.take), onProgress });
    return pickSnapshots(frames, moments, { kind, parts: flags.region, blinks, gaze, credits });
  });
  const source = basename(input);
  const name = flags.name?.replace(/\.json$/i, "");
  const naming = "at" in moments ? { name } : { series: name ?? (every ? basename(input, extname(input)) : undefined) };
  const { files, index } = await saveSnapshots(out, snapshots, { source, ...naming });

  for (const warning of motion.warnings) printWarning(warning);
  if (auto && files.length < auto) printWarning(`Only ${files.length} of the ${auto} are distinct and held.`);
  const empty = snapshots.length - files.length;
  if (empty > 0) printWarning(`${empty} neutral or untracked moments have no file.`);
  for (const file of files) console.log(`${file.t.toFixed(2)} s  ${oneLine(join(out, `${file.name}.json`))}`);
  if (index) console.log(oneLine(join(out, index)));
}
