import { connect } from "@mien/client";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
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

test("the viewer link opens the stream too, and a wrong token is reported", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  const viewer = await watchStream(server.viewer);
  onTestFinished(viewer.close);
  expect(viewer.stages[0].performers[0].name).toBe("main");

  const refused = connect(`${server.stream}0`, { WebSocket });
  onTestFinished(() => refused.close());
  const problem = await new Promise((resolve) => refused.on("error", resolve));
  expect(problem).toMatchObject({ code: "STREAM_UNREACHABLE", hint: expect.stringContaining("token") });
  expect(refused.status).toBe("reconnecting");
});
