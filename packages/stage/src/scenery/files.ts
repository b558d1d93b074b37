import { messageOf, UserError } from "@mien/core";

const RETRY_MS = { first: 500, last: 8000 };

interface Kind<Value> {
  /** Names it in errors, and starts their codes. */
  noun: "prop" | "picture";
  /** How many that are no longer wanted stay loaded, for when a cue brings them back. */
  kept: number;
  load(url: string): Promise<Value>;
  dispose(value: Value): void;
  onLoad(): void;
  onError(error: UserError): void;
}

interface Entry<Value> {
  value?: Value;
  loading?: Promise<void>;
  isWanted: boolean;
}

/** Loads the files of one kind that are on stage. One that could not be fetched is tried again while it is wanted. */
export class Files<Value> {
  readonly #entries = new Map<string, Entry<Value>>();

  constructor(private readonly kind: Kind<Value>) {}

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  /** Takes addresses by keys that change with them. Resolves once each has loaded or failed for the first time. */
  async want(urls: Map<string, string>, kept = this.kind.kept): Promise<void> {
    for (const [key, entry] of this.#entries) entry.isWanted = urls.has(key);
    const spare = [...this.#entries].filter(([, { isWanted }]) => !isWanted);
    for (const [place, [key, { value }]] of spare.entries()) {
      if (value && place >= spare.length - kept) continue;
      this.#entries.delete(key);
      if (value) this.kind.dispose(value);
    }
    await Promise.all(
      [...urls].map(([key, url]) => {
        const entry = this.#entries.get(key) ?? { isWanted: true };
        this.#entries.set(key, entry);
        entry.loading ??= this.#load(entry, url, RETRY_MS.first);
        return entry.loading;
      }),
    );
  }

  async #load(entry: Entry<Value>, url: string, retryMs: number): Promise<void> {
    const { noun, load, dispose, onLoad, onError } = this.kind;
    try {
      const value = await load(url);
      if (!entry.isWanted) return dispose(value);
      entry.value = value;
      onLoad();
    } catch (error) {
      if (!entry.isWanted) return;
      const isUnreachable = error instanceof UserError && error.code !== "AVATAR_INVALID";
      const again = (): unknown => entry.isWanted && this.#load(entry, url, Math.min(2 * retryMs, RETRY_MS.last));
      if (isUnreachable) setTimeout(again, retryMs);
      if (isUnreachable && retryMs > RETRY_MS.first) return;
      const cause = (error as Error).cause ?? error;
      const code = `${noun.toUpperCase()}_${isUnreachable ? "UNREACHABLE" : "INVALID"}`;
      const hint = "The rest is shown without it.";
      onError(new UserError(code, `A ${noun} cannot be shown: ${messageOf(cause)}`, { hint, cause }));
    }
  }
}
