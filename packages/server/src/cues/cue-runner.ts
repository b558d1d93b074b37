import type { CueAction, CueState } from "@mien/api";
import { quote, UserError } from "@mien/core";
import type { Cue } from "@mien/settings";
import pLimit from "p-limit";
import type { ServerContext } from "../context.ts";
import type { LayerRequest } from "../layers/load-layer.ts";
import { expandMix } from "../layers/load-layer.ts";
import { libraryName } from "../library/library.ts";
import { isStageCue } from "../picture/direction.ts";
import { sameJson } from "../workspace/settings-store.ts";
import { CueProblems } from "./cue-problems.ts";

const MAX_WAITING = 1000;
const LAYER_OPTIONS = ["weight", "mode", "fade", "mask", "loop", "speed"] as const;

export const hasNewSubject = (before: Cue, after: Cue): boolean =>
  (["kind", "asset", "performer"] as const).some((key) => before[key] !== after[key]);

/** Fires the cues in the settings. A cue is on while its layers, its shot or its prop are, so it needs no state of its own. */
export class CueRunner {
  readonly problems: CueProblems;
  readonly #context: ServerContext;
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #inTurn = pLimit(1);

  constructor(context: ServerContext) {
    this.#context = context;
    this.problems = new CueProblems(context);
    context.settings.edits.subscribe(({ before, after }) => {
      for (const [name, cue] of Object.entries(before.cues)) {
        const edited = Object.hasOwn(after.cues, name) ? after.cues[name] : null;
        if (!sameJson(cue, edited)) this.redefine(name, cue, edited).catch(context.notifier.fail);
      }
    });
  }

  get(name: string): Cue {
    const { cues } = this.#context.settings.current;
    if (Object.hasOwn(cues, name)) return cues[name];
    throw new UserError("CUE_NOT_FOUND", `There is no cue ${quote(name)}.`, {
      hint: "It may have been renamed or deleted. The Cues panel of the studio lists them.",
    });
  }

  list(): CueState[] {
    const on = this.#cuesOn();
    return Object.entries(this.#context.settings.current.cues).map(([name, cue]) =>
      this.#stateOf(name, cue, on.has(name)),
    );
  }

  state(name: string): CueState {
    return this.#stateOf(name, this.get(name), this.#cuesOn().has(name));
  }

  /**
   * With `seconds` it goes off by itself, so a page that holds a cue can renew it and vanish without leaving it on.
   * A trigger gives the time when its face arrived.
   */
  fire(name: string, action: CueAction, seconds?: number, faceAt?: number): Promise<CueState> {
    if (this.#inTurn.pendingCount >= MAX_WAITING) {
      return Promise.reject(
        new UserError("CUES_BUSY", `${MAX_WAITING} cues are waiting already.`, { hint: "Fire them less often." }),
      );
    }
    return this.#inTurn(async () => {
      const cue = this.get(name);
      const wanted = wantedState(cue, action, this.state(name).on);
      if (wanted === true)
        await this.#turnOn(name, cue, seconds ?? (cue.behaviour === "timed" ? cue.duration : undefined), faceAt);
      if (wanted === false) await this.#turnOff(name, cue, faceAt);
      return this.state(name);
    });
  }

  /** Adds, changes or removes a cue. `save` runs once its layers have followed, and before any other press. */
  redefine(name: string, before: Cue | null, after: Cue | null, save: () => void = () => {}): Promise<void> {
    return this.#inTurn(async () => {
      if (!before || !after || hasNewSubject(before, after) || after.behaviour !== before.behaviour)
        await this.#release(name);
      else await this.#adjust(name, before, after);
      save();
    });
  }

  close(): void {
    this.problems.close();
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #stateOf(name: string, cue: Cue, on: boolean): CueState {
    const { behaviour, group, key } = cue;
    return { name, behaviour, group, key, on, problem: this.problems.of(name, cue) };
  }

  #cuesOn(): Set<string | undefined> {
    const { performers, settings, stage } = this.#context;
    const on = new Set(performers.list().flatMap(({ layers }) => layers.list().map(({ cue }) => cue)));
    for (const [name, cue] of Object.entries(settings.current.cues))
      if (isStageCue(cue) && stage.direction.isOn(name, cue)) on.add(name);
    return on;
  }

  async #layersOf(cue: Cue): Promise<LayerRequest[]> {
    const { kind, asset, weight, mode, fade, mask, loop, speed } = cue;
    if (kind === "shot" || kind === "prop") return [];
    return kind === "mix"
      ? expandMix(this.#context.libraries, asset, cue)
      : [{ kind, asset, weight, mode, fade, mask, ...(kind === "clip" && { loop, speed }) }];
  }

  /** Only the options that the cue has changed, so that what was changed in the stack stays. */
  async #adjust(name: string, before: Cue, after: Cue): Promise<void> {
    const changed = LAYER_OPTIONS.filter((key) => !sameJson(before[key], after[key]));
    if (changed.length === 0 || !this.#cuesOn().has(name)) return;
    const wanted = await this.#layersOf(after);
    await this.#context.performers.find(after.performer)?.layers.change(({ cue, kind, asset }) => {
      const layer = wanted.findLast((other) => other.kind === kind && libraryName(other.asset) === asset);
      return cue === name && layer ? Object.fromEntries(changed.map((key) => [key, layer[key]])) : undefined;
    });
  }

  async #turnOff(name: string, cue: Cue, faceAt?: number): Promise<void> {
    const { direction } = this.#context.stage;
    if (isStageCue(cue)) await direction.triggeredBy(faceAt, () => direction.turnOff(name, cue));
    await this.#release(name, faceAt);
  }

  /** Ends what the cue itself holds. A shot or a prop that it left in the settings stays. */
  async #release(name: string, faceAt?: number): Promise<void> {
    const { direction } = this.#context.stage;
    await direction.triggeredBy(faceAt, () => direction.release(name));
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
    await Promise.all(
      this.#context.performers.list().map(({ layers }) => layers.release(({ cue }) => cue === name, null, faceAt)),
    );
  }

  async #turnOn(name: string, cue: Cue, seconds: number | undefined, faceAt?: number): Promise<void> {
    const { direction } = this.#context.stage;
    const lasting = cue.behaviour === "toggle" && seconds === undefined;
    const requests = (await this.#layersOf(cue)).map((layer) => ({ ...layer, cue: name, lasting }));
    // Pages renew a held cue all the time, and two that hold one expression must not take turns on top.
    if (isStageCue(cue)) await direction.triggeredBy(faceAt, () => direction.turnOn(name, cue, lasting));
    else await this.#context.performers.get(cue.performer).layers.apply(requests, { raise: false, faceAt });

    clearTimeout(this.#timers.get(name));
    if (seconds !== undefined) {
      const expire = (): void =>
        void this.#inTurn(() => this.#release(name, faceAt)).catch(this.#context.notifier.fail);
      this.#timers.set(name, setTimeout(expire, 1000 * seconds));
    }
    for (const rival of this.list()) {
      if (rival.on && rival.name !== name && cue.group && rival.group === cue.group)
        await this.#turnOff(rival.name, this.get(rival.name), faceAt);
    }
  }
}

/** Null leaves it as it is. */
function wantedState({ behaviour }: Cue, action: CueAction, isOn: boolean): boolean | null {
  if (action === "release") return behaviour === "hold" ? false : null;
  if (action === "toggle" || (action === "press" && behaviour === "toggle")) return !isOn;
  return action !== "off";
}
