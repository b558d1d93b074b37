import { type Decoder, DIALECT_NAMES, DIALECTS } from "@mien/dialects";
import type { UdpDialect } from "@mien/settings";
import { isLoopback } from "../transports/addresses.ts";
import { Allowance } from "./allowance.ts";
import { idsFrom, likeliestToReturn, type SourceRegistry } from "./registry.ts";
import { printable, type Source } from "./source.ts";

/** After this silence, another sender at the same address carries on as the same source. */
const REUSE_SECONDS = 0.25;
const MAX_SENDERS_AT_AN_ADDRESS = 32;

export interface Remote {
  address: string;
  port: number;
}

interface Sender {
  /** What tells it from others at its address. */
  origin: string | number;
  decode: Decoder;
}

/** Takes one dialect's packets from any transport, finds each one's source, and decodes those that are let in. */
export class PacketReader {
  readonly #registry: SourceRegistry;
  readonly #dialect: UdpDialect;
  readonly #senders = new WeakMap<Source, Sender>();
  readonly #allowances = new WeakMap<Source, Allowance>();
  /** When a new sender first came for the place of a source that has stopped. */
  readonly #askedForAt = new WeakMap<Source, number>();

  constructor(registry: SourceRegistry, dialect: UdpDialect) {
    this.#registry = registry;
    this.#dialect = dialect;
  }

  /** Never throws. */
  receive(packet: Buffer, { address, port }: Remote): void {
    const registry = this.#registry;
    const id = `${this.#dialect}:${address}`;
    const known = registry.get(id);
    const first = known?.address ? known : registry.open(id, this.#dialect, address);
    if (!first) return;
    if (!registry.identify(first) || first.admission === "waiting") {
      registry.admit(first);
      return;
    }

    // A phone may change its port, but programs on this machine have only their ports to tell them apart.
    const identity = DIALECTS[this.#dialect].senderOf?.(packet);
    const origin = identity?.device ?? (isLoopback(address) ? port : address);
    // A packet too broken to say who sent it must not displace a sender.
    const source = identity === null ? first : this.#sourceFor(first, origin, address);
    if (!source || !registry.admit(source)) return;
    if (!this.#allowanceOf(source).spend(1, source.heardAt)) {
      registry.throttle(source);
      return;
    }
    try {
      const frames = this.#senderOf(source, origin, identity === null).decode(packet);
      if (identity && identity.name !== source.name) this.#rename(source, identity.name);
      for (const frame of frames) registry.deliver(source, frame);
    } catch (error) {
      registry.reject(source, error);
    }
  }

  #sourceFor(first: Source, origin: Sender["origin"], address: string): Source | null {
    if (this.#senders.get(first)?.origin === origin) return first;
    const ids = idsFrom(first.id);
    const now = this.#registry.now();
    const [stopped, sending]: Source[][] = [[], []];
    let unused: string | undefined;
    for (let count = 0; count < MAX_SENDERS_AT_AN_ADDRESS; count++) {
      const id = ids.next().value;
      const source = this.#registry.get(id);
      const sender = source && this.#senders.get(source);
      if (!source) unused ??= id;
      else if (sender?.origin === origin) return source;
      else (sender && now - source.heardAt < REUSE_SECONDS ? sending : stopped).push(source);
    }
    const resumed = likeliestToReturn(stopped);
    if (resumed && this.#mayBeAnother(resumed, sending, now)) return null;
    const free = resumed?.id ?? unused;
    if (free) return this.#registry.open(free, this.#dialect, address);
    this.#registry.throttle(null);
    return null;
  }

  /**
   * A new sender may be another performer's, on a new port. So it takes a stopped source's place only once those others
   * have been heard again, which takes a frame. If one of them stops instead, it carries on as that one.
   */
  #mayBeAnother(resumed: Source, sending: Source[], now: number): boolean {
    const others = sending.filter(({ performer }) => performer !== resumed.performer);
    if (others.length === 0 || !this.#senders.has(resumed)) return false;
    const asked = this.#askedForAt.get(resumed) ?? Number.NEGATIVE_INFINITY;
    const since = now - asked < 2 * REUSE_SECONDS ? asked : now;
    this.#askedForAt.set(resumed, since);
    return others.some(({ heardAt }) => heardAt <= since);
  }

  #senderOf(source: Source, origin: Sender["origin"], nameless: boolean): Sender {
    const { createDecoder, skeleton = null } = DIALECTS[this.#dialect];
    if (nameless) return { origin, decode: createDecoder() };
    let sender = this.#senders.get(source);
    if (sender?.origin !== origin) {
      sender = { origin, decode: createDecoder() };
      this.#senders.set(source, sender);
      source.skeleton = skeleton;
      this.#registry.restart(source);
    }
    return sender;
  }

  #allowanceOf(source: Source): Allowance {
    const allowance = this.#allowances.get(source) ?? new Allowance(DIALECTS[this.#dialect].packetsPerSecond);
    this.#allowances.set(source, allowance);
    return allowance;
  }

  #rename(source: Source, name: string): void {
    this.#registry.change(source, () => {
      source.name = printable(name) || DIALECT_NAMES[this.#dialect];
    });
  }
}
