import { basename, dirname, extname, resolve } from "node:path";
import { describeSize, readBytes, readText, unlessMissing } from "@mien/files";
import {
  type AvatarMapping,
  type AvatarReport,
  inspectModel,
  type ModelData,
  parseMapping,
  type Rig,
} from "@mien/retarget";
import { MAX_AVATAR_BYTES, oversizedAvatar } from "./broken.ts";
import { packGltf } from "./pack-gltf.ts";
import { readModel } from "./read-model.ts";

const MAX_MAPPING_BYTES = 2 ** 20;

export interface AvatarFile {
  /** One GLB or VRM that needs no other file: the file's own bytes, unless it had side files. */
  glb: Uint8Array;
  /** Whether `glb` had to be put together. */
  isPacked: boolean;
  mapping: AvatarMapping | null;
  /** Its nodes are in the order of the GLB's. */
  model: ModelData;
  rig: Rig;
  report: AvatarReport;
}

export interface AvatarOptions {
  /** Names the avatar in errors. */
  subject: string;
  mapping?: AvatarMapping | null;
  /** Where its side files are. Without it, an avatar that has any is refused. */
  folder?: string;
}

/** `me.glb` has its mapping in `me.mien.json`. */
export function mappingPathOf(avatarPath: string): string {
  return `${avatarPath.slice(0, avatarPath.length - extname(avatarPath).length)}.mien.json`;
}

export async function readMappingFile(path: string): Promise<AvatarMapping> {
  return parseMapping(await readText(path, MAX_MAPPING_BYTES), basename(path));
}

/** Reads and inspects a GLB, glTF or VRM, with the mapping file beside it if there is one. */
export async function readAvatarFile(path: string): Promise<AvatarFile> {
  const bytes = await readBytes(path, MAX_AVATAR_BYTES);
  const mapping = await unlessMissing(readMappingFile(mappingPathOf(path)));
  return readAvatar(bytes, { subject: basename(path), mapping, folder: dirname(resolve(path)) });
}

export async function readAvatar(
  bytes: Uint8Array,
  { subject, mapping = null, folder }: AvatarOptions,
): Promise<AvatarFile> {
  if (bytes.length > MAX_AVATAR_BYTES) {
    throw oversizedAvatar(subject, `is ${describeSize(bytes.length)}; the limit is ${describeSize(MAX_AVATAR_BYTES)}`);
  }
  const glb = await packGltf(bytes, folder ?? null, subject);
  const model = await readModel(glb, subject);
  return { glb, isPacked: glb !== bytes, mapping, model, ...inspectModel(model, mapping ?? {}) };
}
