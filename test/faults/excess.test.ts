import { once } from "node:events";
import { request } from "node:http";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { connectSender } from "../support/phones.ts";
import { runMien, spawnServer } from "../support/server.ts";
import { ROUTES } from "./routes.ts";

const DEEP_LIST = "[".repeat(20_000) + "]".repeat(20_000);
const DEEP_MAP = `${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`;
const MANY_MAPS = `[${Array(60_000).fill("{}")}]`;
const LONG_KEY = JSON.stringify({ ["k".repeat(100_000)]: 1 });

/** The real command, with too little memory to get away with keeping what it is sent. */
async function startCappedServer() {
  const server = await spawnServer(["--raw"], { env: { ...process.env, NODE_OPTIONS: "--max-old-space-size=128" } });
  onTestFinished(() => server.close());
  await server.call("PUT", "/cues/there", { asset: "smile" });
  await expect.poll(async () => (await server.request("POST", "/record/keep", { name: "there" })).status).toBe(200);
  return server;
}

test("nested and crowded bodies get a short refusal from every route that reads one", async () => {
  const server = await startCappedServer();
  const takesNoBody = /rotate|restore|ignore|record\/stop|^\/performers\/\*$/;
  for (const [method, route] of ROUTES) {
    if (["GET", "DELETE"].includes(method) || takesNoBody.test(route)) continue;
    const path = route.replace("performers/*", "performers/main").replace("*", "there");
    for (const sent of [DEEP_LIST, DEEP_MAP, `{"layers":${MANY_MAPS},"tags":${MANY_MAPS}}`, LONG_KEY]) {
      const { status, body } = await server.request(method, path, sent);
      expect([status, Object.keys(body)], `${method} ${route}`).toEqual([400, ["code", "message", "hint"]]);
      expect(body.message.length).toBeLessThan(1000);
    }
  }
  expect(server.stderr()).toBe("");
});

test("a body without an end is refused at its limit", async () => {
  const server = await startCappedServer();
  for (const [method, path] of [
    ["PATCH", "/settings"],
    ["PUT", "/expressions/endless"],
    ["POST", "/cues/there"],
  ]) {
    const sending = request(`${server.api}${path}?token=${server.token}`, { method }).on("error", () => {});
    // Four times the limit, and never finished.
    Readable.from(Array(64).fill(Buffer.alloc(2 ** 16, " "))).pipe(sending, { end: false });
    const [response] = await once(sending, "response");
    sending.destroy();
    expect(response.statusCode).toBe(413);
  }
});

test("nested and crowded messages are answered on the ingest socket, which goes on", async () => {
  const server = await startCappedServer();
  const { send, replies } = await connectSender(server.ingest);
  const messages = [DEEP_LIST, DEEP_MAP, MANY_MAPS].flatMap((value) => [
    value,
    `{"type":"face","head":${value}}`,
    `{"type":"hello","skeleton":${value}}`,
  ]);
  const nestedLists = Buffer.alloc(100_000, 0x91);
  const listsOfMillions = Buffer.from("dd01ffffff".repeat(1000), "hex");
  for (const message of [...messages, nestedLists, listsOfMillions, { type: "hello" }]) send(message);
  await expect.poll(() => replies.map(({ type }) => type)).toEqual([...Array(11).fill("error"), "welcome"]);
  expect(replies.filter(({ code, message = "" }) => code === "INTERNAL" || message.length > 1000)).toEqual([]);
});

test("a message without an end closes its own socket, whichever that is", async () => {
  const server = await startCappedServer();
  const api = (path) => `${server.api.replace("http", "ws")}${path}?token=${server.token}`;
  for (const url of [server.ingest, server.stream, api("/live"), api("/preview/stream"), api("/voice")]) {
    const socket = new WebSocket(url).on("error", () => {});
    await once(socket, "open");
    const closed = new Promise((resolve) => socket.on("close", resolve));
    for (let part = 0; part < 32; part++) socket.send(Buffer.alloc(2 ** 16), { fin: false });
    await closed;
  }
  expect((await server.call("GET", "/status")).raw).toBe(true);
});

test("settings that could not be read again at the next start are refused", async () => {
  const server = await startCappedServer();
  const cues = Object.fromEntries(Array.from({ length: 256 }, (_, index) => [`cue ${index}`, { asset: "smile" }]));
  expect((await server.request("PATCH", "/settings", { cues })).body.message).toContain("at most 256 cues");
  const statuses = [];
  for (const name of "abcde")
    statuses.push(
      (await server.request("PATCH", "/settings", { cues: { [name]: { asset: "x".repeat(1e6) } } })).status,
    );
  expect(statuses).toEqual([200, 200, 200, 200, 413]);
});

test.skipIf(process.platform === "win32")("a file without an end is refused at its limit", async () => {
  expect(await runMien(["mix", "/dev/zero"])).toMatchObject({ code: 1, stderr: expect.stringContaining("limit") });
});
