import { stat } from "node:fs/promises";
import { extname } from "node:path";
import { UserError } from "@mien/core";
import { explainFileError } from "@mien/files";
import { fileInput } from "../input/input.ts";
import { captureInFolder, captureInZip } from "../input/take-folder.ts";
import { openBvh, openCsv, openJsonl } from "./captures.ts";
import type { Motion, MotionKind } from "./motion.ts";
import { openTakeMotion } from "./take-motion.ts";

const KINDS = new Map<string, MotionKind>([
  [".mcap", "take"],
  [".csv", "csv"],
  [".tsv", "csv"],
  [".zip", "csv"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".bvh", "bvh"],
]);

/** Tells by extension, but a folder is a Live Link Face take. Null for anything else. */
export async function motionKindOf(path: string): Promise<MotionKind | null> {
  const stats = await stat(path).catch(() => null);
  return stats?.isDirectory() ? "csv" : (KINDS.get(extname(path).toLowerCase()) ?? null);
}

export async function openMotion(path: string): Promise<Motion> {
  try {
    const stats = await stat(path);
    const kind = await motionKindOf(path);
    if (kind === null) {
      throw new UserError("FORMAT_UNKNOWN", `${path} is not a kind of motion file that Mien reads.`, {
        hint: "Give a take (.mcap), a Live Link Face .csv, take folder or .zip, a .jsonl or a .bvh.",
      });
    }
    if (kind === "take") return await openTakeMotion(path);

    const warnings = new Set<string>();
    const warn = (warning: string): void => void warnings.add(warning);
    let input = fileInput(path, stats.size);
    if (stats.isDirectory()) input = await captureInFolder(path, warn);
    else if (/\.zip$/i.test(path)) input = await captureInZip(path, warn);
    const open = { csv: openCsv, jsonl: openJsonl, bvh: openBvh }[kind];
    return { path, file: stats.isDirectory() ? input.name : path, kind, warnings, ...(await open(input, warn)) };
  } catch (error) {
    throw explainFileError(error, path);
  }
}
