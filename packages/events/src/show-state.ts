import type { LayerEvent, PerformanceEvent, PlaybackEvent, SettingsEvent, SourceEvent, StageEvent } from "./events.ts";
import { layerKey } from "./layers.ts";
import { SourceTable } from "./source-table.ts";

type LastingEvent = SettingsEvent | SourceEvent | LayerEvent | PlaybackEvent;

/** Folds a log down to the events that still hold, from which another run of the performance can start. */
export class ShowState {
  // A Map keeps a changed entry in its place, as the layer stack does.
  readonly #lasting = new Map<string, LastingEvent>();
  readonly #sources = new SourceTable<SourceEvent>();
  #stage: StageEvent[] = [];

  apply(event: PerformanceEvent): void {
    switch (event.type) {
      case "settings":
        this.#lasting.set(`settings\n${event.performer}`, event);
        break;
      case "stage":
        this.#stage = [event];
        break;
      case "source":
        this.#sources.set(event.source, event);
        break;
      case "face":
      case "body":
      case "hand":
        this.#sources.use(event.source);
        break;
      case "layer": {
        const key = `layer\n${event.performer}\n${layerKey(event.layer)}`;
        this.#lasting.set(key, withValues(event, this.#lasting.get(key)));
        break;
      }
      case "release":
        this.#lasting.delete(`layer\n${event.performer}\n${layerKey(event)}`);
        break;
      case "playback":
        if (event.frame) this.#lasting.set(`playback\n${event.performer}`, event);
        else this.#lasting.delete(`playback\n${event.performer}`);
        break;
      case "leave":
        for (const table of [this.#sources, this.#lasting]) {
          for (const [key, { performer }] of table) if (performer === event.performer) table.delete(key);
        }
        break;
    }
  }

  /** The lasting events with their own times, so that a fade that began before a new run carries on in it. */
  events(): (LastingEvent | StageEvent)[] {
    return [...this.#lasting.values(), ...this.#sources.values(), ...this.#stage];
  }
}

/** A change to a clip takes the place of the event that started it, and so must bring its values along. */
function withValues(event: LayerEvent, before: LastingEvent | undefined): LayerEvent {
  if (event.layer.kind !== "clip" || before?.type !== "layer" || before.layer.kind !== "clip") return event;
  return { ...event, layer: { clip: before.layer.clip, ...event.layer } };
}
