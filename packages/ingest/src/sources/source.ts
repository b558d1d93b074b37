import type { SourceCounters, SourceStatus } from "@mien/api";
import { DEFAULT_PERFORMER, type Problem, roundTo, type SkeletonDocument, type Tracking } from "@mien/core";
import { DIALECT_NAMES } from "@mien/dialects";
import type { SourceEvent, SourceFrame } from "@mien/events";
import {
  type Dialect,
  expandParts,
  type KnownSource,
  type PartChoice,
  SOURCE_PARTS,
  type SourceKind,
  type SourcePart,
} from "@mien/settings";
import { Meter, type Reading } from "./meter.ts";
import { StampCheck } from "./stamp-check.ts";

export const SILENT_SECONDS = 1;
/** A camera's page disconnects when it goes, so a pause while it is connected means a busy computer. */
const CAMERA_SILENT_SECONDS = 5;
const NEVER = Number.NEGATIVE_INFINITY;

export type Admission = "accepted" | "waiting" | "ignored";

/** A connection that was `closed` said goodbye; one that was `dropped` may be back in a moment. */
export type Link = "datagrams" | "open" | "dropped" | "closed";

/** A source's faces, its bodies, or one of its hands. */
export class Channel {
  readonly meter = new Meter();
  stamps = new StampCheck();
  /** Its last frame had no timestamp, or one that could not be used. */
  timedByArrival = false;
  heardAt = NEVER;
  trackedAt = NEVER;
  tracked = false;

  /** `parts` are those that such frames can drive. */
  constructor(readonly parts: readonly SourcePart[]) {}
}

export function createCounters(): SourceCounters {
  return { packets: 0, frames: 0, bad: 0, late: 0, overLimit: 0 };
}

/** A sender's text, fit for an id, a terminal and a URL. */
export const printable = (text: string): string => text.slice(0, 200).replace(/[\p{Cc}\p{Cs}]/gu, "\uFFFD");

export interface SourceIdentity {
  id: string;
  dialect: Dialect;
  address: string | null;
  /** Which device has that address, once it has been looked up. */
  device?: string | null;
}

/** One sender, and what has been heard from it. */
export class Source {
  readonly id: string;
  readonly dialect: Dialect;
  readonly counters = createCounters();
  readonly face = new Channel(expandParts(["face", "head"]));
  readonly body = new Channel(expandParts(["body", "head"]));
  readonly left = new Channel(["hand_left"]);
  readonly right = new Channel(["hand_right"]);
  readonly channels = [this.face, this.body, this.left, this.right];
  kind: SourceKind;
  address: string | null;
  device: string | null = null;
  name: string;
  skeleton: SkeletonDocument | null = null;
  /** The performer in its hello. */
  asksFor: string | null = null;
  known: KnownSource | undefined;
  admission: Admission = "accepted";
  link: Link = "datagrams";
  /** It was stopped on purpose, so its silence is no fault. */
  isFinished = false;
  /** The log has its present description. */
  announced = false;
  /** The performer that the log knows it as a source of. */
  loggedFor: string | null = null;
  heardAt = NEVER;
  firstHeardAt = NEVER;
  /** When its present run of packets began. */
  startedAt = NEVER;
  badAt = NEVER;
  lastProblem: Problem | null = null;
  /** Its last tracked face came without a head rotation. */
  headless = false;

  constructor({ id, dialect, address }: SourceIdentity) {
    this.id = id;
    this.dialect = dialect;
    this.address = address;
    this.name = DIALECT_NAMES[dialect];
    this.kind = dialect === "microphone" ? "voice" : "phone";
  }

  get performer(): string {
    return this.known?.performer ?? this.asksFor ?? DEFAULT_PERFORMER;
  }

  /** Its performer has been removed, and it drives nobody until they are back or it is given another. */
  get isOrphaned(): boolean {
    return this.known?.removedPerformer === this.performer;
  }

