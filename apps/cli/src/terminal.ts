import { oneLine, type Problem } from "@mien/core";

export function printProblem({ message, hint }: Problem): void {
  console.error(oneLine(`${message} ${hint}`.trim()));
}

export function printWarning(warning: string): void {
  console.error(oneLine(`Warning: ${warning}`));
}
