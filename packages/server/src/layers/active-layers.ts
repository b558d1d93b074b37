import type { ActiveLayer, ActiveLayerList } from "@mien/api";
import { MAX_EXTRAS, UserError } from "@mien/core";
import { type Layer, layerKey } from "@mien/events";
import { DEFAULT_LAYER_OPTIONS, type LayerOptions, MAX_LAYERS, type SavedLayer } from "@mien/settings";
import pLimit from "p-limit";
import { ClipClocks } from "../clips/clip-clocks.ts";
import type { Assets } from "../library/library.ts";
import { libraryName } from "../library/library.ts";
import type { Notifier } from "../notifier.ts";
import { toProblem } from "../notifier.ts";
import type { NewEvent } from "../show.ts";
import { sameJson } from "../workspace/settings-store.ts";
import type { LayerRequest } from "./load-layer.ts";
import { identityOf, loadLayer, requireMask } from "./load-layer.ts";

interface Applied {
  request: LayerRequest;
  layer: Layer;
  /** Its file has not been readable since it came on. */
  missing?: true;
}

/** How a change is logged. */
interface Timing {
  /** In place of each layer's own. */
  fade?: number | null;
  /** When the face arrived, if a trigger asked for the change. */
  faceAt?: number;
}

interface LayerServices {
  libraries: Assets;
  notifier: Notifier;
  log(event: NewEvent, faceAt?: number): void;
  save(lasting: SavedLayer[]): void;
}

/**
 * One performer's layers that are on. Reads their files, logs them with their values, and saves those that last.
 * Of several owners' layers of one expression or pose, the highest covers the others, which wait at weight 0: a smile
 * that was asked for twice is still one smile.
 */
