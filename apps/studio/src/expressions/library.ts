import type { ClipSummary, LibraryEntry, LibraryListing, PerformerExpression } from "@mien/api";
import { type Expression, listFirst, MAX_EXPRESSION_BYTES, type Pose, toFileName } from "@mien/core";
import type { Cue, Mix, MixLayer } from "@mien/settings";
import { computed, type ReadonlySignal } from "@preact/signals";
import type { Importer } from "../files/add-files.ts";
import { remembered } from "../remembered.ts";
import { api, call, download, isProblem, performerApi } from "../server/api.ts";
import { offerRestore, ownInput } from "../server/changes.ts";
import { type Fetched, fetched, revisions } from "../server/fetched.ts";
import { inOrder } from "../server/ordering.ts";
import { wornAvatar } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { freeName, splitExtension } from "../text.ts";
import { ask } from "../ui/ask.tsx";

export type Kind = Exclude<Cue["kind"], "shot" | "prop">;
/** The kinds that are JSON files. */
export type FileKind = Exclude<Kind, "clip">;
export type FileContent = Expression | Pose | Mix;
export type Content = FileContent | ClipSummary;
export type Entry = LibraryEntry<Content> & Partial<Pick<PerformerExpression, "own" | "shows">>;

const FOLDERS = { expression: "expressions", pose: "poses", mix: "mixes", clip: "clips" } as const;

interface Library {
  listing: ReadonlySignal<Fetched<Pick<LibraryListing<Content>, "skipped"> & { entries: Entry[] }>>;
  byName: ReadonlySignal<Map<string, Entry>>;
}

/** Cards with one label could not be told apart, so those go by their files' names. */
function withDistinctLabels(entries: Entry[]): Entry[] {
  const counts = new Map<string, number>();
  for (const { label, own } of entries) if (!own) counts.set(label, (counts.get(label) ?? 0) + 1);
  return entries.map((entry) => {
    if ((counts.get(entry.label) ?? 0) < (entry.own ? 1 : 2)) return entry;
    return { ...entry, label: entry.own ? `${entry.label} (avatar)` : entry.name };
  });
}

function open(source: Library["listing"]): Library {
  const listing = computed(() => {
    const { data, problem } = source.value;
    return { problem, data: data && { ...data, entries: withDistinctLabels(data.entries) } };
  });
  return { listing, byName: computed(() => new Map(listing.value.data?.entries.map((entry) => [entry.name, entry]))) };
}

export const libraries: Record<Kind, Library> = {
  // The library's, and then those of the avatar that the chosen performer wears.
  expression: open(
    fetched(
      performerApi.expressions.$get,
      () => ({ ...ownInput(), query: { all: "true" } }),
      computed(() => `${revisions.expressions.value} ${revisions.avatars.value} ${wornAvatar.value.hash}`),
    ),
  ),
  pose: open(fetched(api.poses.$get, () => ({}), revisions.poses)),
  mix: open(fetched(api.mixes.$get, () => ({}), revisions.mixes)),
  clip: open(fetched(api.clips.$get, () => ({}), revisions.clips)),
};

export const shownKind = remembered<Kind>("library", "expression");

export function findEntry(kind: Kind, asset: string): Entry | undefined {
  return libraries[kind].byName.value.get(asset.replace(/\.json$/i, ""));
}

/** Whether the library has been listed, and lacks it. */
export function isMissing(kind: Kind, asset: string): boolean {
  return libraries[kind].listing.value.data !== null && !findEntry(kind, asset);
}

/** Why it will not do all that its card suggests. */
export function flawOf({ content, shows }: Pick<Entry, "content" | "shows">): string | undefined {
  if (!("layers" in content)) return shows === false ? "Shows nothing on this avatar" : undefined;
  const parts = layersOf(content);
  const missing = parts.filter(({ kind, asset }) => isMissing(kind, asset));
  if (missing.length > 0) return `Missing ${missing.map(({ asset }) => asset.replace(/\.json$/i, "")).join(", ")}`;
  const isBlank = parts.every(({ kind, asset }) => findEntry(kind, asset)?.shows === false);
  return isBlank ? "Shows nothing on this avatar" : undefined;
}

const entryApi = (kind: FileKind) => api[FOLDERS[kind]][":name{.+}"];

/** Replaces the file if it is still as `version` had it, and otherwise asks first. */
export async function replaceEntry(
  kind: FileKind,
  { name, version = "none" }: Pick<Entry, "name" | "version">,
  json: FileContent,
): Promise<Entry> {
  const put = (query: object): Promise<Entry> => call(entryApi(kind).$put, { param: { name }, query, json });
  try {
    return await put({ version });
  } catch (error) {
    if (!isProblem(error, "FILE_CONFLICT")) throw error;
    await ask({
      title: `${name} has changed`,
      text: "Its file was changed or removed after you opened it. To keep both, cancel and save a copy.",
      action: "Replace it",
    });
    return put({ overwrite: "true" });
  }
}

/** The names that a new file may not take: of files, of built-in entries and of the avatar's own expressions. */
async function fetchTakenNames(kind: FileKind): Promise<string[]> {
  const { entries, skipped } = await (kind === "expression"
    ? call(performerApi.expressions.$get, { ...ownInput(), query: {} })
    : call(api[FOLDERS[kind]].$get));
  return [...entries, ...skipped].map(({ name }) => name);
}

