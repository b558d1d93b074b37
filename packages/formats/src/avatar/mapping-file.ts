import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { readText } from "@mien/files";
import { type AvatarMapping, parseMapping } from "@mien/retarget";

export const MAX_MAPPING_BYTES = 2 ** 20;

/** `me.glb.mien.json` is for `me.glb` alone, and `me.mien.json` for any avatar called `me` that has no such file. */
export function mappingPathsOf(avatarPath: string): { own: string; shared: string } {
  const stem = avatarPath.slice(0, avatarPath.length - extname(avatarPath).length);
  return { own: `${avatarPath}.mien.json`, shared: `${stem}.mien.json` };
}

/** The mapping file that an avatar uses, or would use if it were there. */
export function mappingPathOf(avatarPath: string): string {
  const { own, shared } = mappingPathsOf(avatarPath);
  return existsSync(own) ? own : shared;
}

export async function readMappingFile(path: string): Promise<AvatarMapping> {
  return parseMapping(await readText(path, MAX_MAPPING_BYTES), basename(path));
}
