import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UserError } from "@mien/core";
import { MAX_AVATAR_BYTES } from "@mien/formats";
import { filesOf } from "@mien/settings";
import type { StageDescription } from "@mien/stream";

const ATTEMPTS_PER_CHUNK = 4;
const RETRY_MS = 500;

type FetchChunk = (hash: string, offset: number) => Promise<Uint8Array>;

/** A relay's copies of the avatars, props and picture on stage, in memory. Each is fetched once, however many viewers wait for it. */
export class AvatarCache {
  /** By content hash; null until a fetch has begun, and again after one has failed. */
  #files = new Map<string, Promise<Uint8Array> | null>();
  readonly #fetchChunk: FetchChunk;

  constructor(fetchChunk: FetchChunk) {
    this.#fetchChunk = fetchChunk;
  }

  /** Drops what has left the stage, and starts on what is missing so that it is here before viewers ask. */
  keepOnly(stage: StageDescription | null): void {
    const addresses = stage ? [...stage.performers.map(({ avatar }) => avatar.url), ...filesOf(stage)] : [];
    const hashes = addresses.map((address) => address.slice("avatars/".length));
    this.#files = new Map(hashes.map((hash) => [hash, this.#files.get(hash) ?? null]));
    for (const hash of hashes) void this.file(hash);
  }

  file(hash: string): Promise<Uint8Array> | undefined {
    const known = this.#files.get(hash);
    if (known !== null) return known;
    const file = this.#download(hash);
    this.#files.set(hash, file);
    file.catch(() => this.#files.get(hash) === file && this.#files.set(hash, null));
    return file;
  }

  async #download(hash: string): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    const digest = createHash("sha256");
    for (let size = 0; size <= MAX_AVATAR_BYTES; ) {
      const chunk = await this.#chunk(hash, size);
      if (chunk.length === 0) break;
      chunks.push(chunk);
      digest.update(chunk);
      size += chunk.length;
    }
    // Viewers cache it for good, so a wrong copy must never be served.
    if (!digest.digest("hex").startsWith(hash)) throw unavailable("what arrived does not match its hash");
    return Buffer.concat(chunks);
  }

  async #chunk(hash: string, offset: number): Promise<Uint8Array> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#fetchChunk(hash, offset);
      } catch (error) {
        if (attempt === ATTEMPTS_PER_CHUNK || !this.#files.has(hash)) throw unavailable(messageOf(error));
        await sleep(RETRY_MS, null, { ref: false });
      }
    }
  }
}

function unavailable(reason: string): UserError {
  return new UserError("AVATAR_NOT_FOUND", `The relay could not fetch that avatar: ${reason}.`, {
    hint: "Try again once the performer's server is connected to NATS.",
  });
}
