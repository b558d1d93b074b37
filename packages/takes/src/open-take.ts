import { writeAtomically } from "@mien/files";
import { withLips } from "./audio/lips.ts";
import { recordedTrack } from "./audio/tracks.ts";
import { withEdits } from "./editing/edited-take.ts";
import { performLog } from "./retune.ts";
import { openStoredTake, Take } from "./take.ts";
import { inCaptureTime } from "./timing/capture-log.ts";
import { writeTake } from "./write-take.ts";

/** More than a frame of a log in capture order can lie before the end of the block before its own. */
const LATENESS = 0.5;

/**
 * Opens a take as it was performed and then edited. That takes a few small reads, unless it is a recording in which
 * something came late and that has not been put in order yet: then its frames are made from its log at each reading.
 */
export async function openTake(path: string): Promise<Take> {
  const stored = await openStoredTake(path);
  return withEdits(stored.link ? await inOrder(stored) : stored);
}

/** Replaces a finished recording in which something came late by the take as it was performed, which is quick to read. */
export async function putInOrder(path: string): Promise<void> {
  const stored = await openStoredTake(path);
  if (!stored.link) return;
  const take = await inOrder(stored);
  const { recordedAt, ...info } = take.info;
  const header = {
    ...info,
    recordedAt: recordedAt ? new Date(recordedAt) : undefined,
    state: take.leadIn,
    warnings: take.doubts,
  };
  await writeAtomically(path, (temporary) => writeTake(temporary, header, take.blocks()), { overwrite: true });
}

async function inOrder(stored: Take): Promise<Take> {
  const { info } = stored;
  const timed = await inCaptureTime(stored);
  const log = info.voice ? await withLips(timed, recordedTrack(timed.blocks)) : timed;
  const blocks: Take["blocks"] = async function* (from = 0, tables = ["frames"]) {
    const all = tables.includes("frames")
      ? performLog(log, info.raw)
      : (tables.includes("events") ? log : timed).blocks();
    for await (const block of all) if (block.end >= from) yield block;
  };
  const remade = stored.link === "late" && { leadIn: log.leadIn, lateness: LATENESS, blocks };
  return new Take({ ...stored, ...remade, doubts: [...stored.doubts, ...timed.warnings], link: null });
}
