import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { messageOf, type Problem, UserError } from "@mien/core";
import { type WebSocket, WebSocketServer } from "ws";
import type { TurnedAway } from "../sources/diagnose.ts";
import type { SourceRegistry } from "../sources/registry.ts";
import { plainAddress } from "./addresses.ts";
import { type ConnectedSenders, SocketSender } from "./socket-sender.ts";

/** A hello with the largest skeleton fits. A frame takes a few kilobytes. */
const MAX_MESSAGE_BYTES = 2 ** 20;
const MAX_CONNECTIONS = 64;
const PING_SECONDS = 5;
/** Longer than a Wi-Fi stall that a connection can still recover from. */
const DEAD_SECONDS = 30;

interface Heartbeat {
  heardAt: number;
  pingedAt: number;
}

/** The `/ingest` WebSocket. Whoever calls `upgrade` has checked the token. */
export class SocketEndpoint {
  /** The last sender that came with a wrong token. */
  turnedAway: TurnedAway | null = null;
  readonly #registry: SourceRegistry;
  readonly #connected: ConnectedSenders = new Map();
  readonly #connections = new Map<WebSocket, Heartbeat>();
  // Text that is not UTF-8 then fails as JSON, and is answered like any bad message.
  readonly #server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_MESSAGE_BYTES,
    skipUTF8Validation: true,
  });

  constructor(registry: SourceRegistry) {
    this.#registry = registry;
  }

  /** Takes the connection, or gives the reason to refuse it. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Problem | null {
    if (this.#connections.size >= MAX_CONNECTIONS) {
      this.#registry.throttle(null);
      return {
        code: "TOO_MANY_SENDERS",
        message: `${MAX_CONNECTIONS} senders are connected already, which is the limit.`,
        hint: "Close one, and connect again.",
      };
    }
    const address = plainAddress(request.socket.remoteAddress);
    if (this.turnedAway?.address === address) this.turnedAway = null;
    this.#server.handleUpgrade(request, socket, head, (connection) => this.#serve(connection, address));
    return null;
  }

  /** Notes a sender that was refused for its token, so that the user can be told why nothing moves. */
  noteWrongToken(request: IncomingMessage): void {
    this.turnedAway = { address: plainAddress(request.socket.remoteAddress), at: this.#registry.now() };
  }

  /** Pings the quiet connections and ends the dead ones. Call it about once a second. */
  checkHeartbeats(): void {
    const now = this.#registry.now();
    for (const [connection, heartbeat] of this.#connections) {
      if (now - heartbeat.heardAt > DEAD_SECONDS) connection.terminate();
      else if (now - heartbeat.pingedAt >= PING_SECONDS) {
        heartbeat.pingedAt = now;
        connection.ping();
      }
    }
  }

  close(): void {
    for (const connection of this.#connections.keys()) connection.terminate();
  }

  #serve(connection: WebSocket, address: string): void {
    const { now } = this.#registry;
    const heartbeat: Heartbeat = { heardAt: now(), pingedAt: now() };
    const sender = new SocketSender(connection, address, this.#registry, this.#connected);
    this.#connections.set(connection, heartbeat);
    connection.on("message", (data: Buffer, isBinary) => {
      sender.receive(data, isBinary);
      heartbeat.heardAt = now();
    });
    connection.on("pong", () => {
      heartbeat.heardAt = now();
    });
    connection.on("error", (error) => sender.fail(explain(error)));
    connection.on("close", (code) => {
      this.#connections.delete(connection);
      sender.closed(code);
    });
  }
}

/** `ws` has closed the connection by now, with a status code that gives the same cause. */
function explain(error: NodeJS.ErrnoException): UserError {
  return error.code === "WS_ERR_UNSUPPORTED_MESSAGE_LENGTH"
    ? new UserError("MESSAGE_TOO_LARGE", `A message is over the limit of ${MAX_MESSAGE_BYTES} bytes.`, {
        hint: "Send one frame a message.",
      })
    : new UserError("SOCKET_FAULT", `The connection broke the WebSocket protocol: ${messageOf(error)}.`, {
        hint: "Connect again.",
      });
}
