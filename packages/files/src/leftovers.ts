import { randomBytes } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "./file-error.ts";

const TEMPORARY_NAME = /^\.mien-(\d+)-[\da-f]+\.partial/;
/** Process ids are given out again. Nothing that is still being written lies untouched for this long. */
const STALE_MS = 3_600_000;

/** A free, hidden path in a folder, for a file or folder that is not meant to outlive this process. */
export function temporaryPathIn(folder: string): string {
  return join(folder, `.mien-${process.pid}-${randomBytes(6).toString("hex")}.partial`);
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Removes what killed processes left at temporary paths in a folder. Whatever cannot be removed stays. */
export async function removeLeftovers(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(
    names.map(async (name) => {
      const [, pid] = TEMPORARY_NAME.exec(name) ?? [];
      if (!pid) return;
      const path = join(folder, name);
      if (!isRunning(Number(pid)) || Date.now() - (await stat(path)).mtimeMs > STALE_MS)
        await rm(path, { recursive: true });
    }),
  );
}
