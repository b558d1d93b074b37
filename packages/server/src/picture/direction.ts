import type { StageStatus } from "@mien/api";
import { quote, UserError } from "@mien/core";
import {
  type Cue,
  filesOf,
  isFraming,
  picturePath,
  propPath,
  type StageSettings,
  type StageState,
  shotNameOf,
  stageStateOf,
  withDirection,
  withFiles,
  withShot,
} from "@mien/settings";
import pLimit from "p-limit";
import { filter, merge, type Observable, ReplaySubject } from "rxjs";
import type { StageServices } from "../avatars/stage.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import { sameJson } from "../workspace/settings-store.ts";
import { StageFiles } from "./stage-files.ts";

export type StageCue = Cue & { kind: "shot" | "prop" };

export const isStageCue = (cue: Cue): cue is StageCue => cue.kind === "shot" || cue.kind === "prop";

/** A take on air, at the moment that it has reached. */
interface TakeOnAir {
  state: StageState;
  track: string;
  performer: string;
}

/**
 * Works out the stage's state from the settings, the cues that are held, and the takes on air. Of a take and the user,
 * whoever picked a shot last has the camera.
 */
export class Direction {
  readonly files: StageFiles;
  readonly #services: StageServices;
  readonly #shown = new ReplaySubject<StageState & Pick<StageSettings, "delay">>(1);
  readonly #inTurn = pLimit(1);
  /** The cues that are on for a while, oldest first. One that stays on is a change of the settings instead. */
  readonly #held = new Map<string, StageCue>();
  readonly #takes = new Map<object, TakeOnAir>();
  #state: StageState;
  #logged: StageState | null = null;
  #ownShot: string;
  #previousFraming: string | null = null;
  #takeHasCamera = false;
  /** What a cue or a request gave in place of the setting, for the move to the present shot. */
  #glide: number | undefined;
  #faceAt: number | undefined;
  #published: Promise<void> = Promise.resolve();

  /** What viewers get, with its files as addresses. Emits now, and on every change. */
  readonly shown: Observable<StageState & Pick<StageSettings, "delay">> = this.#shown;