export class ActiveLayers {
  /** By `layerKey`, the lowest first. */
  readonly #applied = new Map<string, Applied>();
  /** Reading a file takes a moment, and a release must not overtake the press before it. */
  readonly #inTurn = pLimit(1);
  readonly #clips = new ClipClocks((key) => {
    this.release((layer) => layerKey(identityOf(layer)) === key, 0).catch(this.services.notifier.fail);
  });

  constructor(
    private readonly performer: string,
    private readonly services: LayerServices,
  ) {}

  /** The lowest first. */
  list(): ActiveLayer[] {
    return this.#all().map((applied) => this.#describe(applied));
  }

  status(): ActiveLayerList {
    const layers = this.list();
    return { layers, mixes: [...new Set(layers.flatMap(({ mix }) => mix ?? []))] };
  }

  /** Brings back the layers that were on when the server last stopped. */
  restore(saved: SavedLayer[]): Promise<void> {
    return this.#inTurn(() => this.#match(saved, { fade: 0 }));
  }

  /** Follows the user's edit of the list in the settings. */
  adopt(saved: SavedLayer[]): Promise<void> {
    return this.#inTurn(async () => {
      await this.#match(saved, {});
      // A change that was ahead in the queue has been saved over the edit.
      this.#save();
    });
  }

  /**
   * Turns on one owner's layers. Those that cannot be read wait for their files, unless that is all of them. Those that
   * are on keep their places, unless one is covered and `raise` is set. Requests that must first be read from a file come
   * as a function, to keep their turn.
   */
  apply(
    requests: LayerRequest[] | (() => Promise<LayerRequest[]>),
    { raise = true, faceAt }: { raise?: boolean; faceAt?: number } = {},
  ): Promise<void> {
    return this.#inTurn(async () => {
      const loaded = await this.#loadSome(Array.isArray(requests) ? requests : await requests());
      const replaced = this.#replacedBy(loaded);
      const present = loaded.flatMap(({ layer }) => this.#applied.get(layerKey(layer)) ?? []);
      requireRoom([...this.#all().filter((applied) => !replaced.includes(applied)), ...loaded]);
      const onTop = raise && present.some((applied) => this.#isCovered(applied));
      for (const applied of replaced) this.#remove(applied, { faceAt });
      this.#putInOrder(loaded, onTop, { faceAt });
      this.#saveIfLasting([...replaced, ...present, ...loaded]);
    });
  }

  /** Changes each layer for which `optionsFor` gives options. It keeps its other options, its place and its owner. */
  change(optionsFor: (layer: ActiveLayer) => Partial<LayerOptions> | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const changed = await Promise.all(
        this.#all().flatMap((applied) => {
          const options = optionsFor(this.#describe(applied));
          if (!options) return [];
          const request = { ...applied.request, ...options };
          requireMask(request);
          // With its file gone, it keeps the values that it has.
          return this.#load(request).catch(() => ({ ...applied, request, layer: { ...applied.layer, ...options } }));
        }),
      );
      for (const applied of changed) this.#put(applied);
      this.#saveIfLasting(changed);
    });
  }

  /** Gives layers a new name for their file or their mix. They keep their places, and look the same throughout. */
  rename(namesFor: (layer: ActiveLayer) => { asset: string } | { mix: string } | undefined): Promise<void> {
    return this.#inTurn(async () => {
      // A clip that was added anew would start again.
      const present = this.#all().filter(({ layer }) => layer.kind !== "clip");
      const renamed = present.filter((applied) => namesFor(this.#describe(applied)));
      const wanted = present.map((applied) => {
        if (!renamed.includes(applied)) return applied;
        const request = { ...applied.request, ...namesFor(this.#describe(applied)) };
        return { ...applied, request, layer: { ...applied.layer, ...identityOf(request) } };
      });
      for (const applied of renamed) this.#remove(applied, { fade: 0 });
      this.#putInOrder(wanted, false, { fade: 0 });
      this.#saveIfLasting(renamed);
    });
  }

  /** A null fade is each layer's own. */
  release(isMeant: (layer: ActiveLayer) => boolean, fade: number | null, faceAt?: number): Promise<void> {
    return this.#inTurn(async () => {
      const released = this.#all().filter((applied) => isMeant(this.#describe(applied)));
      for (const applied of released) this.#remove(applied, { fade, faceAt });
      this.#saveIfLasting(released);
    });
  }

  /** A layer whose file is gone or half saved keeps its values: a show must not change by accident. */
  reload(): Promise<void> {
    return this.#inTurn(async () => {
      for (const applied of this.#all()) {
        // A clip plays on as it began.
        if (applied.layer.kind === "clip") continue;
        const fresh = await this.#load(applied.request).catch(() => applied);
        if (!sameJson({ ...fresh.layer, fade: 0 }, { ...applied.layer, fade: 0 })) this.#put(fresh);
      }
    });
  }

  /** Makes the lasting layers these. */
  async #match(saved: SavedLayer[], entrance: Partial<LayerOptions>): Promise<void> {
    const wanted: Applied[] = [];
    for (const request of saved.map((layer) => ({ ...layer, lasting: true }))) {
      const present = this.#applied.get(layerKey(identityOf(request)));
      if (present?.request.lasting && sameJson(optionsOf(present.request), optionsOf(request))) wanted.push(present);
      else {
        const loaded = await this.#load(request).catch((error) => this.#placeholder(request, error));
        wanted.push({ ...loaded, layer: { ...loaded.layer, ...entrance } });
      }
    }
    const keys = new Set(wanted.map(({ layer }) => layerKey(layer)));
    for (const [key, applied] of this.#applied) if (isSaved(applied.request) && !keys.has(key)) this.#remove(applied);
    this.#putInOrder(wanted, false);
  }

  async #loadSome(requests: LayerRequest[]): Promise<Applied[]> {
    for (const request of requests) requireMask(request);
    const results = await Promise.allSettled(requests.map((request) => this.#load(request)));
    if (results.every((result) => result.status === "rejected")) throw results[0].reason;
    return results.map((result, place) =>
      result.status === "fulfilled" ? result.value : this.#placeholder(requests[place], result.reason),
    );
  }

  /** Keeps the place of a layer whose file cannot be read, and does nothing until a reload finds it mended. */
  #placeholder(request: LayerRequest, error: unknown): Applied {
    // A held cue is renewed all the time.
    if (!this.#applied.get(layerKey(identityOf(request)))?.missing) {
      this.services.notifier.notify("warning", {
        ...toProblem(error),
        hint: "Its layer is on, and shows nothing until the file is mended. Release the layer to be rid of it.",
      });
    }
    const empty =
      request.kind === "pose" ? { kind: "pose" as const, pose: { joints: {} } } : { kind: "face" as const, units: {} };
    return { request, layer: { ...DEFAULT_LAYER_OPTIONS, ...identityOf(request), ...empty }, missing: true };
  }

  /** What ends as these come: their cue's or mix's other layers, and for a mix, each mix that it would hide whole. */
  #replacedBy(loaded: Applied[]): Applied[] {
    const [{ request, layer }] = loaded;
    if (layer.owner === undefined) return [];
    const names = new Set(loaded.map((applied) => applied.layer.name));
    const uncovered = this.#all().filter((applied) => !names.has(applied.layer.name));
    const isHidden = (mix: string | undefined): boolean =>
      request.mix !== undefined && mix !== undefined && !uncovered.some((applied) => applied.request.mix === mix);
    return this.#all().filter((applied) =>
      applied.layer.owner === layer.owner ? uncovered.includes(applied) : isHidden(applied.request.mix),
    );
  }

  /** The show can only add a layer on top, so from the first that is new or out of order, each is added anew. */
  #putInOrder(wanted: Applied[], onTop: boolean, { fade, faceAt }: Timing = {}): void {
    const keys = [...this.#applied.keys()];
    let lastPlace = onTop ? Infinity : -1;
    for (const [key, applied] of new Map(wanted.map((each) => [layerKey(each.layer), each]))) {
      const present = this.#applied.get(key);
      const place = keys.indexOf(key);
      lastPlace = place > lastPlace ? place : Infinity;
      if (present && lastPlace === Infinity) this.#remove(present, { fade: fade ?? applied.layer.fade, faceAt });
      if (this.#applied.get(key) !== applied) this.#put(applied, { fade, faceAt });
    }
  }

  #put(applied: Applied, { fade, faceAt }: Timing = {}): void {
    const seconds = fade ?? applied.layer.fade;
    const shown = this.#shown(applied.layer.name);
    const isNew = !this.#applied.has(layerKey(applied.layer));
    this.#applied.set(layerKey(applied.layer), applied);
    if (isNew && shown) this.#log(shown, seconds, faceAt);
    this.#log(applied, seconds, faceAt);
  }

  #remove(applied: Applied, { fade, faceAt }: Timing = {}): void {
    const seconds = fade ?? applied.request.fade;
    const wasShown = !this.#isCovered(applied);
    this.#applied.delete(layerKey(applied.layer));
    this.services.log(
      this.#clips.follow({ type: "release", performer: this.performer, ...identityOf(applied.request), fade: seconds }),
      faceAt,
    );
    const shown = this.#shown(applied.layer.name);
    if (wasShown && shown) this.#log(shown, seconds, faceAt);
  }

  #log(applied: Applied, fade: number, faceAt?: number): void {
    const weight = this.#isCovered(applied) ? 0 : applied.layer.weight;
    this.services.log(
      this.#clips.follow({ type: "layer", performer: this.performer, layer: { ...applied.layer, weight, fade } }),
      faceAt,
    );
  }

  async #load(request: LayerRequest): Promise<Applied> {
    const playing = this.#applied.get(layerKey(identityOf(request)))?.layer;
    const clip = playing?.kind === "clip" ? playing.clip : undefined;
    return { request, layer: await loadLayer(this.services.libraries, request, clip) };
  }

  #all(): Applied[] {
    return [...this.#applied.values()];
  }

  #shown(name: string): Applied | undefined {
    return this.#all().findLast(({ layer }) => layer.name === name);
  }

  #isCovered(applied: Applied): boolean {
    return this.#shown(applied.layer.name) !== applied;
  }

  #describe(applied: Applied): ActiveLayer {
    return {
      ...optionsOf(applied.request),
      owner: applied.layer.owner,
      covered: this.#isCovered(applied) || undefined,
      missing: applied.missing,
    };
  }

  #saveIfLasting(touched: Applied[]): void {
    if (touched.some(({ request }) => request.lasting)) this.#save();
  }

  #save(): void {
    const lasting = this.#all().filter(({ request }) => isSaved(request));
    this.services.save(lasting.map(({ request }) => ({ performer: this.performer, ...optionsOf(request) })));
  }
}

