import { DEFAULT_PERFORMER, type Frame, messageOf, type Problem, UserError } from "@mien/core";
import {
  departedPerformers,
  STREAM_SLOTS,
  STREAM_VERSION,
  type StageDescription,
  type StageMessage,
  StreamDecoder,
  type StreamTextMessage,
  type StreamTier,
  TOKEN_REVOKED,
} from "@mien/stream";
import { Emitter } from "./emitter.ts";
import { Playout } from "./playout.ts";
import { ReconnectingSocket, type SocketConstructor } from "./reconnecting-socket.ts";

export interface ConnectOptions {
  /**
   * `live` gets each frame at once, and `audience` about 50 ms at a time, which costs the server less. Default: the
   * URL's, or else the server makes its first 16 such viewers live.
   */
  tier?: StreamTier;
  /** Seconds by which to hold the picture back, to line it up with a voice. Default: the stage's. */
  delay?: number;
  /** For Node 20, which has none of its own: pass the one from `ws`. */
  WebSocket?: SocketConstructor;
}

/** `reconnecting` is a lost link. `refused` is a server that answers, and does not take the token. */
export type ConnectionStatus = "connecting" | "open" | "reconnecting" | "refused" | "closed";

export interface ConnectionEvents {
  /** Every frame, as it arrives and before any buffering. It may be kept. */
  frame: Frame;
  stage: StageDescription;
  status: ConnectionStatus;
  /** That the first try failed, why the server turned this viewer away, or why its stream cannot be read. The client keeps trying. */
  error: Problem;
}

export interface Connection {
  /**
   * What to show now, or null before the first frame. Call it once for each picture; the next call reuses the object.
   * Without a name it gives `main`, or else the first performer. `time` is `requestAnimationFrame`'s argument.
   */
  sample(performer?: string, time?: number): Frame | null;
  readonly stage: StageDescription | null;
  readonly status: ConnectionStatus;
  /** Returns a function that stops listening. */
  on<Event extends keyof ConnectionEvents>(
    event: Event,
    listener: (value: ConnectionEvents[Event]) => void,
  ): () => void;
  close(): void;
}

const MAX_DELAY_SECONDS = 10;

/** Browsers do not say why a WebSocket failed to open. */
const UNREACHABLE: Problem = {
  code: "STREAM_UNREACHABLE",
  message: "The stream could not be opened, and will be tried again.",
  hint: "Check that Mien is running at that address, and that this computer can reach it.",
};

/**
 * Watches a Mien stream, and reconnects until it is closed. In a page the URL may be relative.
 *
 * ```ts
 * const stream = connect("ws://localhost:7420/stream?token=…");
 * renderer.setAnimationLoop(() => draw(stream.sample()));
 * ```
 */
export function connect(streamUrl: string | URL, options: ConnectOptions = {}): Connection {
  const url = socketUrl(streamUrl, options.tier);
  // Has a refused token told in a message, since a browser hides the status of a failed upgrade.
  url.searchParams.set("explain", "1");
  return new StreamConnection(url.href, options);
}

class StreamConnection extends Emitter<ConnectionEvents> implements Connection {
  stage: StageDescription | null = null;
  status: ConnectionStatus = "connecting";
  #decoder = new StreamDecoder();
  #wasAnswered = false;
  /** Whether the socket that is ending was turned away for its token. */
  #wasRefused = false;
  readonly #playouts = new Map<string, Playout>();
  readonly #socket: ReconnectingSocket;
  readonly #delay: number | undefined;

