import { parseJson, validate } from "@mien/core";
import { readText, unlessMissing, writeAtomically } from "@mien/files";
import { type Settings, settingsSchema } from "@mien/protocol";
import { BehaviorSubject, distinctUntilChanged, map, type Observable, type Subscription } from "rxjs";
import { type Bulletin, toProblem } from "../bulletin.ts";
import { watchPath } from "./watch.ts";

const MAX_BYTES = 4 * 2 ** 20;

const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function parseSettings(text: string, path: string): Settings {
  const input = {
    code: "SETTINGS_INVALID",
    subject: path,
    hint: "Mend it, or move it away to start from the defaults.",
  };
  return validate(settingsSchema, parseJson(text, input), input);
}

/** `settings.json`: changes take effect at once and are saved behind them, and a person's own edits are never lost. */
export class SettingsStore {
  readonly #path: string;
  readonly #bulletin: Bulletin;
  readonly #settings: BehaviorSubject<Settings>;
  readonly #watching: Subscription;
  /** The file as it was last read or written here. Anything else on disk is someone's edit. */
  #knownText: string | null;
  #unsaved = false;
  #disk: Promise<void> = Promise.resolve();

  private constructor(path: string, text: string | null, bulletin: Bulletin) {
    this.#path = path;
    this.#bulletin = bulletin;
    this.#knownText = text;
    this.#settings = new BehaviorSubject(parseSettings(text ?? "{}", path));
    this.#watching = watchPath(path).subscribe(() => this.#onDisk(() => this.#reload()));
  }

  static async open(path: string, bulletin: Bulletin): Promise<SettingsStore> {
    const store = new SettingsStore(path, await unlessMissing(readText(path, MAX_BYTES)), bulletin);
    if (store.#knownText === null) store.#scheduleSave();
    return store;
  }

  /** Never altered: each change makes a new object. */
  get current(): Settings {
    return this.#settings.value;
  }

  /** Emits a part of the settings now, and again whenever it changes. Completes when the server stops. */
  select<T>(pick: (settings: Settings) => T): Observable<T> {
    return this.#settings.pipe(
      // The newest, since an earlier subscriber may have changed them again.
      map(() => pick(this.current)),
      distinctUntilChanged<T>(sameJson),
    );
  }

  /** Lets `edit` alter a copy. A result that does not fit the schema changes nothing. */
  update(edit: (draft: Settings) => void): Settings {
    const draft = structuredClone(this.current);
    edit(draft);
    return this.replace(draft);
  }

  replace(document: unknown): Settings {
    const next = validate(settingsSchema, document, {
      code: "SETTINGS_INVALID",
      subject: "The setting",
      hint: "Nothing was changed.",
    });
    if (!sameJson(next, this.current)) {
      this.#scheduleSave();
      this.#settings.next(next);
    }
    return this.current;
  }

  /** Resolves once every change so far is on disk, or its failure has been reported. */
  saved(): Promise<void> {
    return this.#disk;
  }

  close(): Promise<void> {
    this.#watching.unsubscribe();
    this.#settings.complete();
    return this.#disk;
  }

  #onDisk(task: () => Promise<void>): void {
    this.#disk = this.#disk.then(task).catch(this.#bulletin.fail);
  }

  #scheduleSave(): void {
    if (this.#unsaved) return;
    this.#unsaved = true;
    this.#onDisk(() => this.#save());
  }

  async #save(): Promise<void> {
    this.#unsaved = false;
    const text = `${JSON.stringify(this.current, null, 2)}\n`;
    const onDisk = await unlessMissing(readText(this.#path, MAX_BYTES));
    if (onDisk !== null && onDisk !== this.#knownText) {
      const copy = this.#path.replace(/\.json$/, `.edited-${Date.now()}.json`);
      await writeAtomically(copy, onDisk);
      this.#bulletin.notify("warning", {
        code: "SETTINGS_SET_ASIDE",
        message: `${this.#path} held edits that were not in use when a setting changed. They are kept in ${copy}.`,
        hint: "Copy what you want from there.",
      });
    }
    await writeAtomically(this.#path, text, { overwrite: true });
    this.#knownText = text;
  }

  async #reload(): Promise<void> {
    const text = await unlessMissing(readText(this.#path, MAX_BYTES));
    if (text === null || text === this.#knownText || this.#unsaved) return;
    try {
      const settings = parseSettings(text, this.#path);
      this.#knownText = text;
      this.#settings.next(settings);
    } catch (error) {
      this.#bulletin.notify("warning", {
        ...toProblem(error),
        hint: "The earlier settings stay in use until it is mended.",
      });
    }
  }
}
