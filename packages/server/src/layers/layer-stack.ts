import { type FaceWeights, UserError } from "@mien/core";
import { type ActiveLayer, type Layer, type LayerOptions, MAX_LAYERS, type SavedLayer } from "@mien/protocol";
import pLimit from "p-limit";
import { toProblem } from "../bulletin.ts";
import type { ServerContext } from "../context.ts";
import { libraryName } from "../library/library.ts";
import { requirePerformer } from "../performers.ts";
import { layerName, loadLayer } from "./load-layer.ts";

export type LayerTarget = Pick<SavedLayer, "performer" | "kind" | "asset">;

export interface LayerRequest extends SavedLayer {
  /** Whether it comes back after a restart. */
  lasting: boolean;
  /** Values to use in place of a file's, for trying out an expression before it is saved. */
  units?: FaceWeights;
}

interface Applied {
  request: LayerRequest;
  layer: Layer;
}

const keyOf = (target: LayerTarget): string => `${target.performer}\n${layerName(target)}`;

/** The layers that are on. Reads their files, logs them with their values, and keeps them across restarts. */
export class LayerStack {
  readonly #context: ServerContext;
  readonly #applied = new Map<string, Applied>();
  /** Reading a file takes a moment, and a release must not overtake the press before it. */
  readonly #inTurn = pLimit(1);

  constructor(context: ServerContext) {
    this.#context = context;
    context.show.events.subscribe((event) => {
      if (event.type !== "leave") return;
      for (const [key, { request }] of this.#applied)
        if (request.performer === event.performer) this.#applied.delete(key);
      this.#remember();
    });
    context.bulletin.changes.subscribe((topic) => {
      if (topic === "expressions" || topic === "poses") this.#inTurn(() => this.#reload()).catch(context.bulletin.fail);
    });
  }

  /** Brings back the layers that were on when the server last stopped. */
  async restore(): Promise<void> {
    for (const saved of this.#context.settings.current.layers) {
      try {
        const request = { ...saved, lasting: true };
        this.#put({ request, layer: { ...(await this.#load(request)), fade: 0 } });
      } catch (error) {
        this.#context.bulletin.notify("warning", {
          ...toProblem(error),
          hint: "Its layer was on before, and is left off.",
        });
      }
    }
  }

  /** Applies all of them, or none if one cannot be. */
  apply(requests: LayerRequest[]): Promise<void> {
    return this.#inTurn(async () => {
      const loaded = await Promise.all(
        requests.map(async (request) => ({ request, layer: await this.#load(request) })),
      );
      for (const { performer } of requests) {
        const keys = new Set([...this.#applied.keys(), ...requests.map(keyOf)]);
        if ([...keys].filter((key) => key.startsWith(`${performer}\n`)).length <= MAX_LAYERS) continue;
        throw new UserError("TOO_MANY_LAYERS", `A performer can have ${MAX_LAYERS} layers on.`, {
          hint: "Release some first.",
        });
      }
      for (const applied of loaded) this.#put(applied);
      this.#remember();
    });
  }

  /** A null fade is each layer's own. Releasing what is off does nothing. */
  release(targets: LayerTarget[], fade: number | null): Promise<void> {
    return this.#inTurn(async () => {
      for (const target of targets) {
        const applied = this.#applied.get(keyOf(target));
        if (!applied) continue;
        this.#applied.delete(keyOf(target));
        this.#context.show.log({
          type: "release",
          performer: target.performer,
          name: layerName(target),
          fade: fade ?? applied.request.fade,
        });
      }
      this.#remember();
    });
  }

  /** The layers of a saved mix, each scaled by the weight. */
  async expandMix(
    performer: string,
    name: string,
    { weight, fade }: Pick<LayerOptions, "weight" | "fade">,
  ): Promise<SavedLayer[]> {
    const { content } = await this.#context.libraries.mixes.get(name);
    return content.layers.map((layer) => ({
      ...layer,
      performer,
      kind: "expression",
      weight: layer.weight * weight,
      fade,
    }));
  }

  /** In stack order. */
  list(performer: string): ActiveLayer[] {
    return [...this.#applied.values()]
      .filter(({ request }) => request.performer === performer)
      .map(({ request }) => describe(request));
  }

  async #load(request: LayerRequest): Promise<Layer> {
    requirePerformer(this.#context.settings, request.performer);
    return loadLayer(this.#context.libraries, request);
  }

  #put(applied: Applied): void {
    this.#applied.set(keyOf(applied.request), applied);
    this.#context.show.log({ type: "layer", performer: applied.request.performer, layer: applied.layer });
  }

  /** A layer whose file is gone or half saved keeps its values: a show must not change by accident. */
  async #reload(): Promise<void> {
    for (const { request, layer } of [...this.#applied.values()]) {
      const fresh = await this.#load(request).catch(() => layer);
      if (JSON.stringify({ ...fresh, fade: 0 }) !== JSON.stringify({ ...layer, fade: 0 }))
        this.#put({ request, layer: fresh });
    }
  }

  #remember(): void {
    const lasting = [...this.#applied.values()].filter(({ request }) => request.lasting);
    this.#context.settings.update((draft) => {
      draft.layers = lasting.map(({ request }) => ({ performer: request.performer, ...describe(request) }));
    });
  }
}

function describe({ kind, asset, weight, mode, fade, mask, cue }: LayerRequest): ActiveLayer {
  return { kind, asset: libraryName(asset), weight, mode, fade, mask, cue };
}
