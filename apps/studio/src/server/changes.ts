import type { DemoMode, Discarded } from "@mien/api";
import type { PerformerSettings, Settings } from "@mien/settings";
import { defineUndo, isSame } from "../ui/undo.ts";
import { api, call } from "./api.ts";
import { inOrder } from "./ordering.ts";
import { performerName } from "./state.ts";

/** A JSON merge patch: lists are sent whole, and null puts a key back to its default. */
export type Patch<T> = T extends readonly (infer Row)[]
  ? readonly Partial<Row>[]
  : { [Key in keyof T]?: Patch<T[Key]> | null };

/** The input of a request about the performer that the panels are about. */
export const ownInput = (): { param: { performer: string } } => ({ param: { performer: performerName.value } });

export const fetchSettings = (): Promise<Settings> => call(api.settings.$get);

export function patchSettings(json: Patch<Settings>): Promise<unknown> {
  return inOrder(() => call(api.settings.$patch, { json }));
}

/** For a patch that holds a list, and so must start from the settings as they are by then. */
export function amendSettings(patchFor: (current: Settings) => Patch<Settings>): Promise<unknown> {
  return inOrder(async () => call(api.settings.$patch, { json: patchFor(await fetchSettings()) }));
}

export function patchPerformer(patch: Patch<PerformerSettings>, name = performerName.value): Promise<unknown> {
  return patchSettings({ performers: { [name]: patch } });
}

interface ReplacedSetting {
  /** As it is named in a refusal. */
  target: string;
  /** The keys that lead to it. */
  path: string[];
  before: unknown;
  /** Null where it was removed. */
  after: unknown;
}

const valueAt = (settings: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (value && Object.hasOwn(value, key) ? value[key as never] : undefined), settings);

/** For an entry of the settings, such as a shot or a prop. */
export const offerSettingUndo = defineUndo<ReplacedSetting>("setting", {
  target: ({ target }) => target,
  async isUnchanged({ path, after }) {
    const now = await fetchSettings();
    return valueAt(now, path.slice(0, -1)) !== undefined && isSame(valueAt(now, path), after);
  },
  revert: ({ path, before }) => patchSettings(path.reduceRight((value, key) => ({ [key]: value }), before as object)),
});

export const restoreFromTrash = (id: string): Promise<unknown> =>
  call(api.trash[":id"].restore.$post, { param: { id } });

const offerTrashUndo = defineUndo("trash", { revert: restoreFromTrash });

/** Offers to bring back what a deletion moves to the workspace's trash. */
export async function offerRestore(label: string, deletion: Promise<Discarded>): Promise<void> {
  offerTrashUndo(`Deleted ${label}`, (await deletion).trash);
}

export function setDemo(mode: DemoMode): Promise<unknown> {
  return call(api.demo.$put, { json: { mode } });
}