  constructor(services: StageServices, worker: JobWorker) {
    const { workspace, notifier, settings } = services;
    this.#services = services;
    this.files = new StageFiles(workspace, notifier, worker);
    this.#state = stageStateOf(settings.current.stage);
    this.#ownShot = settings.current.stage.framing;
    merge(
      settings.select(({ stage, performers }) => [stage, Object.keys(performers)]),
      notifier.changes.pipe(filter((topic) => topic === "props" || topic === "backgrounds")),
    ).subscribe(() => this.#update());
  }

  /** Resolves once viewers have been sent every change so far. */
  get published(): Promise<void> {
    return this.#published;
  }

  status(): StageStatus {
    return {
      shot: shotNameOf(this.#state),
      props: this.#state.props.map(({ name }) => name),
      problems: Object.fromEntries(this.files.problems),
    };
  }

  has({ kind, asset }: Pick<StageCue, "kind" | "asset">): boolean {
    const { shots, props } = this.#settings;
    return kind === "shot" ? isFraming(asset) || Object.hasOwn(shots, asset) : Object.hasOwn(props, asset);
  }

  require({ kind, asset }: Pick<StageCue, "kind" | "asset">): void {
    if (this.has({ kind, asset })) return;
    throw new UserError(`${kind.toUpperCase()}_NOT_FOUND`, `There is no ${kind} ${quote(asset)}.`, {
      hint: `The Stage panel of the studio lists the ${kind}s.`,
    });
  }

  /** Goes to a preset or a saved shot, and stays there. */
  showShot(name: string, glide?: number): Promise<void> {
    this.require({ kind: "shot", asset: name });
    const { framing } = this.#settings;
    if (name !== framing) this.#previousFraming = framing;
    return this.#moveCamera(glide, () => {
      for (const [cue, { kind }] of this.#held) if (kind === "shot") this.#held.delete(cue);
      this.#services.settings.update(({ stage }) => {
        stage.framing = name;
      });
    });
  }

  isOn(name: string, { kind, asset, behaviour }: StageCue): boolean {
    const { framing, props } = this.#settings;
    const isSet = kind === "shot" ? framing === asset : Object.hasOwn(props, asset) && props[asset].shown;
    return this.#held.has(name) || (behaviour === "toggle" && isSet);
  }

  turnOn(name: string, cue: StageCue, isLasting: boolean): Promise<void> {
    this.require(cue);
    if (isLasting) {
      this.#held.delete(name);
      return cue.kind === "shot" ? this.showShot(cue.asset, cue.fade) : this.#showProp(cue.asset, true);
    }
    // Pages renew a held cue all the time.
    if (this.#held.has(name)) return this.#published;
    return this.#changeHeld(cue, () => this.#held.set(name, cue));
  }

  /** A shot gives way to the one before it. */
  turnOff(name: string, cue: StageCue): Promise<void> {
    if (this.#held.has(name) || !this.isOn(name, cue)) return this.release(name);
    if (cue.kind === "prop") return this.#showProp(cue.asset, false);
    const previous = this.#previousFraming;
    const canReturn = previous && previous !== cue.asset && this.has({ kind: "shot", asset: previous });
    return this.showShot(canReturn ? previous : stageStateOf(this.#settings).framing, cue.fade);
  }

  /** Ends a cue that is held, and leaves the settings as they are. */
  release(name: string): Promise<void> {
    const cue = this.#held.get(name);
    return cue ? this.#changeHeld(cue, () => this.#held.delete(name)) : this.#published;
  }

  /** Logs what `change` does before it returns as set off by the face that arrived at `faceAt`. */
  triggeredBy(faceAt: number | undefined, change: () => Promise<void>): Promise<void> {
    this.#faceAt = faceAt;
    try {
      return change();
    } finally {
      this.#faceAt = undefined;
    }
  }

  /** Says what a take that `player` has on air shows now, or with null that it has ended. */
  follow(player: object, take: TakeOnAir | null): void {
    const before = this.#takes.get(player)?.state;
    if (take?.state === before) return;
    if (take) this.#takes.set(player, take);
    else this.#takes.delete(player);
    if (take && (!before || shotNameOf(before) !== shotNameOf(take.state))) this.#takeHasCamera = true;
    this.#update();
  }

  get #settings(): StageSettings {
    return this.#services.settings.current.stage;
  }

  #showProp(name: string, shown: boolean): Promise<void> {
    this.#services.settings.update(({ stage }) => {
      stage.props[name].shown = shown;
    });
    return this.#published;
  }

  #changeHeld({ kind, fade }: StageCue, change: () => void): Promise<void> {
    if (kind === "shot") return this.#moveCamera(fade, change);
    change();
    return this.#update();
  }

  #moveCamera(glide: number | undefined, change: () => void): Promise<void> {
    this.#takeHasCamera = false;
    change();
    this.#ownShot = shotNameOf(this.#ownState());
    this.#glide = glide;
    return this.#update();
  }

  /** The state without any take. */
  #ownState(): StageState {
    const held = [...this.#held.values()];
    const { stage, performers } = this.#services.settings.current;
    const props = Object.entries(stage.props).flatMap(([name, prop]) => {
      const isCued = held.some(({ kind, asset }) => kind === "prop" && asset === name);
      return Object.hasOwn(performers, prop.performer) ? [[name, { ...prop, shown: prop.shown || isCued }]] : [];
    });
    const state = stageStateOf({ ...stage, props: Object.fromEntries(props) });
    return held.reduce((shown, { kind, asset }) => (kind === "shot" ? withShot(shown, asset) : shown), state);
  }

  /** Changes that come together go out as one, since this waits its turn before it looks. */
  #update(): Promise<void> {
    const faceAt = this.#faceAt;
    if (this.#inTurn.pendingCount === 0)
      this.#published = this.#inTurn(() => this.#publish(faceAt)).catch(this.#services.notifier.fail);
    return this.#published;
  }

  async #publish(faceAt: number | undefined): Promise<void> {
    const own = this.#ownState();
    if (shotNameOf(own) !== this.#ownShot) {
      this.#ownShot = shotNameOf(own);
      this.#takeHasCamera = false;
      this.#glide = undefined;
    }
    const camera = { framing: own.framing, shot: own.shot, glide: this.#glide ?? own.glide };
    let state = own;
    for (const take of this.#takes.values()) state = withDirection(state, take.state, take);
    if (this.#takes.size === 0 || !this.#takeHasCamera) state = { ...state, ...camera };

    const { delay, picture, props } = this.#settings;
    await this.files.show(filesOf(state));
    this.#state = state;
    this.#shown.next({ ...withFiles(state, (file) => this.files.addressOf(file)), delay });
    const logged = withFiles(state, (file) => this.files.copyOf(file));
    if (!sameJson(logged, this.#logged)) this.#services.show.log({ type: "stage", state: logged }, faceAt);
    this.#logged = logged;
    await this.files.keepCopies();
    const named = [
      ...(picture ? [picturePath(picture)] : []),
      ...Object.values(props).map(({ file }) => propPath(file)),
    ];
    void this.files.prepare([...new Set([...named, ...filesOf(state)])]);
  }
}
