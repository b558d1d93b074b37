import { VOICE_RATE } from "@mien/api";
import { plainAddress, type SourceRegistry } from "@mien/ingest";
import type { LipSync } from "@mien/lipsync";
import { MICROPHONE } from "@mien/settings";
import { toMono, VOICE_FORMAT, VoiceClock } from "@mien/takes";
import { type WebSocket, WebSocketServer } from "ws";
import type { ServerContext } from "../context.ts";
import type { SocketRoute } from "../http/sockets.ts";
import { now } from "../show.ts";
import type { RollingBuffer } from "./rolling-buffer.ts";

/** A second of samples. */
const MAX_MESSAGE_BYTES = 2 * VOICE_RATE;
/** A sender may catch up after a stall, but over time it cannot have more sound than there has been time. */
const MAX_SECONDS_AHEAD = 10;
const MAX_SECONDS_BEHIND = 130;
const MAX_LATENCY = 1;
const CLOSE = { replaced: 4000, unsupported: 1003, tooFast: 1008 };

/** Takes one microphone's samples from a page, buffers them with the time when they sounded, and is their source. */
export class Microphone {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES, clientTracking: false });
  #socket: WebSocket | null = null;

  readonly route: SocketRoute = {
    path: "/api/voice",
    scope: "control",
    upgrade: (request, socket, head, query) => {
      const latency = Math.min(Math.max(Number(query.get("latency")) || 0, 0), MAX_LATENCY);
      const address = plainAddress(request.socket.remoteAddress);
      this.#server.handleUpgrade(request, socket, head, (webSocket) => this.#listen(webSocket, latency, address));
    },
  };

  constructor(
    private readonly context: ServerContext,
    private readonly buffer: RollingBuffer,
  ) {}

  get connected(): boolean {
    return this.#socket?.readyState === 1;
  }

  #listen(socket: WebSocket, latency: number, address: string): void {
    this.#socket?.close(CLOSE.replaced, "Another page took over the microphone.");
    this.#socket = socket;
    const { performers, notifier } = this.context;
    const speaker = openSource(performers.sources, address, notifier.fail);
    socket.on("close", () => this.#socket === socket && speaker?.close());
    const clock = new VoiceClock();
    let isFirst = true;
    let heardUntil = now();
    socket.on("error", () => socket.terminate());
    socket.on("message", (samples: Buffer, isBinary) => {
      if (socket.readyState !== socket.OPEN) return;
      if (!isBinary || samples.length % 2 !== 0) return socket.close(CLOSE.unsupported, "Send 16-bit samples.");
      const at = now();
      const seconds = samples.length / 2 / VOICE_RATE;
      // Tiny messages count as a millisecond, and time is let run a little fast for a quick sound card.
      heardUntil = Math.max(heardUntil, at - MAX_SECONDS_BEHIND) + 0.99 * Math.max(seconds, 0.001);
      if (heardUntil > at + MAX_SECONDS_AHEAD)
        return socket.close(CLOSE.tooFast, `Send ${VOICE_RATE} samples a second.`);
      this.buffer.addVoice({
        t: clock.place(seconds, at - latency),
        samples,
        at: at - latency - seconds,
        ...(isFirst && { isFirst }),
      });
      isFirst = false;
      speaker?.hear(samples);
    });
  }
}

/** Null if there is no room for another source. Sound that comes while the lip-sync is loading moves nothing. */
function openSource(registry: SourceRegistry, address: string, onError: (error: unknown) => void) {
  const source = registry.open(MICROPHONE, "microphone", address);
  if (!source) return null;
  registry.restart(source);
  source.link = "open";
  let lips: LipSync | undefined;
  import("@mien/lipsync").then(({ LipSync }) => (lips = new LipSync(VOICE_RATE)), onError);
  return {
    hear(samples: Uint8Array): void {
      if (!registry.admit(source) || !lips) return;
      for (const frame of lips.push(toMono(samples, VOICE_FORMAT))) registry.deliver(source, { type: "face", frame });
    },
    close(): void {
      source.link = "closed";
      registry.restart(source);
      registry.remove(source);
    },
  };
}
