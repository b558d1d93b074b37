import type { Problem } from "@mien/core";
import type { Jobs } from "./jobs.ts";

export type Order = { id: number; job: keyof Jobs; path: string; asked: unknown } | { id: number; job: "cancel" };

/** A `UserError` does not survive being sent, so it travels as its `problem`. Any other error is a `fault`. */
export interface Outcome {
  id: number;
  result?: unknown;
  problem?: Problem;
  fault?: unknown;
}
