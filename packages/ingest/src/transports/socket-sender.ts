import { DEFAULT_PERFORMER, type Problem, quote, UserError } from "@mien/core";
import { DIALECT_NAMES, FRAMES_PER_SECOND_LIMIT } from "@mien/dialects";
import type { SourceFrame } from "@mien/events";
import { DEFAULT_HELLO, type Hello, INGEST_VERSION, type IngestReply, readIngestMessage } from "@mien/protocol";
import type { WebSocket } from "ws";
import { Allowance } from "../sources/allowance.ts";
import { equalRivalOf, standbyProblem } from "../sources/diagnose.ts";
import { idsFrom, likeliestToReturn, MAX_SOURCES, type SourceRegistry } from "../sources/registry.ts";
import { type Link, printable, type Source } from "../sources/source.ts";
import { parseSocketMessage } from "./socket-message.ts";

/** A large message counts against the rate limit once for each of these. */
const BYTES_A_PACKET = 16_384;
/** A sender that does not read its answers gets no more of them than this. */
const MAX_UNREAD_BYTES = 2 ** 20;
const HELLOS_PER_SECOND_LIMIT = 2;
const NORMAL_CLOSE = 1000;
const ABNORMAL_CLOSE = 1006;
const TRY_AGAIN_LATER = 1013;
const REPLACED = 4000;

const TOO_FAST: Problem = {
  code: "RATE_LIMIT",
  message: `This connection is past its limit of ${FRAMES_PER_SECOND_LIMIT} messages a second, and the excess is dropped.`,
  hint: "Send frames at the rate that they were captured.",
};

const performerRemoved = ({ performer }: Source): Problem => ({
  code: "PERFORMER_REMOVED",
  message: `The performer ${quote(performer)} has been removed, so these frames drive nobody.`,
  hint: "Add or restore that performer in the studio, or give this source another.",
});

/** The sender of each source that is connected. */
export type ConnectedSenders = Map<Source, SocketSender>;

/** One WebSocket connection: its hello, its source and its answers. */
export class SocketSender {
  readonly #socket: WebSocket;
  readonly #address: string;
  readonly #registry: SourceRegistry;
  readonly #connected: ConnectedSenders;
  readonly #messages = new Allowance(FRAMES_PER_SECOND_LIMIT);
  readonly #hellos = new Allowance(HELLOS_PER_SECOND_LIMIT);
  readonly #rateWarnings = new Allowance(1);
  #hello: Hello = DEFAULT_HELLO;
  #source: Source | null = null;
  #ended = false;
  #toldOfRival = false;
  #toldOfRemoval = false;

  constructor(socket: WebSocket, address: string, registry: SourceRegistry, connected: ConnectedSenders) {
    this.#socket = socket;
    this.#address = address;
    this.#registry = registry;
    this.#connected = connected;
  }

