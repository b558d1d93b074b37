import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { explainFileError } from "./file-error.ts";
import { unlessMissing } from "./read.ts";

/** All that is not hidden, by relative name. A subfolder that cannot be read must not hide the others. */
async function walk(folder: string, prefix = ""): Promise<[string, Dirent][]> {
  const entries = await unlessMissing(readdir(join(folder, prefix), { withFileTypes: true })).catch((error) =>
    prefix ? null : Promise.reject(explainFileError(error, folder)),
  );
  const found: [string, Dirent][][] = [];
  for (const entry of entries ?? []) {
    if (entry.name.startsWith(".")) continue;
    found.push([[prefix + entry.name, entry]]);
    if (entry.isDirectory()) found.push(await walk(folder, `${prefix}${entry.name}/`));
  }
  return found.flat();
}

/** The files at any depth in a folder whose names match, as sorted relative names with `/`. Hidden ones are left out. */
export async function listFiles(folder: string, pattern: RegExp): Promise<string[]> {
  return (await walk(folder))
    .filter(([, entry]) => (entry.isFile() || entry.isSymbolicLink()) && pattern.test(entry.name))
    .map(([name]) => name)
    .sort();
}

/** The paths of a folder and of those at any depth in it. Hidden ones are left out. */
export async function listFolders(folder: string): Promise<string[]> {
  return [folder, ...(await walk(folder)).flatMap(([name, entry]) => (entry.isDirectory() ? join(folder, name) : []))];
}
