import { UserError } from "@mien/core";
import type { TaskOutcome } from "@mien/headless";

/** The command's files and routes are at addresses relative to this page. Report progress as often as you like. */
type Task = (input: never, onProgress: (fraction: number) => void) => Promise<unknown>;

/** By name, each task's module, which is loaded only when it is asked for. */
const TASKS: Record<string, () => Promise<{ run: Task }>> = {
  trackVideo: () => import("./track-video.ts"),
  drawVideo: () => import("./draw-video.ts"),
};

const PROGRESS_MS = 100;
let nextReport = 0;

function post(address: string, value: unknown): Promise<Response> {
  return fetch(address, { method: "POST", body: JSON.stringify(value) });
}

function reportProgress(fraction: number): void {
  if (performance.now() < nextReport) return;
  nextReport = performance.now() + PROGRESS_MS;
  void post("progress", fraction);
}

async function runTask(): Promise<TaskOutcome> {
  try {
    const { name, input } = await (await fetch("task")).json();
    const { run } = await TASKS[name]();
    return { result: await run(input as never, reportProgress) };
  } catch (error) {
    if (error instanceof UserError) return { problem: error.toJSON() };
    return { fault: (error instanceof Error && error.stack) || String(error) };
  }
}

void runTask().then((outcome) => post("outcome", outcome));
