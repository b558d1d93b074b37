import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { messageOf, UserError } from "@mien/core";
import { errorCode, readBytes } from "@mien/files";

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

export async function listen(endpoint: Endpoint, onRequest: RequestListener): Promise<Server> {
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
    throw new UserError("LISTEN_FAILED", `Cannot listen on ${host} port ${port}: ${messageOf(cause)}.`, {
      hint: "Give an address of this machine as --host, and a --port from 1024 up.",
      cause,
    });
  }
  return server;
}
