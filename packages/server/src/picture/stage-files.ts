import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { posix } from "node:path";
import { STAGE_FILES, type StageFolder } from "@mien/api";
import { type Problem, quote, UserError } from "@mien/core";
import { readBytes, resolveInside, throwExplained, writeAtomically } from "@mien/files";
import { hashOf } from "../avatars/load-avatar.ts";
import { type Notifier, toProblem } from "../notifier.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface Loaded {
  version: string;
  bytes: Uint8Array;
  hash: string;
}

/** In `backgrounds/` and `props/`, this holds a copy of each file as it was shown, and takes name those copies. */
const COPIES = "in-takes";

export const isTakesCopy = (file: string): boolean => file.split("/")[1] === COPIES;

/** The pictures and props that are on stage, in memory. Each is named by its path in the workspace. */
export class StageFiles {
  readonly problems = new Map<string, Problem>();
  #shown = new Map<string, Loaded>();
  /** The worker's verdict on each file's last version, so that a cue does not wait for it again. */
  readonly #checks = new Map<string, { version: string; passed: Promise<unknown> }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly notifier: Notifier,
    private readonly worker: JobWorker,
  ) {}

  /** A state may come from someone else's take, so its paths reach no further than those of a request. */
  locate(file: string, use: "existing" | "new" = "existing"): { folder: StageFolder; path: string } {
    const [, folder, name] = /^(backgrounds|props)\/(.*)$/s.exec(file) ?? [];
    const kind = folder as StageFolder;
    if (folder && STAGE_FILES[kind].pattern.test(name))
      return { folder: kind, path: resolveInside(this.workspace.folder(kind), name, use) };
    const { kinds } = STAGE_FILES[kind ?? "props"];
    throw new UserError("FILE_UNSUPPORTED", `${quote(name ?? file)} is not named like ${kinds}.`, {
      hint: `Use ${kinds}.`,
    });
  }

  /** Relative to the stream's address, as an avatar's is. */
  addressOf(file: string): string | null {
    const loaded = this.#shown.get(file);
    return loaded ? `avatars/${loaded.hash}` : null;
  }

  /** What a take calls a file that is shown, so that it keeps this version whatever becomes of the file. */
  copyOf(file: string): string {
    const hash = this.#shown.get(file)?.hash;
    if (!hash || isTakesCopy(file)) return file;
    const { name, ext } = posix.parse(file);
    return `${file.split("/")[0]}/${COPIES}/${[...name].slice(0, 32).join("")}-${hash.slice(0, 16)}${ext}`;
  }

  /** Writes those copies even while nothing is recorded, since a take can be made of the last minute afterwards. */
  async keepCopies(): Promise<void> {
    for (const [file, { bytes }] of this.#shown) {
      const { path } = this.locate(this.copyOf(file));
      if (!existsSync(path)) await writeAtomically(path, bytes).catch((error) => this.#note(file, error));
    }
  }

  bytesOf(hash: string): Uint8Array | undefined {
    return [...this.#shown.values()].find((loaded) => loaded.hash === hash)?.bytes;
  }

  /** Loads these and drops the rest. One that has become unreadable stays as it was, unless it is gone. */
  async show(files: string[]): Promise<void> {
    const shown = new Map<string, Loaded>();
    for (const file of files) {
      const before = this.#shown.get(file);
      const loaded = await this.#load(file, before).catch((error) => {
        this.#note(file, error);
        return toProblem(error).code === "FILE_NOT_FOUND" ? undefined : before;
      });
      if (loaded) shown.set(file, loaded);
    }
    this.#shown = shown;
  }

  /** Checks files ahead of the cues that will show them, and forgets all that are neither among them nor shown. */
  async prepare(files: string[]): Promise<void> {
    for (const known of [this.problems, this.#checks])
      for (const file of known.keys()) if (!files.includes(file)) known.delete(file);
    for (const file of files) await this.#check(file).catch((error) => this.#note(file, error));
  }

  async #load(file: string, before: Loaded | undefined): Promise<Loaded> {
    const version = await this.#check(file);
    if (version === before?.version) return before;
    const { folder, path } = this.locate(file);
    const bytes = await readBytes(path, STAGE_FILES[folder].maxBytes);
    // A file that was saved again meanwhile is not the one that was checked.
    if (version !== (await versionOf(path))) return this.#load(file, before);
    return { version, bytes, hash: await hashOf(bytes) };
  }

  async #check(file: string): Promise<string> {
    const { folder, path } = this.locate(file);
    const version = await versionOf(path);
    let check = this.#checks.get(file);
    if (check?.version !== version) {
      check = { version, passed: this.worker.run("checkStageFile", path, { folder, subject: file }) };
      this.#checks.set(file, check);
    }
    await check.passed.catch((error) => {
      if (toProblem(error).code === "WORK_STOPPED") this.#checks.delete(file);
      throw error;
    });
    this.problems.delete(file);
    return version;
  }

  #note(file: string, error: unknown): void {
    const problem = toProblem(error);
    if (this.problems.get(file)?.message !== problem.message) this.notifier.notify("warning", problem);
    this.problems.set(file, problem);
  }
}

async function versionOf(path: string): Promise<string> {
  const { size, ctimeMs } = await stat(path).catch(throwExplained(path));
  return `${size} ${ctimeMs}`;
}
