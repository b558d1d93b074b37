// The server and its viewers run in processes of their own, so that each one's CPU time is its own.
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { findProgram } from "../../support/paths.ts";

// Real viewers are on other machines, where they take no turns on a core from the server or the first viewer.
export const isPinned = findProgram("taskset") !== undefined && availableParallelism() > 1;
export const pin = (pid, core) => isPinned && execFileSync("taskset", ["-apc", core, String(pid)]);

/** Starts a script that calls `serve`. Gives a function that runs one of its commands, one at a time. */
export async function startWorker(name) {
  const child = fork(new URL(name, import.meta.url), { execArgv: [...process.execArgv, "--expose-gc"] });
  child.on("exit", (code) => code && process.exit(code));
  await once(child, "message");
  const call = async (command, ...args) => {
    child.send({ command, args });
    const [{ result }] = await once(child, "message");
    return result;
  };
  return Object.assign(call, { pid: child.pid, stop: () => child.disconnect() });
}

export function serve(commands) {
  process.on("message", async ({ command, args }) => process.send({ result: await commands[command](...args) }));
  process.on("disconnect", () => process.exit());
  process.send("ready");
}
