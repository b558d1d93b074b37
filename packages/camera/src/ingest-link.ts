import { UserError } from "@mien/core";
import type { HelloMessage, IngestMessage, IngestReply } from "@mien/protocol";

const RETRY_MS = 1000;
/** A second or two of messages. What a link cannot carry now is of no use later. */
const MAX_UNSENT_BYTES = 2 ** 18;
const LAST_WORDS = ["DEVICE_REPLACED", "TOO_MANY_SOURCES"];

/** Sends to the server's ingest socket, and connects again whenever there is something to send and no connection. */
export class IngestLink {
  /** The id that the server gave this sender. */
  source: string | null = null;
  #socket: WebSocket | null = null;
  #retryAt = 0;
  #refusal: UserError | null = null;

  constructor(
    private readonly address: () => Promise<string>,
    private readonly hello: HelloMessage,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.#socket?.close(1000));
  }

  /** Throws once the server has turned this sender away. */
  send(messages: IngestMessage[]): void {
    if (this.#refusal) throw this.#refusal;
    const socket = this.#socket;
    if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_UNSENT_BYTES) {
      for (const message of messages) socket.send(JSON.stringify(message));
    } else if (performance.now() >= this.#retryAt) void this.#connect();
  }

  async #connect(): Promise<void> {
    this.#retryAt = Number.POSITIVE_INFINITY;
    const retry = (): void => {
      this.#retryAt = performance.now() + RETRY_MS;
    };
    const address = await this.address().catch(retry);
    if (!address || this.signal.aborted) return;
    const socket = new WebSocket(address);
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(this.hello));
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      const reply: IngestReply = JSON.parse(data);
      if (reply.type === "welcome") this.source = reply.source;
      else if (LAST_WORDS.includes(reply.code)) this.#refusal = new UserError(reply.code, reply.message, reply);
    };
  }
}
