import { existsSync } from "node:fs";
import { copyFile, readdir, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { AVATAR_FILE } from "@mien/api";
import { quote } from "@mien/core";
import { listFiles, moveWithoutReplacing, readBytes, throwExplained, writeAtomically } from "@mien/files";
import { MAX_AVATAR_BYTES, MAX_MAPPING_BYTES, mappingPathOf, mappingPathsOf } from "@mien/formats";
import { readMapping } from "@mien/retarget";
import pLimit from "p-limit";
import { readVersioned, requireVersion, versionOfText } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Keeps each mapping file with its own model. `me.mien.json` would serve `me.glb` and `me.vrm` alike, so before either
 * comes, goes or is mended, each that has used it is given a copy under its whole name, such as `me.glb.mien.json`.
 */
export class Mappings {
  readonly #workspace: Workspace;
  /** The version that this server last wrote to each path. Anything else there is the user's, and is copied first. */
  readonly #written = new Map<string, string>();
  readonly #inTurn = pLimit(1);

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** With `version` it replaces the mapping only if that is still the one. Gives the new version. */
  save(avatar: string, document: unknown, version?: string): Promise<string> {
    return this.#inTurn(async () => {
      const text = `${JSON.stringify(readMapping(document, "The mapping"), null, 2)}\n`;
      await stat(avatar).catch(throwExplained(avatar));
      const subject = `The mapping of ${quote(basename(avatar))}`;
      if (version !== undefined) await requireVersion(mappingPathOf(avatar), MAX_MAPPING_BYTES, version, subject);
      const path = (await namesakesOf(avatar)).length > 1 ? mappingPathsOf(avatar).own : mappingPathOf(avatar);
      const found = await readVersioned(path, MAX_MAPPING_BYTES).catch(() => null);
      const isOurs = found && found.version === this.#written.get(path);
      if (existsSync(path) && !isOurs) await this.#workspace.keepCopy(path, "avatars");
      await writeAtomically(path, text, { overwrite: true });
      this.#written.set(path, versionOfText(text));
      return versionOfText(text);
    });
  }

  /**
   * Readies an avatar's mapping to go to the trash with it, under a name that no namesake will use. Once both are
   * restored, `afterRestore` gives it its former name if that is safe.
   */
  async detach(avatar: string): Promise<{ path: string; afterRestore(): Promise<void> }> {
    const { own, shared } = mappingPathsOf(avatar);
    const wasShared = mappingPathOf(avatar) === shared;
    await this.#inTurn(() => this.#separate(avatar));
    const afterRestore = async (): Promise<void> => {
      const isAlone = (await namesakesOf(avatar)).length === 1;
      if (wasShared && isAlone && existsSync(own) && !existsSync(shared)) await moveWithoutReplacing(own, shared);
    };
    return { path: own, afterRestore: () => this.#inTurn(afterRestore) };
  }

  /**
   * Readies the place of a new avatar, whose bytes are at `received`. It gets no other model's mapping, but does get
   * that of the very same file, if that is or was in the workspace under any name.
   */
  admit(avatar: string, received: string): Promise<void> {
    return this.#inTurn(async () => {
      const { own } = mappingPathsOf(avatar);
      const mapping = await this.#mappingOfTwin(received);
      await this.#separate(avatar);
      if (existsSync(own)) await this.#workspace.discard([own]);
      if (mapping) await writeAtomically(own, mapping);
    });
  }

  async #separate(avatar: string): Promise<void> {
    const { shared } = mappingPathsOf(avatar);
    if (!existsSync(shared)) return;
    const users = (await namesakesOf(avatar)).filter(
      (path) => !existsSync(mappingPathsOf(path).own) && existsSync(mappingPathOf(path)),
    );
    if (users.length === 0) return void (await this.#workspace.discard([shared]));
    for (const user of users)
      await writeAtomically(mappingPathsOf(user).own, (temporary) => copyFile(shared, temporary));
    await rm(shared);
  }

  /** Avatars in use come first, then the trash from its newest. */
  async #mappingOfTwin(received: string): Promise<Uint8Array | null> {
    const trash = join(this.#workspace.dir, "trash");
    const { size } = await stat(received);
    for (const folder of [this.#workspace.folder("avatars"), trash]) {
      for (const name of (await listFiles(folder, AVATAR_FILE)).sort().reverse()) {
        const path = join(folder, name);
        if (!existsSync(mappingPathOf(path)) || (await stat(path).catch(() => null))?.size !== size) continue;
        const [theirs, ours] = await Promise.all([path, received].map((file) => readBytes(file, MAX_AVATAR_BYTES)));
        if (Buffer.compare(theirs, ours) === 0)
          return readBytes(mappingPathOf(path), MAX_MAPPING_BYTES).catch(() => null);
      }
    }
    return null;
  }
}

/** The avatars in its folder, itself included, that differ from it by extension or letter case alone. */
async function namesakesOf(avatar: string): Promise<string[]> {
  const folder = dirname(avatar);
  const sharedOf = (path: string): string => mappingPathsOf(path).shared.toLowerCase();
  const paths = (await readdir(folder)).filter((name) => AVATAR_FILE.test(name)).map((name) => join(folder, name));
  return paths.filter((path) => sharedOf(path) === sharedOf(avatar));
}
