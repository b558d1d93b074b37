import type { Notice } from "@mien/api";
import { signal } from "@preact/signals";
import { problemOf } from "../server/api.ts";
import type { NoteProps } from "./note.tsx";

export interface Toast {
  tone: NoteProps["tone"];
  message: string;
  hint?: string;
  /** Of a notice from the server. */
  code?: string;
  action?: { label: string; run(): unknown };
}

const MAX_TOASTS = 3;
const BRIEF_MS = 5000;
const LONG_MS = 30_000;

export const toasts = signal<Toast[]>([]);

/** What can be read again after its toast has gone, with the newest first. */
export const kept = signal<Toast[]>([]);

const ids = new WeakMap<Toast, number>();
let lastId = 0;

/** A key for a list, since two may say the same. */
export function idOf(toast: Toast): number | undefined {
  if (!ids.has(toast)) ids.set(toast, ++lastId);
  return ids.get(toast);
}

export function keep(added: Toast[]): void {
  kept.value = [...added, ...kept.value];
}

export function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function forget(toast: Toast): void {
  kept.value = kept.value.filter((other) => other !== toast);
  dismiss(toast);
}

export function dismissMessage(text: string): void {
  const toast = toasts.value.find(({ message }) => message === text);
  if (toast) dismiss(toast);
}

/** An error stays until it is dismissed. */
export function showToast(toast: Toast, isBrief = toast.tone === "success"): void {
  toasts.value = [...toasts.value.filter(({ message }) => message !== toast.message), toast].slice(-MAX_TOASTS);
  if (toast.tone !== "error") setTimeout(dismiss, isBrief ? BRIEF_MS : LONG_MS, toast);
}

/** Shows it, and keeps it under Recent changes. */
export function report(toast: Toast, isBrief?: boolean): void {
  keep([toast]);
  showToast(toast, isBrief);
}

export function announce(message: string, action?: Toast["action"]): void {
  showToast({ tone: "success", message, action });
}

export function showNotice({ level, code, message, hint }: Notice): void {
  showToast({ tone: level, code, message, hint }, level === "info");
}

/** For a failure that has no control to stand beside, as after a key press. */
export function showFailure(error: unknown): void {
  showNotice({ ...problemOf(error), level: "error" });
}
