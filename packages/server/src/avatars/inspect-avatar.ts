import { basename } from "node:path";
import { measureVmcSkeleton, type VmcSkeleton } from "@mien/dialects";
import { type AvatarFile, readAvatarFile } from "@mien/formats";
import type { AvatarMapping, AvatarWarning } from "@mien/retarget";
import { toProblem } from "../notifier.ts";
import { BAD_MAPPING } from "./load-avatar.ts";

export interface InspectedAvatar extends Pick<AvatarFile, "mapping" | "model" | "report"> {
  /** Null where the file is that GLB already: reading it again costs the show less than receiving it in one message. */
  packed: Uint8Array | null;
  vmcSkeleton: VmcSkeleton;
}

/** A mapping that cannot be read does not cost the avatar: `lastMapping` takes its place, and the report says why. */
export async function inspectAvatar(
  path: string,
  { lastMapping }: { lastMapping: AvatarMapping | null },
): Promise<InspectedAvatar> {
  const warnings: AvatarWarning[] = [];
  const { glb, isPacked, mapping, model, report, rig } = await readAvatarFile(path, (error) => {
    const outcome = lastMapping ? "keeps its last mapping" : "is worn without a mapping";
    warnings.push({
      code: BAD_MAPPING,
      message: `${toProblem(error).message} ${basename(path)} ${outcome} for now.`,
      hint: 'Correct that file, or start again with "Mend the mapping", which keeps a copy of it in the trash.',
    });
    return lastMapping;
  });
  report.warnings.unshift(...warnings);
  return { packed: isPacked ? glb : null, mapping, model, report, vmcSkeleton: measureVmcSkeleton(model, rig) };
}
