import { lookup } from "node:dns/promises";
import { messageOf, type Problem } from "@mien/core";
import { type Phone, type PhoneStatus, parsePhone, type UdpDialect } from "@mien/protocol";
import type { SourceRegistry } from "../sources/registry.ts";
import { SILENT_SECONDS, type Source } from "../sources/source.ts";
import { requestsFor } from "./phone-requests.ts";
import type { UdpListener } from "./udp-listener.ts";

interface Call {
  phone: Phone;
  /** Null until its name has been looked up. */
  address: string | null;
  busy: boolean;
  problem: Problem | null;
}

type FindListener = (dialect: UdpDialect) => UdpListener | undefined;

/** Asks the phones that the user named for frames, and has the registry let them in. */
export class PhoneCaller {
  readonly #registry: SourceRegistry;
  readonly #listener: FindListener;
  readonly #calls = new Map<string, Call>();

  constructor(registry: SourceRegistry, listener: FindListener) {
    this.#registry = registry;
    this.#listener = listener;
  }

  /** Starts on the new phones at once, and tells the ones that are gone to stop. */
  async set(phones: readonly string[]): Promise<void> {
    const gone = [...this.#calls].filter(([text]) => !phones.includes(text));
    for (const [text] of gone) this.#calls.delete(text);
    for (const text of phones) {
      const phone = parsePhone(text);
      if (!phone || this.#calls.has(text)) continue;
      const call: Call = { phone, address: null, busy: false, problem: null };
      this.#calls.set(text, call);
      void this.#ask(call);
    }
    this.#nameAddresses();
    await Promise.allSettled(gone.flatMap(([, call]) => this.#hangUp(call)));
  }

  /** Call it once a second. */
  askAgain(): void {
    for (const call of this.#calls.values()) void this.#ask(call);
  }

  status(): PhoneStatus[] {
    return [...this.#calls].map(([phone, call]) => ({
      phone,
      source: this.#answering(call)[0]?.id ?? null,
      problem: call.problem,
    }));
  }

  /** The sources at the phone's address that have sent something in the last second. */
  #answering({ address }: Call): Source[] {
    const now = this.#registry.now();
    return this.#registry
      .list()
      .filter((source) => source.address === address && now - source.heardAt < SILENT_SECONDS);
  }

  async #ask(call: Call): Promise<void> {
    if (call.busy) return;
    call.busy = true;
    try {
      // A name may stand for a new address once the phone has fallen silent.
      if (!call.address || this.#answering(call).length === 0) {
        call.address = (await lookup(call.phone.host, 4)).address;
        this.#nameAddresses();
      }
      if ([...this.#calls.values()].includes(call)) await this.#send(call, call.address);
      call.problem = null;
    } catch (error) {
      call.problem = {
        code: "PHONE_UNREACHABLE",
        message: `Mien cannot send to ${call.phone.host}: ${messageOf(error)}.`,
        hint: "Check the address, that the phone is on this network, and that --host does not keep Mien off it.",
      };
    } finally {
      call.busy = false;
    }
  }

  #send(call: Call, address: string): Promise<unknown> {
    const answering = this.#answering(call);
    // Several phones can share an address only behind a router or on this machine, and then each needs its own source.
    const sharing = (dialect: UdpDialect): number =>
      new Set(
        [...this.#calls.values()]
          .filter((other) => other.address === address && requestsFor(other.phone).some((r) => r.dialect === dialect))
          .map(({ phone }) => phone.port),
      ).size;
    return Promise.all(
      requestsFor(call.phone).map(({ dialect, port, text, renew }) => {
        const listener = this.#listener(dialect);
        const answered = answering.filter((source) => source.dialect === dialect).length >= sharing(dialect);
        return renew || !answered ? listener?.send(text(listener.status.port), { address, port }) : undefined;
      }),
    );
  }

  #hangUp({ phone, address }: Call): (Promise<void> | undefined)[] {
    return requestsFor(phone).map(({ dialect, port, stop }) =>
      stop && address ? this.#listener(dialect)?.send(stop, { address, port }) : undefined,
    );
  }

  #nameAddresses(): void {
    this.#registry.name(new Set([...this.#calls.values()].map(({ address, phone }) => address ?? phone.host)));
  }
}
