import { DEFAULT_PERFORMER, performerNameSchema, quote, UserError, validate } from "@mien/core";
import { findHardwareAddress, SourceRegistry } from "@mien/ingest";
import { defaultPerformerSettings, type SavedLayer, type Settings } from "@mien/settings";
import { Subject } from "rxjs";
import { now } from "../show.ts";
import { type SettingsEdit, sameJson } from "../workspace/settings-store.ts";
import { Performer, type PerformerServices } from "./performer.ts";

const layersOf = ({ layers }: Settings, name: string): SavedLayer[] =>
  layers.filter(({ performer }) => performer === name);

/** Everyone in the show. They are made from the settings at the start, and after that follow only the user's edits. */
export class Performers {
  /** Every sender. It is shared, since a sender may name any performer, or a new one. */
  readonly sources = new SourceRegistry({
    now,
    // Only a source that sends adds its performer.
    log: (event) =>
      (event.type === "end" || event.type === "prefer"
        ? this.find(event.performer)
        : this.ensure(event.performer)
      )?.receive(event),
    driversOf: (name) => this.find(name)?.drivers ?? {},
    findDevice: (address, onFound) =>
      findHardwareAddress(address)
        .then((device) => this.#isClosed || onFound(device))
        .catch(this.#services.notifier.fail),
    saveDevices: (devices) => this.#services.settings.update(({ sources }) => Object.assign(sources, { devices })),
  });
  /** Emits when someone has joined or left. */
  readonly changes = new Subject<void>();
  readonly #services: PerformerServices;
  readonly #all = new Map<string, Performer>();
  #isClosed = false;

  private constructor(services: Omit<PerformerServices, "sources">) {
    this.#services = { ...services, sources: this.sources };
  }

  static open(services: Omit<PerformerServices, "sources">): Performers {
    const { settings, notifier } = services;
    const performers = new Performers(services);
    for (const name of Object.keys(settings.current.performers)) performers.#add(name);
    settings.edits.subscribe((edit) => performers.#follow(edit));
    notifier.changes.subscribe((topic) => {
      if (topic !== "expressions" && topic !== "poses" && topic !== "clips") return;
      for (const { layers } of performers.list()) layers.reload().catch(notifier.fail);
    });
    return performers;
  }

  /** Brings back the layers that were on. The avatars must be worn by now, since a layer may be an avatar's own. */
  async restoreLayers(): Promise<void> {
    for (const { name, layers } of this.list()) await layers.restore(layersOf(this.#services.settings.current, name));
  }

  /** In the order of the settings. */
  list(): Performer[] {
    return Object.keys(this.#services.settings.current.performers).flatMap((name) => this.#all.get(name) ?? []);
  }

  find(name: string): Performer | undefined {
    return this.#all.get(name);
  }

  get(name: string): Performer {
    const performer = this.#all.get(name);
    if (performer) return performer;
    throw new UserError("PERFORMER_NOT_FOUND", `There is no performer ${quote(name)}.`, {
      hint: `The performers are: ${[...this.#all.keys()].join(", ")}.`,
    });
  }

  /** Adds a performer with default settings, unless it exists. Throws for a bad name or one performer too many. */
  ensure(name: string): Performer {
    const existing = this.#all.get(name);
    if (existing) return existing;
    validate(performerNameSchema, name, {
      code: "NAME_INVALID",
      subject: `The name ${quote(name)}`,
      hint: "Pick another.",
    });
    this.#services.settings.update(({ performers }) => {
      performers[name] = defaultPerformerSettings();
    });
    return this.#add(name);
  }

  getRemovable(name: string): Performer {
    if (name === DEFAULT_PERFORMER) {
      throw new UserError("PERFORMER_NEEDED", `The performer "${name}" cannot be removed.`, {
        hint: "Senders that name no performer drive it.",
      });
    }
    return this.get(name);
  }

  remove(name: string): void {
    this.getRemovable(name).end();
    this.#all.delete(name);
    this.changes.next();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.list().map((performer) => performer.close()));
  }

  #add(name: string): Performer {
    const performer = new Performer(name, this.#services.settings.current.performers[name], this.#services);
    this.#all.set(name, performer);
    performer.takeSourcesBack();
    this.changes.next();
    return performer;
  }

  #follow({ before, after }: SettingsEdit): void {
    for (const name of this.#all.keys()) if (!Object.hasOwn(after.performers, name)) this.remove(name);
    for (const [name, settings] of Object.entries(after.performers)) {
      const performer = this.#all.get(name) ?? this.#add(name);
      performer.adopt(settings);
      const layers = layersOf(after, name);
      if (!sameJson(layers, layersOf(before, name))) performer.layers.adopt(layers).catch(this.#services.notifier.fail);
    }
  }
}
