import { UserError } from "@mien/core";
import { token } from "../address.ts";
import { remembered } from "../remembered.ts";
import { inOrder } from "../server/ordering.ts";
import { capitalised } from "../text.ts";
import { forget, keep, report, type Toast } from "./toasts.ts";

/** How one kind of change is taken back. `Change` is plain JSON, so that an Undo outlasts a reload. */
interface UndoSteps<Change> {
  /** What was changed, as it is named in a refusal: "the cue smile". Leave both out where the server does the refusing. */
  target?(change: Change): string;
  /** Whether the target is still as the change left it. It asks the server, since the page may lag behind. */
  isUnchanged?(change: Change): boolean | Promise<boolean>;
  /** Goes by names that were fixed when the change was made, never by what is chosen or worn by now. */
  revert(change: Change): unknown;
}

interface PendingUndo {
  kind: string;
  message: string;
  change: unknown;
}

const MAX_STORED = 200;

const kinds = new Map<string, UndoSteps<unknown>>();

/** With the newest first. The token tells one workspace from another at the same address. */
const stored = remembered<PendingUndo[]>(`undos ${token}`, [], "sessionStorage");

function toastOf(undo: PendingUndo, { target, isUnchanged, revert }: UndoSteps<unknown>): Toast {
  const { message, change } = undo;
  const run = async (): Promise<void> => {
    if (!(await inOrder(async () => isUnchanged?.(change) ?? true))) {
      const subject = capitalised(target?.(change) ?? "it");
      throw new UserError("CHANGED_SINCE", `${subject} has changed since, so nothing was undone.`, {
        hint: "Take the later change back first. This Undo stays under Recent changes.",
      });
    }
    await revert(change);
    stored.value = stored.value.filter((other) => other !== undo);
    forget(toast);
  };
  const toast: Toast = { tone: "info", message, action: { label: "Undo", run } };
  return toast;
}

/** Gives the function that tells of such a change and offers the way back, in a toast and under Recent changes. */
export function defineUndo<Change>(kind: string, steps: UndoSteps<Change>): (message: string, change: Change) => void {
  kinds.set(kind, steps);
  return (message, change) => {
    const undo = { kind, message, change };
    stored.value = [undo, ...stored.value].slice(0, MAX_STORED);
    report(toastOf(undo, steps));
  };
}

export function keepUndosOverReloads(): void {
  keep(
    stored.value.flatMap((undo) => {
      const steps = kinds.get(undo.kind);
      return steps ? toastOf(undo, steps) : [];
    }),
  );
}

/** For `isUnchanged`, of two answers from the server. */
export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
