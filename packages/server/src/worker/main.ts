// The process that JobWorker starts, built as dist/job-worker.js.
import { UserError } from "@mien/core";
import { JOBS } from "./jobs.ts";
import type { Order, Outcome } from "./messages.ts";

const running = new Map<number, AbortController>();

async function carryOut(order: Order): Promise<void> {
  const { id } = order;
  if (order.job === "cancel") return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const outcome: Outcome = await JOBS[order.job](order.path, order.asked as never, controller.signal).then(
    (result) => ({ id, result }),
    (error) => (error instanceof UserError ? { id, problem: error.toJSON() } : { id, fault: error }),
  );
  running.delete(id);
  if (process.connected) process.send?.(outcome);
}

process.on("message", carryOut);
// An ordinary exit removes half-written files. The channel closes however the server ends.
for (const ending of ["disconnect", "SIGINT", "SIGTERM", "SIGHUP"]) process.on(ending, () => process.exit());
