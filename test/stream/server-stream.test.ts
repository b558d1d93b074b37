import { once } from "node:events";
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
  expect(problem).toMatchObject({ code: "TOKEN_REFUSED", message: expect.stringContaining("view token") });
  expect(refused.status).toBe("refused");

  const news = [];
  refused.on("status", (status) => news.push(status));
  await new Promise((resolve) => refused.on("error", resolve));
  expect(news).toEqual([]);
  await server.close();
  await expect.poll(() => news).toEqual(["reconnecting"]);
});

test("a viewer that was offline while the token was rotated keeps its picture until it is refused", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  let socket;
  let isOffline = false;
  class Flaky extends WebSocket {
    constructor(url) {
      super(url);
      socket = this;
      if (isOffline) queueMicrotask(() => this.terminate());
    }
  }
  const connection = connect(server.stream, { WebSocket: Flaky });
  onTestFinished(() => connection.close());
  const codes = [];
  connection.on("error", ({ code }) => codes.push(code));
  await expect.poll(() => connection.sample()).not.toBeNull();
  isOffline = true;
  socket.terminate();
  await expect.poll(() => connection.status).toBe("reconnecting");
  await server.call("POST", "/tokens/view/rotate");
  expect(connection.sample()).not.toBeNull();
  isOffline = false;
  await expect.poll(() => codes[0]).toBe("TOKEN_REFUSED");
  expect([connection.stage.performers, connection.sample()]).toEqual([[], null]);
  expect(connection.status).toBe("refused");

  const unreachable = connect(server.stream.replace("/stream", "/nothing"), { WebSocket });
  onTestFinished(() => unreachable.close());
  expect((await new Promise((resolve) => unreachable.on("error", resolve))).code).toBe("STREAM_UNREACHABLE");
});

test("a sender's hand and extras reach what a client samples", async () => {
  const server = await startTestServer({ raw: true });
  onTestFinished(server.close);
  const { connection, close } = await watchStream(server.stream);
  onTestFinished(close);
  const sender = new WebSocket(server.ingest);
  await once(sender, "open");
  const rotations = Array(15).fill([0, 0, -0.6, 0.8]).flat();
  const timer = setInterval(() => {
    const t = performance.now() / 1000;
    sender.send(JSON.stringify({ type: "hand", side: "left", t, rotations }));
    sender.send(JSON.stringify({ type: "face", t, blendShapes: {}, extras: { blush: 0.75 } }));
  }, 16);
  onTestFinished(() => clearInterval(timer));
  await expect.poll(() => connection.sample()?.hands?.left[58]).toBeCloseTo(-0.6, 2);
  await expect.poll(() => connection.sample()).toMatchObject({ hands: { right: null }, extras: { blush: 0.75 } });
});
