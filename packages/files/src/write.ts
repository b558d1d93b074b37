import { existsSync, rmSync } from "node:fs";
import { link, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { UserError } from "@mien/core";
import { errorCode, explainFileError } from "./file-error.ts";
import { temporaryPathIn } from "./leftovers.ts";

interface WriteOptions {
  /** Without it, an existing file is a FILE_EXISTS error. */
  overwrite?: boolean;
  mode?: number;
}

/** Data, chunks of it, or a function that writes the file at the temporary path it is given. */
type FileContent =
  string | Uint8Array | AsyncIterable<string | Uint8Array> | ((temporaryPath: string) => Promise<void>);

/** Writes a file that appears whole or not at all, making its folder if need be. */
export async function writeAtomically(path: string, content: FileContent, options: WriteOptions = {}): Promise<void> {
  const temporary = temporaryPathIn(dirname(path));
  const cleanUp = (): void => rmSync(temporary, { force: true });
  track(cleanUp);
  try {
    if (!options.overwrite) refuseExisting(path);
    await makeFolder(dirname(path));
    if (typeof content === "function") await content(temporary);
    else await writeFile(temporary, content, { mode: options.mode });
    const file = await open(temporary, "r+");
    await file.datasync().finally(() => file.close());
    await (options.overwrite ? rename(temporary, path) : moveWithoutReplacing(temporary, path));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw explainFileError(error, path);
  } finally {
    untrack(cleanUp);
  }
}

export async function makeFolder(path: string, mode?: number): Promise<void> {
  try {
    await mkdir(path, { recursive: true, mode });
  } catch (cause) {
    if (errorCode(cause) !== "EEXIST") throw explainFileError(cause, path);
    throw new UserError("FOLDER_IS_FILE", `${path} is a file, where a folder is needed.`, {
      hint: "Move it away.",
      cause,
    });
  }
}

export async function moveWithoutReplacing(from: string, to: string): Promise<void> {
  try {
    // Unlike a rename, a link fails if someone else got there first.
    await link(from, to);
  } catch {
    // Memory cards and network drives have no links.
    refuseExisting(to);
    return rename(from, to);
  }
  await rm(from);
}

function refuseExisting(path: string): void {
  if (existsSync(path)) throw explainFileError({ code: "EEXIST" }, path);
}

const unfinished = new Set<() => void>();

function cleanUpAll(): void {
  for (const cleanUp of unfinished) cleanUp();
}

function track(cleanUp: () => void): void {
  if (unfinished.size === 0) process.on("exit", cleanUpAll);
  unfinished.add(cleanUp);
}

function untrack(cleanUp: () => void): void {
  unfinished.delete(cleanUp);
  if (unfinished.size === 0) process.off("exit", cleanUpAll);
}