/** Moves the file too, within its folder. Cues, mixes and layers follow it. */
export async function renameEntry(kind: FileKind, old: string, label: string): Promise<Entry> {
  const others = (await fetchTakenNames(kind)).filter((name) => name !== old);
  const name = freeName(old.replace(/[^/]*$/, "") + toFileName(label), others);
  return call(entryApi(kind).$patch, { param: { name: old }, json: { name, label } });
}

/**
 * Changes some fields of the file as it is by now. A new name for a built-in one makes a copy.
 * It keeps `file.name` up to date, for the changes that wait behind a renaming.
 */
export function changeEntry(
  kind: FileKind,
  file: { name: string },
  { name: label, ...fields }: Partial<Pick<Pose, "name" | "tags" | "description">>,
): Promise<Entry> {
  return inOrder(async () => {
    const entry = await call(entryApi(kind).$get, { param: { name: file.name } });
    if (label === undefined) return replaceEntry(kind, entry, { ...entry.content, ...fields });
    const moved = await (entry.builtIn
      ? saveNew(kind, { ...entry.content, name: label })
      : renameEntry(kind, entry.name, label));
    file.name = moved.name;
    return moved;
  });
}

/** Gives a function that saves new files, each under a name that replaces nothing. */
async function fileMaker(kind: FileKind): Promise<(title: string, content: FileContent | Blob) => Promise<Entry>> {
  const taken = await fetchTakenNames(kind);
  const put = entryApi(kind).$put;
  return (title, content) => {
    const param = { name: freeName(toFileName(title.replace(/\.json$/i, "")), taken) };
    taken.push(param.name);
    return content instanceof Blob ? call(put, { param }, content) : call(put, { param, json: content });
  };
}

export async function saveNew(kind: FileKind, content: FileContent): Promise<Entry> {
  return (await fileMaker(kind))(content.name, content);
}

export function downloadEntry(kind: FileKind, name: string): Promise<unknown> {
  return download(`${name}.json`, entryApi(kind).$get, { param: { name }, query: { download: "true" } });
}

/** Asks first if a cue or a mix needs it. */
export async function deleteEntry(kind: Kind, { name, label }: Entry): Promise<void> {
  const { cues, mixes } = await call(api.uses.$get, { query: { kind, name } });
  const users = [...cues.map((cue) => `the cue ${cue}`), ...mixes.map((mix) => `the mix ${mix}`)];
  if (users.length > 0) {
    await ask({ title: `Delete ${label}?`, text: `It is used by ${listFirst(users, 8)}.`, action: "Delete anyway" });
  }
  await offerRestore(label, call(api[FOLDERS[kind]][":name{.+}"].$delete, { param: { name } }));
}

export function readTags(text: string): string[] {
  return [...new Set(text.split(",").flatMap((tag) => tag.trim() || []))];
}

const readJson = (file: File) => new Response(file.slice(0, MAX_EXPRESSION_BYTES)).json().catch(() => null);

/** Goes by the outermost keys, since an extra may have any name. The server says what is wrong with a bad file. */
async function kindOf(file: File): Promise<FileKind> {
  const document = await readJson(file);
  if (document?.joints || document?.hands) return "pose";
  return Array.isArray(document?.layers ?? document?.poses ?? document) ? "mix" : "expression";
}

const NOUNS: Record<FileKind, string> = { expression: "face", pose: "pose", mix: "mix" };

/** The mix, pointing at the names that the files it came with were given. */
async function redirected(file: File, names: Map<string, string>): Promise<Blob> {
  const mix = await readJson(file);
  for (const [kind, layers] of [
    ["expression", mix.layers ?? mix],
    ["pose", mix.poses],
  ]) {
    for (const layer of Array.isArray(layers) ? layers : []) {
      const name = names.get(`${kind} ${String(layer?.asset).replace(/.*[/\\]|\.json$/gi, "")}`);
      if (name) layer.asset = `${name}.json`;
    }
  }
  return new Blob([JSON.stringify(mix)]);
}

export const libraryImporter: Importer = {
  accepts: (name) => /\.json$/i.test(name),
  // A mix needs to know what its faces and poses were called.
  goesLast: async (file) => (await kindOf(file)) === "mix",
  begin() {
    const makers: Partial<Record<FileKind, ReturnType<typeof fileMaker>>> = {};
    const names = new Map<string, string>();
    return async (file) => {
      const kind = await kindOf(file);
      makers[kind] ??= fileMaker(kind);
      const { name, warnings } = await (await makers[kind])(
        file.name,
        kind === "mix" ? await redirected(file, names) : file,
      );
      names.set(`${kind} ${splitExtension(file.name)[0]}`, name);
      const show = (): void => {
        shownKind.value = kind;
        goTo("Expressions");
      };
      return { outcome: `is now the ${NOUNS[kind]} ${name}`, warnings, show };
    };
  },
};

/** A mix's expressions and poses, in the order in which they are applied. */
export function layersOf({ layers, poses = [] }: Mix): (MixLayer & { kind: "expression" | "pose" })[] {
  return [
    ...layers.map((layer) => ({ ...layer, kind: "expression" as const })),
    ...poses.map((layer) => ({ ...layer, kind: "pose" as const })),
  ];
}
