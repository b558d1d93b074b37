import type { FaceSteps, PerformerStatus } from "@mien/api";
import {
  createFrame,
  type FaceUnit,
  type Frame,
  faceToWeights,
  listFirst,
  type Problem,
  quote,
  roundExtras,
  UNIT,
  UserError,
} from "@mien/core";
import { type SourceEvent, SourceTable } from "@mien/events";
import type { IngestEvent, SourceRegistry } from "@mien/ingest";
import { type Drivers, mirrorCalibration, type PerformedFrame } from "@mien/pipeline";
import {
  calibrationOf,
  type FaceCalibration,
  type KnownSource,
  type PerformerSettings,
  rememberSource,
  type SavedLayer,
  type Settings,
} from "@mien/settings";
import { describeAvatar, type LoadedAvatar } from "../avatars/load-avatar.ts";
import { ActiveLayers } from "../layers/active-layers.ts";
import type { Libraries } from "../library/library.ts";
import { PerformerExpressions } from "../library/performer-expressions.ts";
import type { Notifier } from "../notifier.ts";
import type { NewEvent, Show } from "../show.ts";
import type { Player } from "../takes/player.ts";
import { type SettingsStore, sameJson } from "../workspace/settings-store.ts";
import { type BodyProgress, Capture, type FaceProgress } from "./capture.ts";

/** Over a second at 120 Hz. */
const FRAMES_KEPT = 128;
/** A unit counts as used from here, well above what a face at rest gives. */
const USED = 0.5;
const UNITS_NAMED = 4;

export interface PerformerServices {
  settings: SettingsStore;
  show: Show;
  notifier: Notifier;
  libraries: Libraries;
  sources: SourceRegistry;
  builtInAvatar: LoadedAvatar;
}

/** All that the server holds for one performer. Its changes go out to the show and the settings, and never come back. */
export class Performer {
  readonly layers: ActiveLayers;
  readonly faceCapture: Capture<FaceProgress>;
  readonly bodyCapture: Capture<BodyProgress>;
  readonly assets: Omit<Libraries, "expressions"> & { expressions: PerformerExpressions };
  readonly #services: PerformerServices;
  readonly #recent: Frame[] = [];
  readonly #usedUnits = new Set<FaceUnit>();
  /** Whether each source that has been heard had its sides swapped. */
  readonly #swaps = new SourceTable<boolean>();
  #avatar: LoadedAvatar;
  #settings: PerformerSettings;
  #frameCount = 0;
  #player: Player | null = null;
  #hasEnded = false;

