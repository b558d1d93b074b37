import type { Discarded } from "@mien/protocol";
import { offerUndo } from "../ui/toasts.ts";
import { call, route } from "./api.ts";
import { performerName } from "./state.ts";

/** A route of the performer that the panels are about. */
export function ownRoute(path: string): string {
  return route`/performers/${performerName.value}` + path;
}

/** Takes a JSON merge patch, in which null puts a key back to its default. */
export function patchSettings(patch: object): Promise<unknown> {
  return call("PATCH", "/settings", patch);
}

export function patchPerformer(patch: object, name = performerName.value): Promise<unknown> {
  return patchSettings({ performers: { [name]: patch } });
}

/** Moves a file to the workspace's trash, and offers to bring it back. */
export async function discard(path: string, label: string, afterUndo?: () => unknown): Promise<void> {
  const { trash } = await call<Discarded>("DELETE", path);
  offerUndo(`Deleted ${label}`, async () => {
    await call("POST", route`/trash/${trash}/restore`);
    await afterUndo?.();
  });
}
