import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { read } from "../manual/pages.ts";
import { startShow } from "./live-show.ts";

function tokensOf(show) {
  const { studio, cues, ingest, viewer } = show.links().local;
  const tokenIn = (link) => new URL(link).searchParams.get("token");
  return { control: tokenIn(studio), cue: tokenIn(cues), ingest: tokenIn(ingest), view: tokenIn(viewer) };
}

const urlOf = (show, path, token) => `${new URL(path, show.api)}?token=${token}`;

async function opens(show, method, path, token) {
  const url = urlOf(show, path, token);
  if (method !== "SOCKET") return (await fetch(url, { method })).status !== 401;
  const socket = new WebSocket(url.replace("http", "ws"));
  const opened = await once(socket, "open").then(
    () => true,
    (error) => !error.message.includes("401"),
  );
  socket.terminate();
  return opened;
}

test("each token opens its own door and no other, from loopback too", async () => {
  const show = await startShow();
  await show.call("PUT", "/cues/one", { asset: "smile" });
  const doors = [
    ["GET", "/api/status", ["control"]],
    ["GET", "/api/settings", ["control"]],
    ["GET", "/api/links", ["control"]],
    ["GET", "/api/takes", ["control"]],
    ["GET", "/api/avatars", ["control"]],
    ["PUT", "/api/performers/main/layers/smile", ["control"]],
    ["PUT", "/api/cues/one", ["control"]],
    ["POST", "/api/cues/one/teach", ["control"]],
    ["GET", "/api/cues", ["control", "cue"]],
    ["POST", "/api/cues/one/on", ["control", "cue"]],
    ["GET", `/avatars/${show.main().avatar.hash}`, ["view"]],
    ["SOCKET", "/stream", ["view"]],
    ["SOCKET", "/ingest", ["ingest"]],
    ["SOCKET", "/api/live", ["control"]],
    ["SOCKET", "/api/voice", ["control"]],
    ["SOCKET", "/api/preview/stream", ["control"]],
  ];
  const tokens = Object.entries({ ...tokensOf(show), none: "", guess: "0".repeat(32) });
  for (const [method, path, expected] of doors) {
    const admitted = [];
    for (const [name, token] of tokens) if (await opens(show, method, path, token)) admitted.push(name);
    expect(admitted, `${method} ${path}`).toEqual(expected);
  }
});

test("without a token, every request and socket in the manual is refused", async () => {
  const show = await startShow();
  const headings = read("docs/api.md")
    .match(/^### .*/gm)
    .join();
  const requests = [...headings.matchAll(/`(\w+) (\/[^`]*)`/g)];
  expect(requests.length).toBeGreaterThan(100);
  const answered = [];
  for (const [request, method, path] of requests)
    if (await opens(show, method.replace("WebSocket", "SOCKET"), path, "")) answered.push(request);
  expect(answered).toEqual([]);
});

test("a view token fetches the avatars on stage and no other file", async () => {
  const show = await startShow();
  show.write("avatars/private.glb", "secret");
  const status = async (path) => (await fetch(urlOf(show, path, tokensOf(show).view))).status;
  expect(await status(`/avatars/${show.main().avatar.hash}`)).toBe(200);
  for (const path of [
    "/avatars/private.glb",
    "/avatars/..%2Fsettings.json",
    "/settings.json",
    "/assets/..%2F..%2Fcli.js",
  ]) {
    expect(await status(path), path).toBe(404);
  }
});

test("tokens are the owner's alone and survive a restart", async () => {
  const first = await startShow();
  const tokens = tokensOf(first);
  expect(new Set(Object.values(tokens)).size).toBe(4);
  if (process.platform !== "win32") expect(statSync(join(first.dir, "tokens.json")).mode & 0o777).toBe(0o600);
  await first.close();
  expect(tokensOf(await startShow({ dir: first.dir }))).toEqual(tokens);
});

test("rotating a token closes its connections and leaves the others", async () => {
  const show = await startShow();
  const before = tokensOf(show);
  const [viewer, phone] = [new WebSocket(show.stream), new WebSocket(show.ingest)];
  await Promise.all([once(viewer, "open"), once(phone, "open")]);
  await Promise.all([once(viewer, "close"), show.call("POST", "/tokens/view/rotate")]);
  expect(phone.readyState).toBe(WebSocket.OPEN);
  expect(tokensOf(show)).toEqual({ ...before, view: expect.not.stringMatching(before.view) });
  expect(await opens(show, "SOCKET", "/stream", before.view)).toBe(false);
  expect(await opens(show, "SOCKET", "/stream", tokensOf(show).view)).toBe(true);
});

test("pages tell the browser to send no referrer", async () => {
  const response = await fetch((await startShow()).viewer);
  expect([response.status, response.headers.get("referrer-policy")]).toEqual([200, "no-referrer"]);
});