/** A clip that plays once would be long over after a restart. */
function isSaved({ lasting, kind, loop }: LayerRequest): boolean {
  return !!lasting && (kind !== "clip" || !!loop);
}

function optionsOf({
  kind,
  asset,
  weight,
  mode,
  fade,
  mask,
  cue,
  mix,
  loop,
  speed,
}: LayerRequest): Omit<SavedLayer, "performer"> {
  return {
    kind,
    asset: libraryName(asset),
    weight,
    mode,
    fade,
    mask,
    cue,
    mix,
    ...(kind === "clip" && { loop: loop ?? false, speed: speed ?? 1 }),
  };
}

/** Of two entries for one layer, the later counts. */
function requireRoom(stack: Applied[]): void {
  const layers = [...new Map(stack.map(({ layer }) => [layerKey(layer), layer])).values()];
  const extras = new Set(layers.flatMap((layer) => (layer.kind === "face" ? Object.keys(layer.extras ?? {}) : [])));
  const hint = "Release some layers first.";
  if (layers.length > MAX_LAYERS)
    throw new UserError("TOO_MANY_LAYERS", `A performer can have ${MAX_LAYERS} layers on.`, { hint });
  if (extras.size > MAX_EXTRAS) {
    throw new UserError(
      "TOO_MANY_EXTRAS",
      `The layers would name ${extras.size} extras, and a performer can have ${MAX_EXTRAS}.`,
      { hint },
    );
  }
}
