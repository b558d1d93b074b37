import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { resolve as resolvePath } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { PAGE_POLICY, type Problem, UserError } from "@mien/core";
import { type Handler, Hono } from "hono";
import { findBrowser } from "./find-browser.ts";
import { openBrowser } from "./open-browser.ts";

export interface BrowserTask {
  /** The built pages, `dist/web`. */
  pages: string;
  /** A key of the table in `apps/tasks`. */
  name: string;
  /** What the task is called with. It travels as JSON, as does the result. */
  input?: unknown;
  /** Files that the page may fetch, whole or in ranges, by their address relative to it: `{ "input.mp4": path }`. */
  files?: Record<string, string>;
  /** Whatever else it may ask for or send, by method and address: `{ "POST frames": handler }`. An error ends the task. */
  routes?: Record<`${"GET" | "POST" | "PUT"} ${string}`, Handler>;
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
  /** How long the page may make no request and report no progress. */
  silenceMs?: number;
}

/** What the page posts when its task has ended. A fault is an error that was not meant for the user. */
export type TaskOutcome = { result: unknown } | { problem: Problem } | { fault: string };

const SILENCE_MS = 300_000;
const HEADERS = new Map([
  ["Content-Security-Policy", `${PAGE_POLICY}; connect-src 'self' blob: data:`],
  ["Referrer-Policy", "no-referrer"],
  // Otherwise a long video would be copied into the profile.
  ["Cache-Control", "no-store"],
]);

/** Runs a task of `apps/tasks` in an installed browser with no window. Nothing is left running or stored afterwards. */
export async function runInBrowser<Result>(task: BrowserTask): Promise<Result> {
  const { signal, silenceMs = SILENCE_MS } = task;
  const program = findBrowser();
  const secret = randomBytes(24).toString("hex");
  const server = createServer().listen(0, "127.0.0.1");
  let cleanUp = async (): Promise<void> => {};
  try {
    await once(server, "listening");
    signal?.throwIfAborted();
    return await new Promise<Result>((resolve, reject) => {
      const app = createApp(task, secret, resolve as (result: unknown) => void, reject);
      const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
      const { port } = server.address() as AddressInfo;
      const closeBrowser = openBrowser(program, `http://127.0.0.1:${port}/${secret}/tasks/`, reject);
      const silence = setTimeout(() => {
        const hint = "Close other programs and try again, or set MIEN_BROWSER to another Chrome, Edge or Chromium.";
        reject(new UserError("BROWSER_STALLED", `${program} did nothing for ${silenceMs / 1000} s.`, { hint }));
      }, silenceMs);
      server.on("request", (request, response) => {
        if (!request.url?.startsWith(`/${secret}/`)) return void response.writeHead(404).end();
        silence.refresh();
        void answer(request, response.setHeaders(HEADERS));
      });
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      cleanUp = () => {
        clearTimeout(silence);
        signal?.removeEventListener("abort", abort);
        return closeBrowser();
      };
    });
  } finally {
    server.close().closeAllConnections();
    await cleanUp();
  }
}

function createApp(
  { pages, name, input, files = {}, routes = {}, onProgress }: BrowserTask,
  secret: string,
  resolve: (result: unknown) => void,
  reject: (error: unknown) => void,
): Hono {
  const app = new Hono();
  const page = app.basePath(`/${secret}/tasks`);
  page.get("/task", (request) => request.json({ name, input }));
  page.post("/progress", async (request) => {
    const fraction = await request.req.json<number>();
    onProgress?.(fraction);
    return request.body(null, 204);
  });
  page.post("/outcome", async (request) => {
    const outcome = await request.req.json<TaskOutcome>();
    if ("problem" in outcome) reject(new UserError(outcome.problem.code, outcome.problem.message, outcome.problem));
    else if ("fault" in outcome) reject(new Error(`The task "${name}" failed in the browser: ${outcome.fault}`));
    else resolve(outcome.result);
    return request.body(null, 204);
  });
  for (const [address, path] of Object.entries(files))
    page.get(`/${address}`, serveStatic({ path: resolvePath(path) }));
  for (const [route, handler] of Object.entries(routes)) {
    const [method, address] = route.split(" ");
    page.on(method, `/${address}`, handler);
  }
  app.get("*", serveStatic({ root: pages, rewriteRequestPath: (path) => path.slice(secret.length + 1) }));
  return app.onError((error, request) => {
    reject(error);
    return request.body(null, 500);
  });
}
