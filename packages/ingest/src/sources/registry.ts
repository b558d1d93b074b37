import { isDeepStrictEqual } from "node:util";
import type { SourceCounters, SourceState, SourceStatus } from "@mien/api";
import { messageOf, type Problem, UserError } from "@mien/core";
import { DIALECT_NAMES, DIALECTS } from "@mien/dialects";
import type { CaptureEvent, EndEvent, PreferEvent, SourceEvent, SourceFrame } from "@mien/events";
import { type Dialect, type KnownSource, SOURCE_PARTS, type SourcePart, type SourceSettings } from "@mien/settings";
import { isLoopback } from "../transports/addresses.ts";
import { type Admission, createCounters, SILENT_SECONDS, Source, type SourceIdentity } from "./source.ts";
import { StampCheck } from "./stamp-check.ts";

export const MAX_SOURCES = 128;
const MAX_WAITING = 16;
/** A source that has been silent this long leaves the list, unless it is remembered. */
const LINGER_SECONDS = 60;
/** After this silence an address may have changed hands, so nothing is read from it until that is known. */
const HANDOVER_SECONDS = 10;

type Unstamped<Event> = Event extends unknown ? Omit<Event, "at"> : never;
export type IngestEvent = Unstamped<SourceEvent | CaptureEvent | PreferEvent | EndEvent>;

interface RegistryOptions {
  /** Seconds on a monotonic clock. */
  now(): number;
  /** A `UserError` that it throws counts against the source. */
  log(event: IngestEvent): void;
  /** The id of the source that the pipeline takes each part of a performer from. */
  driversOf(performer: string): Partial<Record<SourcePart, string>>;
  /** Tells the device at an address from any other that has it later, or has it on another network. */
  findDevice(address: string, onFound: (device: string) => void): void;
  /** Stores what `remember` is to be given from now on. */
  saveDevices(devices: Devices): void;
}

type Devices = SourceSettings["devices"];

/** Every sender: whether it is let in, whose performer it drives, and what has been counted of it. */
export class SourceRegistry {
  readonly now: () => number;
  readonly counters = createCounters();
  readonly #options: RegistryOptions;
  readonly #sources = new Map<string, Source>();
  readonly #beingIdentified = new Set<Source>();
  #known = new Map<string, KnownSource>();
  #devices: Devices = {};
  #named: ReadonlySet<string> = new Set();

  constructor(options: RegistryOptions) {
    this.#options = options;
    this.now = options.now;
  }

  get(id: string): Source | undefined {
    return this.#sources.get(id);
  }

