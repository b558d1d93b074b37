import type { ActiveLayer } from "@mien/api";
import type { ClipOptions, LayerOptions, MixLayer } from "@mien/settings";
import { Save, X } from "lucide-preact";
import type { VNode } from "preact";
import { cueApi, findCue } from "../cues/cues.ts";
import { api, call, performerApi } from "../server/api.ts";
import { ownInput } from "../server/changes.ts";
import { inOrder } from "../server/ordering.ts";
import { activeMixes, layers, performerName } from "../server/state.ts";
import { ask } from "../ui/ask.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { AddForm, NumberInput, Slider } from "../ui/inputs.tsx";
import { Dock, TwoLines } from "../ui/layout.tsx";
import { labelOfPart } from "../ui/parts.ts";
import { announce } from "../ui/toasts.ts";
import { defineUndo } from "../ui/undo.ts";
import { clickOptions } from "./clips.tsx";
import { LoopChoice, MaskChoice, ModeChoice, SpeedSlider } from "./layer-options.tsx";
import { type Entry, findEntry, type Kind, replaceEntry, saveNew } from "./library.ts";
import { Thumbnail } from "./thumbnail.tsx";

const SEGMENTS = { expression: "layers", pose: "poses", mix: "mixes", clip: "clips" } as const;

const layerApi = <K extends Kind>(kind: K): (typeof performerApi)[(typeof SEGMENTS)[K]][":name{.+}"] =>
  performerApi[SEGMENTS[kind]][":name{.+}"];

/** Names one owner's layer, and no other of the same expression or pose. */
function layerInput({ asset, owner = "none" }: Pick<ActiveLayer, "asset" | "owner">, performer = performerName.value) {
  return { param: { performer, name: asset }, query: { owner } };
}

/** A card lights for what a click on it turned on, and not for a cue or a mix that shows the same. */
export function isApplied(kind: Kind, { name }: Entry): boolean {
  if (kind === "mix") return activeMixes.value.includes(name);
  return layers.value.some((layer) => layer.kind === kind && layer.asset === name && !layer.owner);
}

export function toggleLayer(kind: Kind, entry: Entry): Promise<unknown> {
  const { param } = layerInput({ asset: entry.name });
  const json = kind === "clip" ? clickOptions.value : {};
  if (!isApplied(kind, entry)) return inOrder(() => call(layerApi(kind).$put, { param, json }));
  if (kind !== "mix") return releaseLayer({ kind, asset: entry.name });
  return inOrder(() => call(layerApi(kind).$delete, { param }));
}

function changeLayer(
  layer: ActiveLayer,
  json: Partial<LayerOptions & ClipOptions>,
  input = layerInput(layer),
): Promise<unknown> {
  return inOrder(() => call(layerApi(layer.kind).$patch, { ...input, json }));
}

function releaseLayer(
  layer: Pick<ActiveLayer, "kind" | "asset" | "owner">,
  input = layerInput(layer),
): Promise<unknown> {
  return inOrder(() => call(layerApi(layer.kind).$delete, input));
}

/** A script can set a layer from values, which the page cannot put into a mix or bring back. */
const hasFile = ({ kind, asset }: ActiveLayer): boolean => findEntry(kind, asset) !== undefined;

const fitsMix = (layer: ActiveLayer): boolean => layer.kind !== "clip" && hasFile(layer);

const shownLayers = (): ActiveLayer[] => layers.value.filter(({ covered }) => !covered);

async function saveMix(name: string): Promise<void> {
  const shown = shownLayers();
  const ofKind = (wanted: Kind): MixLayer[] =>
    shown
      .filter((layer) => layer.kind === wanted && hasFile(layer))
      .map(({ asset, weight, mode, fade, mask }) => ({ asset: `${asset}.json`, weight, mode, fade, mask }));
  const parts = { format_version: 2 as const, layers: ofKind("expression"), poses: ofKind("pose") };
  const namesake = (await call(api.mixes.$get)).entries.find(({ label }) => label.toLowerCase() === name.toLowerCase());
  if (namesake) {
    const text = "Its layers become those that are on now. Cues that show it follow.";
    await ask({ title: `Update the mix ${namesake.label}?`, text, action: "Update it", look: "primary" });
  }
  const { label } = await (namesake
    ? replaceEntry("mix", namesake, { ...namesake.content, ...parts })
    : saveNew("mix", { name, tags: [], ...parts }));
  const lacking = shown.filter((layer) => !fitsMix(layer)).map(({ asset }) => asset);
  announce(
    `Saved the mix ${label}${lacking.length > 0 ? `, without what a mix cannot hold: ${lacking.join(", ")}` : ""}`,
  );
}

const keyOf = ({ kind, asset, owner }: ActiveLayer): string => JSON.stringify([kind, asset, owner]);

