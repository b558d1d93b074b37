import { howToConvertModel } from "@mien/api";
import { UserError } from "@mien/core";
import { clipImporter } from "../expressions/clips.tsx";
import { libraryImporter } from "../expressions/library.ts";
import { showsRecentChanges } from "../shell/recent-changes.tsx";
import { avatarImporter, mappingImporter } from "../stage/avatars.ts";
import { pictureImporter, propImporter } from "../stage/stage-files.ts";
import { takeImporter } from "../takes/take-importer.ts";
import { videoImporter } from "../takes/video-importer.tsx";
import { count } from "../text.ts";
import { keep, showToast, type Toast } from "../ui/toasts.ts";
import { type Added, resultOf } from "./result.ts";

export interface Importer {
  /** `zone` is the `data-drop` attribute of what the file was dropped on, if that has one. */
  accepts(name: string, zone: string | undefined, all: File[]): boolean;
  /** Puts a file after the others that this importer takes. */
  goesLast?(file: File): Promise<boolean>;
  /**
   * Called once for a drop that has such files. Gives the function that adds one, or throws why not. Null is for a file
   * that only accompanies another, whose result stands for both, or that is reported later.
   */
  begin(all: File[], zone?: string): (file: File) => Promise<Added | null>;
}

/** A file goes to the first that accepts it, and a drop is added in this order: a mapping needs its avatar. */
const importers = (): Importer[] => [
  propImporter,
  avatarImporter,
  mappingImporter,
  pictureImporter,
  clipImporter,
  takeImporter,
  videoImporter,
  libraryImporter,
  unsupported,
];

const unsupported: Importer = {
  accepts: () => true,
  begin: () => (file) => {
    throw new UserError("FILE_UNSUPPORTED", "Mien has no use for this kind of file.", {
      hint:
        howToConvertModel(file.name) ??
        "It takes avatars and their mappings, pictures, expressions, poses, mixes, motion files and videos.",
    });
  },
};

function summaryOf(results: Toast[]): Toast {
  if (results.length === 1) return results[0];
  const failed = results.filter(({ tone }) => tone === "error").length;
  const warned = results.filter(({ tone }) => tone === "warning").length;
  const added = `Added ${failed > 0 ? `${results.length - failed} of ` : ""}${count(results.length, "file")}`;
  return {
    tone: failed > 0 ? "error" : warned > 0 ? "warning" : "success",
    message: warned > 0 ? `${added}, ${warned} with warnings` : added,
    action: { label: "Details", run: () => (showsRecentChanges.value = true) },
  };
}

/** Adds each file that is dropped or picked, and keeps every result under Recent changes. `unread` are earlier failures. */
export async function addFiles(files: File[], zone?: string, unread: Toast[] = []): Promise<void> {
  const results = [...unread];
  const importerOf = ({ name }: File): unknown => importers().find((importer) => importer.accepts(name, zone, files));
  let first: Added | undefined;
  for (const importer of importers()) {
    let add: ReturnType<Importer["begin"]> | undefined;
    const own = files.filter((file) => importerOf(file) === importer);
    const isLast = await Promise.all(own.map((file) => importer.goesLast?.(file)));
    for (const file of [...own.filter((_, place) => !isLast[place]), ...own.filter((_, place) => isLast[place])]) {
      const { toast, added } = await resultOf(file, () => {
        add ??= importer.begin(files, zone);
        return add(file);
      });
      first ??= added;
      if (toast) results.push(toast);
    }
  }
  if (results.length === 0) return;
  keep(results.toSorted((a, b) => Number(b.tone === "error") - Number(a.tone === "error")));
  showToast(summaryOf(results));
  first?.show?.();
}
