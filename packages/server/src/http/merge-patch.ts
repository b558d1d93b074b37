import { isObject } from "@mien/core";
import * as z from "zod";

export const patchSchema = z.record(z.string(), z.unknown());

/** JSON Merge Patch (RFC 7396): objects merge, null removes a key, and anything else replaces. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
