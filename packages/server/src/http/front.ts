import { type IncomingMessage, type RequestListener, type Server, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { Server as TlsServer } from "node:tls";
import { getRequestListener } from "@hono/node-server";
import { type Problem, quote, UserError } from "@mien/core";
import type { Hono } from "hono";
import sirv from "sirv";
import type { Door, Gate } from "../access.ts";
import { refusal, tokenOf } from "./app.ts";
import { listen } from "./listener.ts";

export const DEFAULT_PORT = 7420;

export interface ListenOptions {
  /** Default: every IPv4 address, so that phones can reach it. */
  host?: string;
  /** 0 makes every listener, UDP too, take a free port. */
  port?: number;
  /** PEM files, for HTTPS. */
  cert?: string;
  key?: string;
  /** The address by which others reach it through a reverse proxy. It may end in a path. */
  publicUrl?: string;
  /** A listening server of yours to share, in place of a new one. Mien answers under `path` and leaves you the rest. */
  attach?: { server: Server; path: string };
}

export interface SocketRoute {
  path: string;
  door: Door;
  /** Called once the token is accepted. The socket is destroyed when that token is rotated. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, query: URLSearchParams): void;
}

export interface Site {
  app: Hono;
  sockets: SocketRoute[];
  gate: Gate;
  assets: string;
  /** The folders of `web/` that are served, besides the scripts that they share. */
  pages: string[];
}

export interface Front {
  /** The site's root, ending in a slash, as reached at the given address of this machine or from the machine itself. */
  directUrl(address?: string): URL;
  publicUrl: URL | null;
  close(): Promise<void>;
}

const HEADERS = new Map([
  // Pages have a token in their address.
  ["Referrer-Policy", "no-referrer"],
  ["X-Content-Type-Options", "nosniff"],
  // The texture and mesh decoders run as workers made from blobs, and generate code.
  [
    "Content-Security-Policy",
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; connect-src 'self' ws: wss: blob: data:",
  ],
]);

export function parsePublicUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol.match(/^https?:$/)) return new URL(url.pathname.replace(/\/*$/, "/"), url.origin);
  throw new UserError("PUBLIC_URL_INVALID", `The public URL ${quote(text)} is not a web address.`, {
    hint: "Write it like https://example.com/mien/.",
  });
}

export function refuseUpgrade(socket: Duplex, status: number, problem: Problem): void {
  const body = JSON.stringify(problem);
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
  socket.end(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`, () => socket.destroy());
}

/** Puts a site's pages, routes and sockets on one port. */
export async function openFront(site: Site, options: ListenOptions): Promise<Front> {
  const { host = "0.0.0.0", port = DEFAULT_PORT, attach } = options;
  const publicUrl = options.publicUrl ? parsePublicUrl(options.publicUrl) : null;
  const ownPath = attach ? `/${attach.path}/`.replace(/\/+/g, "/") : "/";
  const prefix = attach ? ownPath : (publicUrl?.pathname ?? "/");

  /** Takes the prefix off, and says whether the request is ours. A proxy may have taken it off already. */
  const claim = (request: IncomingMessage): boolean => {
    if (!request.url?.startsWith(prefix)) return !attach;
    request.url = request.url.slice(prefix.length - 1);
    return true;
  };

  const answer = answerRequests(site);
  let others: RequestListener[] = [];
  const onRequest: RequestListener = (request, response) => {
    if (claim(request)) answer(request, response);
    else for (const listener of others) listener.call(server, request, response);
  };
  const server = attach?.server ?? (await listen({ ...options, host, port }, onRequest));
  if (attach) {
    others = server.listeners("request") as RequestListener[];
    server.removeAllListeners("request").on("request", onRequest);
  }

  const sockets = admitSockets(site);
  const onUpgrade = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
    if (claim(request)) sockets.admit(request, socket, head);
    else if (server.listenerCount("upgrade") === 1) socket.destroy();
  };
  server.on("upgrade", onUpgrade);

  return {
    publicUrl,
    directUrl(address) {
      const bound = server.address() as AddressInfo;
      const name = address ?? (["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address);
      const scheme = server instanceof TlsServer ? "https" : "http";
      return new URL(`${scheme}://${isIPv6(name) ? `[${name}]` : name}:${bound.port}${ownPath}`);
    },
    async close() {
      server.off("upgrade", onUpgrade).off("request", onRequest);
      for (const listener of others) server.on("request", listener);
      sockets.close();
      if (attach) return;
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function answerRequests({ app, assets, pages }: Site): RequestListener {
  const api = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const files = sirv(join(assets, "web"), {
    etag: true,
    gzip: true,
    setHeaders(response, path) {
      response.setHeader(
        "Cache-Control",
        path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
      );
      response.setHeader("Access-Control-Allow-Origin", "*");
    },
  });
  const folders = ["assets", ...pages].map((folder) => `/${folder}/`);
  return (request, response) => {
    response.setHeaders(HEADERS);
    const next = (): void => void api(request, response);
    if (folders.some((folder) => request.url?.startsWith(folder))) files(request, response, next);
    else next();
  };
}

interface Doorkeeper {
  admit(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): void;
}

function admitSockets({ sockets, gate }: Site): Doorkeeper {
  const admitted = new Map<Duplex, Door>();
  const rotations = gate.rotations.subscribe((rotated) => {
    for (const [socket, door] of admitted) if (door === rotated) socket.destroy();
  });
  return {
    admit(request, socket, head) {
      socket.on("error", () => socket.destroy());
      const [, path, search] = request.url?.match(/^([^?]*)\??(.*)$/s) ?? [];
      const query = new URLSearchParams(search);
      const route = sockets.find((candidate) => candidate.path === path);
      if (!route) {
        const hint = `The sockets are at ${sockets.map((known) => known.path).join(", ")}.`;
        return refuseUpgrade(socket, 404, {
          code: "ROUTE_NOT_FOUND",
          message: "There is no socket at this path.",
          hint,
        });
      }
      if (!gate.opens(route.door, tokenOf(request.headers.authorization, query.get("token")))) {
        return refuseUpgrade(socket, 401, refusal(route.door));
      }
      admitted.set(socket, route.door);
      socket.once("close", () => admitted.delete(socket));
      route.upgrade(request, socket, head, query);
    },
    close() {
      rotations.unsubscribe();
      for (const socket of admitted.keys()) socket.destroy();
    },
  };
}
