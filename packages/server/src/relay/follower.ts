import { messageOf, type Problem, validate } from "@mien/core";
import { STREAM_VERSION, StreamDecoder } from "@mien/stream";
import type { Msg, NatsConnection, Subscription } from "@nats-io/transport-node";
import { Subject } from "rxjs";
import type { TokenChecker, TokenScope } from "../access.ts";
import { FanOut } from "../stream/fan-out.ts";
import { AvatarCache } from "./avatar-cache.ts";
import {
  ANNOUNCE_MS,
  type Announcement,
  announcementSchema,
  hashToken,
  readNumberedRecord,
  subjects,
} from "./messages.ts";
import type { NatsLink } from "./nats-link.ts";

/** A publisher that has been silent this long gives way to one with another view token. */
const SILENCE_MS = 3 * ANNOUNCE_MS;
const CHUNK_TIMEOUT_MS = 20_000;

/** Follows one publisher over NATS, and holds all that a relay knows: its stream, its avatars and who may view. */
export class Follower implements TokenChecker {
  readonly rotations = new Subject<TokenScope>();
  readonly problems = new Subject<Problem>();
  readonly avatars = new AvatarCache((hash, offset) => this.#fetchChunk(hash, offset));
  /** Each view token has its own, so that nothing of one show is left for the viewers of another. */
  fanOut = new FanOut();
  readonly #link: NatsLink;
  readonly #root: string;
  #followed: Announcement | null = null;
  #heardAt = -Infinity;
  #frames: Subscription | null = null;
  #decoder = new StreamDecoder();
  #nextSequence: number | null = null;

  constructor(link: NatsLink, root: string) {
    this.#link = link;
    this.#root = root;
    link.connection.subscribe((connection) => {
      this.#frames = null;
      if (!connection) return;
      this.#subscribe(connection, subjects.stage(root), (message) => this.#hear(connection, message));
      // Time spent cut off is not the publisher's silence.
      if (this.#followed) this.#heardAt = performance.now();
      connection.publish(subjects.join(root));
    });
  }

  get isLive(): boolean {
    return this.#frames !== null && performance.now() - this.#heardAt < SILENCE_MS;
  }

  /** Out of touch with the publisher, it accepts none: any token may have been rotated meanwhile. */
  accepts(scope: TokenScope, token: string): boolean {
    // Timing a comparison of hashes tells nothing about the token.
    return scope === "view" && this.isLive && hashToken(token) === this.#followed?.viewTokenHash;
  }

  close(): void {
    this.fanOut.close();
    this.avatars.keepOnly(null);
  }

  #subscribe(connection: NatsConnection, subject: string, receive: (message: Msg) => void): Subscription {
    return connection.subscribe(subject, {
      callback: (refusal, message) => {
        if (refusal) return this.#link.reportFault(refusal);
        try {
          receive(message);
        } catch (error) {
          this.problems.next({
            code: "RELAY_MESSAGE_INVALID",
            message: `A message on ${subject} cannot be read: ${messageOf(error)}`,
            hint: "Run the same release of Mien everywhere, and keep other programs off its subjects.",
          });
        }
      },
    });
  }

  #hear(connection: NatsConnection, message: Msg): void {
    const heard = readAnnouncement(message);
    const before = this.#followed;
    const isSameToken = heard.viewTokenHash === before?.viewTokenHash;
    if (!isSameToken && heard.publisher !== before?.publisher && performance.now() - this.#heardAt < SILENCE_MS) {
      this.problems.next({
        code: "RELAY_TWO_PUBLISHERS",
        message: `A second server is publishing under the subject ${this.#root}, and this relay stays with the first.`,
        hint: "Give each show its own --nats-subject.",
      });
      return;
    }
    this.#followed = heard;
    this.#heardAt = performance.now();
    if (!isSameToken) {
      this.rotations.next("view");
      this.fanOut = new FanOut();
    }
    this.fanOut.setStage(heard.stage);
    this.avatars.keepOnly(heard.stage);
    if (this.#frames && heard.feed === before?.feed) return;

    this.#frames?.unsubscribe();
    this.#frames = this.#subscribe(connection, subjects.frames(this.#root, heard.feed), ({ data }) =>
      this.#forward(connection, data),
    );
    this.#resume(connection);
  }

  /** Forwards nothing more of a performer until their next key frame, and asks for that to come soon. */
  #resume(connection: NatsConnection): void {
    this.#decoder = new StreamDecoder();
    this.#nextSequence = null;
    connection.publish(subjects.join(this.#root));
  }

  #forward(connection: NatsConnection, message: Uint8Array): void {
    const { sequence, record } = readNumberedRecord(message);
    if (this.#nextSequence !== null && sequence !== this.#nextSequence) this.#resume(connection);
    // Decoding serves the viewers who want JSON, and keeps from the rest any record that they could not use.
    const [frame] = this.#decoder.decode(record);
    this.#nextSequence = (sequence + 1) >>> 0;
    if (frame) this.fanOut.forward(record, frame);
  }

  async #fetchChunk(hash: string, offset: number): Promise<Uint8Array> {
    const connection = this.#link.connection.value;
    if (!connection || !this.#followed) throw new Error("it has no connection to NATS");
    const subject = subjects.avatar(this.#root, this.#followed.publisher, hash);
    return (await connection.request(subject, String(offset), { timeout: CHUNK_TIMEOUT_MS })).data;
  }
}

function readAnnouncement(message: Msg): Announcement {
  const json = message.json<{ version?: unknown }>();
  if (json.version !== STREAM_VERSION) throw new Error(`it is of version ${json.version}, not ${STREAM_VERSION}.`);
  return validate(announcementSchema, json, { code: "RELAY_MESSAGE_INVALID", subject: "it", hint: "" });
}
