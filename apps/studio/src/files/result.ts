import { problemOf } from "../server/api.ts";
import type { Toast } from "../ui/toasts.ts";

/** What became of one file. */
export interface Added {
  /** Follows the file's name: "is now the face sly". */
  outcome: string;
  warnings?: string[];
  /** Opens the place where it went. Called for the first file of a drop alone. */
  show?(): unknown;
}

export function failureOf(name: string, error: unknown): Toast {
  const { message, hint = "" } = problemOf(error);
  return { tone: "error", message: `${name} was not added`, hint: `${message} ${hint}`.trim() };
}

/** Adds one file, and words what became of it. */
export async function resultOf(
  file: File,
  add: () => Promise<Added | null>,
): Promise<{ toast?: Toast; added?: Added }> {
  try {
    const added = await add();
    if (!added) return {};
    const hint = added.warnings?.join(" ");
    return { added, toast: { tone: hint ? "warning" : "success", message: `${file.name} ${added.outcome}`, hint } };
  } catch (error) {
    return { toast: failureOf(file.name, error) };
  }
}
