import type { Cue, Settings } from "@mien/settings";
import { signal } from "@preact/signals";
import type { Entry } from "../expressions/library.ts";
import { api, call, type Input, isProblem } from "../server/api.ts";
import { fetchSettings, type Patch } from "../server/changes.ts";
import { inOrder } from "../server/ordering.ts";
import { performerName, settings, view } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { freeName } from "../text.ts";
import { defineUndo } from "../ui/undo.ts";

const FIRST_KEYS = [..."1234567890"].map((digit) => `Digit${digit}`);
const MAX_NAME_LENGTH = 56;

export const cueApi = api.cues[":name"];

export const cueStates = view(({ cues }) => cues);

/** The cue that is open in the editor, by the name that it had then. */
export const editedCue = signal<string | null>(null);

/** Old names and what they became, so that the editor and the changes that are under way follow a renaming. */
const renamed = new Map<string, string>();

export function findCue(name: string): Cue | undefined {
  const { cues } = settings.value;
  return Object.hasOwn(cues, name) ? cues[name] : undefined;
}

function defineCue(name: string, json: Input<typeof cueApi.$put>["json"]): Promise<unknown> {
  renamed.delete(name);
  return call(cueApi.$put, { param: { name }, query: { overwrite: "false" }, json });
}

export function nameNow(asked: string, cues: Settings["cues"]): string | undefined {
  const names = new Set([asked]);
  for (const name of names) {
    if (Object.hasOwn(cues, name)) return name;
    names.add(renamed.get(name) ?? name);
  }
}

function amendCue(asked: string, write: (name: string) => Promise<unknown>): Promise<unknown> {
  return inOrder(async () => write(nameNow(asked, (await fetchSettings()).cues) ?? asked));
}

export function changeCue(asked: string, json: Patch<Cue>): Promise<unknown> {
  return amendCue(asked, (name) => call(cueApi.$patch, { param: { name }, json }));
}

/** Makes a cue on the first free number key, and opens it. */
export async function addCue(
  kind: Cue["kind"],
  { name: asset, label }: Pick<Entry, "name" | "label">,
  options: Partial<Cue> = {},
): Promise<void> {
  const { cues } = await fetchSettings();
  const plain = label.replace(/[\p{Cc}/]/gu, " ").replace(/^[\s_.]+/, "");
  const name = freeName([...plain].slice(0, MAX_NAME_LENGTH).join("").trim() || "cue", Object.keys(cues));
  const key = FIRST_KEYS.find((code) => Object.values(cues).every((cue) => cue.key !== code)) ?? null;
  await defineCue(name, { kind, asset, key, performer: performerName.value, ...options });
  editedCue.value = name;
  goTo("Cues");
}

export function renameCue(asked: string, newName: string): Promise<unknown> {
  return amendCue(asked, (name) => {
    // Before the request, since the new settings may reach the page ahead of its answer.
    renamed.set(name, newName);
    return call(cueApi.$patch, { param: { name }, json: { name: newName } }).catch((error) => {
      if (!isProblem(error, "SETTINGS_NOT_SAVED")) renamed.delete(name);
      throw error;
    });
  });
}

const offerCueUndo = defineUndo<{ name: string; cue: Cue }>("cue", {
  target: ({ name }) => `the cue ${name}`,
  isUnchanged: async ({ name }) => !Object.hasOwn((await fetchSettings()).cues, name),
  revert: ({ name, cue }) => defineCue(name, cue),
});

export function deleteCue(asked: string): Promise<unknown> {
  return amendCue(asked, async (name) => {
    const cue = await call(cueApi.$delete, { param: { name } });
    if (editedCue.value === asked || editedCue.value === name) editedCue.value = null;
    offerCueUndo(`Deleted the cue ${name}`, { name, cue });
  });
}

export const osc = view((status) => status.osc);
export const hotkeys = view((status) => status.hotkeys);
