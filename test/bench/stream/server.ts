import { startTestServer } from "../../support/server.ts";
import { serve } from "./worker.ts";

let server;

serve({
  async start(options = { raw: true }) {
    server = await startTestServer(options);
    return { ingest: server.ingest, stream: server.stream };
  },
  call: (method, path, body) => server.call(method, path, body),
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