  constructor(
    readonly name: string,
    settings: PerformerSettings,
    services: PerformerServices,
  ) {
    this.#services = services;
    this.#settings = settings;
    this.#avatar = services.builtInAvatar;
    const { libraries } = services;
    this.assets = { ...libraries, expressions: new PerformerExpressions(libraries.expressions, () => this.#avatar) };
    this.faceCapture = new Capture(quote(name));
    this.bodyCapture = new Capture(`The body of ${quote(name)}`);
    this.layers = new ActiveLayers(name, {
      ...services,
      libraries: this.assets,
      log: this.log,
      save: (layers) => this.#saveLayers(layers),
    });
    this.log({ type: "settings", performer: name, settings });
  }

  get settings(): PerformerSettings {
    return this.#settings;
  }

  get avatar(): LoadedAvatar {
    return this.#avatar;
  }

  /** A layer that has been waiting for an expression of this avatar shows now. */
  set avatar(avatar: LoadedAvatar) {
    const isNew = avatar.report !== this.#avatar.report;
    this.#avatar = avatar;
    if (isNew) this.layers.reload().catch(this.#services.notifier.fail);
  }

  get drivers(): Drivers {
    return this.#services.show.latest(this.name)?.drivers ?? {};
  }

  /** The calibration that one of its sources uses for the face. */
  faceCalibration(source: Pick<SourceEvent, "source" | "kind">, { face } = this.#settings): FaceCalibration | null {
    return calibrationOf(face, source, (other) => this.#swaps.has(other));
  }

  get player(): Player | null {
    return this.#player;
  }

  /** Work that was under way when the performer ended must not bring it back into the show. */
  readonly log = (event: NewEvent, faceAt?: number): void => {
    if (!this.#hasEnded) this.#services.show.log(event, faceAt);
  };

  /** Changes the performer's settings, and saves them. */
  update(edit: (draft: PerformerSettings) => void): void {
    this.adopt(this.#save((draft) => edit(draft.performers[this.name])).performers[this.name]);
  }

  /** Takes settings that are saved already. */
  adopt(settings: PerformerSettings): void {
    if (sameJson(settings, this.#settings)) return;
    this.#settings = settings;
    this.log({ type: "settings", performer: this.name, settings });
  }

  /** Takes an event from one of the performer's sources. */
  receive(event: IngestEvent): void {
    this.log(event);
    if (event.type !== "source") return;
    const wasSwapped = this.#swaps.get(event.source) ?? event.swapSides;
    this.#swaps.set(event.source, event.swapSides);
    if (wasSwapped === event.swapSides || !this.faceCalibration(event)) return;
    // A calibration is measured after its source's side swap.
    this.update((draft) => {
      const calibration = this.faceCalibration(event, draft);
      if (calibration) Object.assign(calibration, mirrorCalibration(calibration));
    });
  }

  noteFrame(frame: PerformedFrame): void {
    if (!frame.waiting) this.#recent[this.#frameCount++ % FRAMES_KEPT] = frame;
    for (const unit of this.avatar.report.missingUnits) if (frame.face[UNIT[unit]] >= USED) this.#usedUnits.add(unit);
  }

  /** Oldest first. A snapshot of this moment is averaged from them. */
  recentFrames(): Frame[] {
    return this.#recent.toSorted((a, b) => a.t - b.t);
  }

  /** Plays a take in place of the one that is playing. With null, the performer is live again. */
  async play(player: Player | null): Promise<void> {
    const replaced = this.#player;
    this.#player = player;
    if (replaced && !player) this.log({ type: "playback", performer: this.name, frame: null, live: [] });
    await replaced?.stop();
  }

  status(): PerformerStatus {
    const frame = this.#services.show.latest(this.name);
    return {
      name: this.name,
      tracking: (frame ?? createFrame()).tracking,
      drivers: this.drivers,
      ...this.layers.status(),
      avatar: describeAvatar(this.avatar),
      face: faceSteps(frame, faceToWeights),
      extras: roundExtras(frame?.extras) ?? {},
      diagnosis: this.#diagnose(),
    };
  }

  /** Stops all that is under way, as when the server stops. */
  close(): Promise<void> {
    this.faceCapture.cancel();
    this.bodyCapture.cancel();
    return this.play(null);
  }

  /** Takes the performer out of the show, and out of all the settings. */
  end(): void {
    const { sources, notifier, show } = this.#services;
    const own = sources.list().filter(({ performer }) => performer === this.name);
    const connected = own.filter(({ link }) => link !== "closed");
    for (const source of own) sources.restart(source);
    this.#save((draft) => {
      delete draft.performers[this.name];
      draft.layers = draft.layers.filter(({ performer }) => performer !== this.name);
      // Otherwise a source's next frame would bring back the performer that the user has just removed.
      for (const { id } of connected) rememberSource(draft.sources, id, { removedPerformer: this.name });
      for (const known of draft.sources.known) if (known.performer === this.name) known.removedPerformer = this.name;
    });
    this.#hasEnded = true;
    this.close().catch(notifier.fail);
    show.log({ type: "leave", performer: this.name });
  }

  /** Lets in again the sources that were shut out when a performer of this name was removed. */
  takeSourcesBack(): void {
    const isOwn = ({ removedPerformer }: KnownSource): boolean => removedPerformer === this.name;
    if (!this.#services.settings.current.sources.known.some(isOwn)) return;
    this.#save(({ sources }) => {
      for (const known of sources.known.filter(isOwn)) known.removedPerformer = undefined;
    });
  }

  #save(edit: (draft: Settings) => void): Settings {
    if (!this.#hasEnded) return this.#services.settings.update(edit);
    throw new UserError("PERFORMER_NOT_FOUND", `The performer ${quote(this.name)} has been removed.`, {
      hint: "Nothing was changed.",
    });
  }

  /** The other performers' layers keep their places, so that the file changes no more than it must. */
  #saveLayers(layers: SavedLayer[]): void {
    const unplaced = [...layers];
    this.#save((draft) => {
      draft.layers = draft.layers.flatMap((layer) => (layer.performer === this.name ? unplaced.splice(0, 1) : layer));
      draft.layers.push(...unplaced);
    });
  }

  #diagnose(): Problem | null {
    const { missingUnits, usesStandIns } = this.avatar.report;
    const lacking = missingUnits.filter((unit) => this.#usedUnits.has(unit));
    if (lacking.length === 0 || usesStandIns) return null;
    return {
      code: "AVATAR_LACKS_UNIT",
      message: `${this.name} moves ${listFirst(lacking, UNITS_NAMED)}, which ${this.avatar.name} cannot show.`,
      hint: `If the avatar has such shapes under other names, pick them with "Mend the mapping" in the studio's Stage panel.`,
    };
  }
}

export function faceSteps<Face>(
  frame: PerformedFrame | undefined,
  convert: (face: Float32Array) => Face,
): FaceSteps<Face> {
  const optional = (face: Float32Array | null | undefined): Face | null => (face ? convert(face) : null);
  return {
    source: optional(frame?.source),
    calibrated: optional(frame?.calibrated),
    smoothed: optional(frame?.smoothed),
    final: convert((frame ?? createFrame()).face),
  };
}
