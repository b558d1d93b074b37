import type { AvatarMapping } from "@mien/avatar";
import { socketUrl } from "@mien/client";
import { UserError } from "@mien/core";
import { DEFAULT_STAGE, type StageState, withFiles } from "@mien/settings";
import type { StageDescription } from "@mien/stream";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { invalidAvatar } from "./model-loader.ts";
import { Performer } from "./performer.ts";

export interface PerformerAvatar {
  name: string;
  /** Of a GLB, glTF or VRM. An avatar is loaded again only when this or the mapping changes. */
  url: string;
  mapping?: AvatarMapping | null;
}

interface Hooks {
  load(url: string): Promise<GLTF>;
  onChange(): void;
  /** Resolves when work that the first picture can do without may begin. */
  afterPicture(): Promise<unknown>;
  onError(error: UserError, name: string): void;
}

interface Slot {
  /** Tells what is wanted now from what a slower load was started for. */
  wanted: string;
  loading: Promise<void>;
  performer: Performer | null;
}

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8000;

/** Who is on stage. A performer keeps their avatar until the next has loaded, and for good if that one is broken. */
export class Performers {
  #slots = new Map<string, Slot>();
  readonly #hooks: Hooks;

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  /** Those who have an avatar, in the order given. */
  get performers(): Map<string, Performer> {
    return new Map([...this.#slots].flatMap(([name, { performer }]) => (performer ? [[name, performer]] : [])));
  }

  /** Resolves once each avatar has loaded or failed for the first time. */
  async set(members: readonly PerformerAvatar[]): Promise<void> {
    const before = this.#slots;
    this.#slots = new Map();
    for (const member of members) {
      const slot = before.get(member.name) ?? { wanted: "", loading: Promise.resolve(), performer: null };
      this.#slots.set(member.name, slot);
      const wanted = JSON.stringify([member.url, member.mapping ?? null]);
      if (slot.wanted === wanted) continue;
      slot.wanted = wanted;
      slot.loading = this.#load(slot, member, wanted, FIRST_RETRY_MS);
    }
    for (const [name, slot] of before) {
      if (this.#slots.has(name)) continue;
      slot.wanted = "";
      slot.performer?.dispose();
    }
    this.#hooks.onChange();
    await Promise.all([...this.#slots.values()].map(({ loading }) => loading));
  }

  async #load(slot: Slot, member: PerformerAvatar, wanted: string, retryMs: number): Promise<void> {
    const isWanted = (): boolean => slot.wanted === wanted;
    try {
      const gltf = await this.#hooks.load(member.url);
      if (!isWanted()) return;
      const performer = new Performer(gltf, member.mapping ?? null);
      slot.performer?.dispose();
      slot.performer = performer;
    } catch (cause) {
      if (!isWanted()) return;
      const error = cause instanceof UserError ? cause : invalidAvatar(cause);
      if (error.code !== "AVATAR_INVALID") {
        const again = (): unknown =>
          isWanted() && this.#load(slot, member, wanted, Math.min(2 * retryMs, LAST_RETRY_MS));
        setTimeout(again, retryMs * (0.5 + Math.random()));
      }
      if (retryMs === FIRST_RETRY_MS || error.code === "AVATAR_INVALID") this.#hooks.onError(error, member.name);
      return;
    }
    this.#hooks.onChange();
    await this.#hooks.afterPicture();
    // If this fails, the mouth merely stays lit.
    const { performer } = slot;
    await import("./mouth.ts")
      .then(({ measureMouth }) => (isWanted() ? measureMouth(performer) : undefined))
      .catch(() => {});
  }
}

/** Files are fetched from beside the stream, with its own token. */
function addressOf(file: string, streamUrl: string | URL): string {
  const stream = socketUrl(streamUrl);
  stream.protocol = stream.protocol.replace("ws", "http");
  const token = stream.searchParams.get("token");
  const url = new URL(file, stream);
  if (token && url.origin === stream.origin) url.searchParams.set("token", token);
  return url.href;
}

/** The avatar of each performer on a stream's stage, or of just those named. */
export function avatarsOf(
  stage: StageDescription,
  streamUrl: string | URL,
  names?: readonly string[],
): PerformerAvatar[] {
  const chosen = names?.flatMap((name) => stage.performers.filter((performer) => performer.name === name));
  return (chosen ?? stage.performers).map(({ name, avatar }) => ({
    name,
    url: addressOf(avatar.url, streamUrl),
    mapping: avatar.mapping as AvatarMapping | null,
  }));
}

/** A stream's stage, for `Stage.setState`. What an older server does not send has its default. */
export function stateOf(stage: StageDescription, streamUrl: string | URL): StageState {
  return withFiles({ ...DEFAULT_STAGE, ...stage }, (file) => addressOf(file, streamUrl));
}