/** Turns each owner on again, in the order of the stack, and then makes its layers what they were. */
async function restore(performer: string, released: ActiveLayer[]): Promise<void> {
  const owners = new Set<string | undefined>();
  for (const layer of released) {
    const { kind, asset, owner, cue, mix, weight, mode, fade, mask, loop, speed } = layer;
    const json = { weight, mode, fade, mask, loop, speed };
    if (!owner) await call(layerApi(kind).$put, { param: { performer, name: asset }, json });
    else {
      if (!owners.has(owner) && mix) await call(layerApi("mix").$put, { param: { performer, name: mix } });
      if (!owners.has(owner) && cue) await call(cueApi.on.$post, { param: { name: cue } });
      owners.add(owner);
      await changeLayer(layer, json, layerInput(layer, performer));
    }
  }
  const keys = released.map(keyOf);
  for (const layer of (await call(performerApi.layers.$get, { param: { performer } })).layers) {
    if (owners.has(layer.owner) && !keys.includes(keyOf(layer)))
      await releaseLayer(layer, layerInput(layer, performer));
  }
}

const offerReleaseUndo = defineUndo<{ performer: string; released: ActiveLayer[] }>("layers", {
  target: ({ performer }) => `the layer stack of ${performer}`,
  isUnchanged: async ({ performer }) =>
    (await call(performerApi.layers.$get, { param: { performer } })).layers.length === 0,
  revert: ({ performer, released }) => restore(performer, released),
});

async function releaseAll(): Promise<void> {
  const { param } = ownInput();
  // A held or timed cue, or a clip that plays once, was going to end anyway.
  const lasting = layers.value.filter(
    (layer) => hasFile(layer) && layer.loop !== false && (!layer.cue || findCue(layer.cue)?.behaviour === "toggle"),
  );
  await inOrder(() => call(performerApi.layers.$delete, { param }));
  offerReleaseUndo("Released every layer", { ...param, released: lasting });
}

function ownerOf({ cue, mix }: ActiveLayer): string {
  if (cue !== undefined) return `Cue: ${cue}`;
  return mix === undefined ? "By hand" : `Mix: ${findEntry("mix", mix)?.label ?? mix}`;
}

function LayerRow({ layer }: { layer: ActiveLayer }): VNode {
  const entry = findEntry(layer.kind, layer.asset);
  const label = entry?.label ?? layer.asset;
  const owner = ownerOf(layer);
  const isClip = layer.kind === "clip";
  const change = (options: Partial<LayerOptions & ClipOptions>): Promise<unknown> => changeLayer(layer, options);
  return (
    <li class={`layer ${layer.covered || layer.missing ? "covered" : ""}`} aria-label={`${label}, ${owner}`}>
      <span class="row layer-name">
        <Thumbnail content={entry?.content} />
        <TwoLines
          title={label}
          detail={[layer.missing && "File missing", owner, layer.covered && "covered"].filter(Boolean).join(" · ")}
        />
      </span>
      <Slider bare label="Weight" initial={1} value={layer.weight} onChange={(weight) => change({ weight })} />
      <ModeChoice layer={layer} onChange={change} />
      <DialogButton
        label={isClip ? "Loop, speed and mask" : "Mask"}
        look="mask-button"
        dialog={(close) => (
          <Dialog title={isClip ? label : `Mask of ${label}`} look="aside low" onClose={close}>
            {isClip && (
              <>
                <LoopChoice layer={layer} onChange={change} />
                <SpeedSlider layer={layer} onChange={change} />
              </>
            )}
            <MaskChoice layer={layer} onChange={change} />
          </Dialog>
        )}
      >
        <span class="clipped">
          {isClip && (layer.loop ? "Loop · " : "Once · ")}
          {layer.mask?.map(labelOfPart).join(", ") ?? "No mask"}
        </span>
      </DialogButton>
      <NumberInput label="Fade" unit="s fade" value={layer.fade} onChange={(fade) => change({ fade })} />
      <Button icon={X} label={`Release ${label}`} look="ghost small" onClick={() => releaseLayer(layer)} />
    </li>
  );
}

export function LayerDock(): VNode {
  if (layers.value.length === 0) {
    return (
      <Dock
        title="Layers"
        actions={<span class="muted grow">Click a face, a pose or a clip to lay it over the performance.</span>}
      />
    );
  }
  const actions = (
    <>
      <span class="tag accent">On air</span>
      <small class="clipped grow">
        {layers.value.length > 1 && <span class="wide-only">Each lies over those before it.</span>}
      </small>
      <DialogButton
        icon={Save}
        look="ghost small"
        disabled={!shownLayers().some(fitsMix)}
        dialog={(close) => (
          <Dialog title="Save these layers as a mix" onClose={close}>
            <AddForm
              label="Name of the mix"
              placeholder="Name"
              action="Save"
              onSubmit={(name) => saveMix(name).then(close)}
            />
          </Dialog>
        )}
      >
        Save as mix
      </DialogButton>
      <Button look="ghost small" onClick={releaseAll}>
        Release all
      </Button>
    </>
  );
  return (
    <Dock title="Layers" actions={actions}>
      <ol class="layers">
        {layers.value.map((layer) => (
          <LayerRow key={keyOf(layer)} layer={layer} />
        ))}
      </ol>
    </Dock>
  );
}
