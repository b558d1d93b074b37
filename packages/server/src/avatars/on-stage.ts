import { createHash } from "node:crypto";
import { join } from "node:path";
import { readBytes } from "@mien/files";
import type { StageDescription } from "@mien/protocol";
import { BehaviorSubject, type Observable } from "rxjs";
import type { ResolvedOptions } from "../options.ts";
import type { SettingsStore } from "../workspace/settings-store.ts";

/** The avatars that performers wear now, and what viewers are told of them. */
export class OnStage {
  readonly #files = new Map<string, Uint8Array>();
  readonly #description = new BehaviorSubject<StageDescription>({
    framing: "bust",
    background: null,
    delay: 0,
    performers: [],
  });

  /** Emits now, and on every change. */
  readonly description: Observable<StageDescription> = this.#description;

  static async open(options: ResolvedOptions, settings: SettingsStore): Promise<OnStage> {
    const stage = new OnStage();
    const bytes = await readBytes(options.avatar ?? join(options.assets, "character.glb"), 2 ** 28).catch(
      () => new Uint8Array(),
    );
    const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 32);
    stage.#files.set(hash, bytes);
    settings
      .select((current) => ({
        ...current.stage,
        performers: Object.keys(current.performers).map((name) => ({
          name,
          avatar: { url: `avatars/${hash}`, mapping: null },
        })),
      }))
      .subscribe(stage.#description);
    return stage;
  }

  /** The GLB or VRM with that content hash, while it is on stage. */
  file(hash: string): Uint8Array | undefined {
    return this.#files.get(hash);
  }
}
