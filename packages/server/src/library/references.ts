import type { Uses } from "@mien/api";
import type { Mix } from "@mien/settings";
import type { ServerContext } from "../context.ts";
import { type AssetKind, type Assets, LIBRARY_OF_KIND, libraryName } from "./library.ts";

export interface Reference {
  kind: AssetKind;
  asset: string;
}

const LIST_IN_MIX = { expression: "layers", pose: "poses" } as const;

const refersTo = (reference: { kind: string; asset: string }, { kind, asset }: Reference): boolean =>
  reference.kind === kind && libraryName(reference.asset) === asset;

export function partsOf(mix: Mix): Reference[] {
  return (["expression", "pose"] as const).flatMap((kind) =>
    (mix[LIST_IN_MIX[kind]] ?? []).map(({ asset }) => ({ kind, asset: libraryName(asset) })),
  );
}

/** The names of those that cannot be read from any of these performers' assets. */
export async function findMissing(sources: Assets[], references: Reference[]): Promise<string[]> {
  const missing: string[] = [];
  for (const { kind, asset } of references)
    await Promise.any(sources.map((assets) => assets[LIBRARY_OF_KIND[kind]].get(asset))).catch(() =>
      missing.push(asset),
    );
  return missing;
}

/** A cue counts also if it plays a mix that holds the target. */
export async function findUses({ libraries, settings, performers }: ServerContext, target: Reference): Promise<Uses> {
  const { entries } = await libraries.mixes.list();
  const mixes = entries.flatMap(({ name, content }) =>
    partsOf(content).some((part) => refersTo(part, target)) ? name : [],
  );
  const targets = [target, ...mixes.map((asset) => ({ kind: "mix" as const, asset }))];
  const cues = Object.entries(settings.current.cues).filter(([, cue]) => targets.some((each) => refersTo(cue, each)));
  const isOn = (layer: Reference & { mix?: string }): boolean =>
    target.kind === "mix" ? layer.mix === target.asset : refersTo(layer, target);
  return {
    cues: cues.map(([name]) => name),
    mixes,
    performers: performers.list().flatMap(({ name, layers }) => (layers.list().some(isOn) ? name : [])),
  };
}

/** Points every cue, layer and mix that named a file at its new name. What is on stays on. */
export async function redirectUses(context: ServerContext, target: Reference, name: string): Promise<void> {
  const { libraries, settings, performers, notifier } = context;
  const { kind } = target;
  settings.update(({ cues }) => {
    for (const cue of Object.values(cues)) if (refersTo(cue, target)) cue.asset = name;
  });
  for (const { layers } of performers.list()) {
    await layers.rename((layer) => {
      if (kind === "mix") return layer.mix === target.asset ? { mix: name } : undefined;
      return refersTo(layer, target) ? { asset: name } : undefined;
    });
  }
  if (kind !== "expression" && kind !== "pose") return;
  for (const mix of (await findUses(context, target)).mixes) {
    const redirect = (document: unknown): void => {
      const lists = (Array.isArray(document) ? { layers: document } : document) as Mix;
      for (const layer of lists[LIST_IN_MIX[kind]] ?? [])
        if (refersTo({ kind, asset: layer.asset }, target)) layer.asset = `${name}.json`;
    };
    // One mix that cannot be written must not leave the others behind.
    await libraries.mixes.amend(mix, redirect).catch(notifier.fail);
    notifier.changed("mixes");
  }
}
