import { rename, stat } from "node:fs/promises";
import { dirname, posix } from "node:path";
import type { LibraryEntry, LibraryListing } from "@mien/api";
import { STARTER_EXPRESSIONS, STARTER_POSES } from "@mien/character";
import {
  type Expression,
  isObject,
  MAX_EXPRESSION_BYTES,
  messageOf,
  type Pose,
  parseExpression,
  parsePose,
  quote,
  serializeExpression,
  serializePose,
  toAsciiJson,
  UserError,
} from "@mien/core";
import {
  listFiles,
  makeFolder,
  moveWithoutReplacing,
  readText,
  resolveInside,
  throwExplained,
  unlessMissing,
  writeAtomically,
} from "@mien/files";
import { type Mix, parseMix, serializeMix } from "@mien/settings";
import pLimit from "p-limit";
import type { BuiltIns } from "../built-ins.ts";
import { ClipLibrary } from "../clips/clip-library.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import { NO_FILE, requireVersion, versionOfText } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Few, since a live frame waits behind all the reads that finish together. */
const READS_AT_ONCE = 8;

export interface Tagged {
  name: string;
  tags: string[];
}

interface LibraryFormat<Content> {
  /** For messages: "expression". */
  noun: string;
  builtIns: Record<string, Content>;
  parse(text: string, subject: string): { content: Content; warnings: string[] };
  /** `earlier` is the JSON of the file that it replaces. */
  serialize(content: Content, earlier?: object): string;
}

export interface Search {
  /** All must be present, in any letter case. */
  tags?: string[];
  /** Found anywhere in the name, the label or a tag. */
  text?: string;
}

const withoutExtension = (name: string): string => name.replace(/\.json$/i, "");

/** The name by which a file is known, however its path was typed. */
export const libraryName = (name: string): string => withoutExtension(name).replaceAll("\\", "/");

/** JSON files at any depth in one folder, over built-in ones. As in MPFB, the user's file wins at the same path. */
export class Library<Content extends Tagged> {
  readonly folder: string;
  readonly format: LibraryFormat<Content>;
  #cache = new Map<string, { version: string; entry: LibraryEntry<Content> }>();
  /** A version must not change between its check and the write. */
  readonly #inTurn = pLimit(1);

  constructor(folder: string, format: LibraryFormat<Content>) {
    this.folder = folder;
    this.format = format;
  }

  /** Reads it as it is on disk now. */
  async get(typedName: string): Promise<LibraryEntry<Content>> {
    const name = libraryName(typedName);
    const path = await this.find(name);
    if (path) return this.#read(name, path);
    const { builtIns, noun } = this.format;
    if (Object.hasOwn(builtIns, name)) return entryOf(name, builtIns[name], [], NO_FILE);
    throw new UserError(`${noun.toUpperCase()}_NOT_FOUND`, `There is no ${noun} ${quote(name)}.`, {
      hint: `Check the name, or put ${name}.json in ${this.folder}.`,
    });
  }

  /** The path of the user's own file of that name. */
  async find(name: string): Promise<string | null> {
    for (const extension of ["json", "JSON"]) {
      const path = resolveInside(this.folder, `${libraryName(name)}.${extension}`);
      const stats = await unlessMissing(stat(path).catch(throwExplained(path)));
      if (stats?.isFile()) return path;
    }
    return null;
  }

