// The process that JobWorker starts, built as dist/job-worker.js.
import { UserError } from "@mien/core";
import { JOBS, type JobRequest, type JobResult } from "./jobs.ts";

const running = new Map<number, AbortController>();

async function runJob(request: JobRequest): Promise<void> {
  const { id } = request;
  if (request.job === "cancel") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const outcome: JobResult = await JOBS[request.job](request.path, request.asked as never, controller.signal).then(
    (result) => ({ id, result }),
    (error) => (error instanceof UserError ? { id, problem: error.toJSON() } : { id, fault: error }),
  );
  running.delete(id);
  if (process.connected) process.send?.(outcome);
}

process.on("message", runJob);
// An ordinary exit removes half-written files. The channel closes however the server ends.
for (const ending of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(ending, () => process.exit());
