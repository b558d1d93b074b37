import { quote, UserError } from "@mien/core";
import type { Cue, Settings } from "@mien/protocol";
import { signal } from "@preact/signals";
import { firstMode } from "../expressions/layers.ts";
import type { Entry, Kind } from "../expressions/library.ts";
import { call, route } from "../server/api.ts";
import { amend } from "../server/changes.ts";
import { performerName, settings, view } from "../server/state.ts";
import { goTo } from "../shell/navigation.ts";
import { offerUndo } from "../ui/toasts.ts";
import { freeName } from "../words.ts";

const FIRST_KEYS = [..."1234567890"].map((digit) => `Digit${digit}`);
const MAX_NAME_LENGTH = 56;

export const cueStates = view(({ cues }) => cues);

/** The name of the cue that is open in the editor. */
export const editedCue = signal<string | null>(null);

export function findCue(name: string): Cue | undefined {
  const { cues } = settings.value;
  return Object.hasOwn(cues, name) ? cues[name] : undefined;
}

function defineCue(name: string, cue: Partial<Cue>): Promise<unknown> {
  return call("PUT", route`/cues/${name}`, cue);
}

/** Old names and what they became, for a change that was asked for while its cue was being renamed. */
const renamed = new Map<string, string>();

function amendCue(
  asked: string,
  write: (name: string, cue: Cue, all: Settings["cues"]) => Promise<unknown>,
): Promise<unknown> {
  return amend<Settings>("/settings", ({ cues }) => {
    const name = [asked, renamed.get(asked) ?? asked].find((known) => Object.hasOwn(cues, known));
    if (name !== undefined) return write(name, cues[name], cues);
    throw new UserError("CUE_NOT_FOUND", `The cue ${quote(asked)} is gone.`, { hint: "Make it again." });
  });
}

/** Turns the cue off first, so it suits a change of what the cue is. */
export function redefineCue(asked: string, change: Partial<Cue>): Promise<unknown> {
  return amendCue(asked, (name, cue) => defineCue(name, { ...cue, ...change }));
}

export function adjustCue(asked: string, change: Partial<Record<keyof Cue, unknown>>): Promise<unknown> {
  return amendCue(asked, (name) => call("PATCH", "/settings", { cues: { [name]: change } }));
}

/** Makes a cue on the first free number key, and opens it. */
export async function addCue(kind: Kind, { name: asset, label }: Entry): Promise<void> {
  const { cues } = settings.value;
  const plain = label.replace(/[\p{Cc}/]/gu, " ").replace(/^[\s_.]+/, "");
  const name = freeName([...plain].slice(0, MAX_NAME_LENGTH).join("").trim() || "cue", Object.keys(cues));
  const key = FIRST_KEYS.find((code) => Object.values(cues).every((cue) => cue.key !== code)) ?? null;
  await defineCue(name, { ...firstMode(kind), kind, asset, key, performer: performerName.value });
  editedCue.value = name;
  goTo("Cues");
}

export function renameCue(asked: string, newName: string): Promise<unknown> {
  return amendCue(asked, async (name, cue, all) => {
    if (newName === name || newName === "") return;
    if (Object.hasOwn(all, newName)) {
      throw new UserError("CUE_EXISTS", `There is a cue ${quote(newName)} already.`, { hint: "Pick another name." });
    }
    await defineCue(newName, cue);
    renamed.set(name, newName);
    if (editedCue.value === name) editedCue.value = newName;
    await call("DELETE", route`/cues/${name}`);
  });
}

export function deleteCue(asked: string): Promise<unknown> {
  return amendCue(asked, async (name, cue) => {
    await call("DELETE", route`/cues/${name}`);
    editedCue.value = null;
    offerUndo(`Deleted the cue ${name}`, () => defineCue(name, cue));
  });
}
