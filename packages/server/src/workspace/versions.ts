import { createHash } from "node:crypto";
import { UserError } from "@mien/core";
import { readText, unlessMissing } from "@mien/files";

/** Stands for a file that is not there, so that a request can also insist on that. */
export const NO_FILE = "none";

export const versionOfText = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** The text is null where there is no file. */
export async function readVersioned(path: string, maxBytes: number): Promise<{ text: string | null; version: string }> {
  const text = await unlessMissing(readText(path, maxBytes));
  return { text, version: text === null ? NO_FILE : versionOfText(text) };
}

/** Refuses a change that was made from another version of the file than the one on disk. `subject` starts a sentence. */
export async function requireVersion(path: string, maxBytes: number, version: string, subject: string): Promise<void> {
  const { version: found } = await readVersioned(path, maxBytes);
  if (found === version) return;
  throw new UserError("FILE_CONFLICT", `${subject} has been ${found === NO_FILE ? "removed" : "changed"} meanwhile.`, {
    hint: "Nothing was saved. Look at it as it is now, and then decide whether to replace it.",
  });
}
