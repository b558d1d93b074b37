import { readdir, stat } from "node:fs/promises";
import { basename, dirname, extname, join } from "node:path";
import { motionKindOf } from "@mien/formats";

/** The files that some arguments stand for. One that stands for none is kept, so that its reader can say why. */
export async function findInputs(paths: string[]): Promise<string[]> {
  const inputs: string[] = [];
  for (const path of paths) {
    const stats = await stat(path).catch(() => null);
    const found = stats ? (stats.isDirectory() ? await motionsIn(path) : []) : await matchesOf(path);
    inputs.push(...(found.length > 0 ? found : [path]));
  }
  return inputs;
}

async function pathsIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => !name.startsWith("."));
  return names.sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => join(folder, name));
}

/** A folder with a CSV is one take of Live Link Face's, and a take's attached sound is no input of its own. */
async function motionsIn(folder: string): Promise<string[]> {
  const paths = await pathsIn(folder);
  if (paths.some((path) => extname(path).toLowerCase() === ".csv")) return [];
  const files = [];
  for (const path of paths) {
    const isFile = (await stat(path).catch(() => null))?.isFile();
    if (isFile && !path.endsWith(".audio.wav") && (await motionKindOf(path))) files.push(path);
  }
  return files;
}

/** Windows's shells leave a `*` for the program to expand. */
async function matchesOf(pattern: string): Promise<string[]> {
  const pieces = basename(pattern).split("*");
  if (pieces.length === 1) return [];
  const name = new RegExp(`^${pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join(".*")}$`, "i");
  return (await pathsIn(dirname(pattern))).filter((path) => name.test(basename(path)));
}
