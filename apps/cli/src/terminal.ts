import type { Problem } from "@mien/core";

/** Names come from files and phones, and must not steer the terminal. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

export function printProblem({ message, hint }: Problem): void {
  console.error(plain(`${message} ${hint}`.trim()));
}

export function printWarning(warning: string): void {
  console.error(plain(`Warning: ${warning}`));
}
