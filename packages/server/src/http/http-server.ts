import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { Server as TlsServer } from "node:tls";
import { messageOf, quote, UserError } from "@mien/core";
import { errorCode, readBytes } from "@mien/files";
import { reservedPortHint } from "@mien/ingest";
import type { TokenChecker } from "../access.ts";
import { answerRequests, type Pages } from "./pages.ts";
import { routeUpgrades, type SocketRoute } from "./sockets.ts";

export const DEFAULT_HOST = "0.0.0.0";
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

export interface HttpContent extends Pages {
  sockets: SocketRoute[];
  tokens: TokenChecker;
}

export interface HttpServer {
  /** The root, ending in a slash, as reached at the given address of this machine or from the machine itself. */
  directUrl(address?: string): URL;
  publicUrl: URL | null;
  close(): Promise<void>;
}

function parsePublicUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url?.protocol.match(/^https?:$/)) return new URL(url.pathname.replace(/\/*$/, "/"), url.origin);
  throw new UserError("PUBLIC_URL_INVALID", `The public URL ${quote(text)} is not a web address.`, {
    hint: "Write it like https://example.com/mien/.",
  });
}

/** Puts pages, routes and sockets on one port. */
export async function startHttpServer(content: HttpContent, options: ListenOptions): Promise<HttpServer> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, attach } = options;
  const publicUrl = options.publicUrl ? parsePublicUrl(options.publicUrl) : null;
  const ownPath = attach ? `/${attach.path}/`.replace(/\/+/g, "/") : "/";
  const prefix = attach ? ownPath : (publicUrl?.pathname ?? "/");

  /** Takes the prefix off, and says whether the request is ours. A proxy may have taken it off already. */
  const claim = (request: IncomingMessage): boolean => {
    if (!request.url?.startsWith(prefix)) return !attach;
    request.url = request.url.slice(prefix.length - 1);
    return true;
  };

  const answer = answerRequests(content);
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

  const sockets = routeUpgrades(content.sockets, content.tokens);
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

interface Endpoint {
  host: string;
  port: number;
  cert?: string;
  key?: string;
}

const MAX_PEM_BYTES = 2 ** 20;

async function create({ cert, key }: Endpoint, onRequest: RequestListener): Promise<Server> {
  if (!cert && !key) return createServer(onRequest);
  const hint = "Give --cert and --key, as PEM files that belong together.";
  if (!cert || !key) throw new UserError("TLS_INVALID", "HTTPS needs both a certificate and its key.", { hint });
  const files = { cert: await readBytes(cert, MAX_PEM_BYTES), key: await readBytes(key, MAX_PEM_BYTES) };
  try {
    return createSecureServer(files, onRequest);
  } catch (cause) {
    throw new UserError("TLS_INVALID", `${cert} and ${key} cannot be used: ${messageOf(cause)}.`, { hint, cause });
  }
}

async function listen(endpoint: Endpoint, onRequest: RequestListener): Promise<Server> {
  const { host, port } = endpoint;
  const server = await create(endpoint, onRequest);
  try {
    // An audience arrives all at once.
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (cause) {
    if (errorCode(cause) === "EADDRINUSE") {
      throw new UserError("PORT_IN_USE", `Port ${port} is in use, perhaps by another Mien.`, {
        hint: "Stop that program, or pick another --port.",
        cause,
      });
    }
    const reserved = reservedPortHint(cause);
    throw new UserError("LISTEN_FAILED", `Cannot listen on ${host} port ${port}: ${messageOf(cause)}.`, {
      hint: reserved
        ? `${reserved} Pick a --port outside them.`
        : "Give an address of this machine as --host, and a --port from 1024 up.",
      cause,
    });
  }
  return server;
}