  async list(search: Search = {}): Promise<LibraryListing<Content>> {
    const entries = new Map(
      Object.entries(this.format.builtIns).map(([name, content]) => [name, entryOf(name, content, [], NO_FILE)]),
    );
    const skipped: LibraryListing<Content>["skipped"] = [];
    const known = this.#cache;
    const seen: typeof known = new Map();
    const add = async (file: string): Promise<void> => {
      const name = withoutExtension(file);
      try {
        const path = resolveInside(this.folder, file);
        const { size, mtimeMs, ctimeMs } = await stat(path);
        const version = `${size} ${mtimeMs} ${ctimeMs}`;
        const cached = known.get(file);
        const entry = cached?.version === version ? cached.entry : await this.#read(name, path);
        seen.set(file, { version, entry });
        entries.set(name, entry);
      } catch (error) {
        entries.delete(name);
        skipped.push({ name, reason: messageOf(error) });
      }
    };
    const files = await listFiles(this.folder, /\.(json|JSON)$/);
    const limit = pLimit(READS_AT_ONCE);
    await Promise.all(files.map((file) => limit(add, file)));
    this.#cache = seen;
    const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);
    return { entries: [...entries.values()].filter(matcher(search)).sort(byName), skipped: skipped.sort(byName) };
  }

  /** With `version` it replaces the file only if that is still the one. */
  save(
    typedName: string,
    content: Content,
    options: { overwrite?: boolean; version?: string } = {},
  ): Promise<LibraryEntry<Content>> {
    return this.#inTurn(async () => {
      const { version, overwrite = false } = options;
      const name = libraryName(typedName);
      const path = (await this.find(name)) ?? resolveInside(this.folder, `${name}.json`, "new");
      if (version !== undefined)
        await requireVersion(path, MAX_EXPRESSION_BYTES, version, `The ${this.format.noun} ${quote(name)}`);
      // A file that cannot be read has nothing to keep.
      const earlier = await readText(path, MAX_EXPRESSION_BYTES)
        .then(JSON.parse)
        .catch(() => null);
      const text = this.format.serialize(
        { ...content, name: content.name || posix.basename(name) },
        isObject(earlier) ? earlier : {},
      );
      await writeAtomically(path, text, { overwrite: overwrite || version !== undefined });
      return this.#read(name, path);
    });
  }

  /** The path of the user's own file, for something that cannot be done to a built-in one, such as "deleted". */
  async requireFile(name: string, action: string): Promise<string> {
    const path = await this.find(name);
    if (path) return path;
    const subject = `The ${this.format.noun} ${quote((await this.get(name)).name)}`;
    throw new UserError("BUILT_IN", `${subject} is built in and cannot be ${action}.`, {
      hint: "Save a copy under another name, or your own under the same name to replace it.",
    });
  }

  /** Edits a file's own JSON, so that its form and any keys that Mien does not know stay as they are. */
  amend(name: string, edit: (document: unknown) => void): Promise<void> {
    return this.#inTurn(async () => {
      const path = await this.requireFile(name, "changed");
      const document = JSON.parse(await readText(path, MAX_EXPRESSION_BYTES));
      edit(document);
      await writeAtomically(path, `${toAsciiJson(document)}\n`, { overwrite: true });
    });
  }

  /** Moves a file to a name that is free, and gives it a label. */
  async move(from: string, to: string, label: string): Promise<void> {
    await this.get(from);
    const source = await this.requireFile(from, "renamed");
    if (to !== from) {
      const target = resolveInside(this.folder, `${to}.json`, "new");
      const rival = await this.find(to);
      // Where letter case does not count, a change of it alone finds the file itself.
      const isItself =
        rival && to.toLowerCase() === from.toLowerCase() && (await stat(rival)).ino === (await stat(source)).ino;
      if ((rival && !isItself) || Object.hasOwn(this.format.builtIns, to)) {
        throw new UserError("FILE_EXISTS", `Another ${this.format.noun} is called ${quote(to)} already.`, {
          hint: "Pick another name.",
        });
      }
      await makeFolder(dirname(target));
      await (isItself ? rename : moveWithoutReplacing)(source, target).catch(throwExplained(target));
    }
    await this.amend(to, (document) => isObject(document) && Object.assign(document, { name: label }));
  }

  async #read(name: string, path: string): Promise<LibraryEntry<Content>> {
    const text = await readText(path, MAX_EXPRESSION_BYTES);
    const { content, warnings } = this.format.parse(text, path);
    return entryOf(name, content, warnings, versionOfText(text));
  }
}

function entryOf<Content extends Tagged>(
  name: string,
  content: Content,
  warnings: string[],
  version: string,
): LibraryEntry<Content> {
  return {
    name,
    label: content.name.trim() || posix.basename(name),
    builtIn: version === NO_FILE,
    content,
    warnings,
    version,
  };
}

export function matcher({ tags = [], text = "" }: Search): (entry: LibraryEntry<Tagged>) => boolean {
  const fold = (value: string): string =>
    value
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .trim()
      .toLowerCase();
  return ({ name, label, content }) => {
    const own = content.tags.map(fold);
    return (
      tags.every((tag) => own.includes(fold(tag))) &&
      [fold(name), fold(label), ...own].some((value) => value.includes(fold(text)))
    );
  };
}

export interface Libraries {
  expressions: Library<Expression>;
  poses: Library<Pose>;
  mixes: Library<Mix>;
  clips: ClipLibrary;
}

export const LIBRARY_OF_KIND = { expression: "expressions", pose: "poses", mix: "mixes", clip: "clips" } as const;
export type AssetKind = keyof typeof LIBRARY_OF_KIND;

/** Where layers get their values. A performer's expressions include those of its avatar. */
export type Assets = { [Key in keyof Libraries]: Pick<Libraries[Key], "get"> } & Pick<Libraries, "clips">;

export function openLibraries(workspace: Workspace, worker: JobWorker, gestures: BuiltIns["gestures"]): Libraries {
  return {
    clips: new ClipLibrary(workspace.folder("clips"), worker, gestures),
    expressions: new Library<Expression>(workspace.folder("expressions"), {
      noun: "expression",
      builtIns: STARTER_EXPRESSIONS,
      parse(text, subject) {
        const { expression, warnings } = parseExpression(text, subject);
        return { content: expression, warnings };
      },
      serialize: serializeExpression,
    }),
    poses: new Library<Pose>(workspace.folder("poses"), {
      noun: "pose",
      builtIns: STARTER_POSES,
      parse(text, subject) {
        const { pose, warnings } = parsePose(text, subject);
        return { content: pose, warnings };
      },
      serialize: serializePose,
    }),
    mixes: new Library(workspace.folder("mixes"), {
      noun: "mix",
      builtIns: {},
      parse: (text, subject) => ({ content: parseMix(text, subject), warnings: [] }),
      serialize: serializeMix,
    }),
  };
}