  list(): Source[] {
    return [...this.#sources.values()];
  }

  /** Sets what the user decided of each source, and which device had its address then. */
  remember(known: readonly KnownSource[], devices = this.#devices): void {
    this.#devices = devices;
    this.#known = new Map(known.map((entry) => [entry.id, entry]));
    for (const source of this.#sources.values()) this.#review(source);
    for (const id of this.#known.keys()) {
      const dialect = id.split(":")[0];
      if (this.#sources.has(id) || !Object.hasOwn(DIALECT_NAMES, dialect)) continue;
      this.#insert({ id, dialect: dialect as Dialect, address: null });
    }
  }

  /** Sets the addresses of the phones that the user named, which are let in whatever they send. */
  name(addresses: ReadonlySet<string>): void {
    this.#named = addresses;
    for (const source of this.#sources.values()) this.#review(source);
  }

  /** The source of that id, made if need be. Null if there is no room for another. */
  open(id: string, dialect: Dialect, address: string): Source | null {
    const source = this.#sources.get(id);
    if (!source) {
      const identity = { id, dialect, address };
      if (this.#makeRoom(this.#admissionOf(identity) === "waiting")) return this.#insert(identity);
      this.throttle(null);
      return null;
    }
    source.address = address;
    this.#review(source);
    return source;
  }

  /**
   * For a packet that came with no token: checks who is at an address that the user has decided on, whenever it starts to
   * send. False while its packets must stay unread for that.
   */
  identify(source: Source): boolean {
    const { address } = source;
    const key = this.#deviceKeyOf(source);
    if (address === null || key === null || isLoopback(address)) return true;
    const silence = this.now() - source.heardAt;
    if (silence > HANDOVER_SECONDS) source.device = null;
    const isDue = source.device === null || silence >= SILENT_SECONDS || !(key in this.#devices);
    if (isDue && !this.#beingIdentified.has(source)) {
      this.#beingIdentified.add(source);
      this.#options.findDevice(address, (device) => this.#noteDevice(source, key, device));
    }
    return source.device !== null;
  }

  /** Counts a packet, and says whether its source is let in. */
  admit(source: Source): boolean {
    source.hear(this.now());
    this.#count(source, "packets");
    return source.admission === "accepted";
  }

  /** Counts a packet that is dropped for being past a limit. */
  throttle(source: Source | null): void {
    if (source) source.counters.overLimit++;
    this.counters.overLimit++;
  }

  /** Counts a bad packet, and gives its cause. */
  reject(source: Source, error: unknown): Problem {
    this.#count(source, "bad");
    source.badAt = this.now();
    source.lastProblem =
      error instanceof UserError
        ? error.toJSON()
        : { code: "INTERNAL", message: `Mien failed on a packet: ${messageOf(error)}.`, hint: "Please report this." };
    return source.lastProblem;
  }

  /** Logs the frame. Which source drives what, and which frames are late, is for the pipeline to decide. */
  deliver(source: Source, frame: SourceFrame): void {
    this.#count(source, "frames");
    const now = this.now();
    source.checkStamp(frame, now);
    if (!source.measure(frame, now)) this.#count(source, "late");
    try {
      if (!source.announced) this.#announce(source);
      this.#options.log({
        type: frame.type,
        performer: source.performer,
        source: source.id,
        frame: frame.frame,
      } as IngestEvent);
    } catch (error) {
      this.reject(source, error);
    }
  }

  /** Runs a change to a source, and takes it off its performer if the change moves or shuts it out. */
  change(source: Source, edit: () => void): void {
    const before = source.describe();
    const { admission } = source;
    edit();
    source.admission = source.isOrphaned ? "ignored" : this.#admissionOf(source);
    const after = source.describe();
    if (after.performer !== before.performer || source.admission !== admission) this.#end(source);
    else if (after.skeleton !== before.skeleton || !isDeepStrictEqual(after, before)) source.announced = false;
  }

  /** Whoever sends as this source next is a new sender. */
  restart(source: Source): void {
    this.#end(source);
    for (const channel of source.channels) {
      channel.meter.clear();
      channel.stamps = new StampCheck();
    }
  }

  /** Lets the source take its parts from the equals that have them. */
  prefer(source: Source): void {
    if (source.admission === "accepted")
      this.#options.log({ type: "prefer", performer: source.performer, source: source.id });
  }

  /** A source that is remembered or connected stays. */
  remove(source: Source): void {
    if (source.known || source.link === "open") return;
    this.#end(source);
    this.#sources.delete(source.id);
  }

  finish(source: Source): void {
    source.isFinished = true;
    this.remove(source);
  }

  /** Forgets the sources that have long been silent, but not one that was lost from a performer who goes on without it. */
  sweep(): void {
    const now = this.now();
    for (const source of this.#sources.values()) {
      if (now - source.heardAt <= LINGER_SECONDS) continue;
      const isMissed =
        source.link !== "closed" && this.isDriven(source.performer, now) && this.undrivenParts(source, now).length > 0;
      if (!isMissed) this.remove(source);
    }
  }

  isDriven(performer: string, now: number): boolean {
    return this.list().some((source) => source.performer === performer && this.stateOf(source, now) === "live");
  }

  /** The parts that a source has tracked, and that no source tracks now. A voice only stands in for a tracker. */
  undrivenParts(source: Source, now: number): SourcePart[] {
    if (source.admission !== "accepted") return [];
    const peers = this.list().filter(
      ({ performer, admission, kind }) =>
        performer === source.performer && admission === "accepted" && (kind !== "voice" || source.kind === "voice"),
    );
    const isSent = (part: SourcePart): boolean =>
      peers.some((peer) => peer.mayDrive(part) && peer.sending(now).some(({ parts }) => parts.includes(part)));
    return source.trackedParts.filter((part) => source.mayDrive(part) && !isSent(part));
  }

  /** The source that drives in this one's place, if this one is sending and drives nothing. */
  rivalOf(source: Source, now: number): Source | null {
    const drivers = this.#options.driversOf(source.performer);
    let rival: string | undefined;
    for (const { parts } of source.sending(now)) {
      for (const part of parts) {
        if (drivers[part] === source.id) return null;
        if (source.mayDrive(part)) rival ??= drivers[part];
      }
    }
    return rival === undefined ? null : (this.#sources.get(rival) ?? null);
  }

  stateOf(source: Source, now: number): SourceState {
    if (source.admission !== "accepted") return source.admission;
    if (source.sending(now).length === 0) return "silent";
    return source.parts?.length === 0 || this.rivalOf(source, now) ? "standby" : "live";
  }

  statusOf(source: Source, now: number): SourceStatus {
    const drivers = this.#options.driversOf(source.performer);
    const drives = SOURCE_PARTS.filter((part) => drivers[part] === source.id);
    return { ...source.status(now), state: this.stateOf(source, now), drives };
  }

  #announce(source: Source): void {
    this.#options.log({ type: "source", ...source.describe() });
    source.announced = true;
    source.loggedFor = source.performer;
  }

  #end(source: Source): void {
    const performer = source.loggedFor;
    source.announced = false;
    source.loggedFor = null;
    if (performer !== null) this.#options.log({ type: "end", performer, source: source.id });
  }

  #count(source: Source, counter: keyof SourceCounters): void {
    source.counters[counter]++;
    this.counters[counter]++;
  }

  /** The first device to be heard after the user's decision is the one that it was about. */
  #noteDevice(source: Source, key: string, device: string): void {
    source.device = device;
    this.#beingIdentified.delete(source);
    this.#review(source);
    if (key in this.#devices) return;
    const inUse = Object.entries(this.#devices).filter(([other]) => this.#known.has(other) || this.#named.has(other));
    this.#devices = { ...Object.fromEntries(inUse), [key]: device };
    this.#options.saveDevices(this.#devices);
  }

  /** What the user decided on: the source itself, or the address of a phone to ask. */
  #deviceKeyOf({ id, address }: SourceIdentity): string | null {
    if (this.#known.has(id)) return id;
    return address !== null && this.#named.has(address) ? address : null;
  }

  #admissionOf(identity: SourceIdentity): Admission {
    // A WebSocket sender has shown a token. UDP cannot, so the user's word goes by address, device and dialect.
    const { id, dialect, address, device } = identity;
    const expected = this.#devices[this.#deviceKeyOf(identity) ?? ""];
    if (device && expected && device !== expected) return "waiting";
    const isUdp = Object.hasOwn(DIALECTS, dialect);
    const known = this.#known.get(id) ?? (isUdp ? this.#known.get(`${dialect}:${address}`) : undefined);
    if (known) return known.ignored ? "ignored" : "accepted";
    const trusted = !isUdp || (address !== null && (isLoopback(address) || this.#named.has(address)));
    return trusted ? "accepted" : "waiting";
  }

  #review(source: Source): void {
    this.change(source, () => {
      source.known = this.#known.get(source.id);
    });
    if (source.address === null && !source.known) this.remove(source);
  }

  #insert(identity: SourceIdentity): Source {
    const source = new Source(identity);
    this.#sources.set(source.id, source);
    this.#review(source);
    return source;
  }

  /** Waiting senders have room of their own, so that strangers never crowd out a phone that was let in. */
  #makeRoom(waiting: boolean): boolean {
    const peers = this.list().filter(({ known, admission }) => !known && (admission === "waiting") === waiting);
    if (peers.length < (waiting ? MAX_WAITING : MAX_SOURCES)) return true;
    const now = this.now();
    const stale = peers.find(({ link, heardAt }) => link !== "open" && now - heardAt > SILENT_SECONDS);
    if (stale) this.remove(stale);
    return stale !== undefined;
  }
}

/**
 * Which of the sources that have stopped at one address a new sender there carries on. That is the first, unless another
 * ran beside it and went on for longer: then it is that one's sender which is back.
 */
export function likeliestToReturn(stopped: Source[]): Source | undefined {
  return stopped.reduce<Source | undefined>(
    (best, next) => (!best || (next.firstHeardAt <= best.heardAt && next.heardAt > best.heardAt) ? next : best),
    undefined,
  );
}

/** The ids that senders who share one take in turn. */
export function* idsFrom(base: string): Generator<string, never> {
  yield base;
  for (let number = 2; ; number++) yield `${base}~${number}`;
}
