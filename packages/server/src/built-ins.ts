import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeClip } from "@mien/blend";
import { GESTURES, type Gesture } from "@mien/character";
import { CLIP_RATE, type ClipValues } from "@mien/events";
import type { InspectedAvatar } from "./avatars/inspect-avatar.ts";
import { type LoadedAvatar, loadAvatar } from "./avatars/load-avatar.ts";

const CHARACTER = "character.glb";
const PREPARED = "built-ins.json";

interface Prepared {
  character: InspectedAvatar;
  gestures: [name: string, clip: ClipValues][];
}

export interface BuiltIns {
  avatar: LoadedAvatar;
  gestures: Map<string, ClipValues>;
}

/** Inspects the character and keys its gestures. The build does this, as it would double the time of every start. */
export async function prepareBuiltIns(assets: string): Promise<void> {
  const { inspectAvatar } = await import("./avatars/inspect-avatar.ts");
  const prepared: Prepared = {
    character: await inspectAvatar(join(assets, CHARACTER), { lastMapping: null }),
    gestures: Object.entries(GESTURES).map(([name, gesture]) => [name, clipOf(gesture)]),
  };
  await writeFile(join(assets, PREPARED), JSON.stringify(prepared));
}

export async function readBuiltIns(assets: string): Promise<BuiltIns> {
  const { character, gestures }: Prepared = JSON.parse(await readFile(join(assets, PREPARED), "utf8"));
  const choice = { name: CHARACTER, origin: "built-in", path: join(assets, CHARACTER) } as const;
  return { avatar: await loadAvatar(choice, [], async () => character), gestures: new Map(gestures) };
}

function clipOf({ seconds, mask, adds, frameAt }: Gesture): ClipValues {
  const frames = Array.from({ length: Math.round(seconds * CLIP_RATE) + 1 }, (_, step) => frameAt(step / CLIP_RATE));
  return { ...makeClip(frames, mask).clip, ...(adds && { adds }) };
}
