import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { roundTo, UserError } from "@mien/core";
import { errorCode, explainFileError } from "./file-error.ts";

export function describeSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} kB` : `${roundTo(bytes / 2 ** 20, 1)} MB`;
}

/** Reads a whole file, or refuses at once if it is over the limit. */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const tooLarge = (size: string): UserError =>
    new UserError("FILE_TOO_LARGE", `${path} is ${size}; the limit for its kind is ${describeSize(maxBytes)}.`, {
      hint: "Check that it is the file you meant.",
    });
  try {
    const stats = await stat(path);
    if (stats.size > maxBytes) throw tooLarge(describeSize(stats.size));
    if (stats.isFile()) return await readFile(path);
    // A pipe has no size, and may have no end.
    const bytes = await buffer(createReadStream(path, { end: maxBytes }));
    if (bytes.length > maxBytes) throw tooLarge("too long");
    return bytes;
  } catch (error) {
    throw explainFileError(error, path);
  }
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  return new TextDecoder().decode(await readBytes(path, maxBytes));
}

/** Resolves to null where the file does not exist: `await unlessMissing(readText(path, limit))`. */
export async function unlessMissing<T>(reading: Promise<T>): Promise<T | null> {
  try {
    return await reading;
  } catch (error) {
    if (["FILE_NOT_FOUND", "ENOENT", "ENOTDIR"].includes(errorCode(error) ?? "")) return null;
    throw error;
  }
}