  get swapSides(): boolean {
    return this.known?.swapSides ?? false;
  }

  get parts(): PartChoice[] | null {
    return this.known?.parts ?? null;
  }

  get framedAt(): number {
    return Math.max(...this.channels.map(({ heardAt }) => heardAt));
  }

  /** The parts that it has sent frames for. */
  get trackedParts(): SourcePart[] {
    return SOURCE_PARTS.filter((part) =>
      this.channels.some((channel) => channel.heardAt !== NEVER && channel.parts.includes(part)),
    );
  }

  /** The pause after which it counts as stopped. */
  get #longestPause(): number {
    return this.kind === "camera" ? CAMERA_SILENT_SECONDS : SILENT_SECONDS;
  }

  mayDrive(part: SourcePart): boolean {
    return !this.parts || expandParts(this.parts).includes(part);
  }

  describe(): Omit<SourceEvent, "type" | "at"> {
    const { id, performer, name, swapSides, skeleton, kind, parts } = this;
    return { performer, source: id, name, swapSides, skeleton, kind, parts };
  }

  hear(now: number): void {
    if (now - this.heardAt >= this.#longestPause) this.startedAt = now;
    if (this.firstHeardAt === NEVER) this.firstHeardAt = now;
    this.heardAt = now;
  }

  /** Takes an unusable timestamp off the frame, so that the show and its takes time it by its arrival. */
  checkStamp(captured: SourceFrame, now: number): void {
    const channel = this.#channelOf(captured);
    const { frame } = captured;
    if (frame.t !== null) channel.stamps.add(now, frame.t);
    if (!channel.stamps.usable) frame.t = null;
    channel.timedByArrival = frame.t === null;
  }

  /** False if the frame is repeated or late. */
  measure(captured: SourceFrame, now: number): boolean {
    const channel = this.#channelOf(captured);
    const { type, frame } = captured;
    channel.heardAt = now;
    channel.tracked = frame.tracked;
    if (frame.tracked) {
      channel.trackedAt = now;
      if (type === "face") this.headless = frame.head === null;
    }
    return channel.meter.add(now, frame.t);
  }

  /** The channels that are sending now. */
  sending(now: number): Channel[] {
    const { link, framedAt } = this;
    if (link === "closed" || link === "dropped" || now - framedAt >= this.#longestPause) return [];
    return this.channels.filter(({ heardAt }) => framedAt - heardAt < SILENT_SECONDS);
  }

  /** A camera that cannot keep up skips pictures, and its body's most often. Those are no loss, and its rate says all. */
  reading(now: number): Reading {
    const readings = this.sending(now).map(({ meter }) => meter.read(now));
    if (this.kind !== "camera" && readings.length > 0) return readings[0];
    return { rate: Math.max(0, ...readings.map(({ rate }) => rate)), jitterMs: 0, loss: null };
  }

  status(now: number): Omit<SourceStatus, "state" | "drives"> {
    const { id, dialect, name, address, performer, swapSides, kind, parts, lastProblem } = this;
    return {
      id,
      dialect,
      name,
      address,
      kind,
      parts,
      tracks: this.trackedParts,
      performer,
      swapSides,
      performerRemoved: this.isOrphaned,
      remembered: this.known !== undefined,
      tracking: { face: this.#tracking(this.face, now), body: this.#tracking(this.body, now) },
      ...this.reading(now),
      timing: this.channels.some(({ timedByArrival }) => timedByArrival) ? "arrival" : "timestamps",
      silentFor: this.heardAt === NEVER ? null : roundTo(now - this.heardAt, 2),
      counters: { ...this.counters },
      lastProblem,
    };
  }

  #channelOf({ type, frame }: SourceFrame): Channel {
    return this[type === "hand" ? frame.side : type];
  }

  #tracking(channel: Channel, now: number): Tracking {
    if (channel.heardAt === NEVER) return "none";
    return channel.tracked && this.sending(now).includes(channel) ? "live" : "lost";
  }
}
