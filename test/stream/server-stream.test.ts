import { expect, onTestFinished, test } from "vitest";
import { startTestServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";

test("a server streams its stage and frames at both tiers, and counts its viewers", async () => {
  const server = await startTestServer();
  onTestFinished(server.close);
  for (const tier of ["live", "audience"]) {
    const viewer = await watchStream(server.stream, { tier });
    onTestFinished(viewer.close);
    await viewer.waitForFrame(undefined, 10);
    expect(viewer.connection.stage.performers.map(({ name }) => name)).toEqual(["main"]);
    expect(viewer.connection.sample().performer).toBe("main");
  }
  expect(await server.call("GET", "/status")).toMatchObject({ viewers: 2, nats: null });
});
