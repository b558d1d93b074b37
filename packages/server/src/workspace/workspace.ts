import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, lstat, readdir, rm } from "node:fs/promises";
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import type { TrashEntry } from "@mien/api";
import { quote, UserError } from "@mien/core";
import {
  explainFileError,
  listFiles,
  listFolders,
  makeFolder,
  moveWithoutReplacing,
  removeLeftovers,
  resolveInside,
  unlessMissing,
  writeAtomically,
} from "@mien/files";
import { type Lock, lock } from "./lock.ts";

const FOLDERS = ["expressions", "poses", "mixes", "clips", "avatars", "backgrounds", "props", "takes"] as const;
type Folder = (typeof FOLDERS)[number];

/** The user's plain files. One server at a time holds it. */
export class Workspace {
  readonly #afterRestore = new Map<string, () => Promise<void>>();
  private constructor(
    readonly dir: string,
    readonly lock: Lock,
  ) {}

  static async open(path: string): Promise<Workspace> {
    const dir = resolve(path);
    // Takes are personal data, so a new workspace is for its owner alone.
    await makeFolder(dir, 0o700);
    await Promise.all(FOLDERS.map((folder) => makeFolder(join(dir, folder))));
    const workspace = new Workspace(dir, await lock(join(dir, ".lock")));
    const folders = await Promise.all(FOLDERS.map((folder) => listFolders(join(dir, folder)).catch(() => [])));
    await Promise.all([dir, ...folders.flat()].map(removeLeftovers));
    return workspace;
  }

  close(): Promise<void> {
    return this.lock.release();
  }

  folder(name: Folder): string {
    return join(this.dir, name);
  }

  newTrashId(): string {
    return `${new Date().toISOString().slice(0, 23).replace(/[:.]/g, "-")}-${randomBytes(3).toString("hex")}`;
  }

  trashFolder(id: string): string {
    return resolveInside(join(this.dir, "trash"), id);
  }

  /**
   * Moves those of the files that exist to `trash/`, and returns the id that `restore` takes. If they are restored while
   * this server runs, `afterRestore` puts back whatever else went with them.
   */
  async discard(paths: string[], afterRestore?: () => Promise<void>): Promise<string> {
    const id = this.newTrashId();
    for (const path of paths.filter((candidate) => existsSync(candidate))) {
      await move(path, join(this.dir, "trash", id, relative(this.dir, path)));
    }
    if (afterRestore) this.#afterRestore.set(id, afterRestore);
    return id;
  }

  /** Puts a copy of a file that is about to be replaced in the trash. One from elsewhere is filed under `folder`. */
  async keepCopy(path: string, folder: Folder): Promise<void> {
    const isInside = path.startsWith(join(this.dir, "/"));
    const copy = join(
      this.trashFolder(this.newTrashId()),
      isInside ? relative(this.dir, path) : join(folder, basename(path)),
    );
    await writeAtomically(copy, (temporary) => copyFile(path, temporary));
  }

  /** Newest first. */
  async listTrash(): Promise<TrashEntry[]> {
    const trash = join(this.dir, "trash");
    const entries: TrashEntry[] = [];
    for (const id of (await unlessMissing(readdir(trash))) ?? []) {
      // One may be restored meanwhile.
      const entry = id.startsWith(".") ? null : await unlessMissing(describeBin(join(trash, id), id));
      if (entry) entries.push(entry);
    }
    return entries.sort((a, b) => Date.parse(b.deletedAt) - Date.parse(a.deletedAt));
  }

  /** Puts discarded files back, and returns the folders that they went to. */
  async restore(id: string): Promise<Folder[]> {
    const bin = this.trashFolder(id);
    const names = id.match(/[\\/]/) ? [] : await listFiles(bin, /./);
    if (names.length === 0) {
      throw new UserError("TRASH_NOT_FOUND", `The trash holds nothing under ${quote(id)}.`, {
        hint: "It may have been restored already.",
      });
    }
    const taken = names.find((name) => existsSync(join(this.dir, name)));
    if (taken) {
      throw new UserError("FILE_EXISTS", `A new ${taken} has been made since.`, {
        hint: "Rename or delete that one, then restore again.",
      });
    }
    for (const name of names) await move(join(bin, name), join(this.dir, name));
    await rm(bin, { recursive: true });
    await this.#afterRestore.get(id)?.();
    this.#afterRestore.delete(id);
    return FOLDERS.filter((folder) => names.some((name) => name.startsWith(`${folder}/`)));
  }
}

async function describeBin(bin: string, id: string): Promise<TrashEntry | null> {
  const files = await listFiles(bin, /./);
  if (files.length === 0) return null;
  let bytes = 0;
  for (const file of files) bytes += (await lstat(join(bin, file))).size;
  const main = files.find((file) => /\.(mcap|glb|gltf|vrm)$/i.test(file));
  const [folder, ...rest] = (main ?? (files.length > 1 ? posix.dirname(files[0]) : files[0])).split("/");
  const path = rest.join("/") || folder;
  return {
    id,
    deletedAt: (timeInId(id) ?? (await lstat(bin)).mtime).toISOString(),
    kind: path.endsWith(".audio.wav") ? "audio" : folder,
    name: path.replace(/\.(mcap|audio\.wav|json)$/i, ""),
    files: files.length,
    bytes,
  };
}

/** Unlike the folder's own time, this survives a copy of the workspace. */
function timeInId(id: string): Date | null {
  const [, hour, minute, second, ms = "000"] = /^([\d-]{10}T\d\d)-(\d\d)-(\d\d)-(?:(\d{3})-)?/.exec(id) ?? [];
  const time = new Date(`${hour}:${minute}:${second}.${ms}Z`);
  return Number.isNaN(time.getTime()) ? null : time;
}

async function move(from: string, to: string): Promise<void> {
  try {
    await makeFolder(dirname(to));
    await moveWithoutReplacing(from, to);
  } catch (error) {
    throw explainFileError(error, from);
  }
}
