import { stat } from "node:fs/promises";
import { join, posix } from "node:path";
import type { ClipSummary, LibraryEntry, LibraryListing } from "@mien/api";
import { GESTURES } from "@mien/character";
import { messageOf, quote, UserError } from "@mien/core";
import type { ClipTrack, ClipValues } from "@mien/events";
import { describeSize, listFiles, throwExplained, unlessMissing } from "@mien/files";
import { motionKindOf } from "@mien/formats";
import { companionsOf } from "@mien/takes";
import type { JobWorker } from "../worker/job-worker.ts";
import type { ClipFile } from "./read-clip.ts";

export const MAX_CLIP_BYTES = 256 * 2 ** 20;
const MAX_CLIPS = 256;

const PART_NAMES = {
  unit: "face",
  extra: "extras",
  head: "head",
  headPosition: "head",
  joint: "body",
  height: "body",
  left: "hands",
  right: "hands",
} as const satisfies Record<ClipTrack["part"], string>;

export const clipName = (file: string): string => file.slice(0, file.length - posix.extname(file).length);

/** The motion files at any depth in a folder, over the built-in gestures. A clip's name is its file's, less the extension. */
export class ClipLibrary {
  readonly #read = new Map<string, { version: string; reading: Promise<ClipFile> }>();

  constructor(
    readonly folder: string,
    readonly worker: JobWorker,
    private readonly gestures: Map<string, ClipValues>,
  ) {}

  /** It is the same object for as long as its file stays the same. */
  async values(name: string): Promise<ClipValues> {
    return (await this.#open(name, await this.find(name))).clip;
  }

  async get(name: string): Promise<LibraryEntry<ClipSummary>> {
    return this.#describe(name, await this.find(name));
  }

  /** The user's own file of that name, relative to the folder. The name may have its extension. */
  async find(name: string): Promise<string | undefined> {
    const files = await this.#files();
    return files.find((file) => clipName(file) === name) ?? files.find((file) => file === name);
  }

  async list(): Promise<LibraryListing<ClipSummary>> {
    const files = await this.#files();
    const chosen = new Map<string, string | undefined>(Object.keys(GESTURES).map((name) => [name, undefined]));
    const listing: LibraryListing<ClipSummary> = { entries: [], skipped: [] };
    for (const [place, file] of files.entries()) {
      const rival = chosen.get(clipName(file));
      if (rival) listing.skipped.push({ name: file, reason: `${rival} has the same name. Rename one of them.` });
      else if (place >= MAX_CLIPS) listing.skipped.push({ name: file, reason: `Only ${MAX_CLIPS} clips are listed.` });
      else chosen.set(clipName(file), file);
    }
    for (const file of this.#read.keys()) if (!files.includes(file)) this.#read.delete(file);
    for (const name of [...chosen.keys()].sort()) {
      await this.#describe(name, chosen.get(name)).then(
        (entry) => listing.entries.push(entry),
        (error) => listing.skipped.push({ name, reason: messageOf(error) }),
      );
    }
    return listing;
  }

  async #files(): Promise<string[]> {
    const files = await listFiles(this.folder, /(?<!\.audio\.wav)$/);
    const kinds = await Promise.all(files.map((file) => motionKindOf(join(this.folder, file))));
    return files.filter((_, place) => kinds[place] !== null);
  }

  async #describe(name: string, file: string | undefined): Promise<LibraryEntry<ClipSummary>> {
    const { clip, warnings } = await this.#open(name, file);
    const parts = [...new Set(clip.tracks.map(({ part }) => PART_NAMES[part]))];
    const description = file ? "" : GESTURES[name].description;
    const content = { file: file ?? null, description, seconds: clip.seconds, parts };
    return { name, label: posix.basename(name), builtIn: !file, content, warnings };
  }

  async #open(name: string, file: string | undefined): Promise<ClipFile> {
    if (file) return this.#readFile(file);
    const clip = this.gestures.get(name);
    if (!clip) {
      throw new UserError("CLIP_NOT_FOUND", `There is no clip ${quote(name)}.`, {
        hint: `Check the name, or put a motion file of that name in ${this.folder}.`,
      });
    }
    return { clip, warnings: [] };
  }

  async #readFile(file: string): Promise<ClipFile> {
    const path = join(this.folder, file);
    const { size, mtimeMs, ctimeMs } = await stat(path).catch(throwExplained(path));
    if (size > MAX_CLIP_BYTES) {
      throw new UserError("FILE_TOO_LARGE", `${file} is over a clip's limit of ${describeSize(MAX_CLIP_BYTES)}.`, {
        hint: "Cut a part out with mien convert and --from and --until.",
      });
    }
    const edits = await unlessMissing(stat(companionsOf(path).edits));
    const version = `${size} ${mtimeMs} ${ctimeMs} ${edits?.mtimeMs}`;
    const known = this.#read.get(file);
    if (known?.version === version) return known.reading;
    const reading = this.worker.run("readClip", path, file);
    this.#read.set(file, { version, reading });
    reading.catch((error) => error.code === "WORK_STOPPED" && this.#read.delete(file));
    return reading;
  }
}
