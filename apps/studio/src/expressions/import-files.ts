import { messageOf, UserError } from "@mien/core";
import { problemOf } from "../server/api.ts";
import { announce, showNotice } from "../ui/toasts.ts";
import { count } from "../words.ts";
import { fileMaker, type Kind, shownKind } from "./library.ts";

/** Enough to hold the keys of any real file. The server judges the whole. */
const SNIFFED_BYTES = 2 ** 16;

async function kindOf(file: File): Promise<Kind> {
  const text = await file.slice(0, SNIFFED_BYTES).text();
  if (/"joints"\s*:/.test(text)) return "pose";
  return /"asset"\s*:/.test(text) ? "mix" : "expression";
}

/** Imports every file that can be read, and then throws for those that cannot. */
export async function importFiles(files: File[]): Promise<void> {
  const makers: Partial<Record<Kind, ReturnType<typeof fileMaker>>> = {};
  const failures: { file: File; error: unknown }[] = [];
  for (const file of files) {
    try {
      const kind = await kindOf(file);
      makers[kind] ??= fileMaker(kind);
      const { warnings } = await (await makers[kind])(file.name, file);
      if (warnings.length > 0)
        showNotice({ level: "warning", code: "IMPORTED", message: file.name, hint: warnings[0] });
      shownKind.value = kind;
    } catch (error) {
      failures.push({ file, error });
    }
  }
  if (failures.length < files.length) announce(`Imported ${count(files.length - failures.length, "file")}`);
  if (failures.length === 0) return;
  const [{ file, error }, ...others] = failures;
  const more = others.length > 0 ? ` and ${count(others.length, "other")}` : "";
  const { code, hint } = problemOf(error);
  throw new UserError(code, `Could not import ${file.name}${more}. ${messageOf(error)}`, { hint });
}
