import { basename, resolve } from "node:path";
import { DEFAULT_PERFORMER, type Problem } from "@mien/core";
import { resolveInside } from "@mien/files";
import type { Settings } from "@mien/settings";
import type { StageDescription } from "@mien/stream";
import pLimit from "p-limit";
import { combineLatest, filter, map, merge, type Observable, ReplaySubject } from "rxjs";
import type { Notifier } from "../notifier.ts";
import { toProblem } from "../notifier.ts";
import type { ResolvedOptions } from "../options.ts";
import type { Performer } from "../performers/performer.ts";
import type { Performers } from "../performers/performers.ts";
import { Direction } from "../picture/direction.ts";
import type { Show } from "../show.ts";
import { JobWorker } from "../worker/job-worker.ts";
import type { SettingsStore } from "../workspace/settings-store.ts";
import { sameJson } from "../workspace/settings-store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type AvatarChoice, BAD_MAPPING, type LoadedAvatar, loadAvatar } from "./load-avatar.ts";

export interface StageServices {
  options: ResolvedOptions;
  workspace: Workspace;
  settings: SettingsStore;
  show: Show;
  notifier: Notifier;
  performers: Performers;
}

const wornIn = ({ performers }: Settings): unknown => Object.values(performers).map(({ avatar }) => avatar);

/** Loads the avatars that performers wear, and describes them to viewers. A broken file changes nothing on stage. */
export class Stage {
  readonly #services: StageServices;
  readonly #cast = new ReplaySubject<StageDescription["performers"]>(1);
  readonly #inTurn = pLimit(1);
  readonly #reported = new Set<string>();
  readonly #failures = new WeakMap<Performer, Problem>();
  /** `--avatar`, until another is picked. */
  #option: string | null;
  /** Until the show starts there is nothing to hold up, and no need to wait for the worker. */
  #isLive = false;

  /** Reads avatars apart from the show. */
  readonly worker: JobWorker;
  /** Emits now, and on every change. */
  readonly description: Observable<StageDescription>;
  readonly direction: Direction;

  private constructor(
    services: StageServices,
    readonly builtIn: LoadedAvatar,
  ) {
    this.#services = services;
    this.worker = new JobWorker(services.options.assets);
    this.direction = new Direction(services, this.worker);
    this.description = combineLatest([this.direction.shown, this.#cast]).pipe(
      map(([shown, performers]) => ({ ...shown, performers })),
    );
    this.#option = services.options.avatar ? resolve(services.options.avatar) : null;
  }

  static async open(services: StageServices, builtIn: LoadedAvatar): Promise<Stage> {
    const { options, settings, notifier, performers } = services;
    const stage = new Stage(services, builtIn);
    const main = performers.get(DEFAULT_PERFORMER);
    if (options.avatar) main.avatar = await stage.#load(stage.#choiceOf(main));
    await Promise.all([stage.refresh(), stage.direction.published]);
    stage.#isLive = true;
    const edits = settings.edits.pipe(filter(({ before, after }) => !sameJson(wornIn(before), wornIn(after))));
    merge(performers.changes, edits).subscribe(() => stage.refresh().catch(notifier.fail));
    return stage;
  }

  /** The avatar, prop or picture with that content hash, while it is on stage. */
  file(hash: string): Uint8Array | undefined {
    return this.#worn().find((avatar) => avatar.hash === hash)?.glb ?? this.direction.files.bytesOf(hash);
  }

  /** Why a performer does not wear the avatar that was picked, if that is so. */
  failureOf(performer: Performer): Problem | null {
    return this.#failures.get(performer) ?? null;
  }

  /** Puts on an avatar from the workspace, or with null the built-in one. Throws if it cannot be read. */
  async wear(performer: Performer, name: string | null): Promise<void> {
    await this.#inTurn(async () => {
      const avatar = await this.#load(this.#named(name));
      performer.update((settings) => {
        settings.avatar = name;
      });
      if (performer.name === DEFAULT_PERFORMER) this.#option = null;
      performer.avatar = avatar;
    });
    await this.refresh();
  }

  /** Catches up with the performers and the files. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      const present = this.#services.performers.list();
      for (const performer of present) await this.#reload(performer);
      const performers = present.map(({ name, avatar: { hash, mapping } }) => ({
        name,
        avatar: { url: `avatars/${hash}`, mapping },
      }));
      this.#cast.next(performers);
    });
  }

  async #reload(performer: Performer): Promise<void> {
    try {
      performer.avatar = await this.#load(this.#choiceOf(performer));
      this.#failures.delete(performer);
    } catch (error) {
      const problem = toProblem(error);
      const message = `${problem.message} ${performer.name} wears ${performer.avatar.name} for now.`;
      this.#failures.set(performer, { ...problem, message });
    }
    const problem =
      this.failureOf(performer) ?? performer.avatar.report.warnings.find(({ code }) => code === BAD_MAPPING);
    if (!problem || this.#reported.has(problem.message)) return;
    this.#reported.add(problem.message);
    this.#services.notifier.notify("warning", problem);
  }

  #load(choice: AvatarChoice): Promise<LoadedAvatar> {
    const known = [this.builtIn, ...this.#worn()];
    return loadAvatar(choice, known, async (path, asked) =>
      this.#isLive
        ? this.worker.run("inspectAvatar", path, asked)
        : (await import("./inspect-avatar.ts")).inspectAvatar(path, asked),
    );
  }

  #worn(): LoadedAvatar[] {
    return this.#services.performers.list().map(({ avatar }) => avatar);
  }

  #choiceOf({ name, settings }: Performer): AvatarChoice {
    if (name === DEFAULT_PERFORMER && this.#option)
      return { name: basename(this.#option), origin: "option", path: this.#option };
    return this.#named(settings.avatar);
  }

  #named(name: string | null): AvatarChoice {
    if (name === null) return this.builtIn;
    return { name, origin: "workspace", path: resolveInside(this.#services.workspace.folder("avatars"), name) };
  }
}
