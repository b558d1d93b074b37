import { type AvatarFile, readAvatarFile } from "../avatar/read-avatar.ts";

const latest = new WeakMap<object, { path: string; file: Promise<AvatarFile> }>();

/** Reading an avatar takes longer than converting a line of dialogue, so a batch does it once. */
export function readBatchAvatar(path: string, batch: object = {}): Promise<AvatarFile> {
  const known = latest.get(batch);
  const file = known?.path === path ? known.file : readAvatarFile(path);
  latest.set(batch, { path, file });
  return file;
}
