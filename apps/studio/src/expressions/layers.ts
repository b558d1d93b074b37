import type { ActiveLayer, LayerOptions } from "@mien/protocol";
import { call, route } from "../server/api.ts";
import { amend, inOrder, ownRoute } from "../server/changes.ts";
import { layers } from "../server/state.ts";
import type { Entry, Kind } from "./library.ts";

const SEGMENTS = { expression: "layers", pose: "poses", mix: "mixes" } as const;

const pathOf = (kind: Kind, asset: string): string => ownRoute(route`/${SEGMENTS[kind]}/${asset}`);

/** A mix is on while all of its expressions are. */
export function isApplied(kind: Kind, { name, content }: Entry): boolean {
  const has = (wanted: Kind, file: string): boolean =>
    layers.value.some((layer) => layer.kind === wanted && [layer.asset, `${layer.asset}.json`].includes(file));
  return "layers" in content ? content.layers.every(({ asset }) => has("expression", asset)) : has(kind, name);
}

/** A pose starts as an override: added to an arm that is already raised, it would fold the hand into the head. */
export function firstMode(kind: Kind): Partial<LayerOptions> {
  return kind === "pose" ? { mode: "override" } : {};
}

export function toggleLayer(kind: Kind, entry: Entry): Promise<unknown> {
  const path = pathOf(kind, entry.name);
  return isApplied(kind, entry) ? call("DELETE", path) : call("PUT", path, firstMode(kind));
}

export function putLayer({ kind, asset, weight, mode, fade, mask }: ActiveLayer): Promise<unknown> {
  return call("PUT", pathOf(kind, asset), { weight, mode, fade, mask });
}

/** A layer that has been released meanwhile stays off. */
export function changeLayer({ kind, asset }: ActiveLayer, change: Partial<LayerOptions>): Promise<unknown> {
  return amend<{ layers: ActiveLayer[] }>(ownRoute("/layers"), async (current) => {
    const layer = current.layers.find((one) => one.kind === kind && one.asset === asset);
    if (layer) await putLayer({ ...layer, ...change });
  });
}

export function releaseLayer({ kind, asset }: ActiveLayer): Promise<unknown> {
  return inOrder(() => call("DELETE", pathOf(kind, asset)));
}
