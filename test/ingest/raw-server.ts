import { expect, onTestFinished } from "vitest";
import { startTestServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";

/** A server that passes source values through, and a stream client on it. Both close when the test ends. */
export async function startRawServer(options = {}) {
  const server = await startTestServer({ raw: true, ...options });
  onTestFinished(server.close);
  const viewer = await watchStream(server.stream);
  onTestFinished(viewer.close);
  const status = () => server.call("GET", "/status");
  return {
    server,
    viewer,
    status,
    source: async (id) => (await status()).sources.find((source) => source.id === id),
    diagnosed: (code) => expect.poll(async () => (await status()).diagnoses.map((found) => found.code)).toContain(code),
    /** The first frame from now on that passes the test. */
    next: (test) => viewer.waitForFrame(test, viewer.frames.length),
  };
}

export const isLive = ({ tracking }) => tracking.face === "live";
export const sourcePath = (id, action = "") => `/sources/${encodeURIComponent(id)}${action}`;
