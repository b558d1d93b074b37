import { type AvatarFile, readAvatarFile } from "@mien/formats";

export interface InspectedAvatar extends Pick<AvatarFile, "mapping" | "report"> {
  /** Null where the file is that GLB already: reading it again costs the show less than receiving it in one message. */
  packed: Uint8Array | null;
}

export async function inspectAvatar(path: string): Promise<InspectedAvatar> {
  const { glb, isPacked, mapping, report } = await readAvatarFile(path);
  return { packed: isPacked ? glb : null, mapping, report };
}
