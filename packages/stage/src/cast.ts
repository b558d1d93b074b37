import type { AvatarMapping } from "@mien/avatar";
import { UserError } from "@mien/core";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { invalidAvatar } from "./model-loader.ts";
import { Performer } from "./performer.ts";

export interface CastMember {
  name: string;
  /** Of a GLB, glTF or VRM. An avatar is loaded again only when this or the mapping changes. */
  url: string;
  mapping?: AvatarMapping | null;
}

interface CastHooks {
  load(url: string): Promise<GLTF>;
  onChange(): void;
  onError(error: UserError, name: string): void;
}

interface Role {
  /** Tells what is wanted now from what a slower load was started for. */
  wanted: string;
  loading: Promise<void>;
  performer: Performer | null;
}

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8000;

/** Who is on stage. A performer keeps their avatar until the next has loaded, and for good if that one is broken. */
export class Cast {
  #roles = new Map<string, Role>();
  readonly #hooks: CastHooks;

  constructor(hooks: CastHooks) {
    this.#hooks = hooks;
  }

  /** Those who have an avatar, in the order given. */
  get performers(): Map<string, Performer> {
    return new Map([...this.#roles].flatMap(([name, { performer }]) => (performer ? [[name, performer]] : [])));
  }

  /** Resolves once each avatar has loaded or failed for the first time. */
  async set(members: readonly CastMember[]): Promise<void> {
    const before = this.#roles;
    this.#roles = new Map();
    for (const member of members) {
      const role = before.get(member.name) ?? { wanted: "", loading: Promise.resolve(), performer: null };
      this.#roles.set(member.name, role);
      const wanted = JSON.stringify([member.url, member.mapping ?? null]);
      if (role.wanted === wanted) continue;
      role.wanted = wanted;
      role.loading = this.#dress(role, member, wanted, FIRST_RETRY_MS);
    }
    for (const [name, role] of before) {
      if (this.#roles.has(name)) continue;
      role.wanted = "";
      role.performer?.dispose();
    }
    this.#hooks.onChange();
    await Promise.all([...this.#roles.values()].map(({ loading }) => loading));
  }

  async #dress(role: Role, member: CastMember, wanted: string, retryMs: number): Promise<void> {
    const isWanted = (): boolean => role.wanted === wanted;
    try {
      const gltf = await this.#hooks.load(member.url);
      if (!isWanted()) return;
      const performer = new Performer(gltf, member.mapping ?? null);
      role.performer?.dispose();
      role.performer = performer;
    } catch (cause) {
      if (!isWanted()) return;
      const error = cause instanceof UserError ? cause : invalidAvatar(cause);
      if (error.code !== "AVATAR_INVALID") {
        const again = (): unknown =>
          isWanted() && this.#dress(role, member, wanted, Math.min(2 * retryMs, LAST_RETRY_MS));
        setTimeout(again, retryMs * (0.5 + Math.random()));
      }
      if (retryMs === FIRST_RETRY_MS || error.code === "AVATAR_INVALID") this.#hooks.onError(error, member.name);
      return;
    }
    this.#hooks.onChange();
  }
}
