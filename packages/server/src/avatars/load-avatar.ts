import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import type { WornAvatar } from "@mien/api";
import type { VmcSkeleton } from "@mien/dialects";
import { readBytes } from "@mien/files";
import { type AvatarFile, MAX_AVATAR_BYTES, mappingPathOf } from "@mien/formats";
import type { inspectAvatar } from "./inspect-avatar.ts";

export const BAD_MAPPING = "MAPPING_INVALID";

/** About a millisecond of hashing, after which live frames get their turn. */
const BYTES_A_TURN = 2 ** 20;

export interface AvatarChoice extends Pick<WornAvatar, "name" | "origin"> {
  path: string;
}

export interface LoadedAvatar extends AvatarChoice, Pick<AvatarFile, "glb" | "mapping" | "model" | "report"> {
  hash: string;
  vmcSkeleton: VmcSkeleton;
  /** Of the file and its mapping, to tell when either has changed. */
  version: string;
}

async function versionOf(path: string): Promise<string> {
  const stats = await Promise.all([path, mappingPathOf(path)].map((file) => stat(file).catch(() => null)));
  return [path, ...stats.map((file) => `${file?.size} ${file?.ctimeMs}`)].join("\n");
}

/** Reads an avatar, unless it is among those known and has not changed. */
export async function loadAvatar(
  { name, origin, path }: AvatarChoice,
  known: LoadedAvatar[],
  inspect: typeof inspectAvatar,
): Promise<LoadedAvatar> {
  const version = await versionOf(path);
  const same = known.find((avatar) => avatar.version === version);
  if (same) return { ...same, name, origin };
  const lastMapping = known.find((avatar) => avatar.path === path)?.mapping ?? null;
  const { packed, mapping, model, report, vmcSkeleton } = await inspect(path, { lastMapping });
  const glb = packed ?? (await readBytes(path, MAX_AVATAR_BYTES));
  // A file that was saved again meanwhile is not the one that was inspected.
  if (version !== (await versionOf(path))) return loadAvatar({ name, origin, path }, known, inspect);
  return { name, origin, path, version, glb, mapping, model, report, vmcSkeleton, hash: await hashOf(glb) };
}

export async function hashOf(bytes: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for (let start = 0; start < bytes.length; start += BYTES_A_TURN) {
    hash.update(bytes.subarray(start, start + BYTES_A_TURN));
    await setImmediate();
  }
  return hash.digest("hex").slice(0, 32);
}

export function describeAvatar({ name, origin, hash, report }: LoadedAvatar): WornAvatar {
  return { name, origin, hash, faceUnits: report.faceUnits, joints: report.joints };
}