  /** Never throws. */
  receive(data: Buffer, isBinary: boolean): void {
    if (this.#ended) return;
    const now = this.#registry.now();
    if (!this.#messages.spend(1 + Math.floor(data.length / BYTES_A_PACKET), now)) {
      this.#registry.throttle(this.#source);
      if (this.#rateWarnings.spend(1, now)) this.#reply({ type: "error", ...TOO_FAST });
      return;
    }
    try {
      const reading = readIngestMessage(parseSocketMessage(data, isBinary), this.#hello);
      if (reading.type === "hello") this.#greet(reading.hello, now);
      else this.#deliver(reading);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Counts a bad message, and answers it with its cause. */
  fail(error: unknown): void {
    const source = this.#admit();
    if (source) this.#reply({ type: "error", ...this.#registry.reject(source, error) });
  }

  closed(code: number): void {
    const source = this.#source;
    this.#ended = true;
    this.#detach(code === ABNORMAL_CLOSE ? "dropped" : "closed");
    // A camera's page says this when it stops the camera, and another code when the page itself goes.
    if (source?.kind === "camera" && code === NORMAL_CLOSE) this.#registry.finish(source);
  }

  /** Counts a message, and gives its source unless the user ignores that. */
  #admit(): Source | null {
    const source = this.#source ?? this.#attach();
    if (source?.isOrphaned && !this.#toldOfRemoval) this.#reply({ type: "error", ...performerRemoved(source) });
    this.#toldOfRemoval = source?.isOrphaned ?? false;
    return source && this.#registry.admit(source) ? source : null;
  }

  #deliver(frame: SourceFrame): void {
    const source = this.#admit();
    if (!source) return;
    const lastProblem = source.lastProblem;
    this.#registry.deliver(source, frame);
    if (source.lastProblem && source.lastProblem !== lastProblem) this.#reply({ type: "error", ...source.lastProblem });
    const hasRival = equalRivalOf(this.#registry, source, source.heardAt) !== null;
    // The ingest token is no right to know who else is sending.
    if (hasRival && !this.#toldOfRival) this.#reply({ type: "error", ...standbyProblem(source, "another source") });
    this.#toldOfRival = hasRival;
  }

  #greet(hello: Hello, now: number): void {
    if (!this.#hellos.spend(1, now)) {
      throw new UserError("RATE_LIMIT", `This connection sends over ${HELLOS_PER_SECOND_LIMIT} hellos a second.`, {
        hint: "Send one hello, before the frames.",
      });
    }
    this.#detach("closed");
    this.#hello = hello;
    const source = this.#admit();
    if (!source) return;
    this.#reply({ type: "welcome", version: INGEST_VERSION, source: source.id, performer: source.performer });
  }

  #attach(): Source | null {
    if (this.#ended) return null;
    const source = this.#registry.open(this.#claimId(), "websocket", this.#address);
    if (!source) {
      this.#dismiss(TRY_AGAIN_LATER, {
        code: "TOO_MANY_SOURCES",
        message: `Mien already has ${MAX_SOURCES} sources.`,
        hint: "Stop one, and connect again.",
      });
      return null;
    }
    const { name, performer, skeleton, kind = "phone" } = this.#hello;
    this.#registry.change(source, () => {
      source.name = name ? printable(name) : DIALECT_NAMES.websocket;
      source.asksFor = performer;
      source.skeleton = skeleton;
      source.kind = kind;
    });
    source.link = "open";
    source.isFinished = false;
    source.announced = false;
    this.#connected.set(source, this);
    this.#source = source;
    return source;
  }

  /** An id that is free. A phone that reconnects takes its own back from its stale connection. */
  #claimId(): string {
    const { device, performer } = this.#hello;
    const role = (performer ?? DEFAULT_PERFORMER) === DEFAULT_PERFORMER ? "" : `@${performer}`;
    const base = `websocket:${device ? printable(device) : this.#address + role}`;
    const stopped = this.#registry
      .list()
      .filter((source) => (source.id === base || source.id.startsWith(`${base}~`)) && !this.#connected.has(source));
    const resumed = device ? undefined : likeliestToReturn(stopped.sort((a, b) => a.id.localeCompare(b.id)));
    if (resumed && this.#registry.get(base)) return resumed.id;
    const ids = idsFrom(base);
    while (true) {
      const id = ids.next().value;
      const source = this.#registry.get(id);
      const other = source && this.#connected.get(source);
      if (!other) return id;
      if (!device || source.asksFor !== performer) continue;
      other.#dismiss(REPLACED, {
        code: "DEVICE_REPLACED",
        message: `A newer connection has the device id ${quote(device)}, and takes the place of this one.`,
        hint: "Give each sender a device id of its own.",
      });
      return id;
    }
  }

  #detach(link: Link): void {
    const source = this.#source;
    if (!source) return;
    this.#source = null;
    this.#connected.delete(source);
    source.link = link;
    if (link === "closed") this.#registry.restart(source);
  }

  #dismiss(code: number, problem: Problem): void {
    this.#reply({ type: "error", ...problem });
    this.#socket.close(code, problem.code);
    this.closed(ABNORMAL_CLOSE);
  }

  #reply(reply: IngestReply): void {
    if (this.#socket.bufferedAmount < MAX_UNREAD_BYTES) this.#socket.send(JSON.stringify(reply));
  }
}
