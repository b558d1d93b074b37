import { join } from "node:path";
import { STAGE_FILES } from "@mien/api";
import { messageOf, quote } from "@mien/core";
import { readBytes, resolveInside } from "@mien/files";
import type { StageState } from "@mien/settings";
import { checkStageFile } from "./stage-file.ts";

/** What a video or a page shows that a motion file does not hold. */
export interface StageSetting {
  /** The path of the avatar of everyone who has none in `avatars`. */
  avatar: string;
  avatars?: Record<string, string>;
  /** The folder that holds the stage's pictures and props, and its stage as it is now. */
  workspace?: { dir: string; stage: StageState };
}

export function avatarPathOf({ avatar, avatars = {} }: StageSetting, performer: string): string {
  return Object.hasOwn(avatars, performer) ? avatars[performer] : avatar;
}

/** A picture or a prop of the stage, or null and a warning for one that viewers could not be shown either. */
export async function readStageFile(
  { workspace }: StageSetting,
  file: string,
  warnings: Set<string>,
): Promise<Uint8Array | null> {
  try {
    if (!workspace) throw new Error("Name the workspace that holds it with --dir.");
    // A take may come from anyone, and must not get the workspace's other files published.
    const folder = (["backgrounds", "props"] as const).find((name) => file.startsWith(`${name}/`));
    if (!folder) throw new Error("It is not among the workspace's backgrounds or props.");
    const path = resolveInside(join(workspace.dir, folder), file.slice(folder.length + 1));
    const bytes = await readBytes(path, STAGE_FILES[folder].maxBytes);
    await checkStageFile(bytes, folder, "It");
    return bytes;
  } catch (error) {
    warnings.add(`The stage's ${quote(file)} was left out. ${messageOf(error)}`);
    return null;
  }
}
