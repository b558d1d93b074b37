import { stat } from "node:fs/promises";
import { join } from "node:path";
import { listFiles, unlessMissing } from "@mien/files";

/** A folder's files whose names match. One that is removed meanwhile is left out. */
export async function listWithSizes(folder: string, pattern: RegExp): Promise<{ name: string; bytes: number }[]> {
  const names = await listFiles(folder, pattern);
  const stats = await Promise.all(names.map((name) => unlessMissing(stat(join(folder, name)))));
  return stats.flatMap((file, place) => (file ? { name: names[place], bytes: file.size } : []));
}
