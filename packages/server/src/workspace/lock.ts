import { readFile, rm, stat, utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { UserError } from "@mien/core";
import { errorCode, unlessMissing, writeAtomically } from "@mien/files";

const HEARTBEAT_MS = 5000;
const STALE_MS = 4 * HEARTBEAT_MS;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** The process id frees a killed server's lock at once; the heartbeat, one whose id has since been given out again. */
async function findHolder(path: string): Promise<string | null> {
  const [text, stats] = await Promise.all([unlessMissing(readFile(path, "utf8")), unlessMissing(stat(path))]);
  if (text === null || stats === null || Date.now() - stats.mtimeMs > STALE_MS) return null;
  const [pid, host, folder] = text.split("\n");
  const isCopy = host === hostname() && folder !== String((await stat(dirname(path))).ino);
  if (isCopy || (host === hostname() && !isRunning(Number(pid)))) return null;
  return `process ${pid} on ${host}`;
}

/** Keeps a second server out of a workspace, and returns the function that lets go. */
export async function lock(path: string): Promise<() => Promise<void>> {
  const inUse = (holder: string): UserError =>
    new UserError("WORKSPACE_IN_USE", `Another Mien (${holder}) is using ${dirname(path)}.`, {
      hint: "Stop it, or give this one its own workspace with --dir.",
    });
  const claim = `${process.pid}\n${hostname()}\n${(await stat(dirname(path))).ino}`;
  const tryToClaim = (): Promise<boolean> =>
    writeAtomically(path, claim).then(
      () => true,
      (error) => (errorCode(error) === "FILE_EXISTS" ? false : Promise.reject(error)),
    );

  if (!(await tryToClaim())) {
    const holder = await findHolder(path);
    if (holder) throw inUse(holder);
    await rm(path, { force: true });
    if (!(await tryToClaim())) throw inUse("just started");
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    return rm(path, { force: true });
  };
}