  constructor(url: string, { delay, WebSocket = globalThis.WebSocket }: ConnectOptions) {
    super();
    if (!WebSocket) {
      throw new UserError("NO_WEBSOCKET", "This version of Node has no WebSocket of its own.", {
        hint: 'Pass one: import { WebSocket } from "ws", then connect(url, { WebSocket }).',
      });
    }
    if (delay !== undefined && !(delay >= 0 && delay <= MAX_DELAY_SECONDS)) {
      throw new UserError("DELAY_INVALID", `A delay of ${delay} is not from 0 to ${MAX_DELAY_SECONDS}.`, {
        hint: "Give it in seconds, such as 0.2.",
      });
    }
    this.#delay = delay;
    this.#socket = new ReconnectingSocket(url, WebSocket, {
      message: (data) => this.#receive(data),
      lost: () => {
        this.#decoder = new StreamDecoder();
        const neverOpened = this.status === "connecting" && !this.#wasAnswered;
        const status = this.#wasRefused ? "refused" : "reconnecting";
        this.#wasRefused = false;
        this.#setStatus(status);
        if (neverOpened) this.emit("error", UNREACHABLE);
      },
    });
  }

  sample(performer: string = this.#leadPerformer(), time: number = performance.now()): Frame | null {
    return this.#playouts.get(performer)?.sample(time / 1000) ?? null;
  }

  close(): void {
    this.#socket.close();
    this.#setStatus("closed");
  }

  #leadPerformer(): string {
    return this.#playouts.has(DEFAULT_PERFORMER) ? DEFAULT_PERFORMER : (this.#playouts.keys().next().value ?? "");
  }

  #receive(data: unknown): void {
    this.#wasAnswered = true;
    let message: Frame[] | StreamTextMessage;
    try {
      message = typeof data === "string" ? readText(data) : this.#decoder.decode(new Uint8Array(data as ArrayBuffer));
    } catch (error) {
      this.#fail(error instanceof UserError ? error.toJSON() : notAStream(error));
      return;
    }
    if (Array.isArray(message)) this.#receiveFrames(message);
    else if (message.type === "stage") this.#receiveStage(message);
    else if (message.type === "error") this.#fail({ code: message.code, message: message.message, hint: message.hint });
    // A heartbeat, and not the greeting: a server that greets and then fails is still backed away from.
    else if (message.type === "heartbeat") this.#socket.confirm();
  }

  #receiveFrames(frames: Frame[]): void {
    const arrival = performance.now() / 1000;
    for (const frame of frames) {
      const playout = this.#playouts.get(frame.performer) ?? this.#addPlayout(frame.performer);
      playout.delay = this.#delay ?? this.stage?.delay ?? 0;
      playout.push(frame, arrival);
      this.emit("frame", frame);
    }
  }

  #addPlayout(performer: string): Playout {
    const [oldest] = this.#playouts.keys();
    if (this.#playouts.size === STREAM_SLOTS) this.#playouts.delete(oldest);
    const playout = new Playout();
    this.#playouts.set(performer, playout);
    return playout;
  }

  #receiveStage({ type: _type, version: _version, ...stage }: StageMessage): void {
    const changed = JSON.stringify(stage) !== JSON.stringify(this.stage);
    for (const name of departedPerformers(this.stage, stage)) this.#playouts.delete(name);
    if (changed) this.stage = stage;
    this.#setStatus("open");
    if (changed) this.emit("stage", stage);
  }

  #fail(problem: Problem): void {
    this.#wasRefused = [TOKEN_REVOKED.code, "TOKEN_REFUSED"].includes(problem.code);
    // Through any other loss the last picture stays, since the show may be back in a moment.
    if (this.#wasRefused && this.stage?.performers.length) {
      this.#playouts.clear();
      this.stage = { ...this.stage, performers: [] };
      this.emit("stage", this.stage);
    }
    // Even after a refusal: the server may be started again on the workspace that the token is for.
    this.#socket.restart();
    this.emit("error", problem);
  }

  #setStatus(status: ConnectionStatus): void {
    if (status === this.status) return;
    this.status = status;
    this.emit("status", status);
  }
}

function readText(text: string): StreamTextMessage {
  const message: StreamTextMessage = JSON.parse(text);
  if (message.type === "stage" && message.version !== STREAM_VERSION) {
    throw new UserError(
      "STREAM_VERSION",
      `The server streams version ${message.version}, and this client reads version ${STREAM_VERSION}.`,
      { hint: "Reload the page, or install the same release of Mien on both." },
    );
  }
  if (message.type === "stage" && !Array.isArray(message.performers)) throw new Error("its stage has no performers");
  return message;
}

function notAStream(error: unknown): Problem {
  return {
    code: "STREAM_DAMAGED",
    message: `The server's messages are not those of a Mien stream: ${messageOf(error)}.`,
    hint: "Connect to the stream URL that Mien prints, which ends in /stream?token=….",
  };
}

/** The WebSocket address of a stream, from its own URL or from the viewer link, which is the one that people copy. */
export function socketUrl(streamUrl: string | URL, tier?: StreamTier): URL {
  let url: URL | undefined;
  try {
    url = new URL(streamUrl, globalThis.location?.href);
  } catch {
    // Reported below, and without the cause, which quotes the token.
  }
  if (!url?.protocol.match(/^(http|ws)s?:$/)) {
    throw new UserError("STREAM_URL_INVALID", "The stream's URL is not a ws, wss, http or https address.", {
      hint: "Use the one that Mien prints, such as ws://localhost:7420/stream?token=….",
    });
  }
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = url.pathname.replace(/\/viewer\/?$/, "/stream");
  url.hash = "";
  url.searchParams.delete("format");
  if (tier) url.searchParams.set("tier", tier);
  return url;
}
