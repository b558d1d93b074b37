import { startTestServer } from "../../support/server.ts";
import { serve } from "./worker.ts";

serve({
  async start() {
    const { ingest, stream } = await startTestServer({ raw: true });
    return { ingest, stream };
  },
  cpu() {
    const { user, system } = process.cpuUsage();
    return user + system;
  },
  memory() {
    globalThis.gc();
    const { heapUsed, external, rss } = process.memoryUsage();
    return { held: (heapUsed + external) / 1e6, resident: rss / 1e6 };
  },
});
