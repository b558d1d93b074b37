import { listFirst, type Problem, quote } from "@mien/core";
import type { Cue } from "@mien/settings";
import { filter, merge, type Subscription } from "rxjs";
import type { ServerContext } from "../context.ts";
import { libraryName } from "../library/library.ts";
import { findMissing, partsOf } from "../library/references.ts";

const NAMED = 4;

/** Knows which cues will not do what their buttons promise. Its words hold no path, since the cue token reads them. */
export class CueProblems {
  /** Resolves once every change so far has been looked at. */
  settled: Promise<void> = Promise.resolve();
  #missing = new Map<string, Problem | undefined>();
  #isDue = false;
  readonly #watching: Subscription;

  constructor(private readonly context: ServerContext) {
    const { settings, notifier } = context;
    const subjects = settings.select(({ cues, performers, stage }) => [
      Object.keys(stage.shots),
      Object.keys(stage.props),
      Object.entries(cues).map(([name, { kind, asset, performer }]) => [name, kind, asset, performer]),
      Object.keys(performers),
    ]);
    const files = notifier.changes.pipe(filter((topic) => topic !== "takes" && topic !== "links"));
    this.#watching = merge(subjects, files).subscribe(() => {
      if (this.#isDue) return;
      this.#isDue = true;
      this.settled = this.settled.then(() => this.#check()).catch(notifier.fail);
    });
  }

  of(name: string, cue: Cue): Problem | undefined {
    return this.#missing.get(name) ?? this.#sharedKey(name, cue);
  }

  close(): void {
    this.#watching.unsubscribe();
  }

  async #check(): Promise<void> {
    this.#isDue = false;
    const found = new Map<string, Problem | undefined>();
    for (const [name, cue] of Object.entries(this.context.settings.current.cues))
      found.set(name, await this.#findMissing(cue));
    this.#missing = found;
  }

  async #findMissing({ kind, asset, performer }: Cue): Promise<Problem | undefined> {
    const problem = (message: string): Problem => ({
      code: "CUE_ASSET_MISSING",
      message,
      hint: "Bring it back, or give the cue another in the studio.",
    });
    if (kind === "shot" || kind === "prop") {
      const isThere = this.context.stage.direction.has({ kind, asset });
      return isThere ? undefined : problem(`Its ${kind} ${quote(asset)} has been deleted.`);
    }
    const assets = this.context.performers.find(performer)?.assets;
    if (!assets) return problem(`Its performer ${quote(performer)} has been removed.`);
    if ((await findMissing([assets], [{ kind, asset }])).length > 0)
      return problem(`Its ${kind} ${quote(libraryName(asset))} is missing or cannot be read.`);
    const mix = kind === "mix" && (await assets.mixes.get(asset).catch(() => null));
    const parts = mix ? await findMissing([assets], partsOf(mix.content)) : [];
    if (parts.length > 0) return problem(`Its mix lacks ${listFirst(parts.map(quote), NAMED)}.`);
  }

  #sharedKey(name: string, { key, hotkey }: Cue): Problem | undefined {
    if (!key && !hotkey) return;
    const { cues, hotkeys } = this.context.settings.current;
    const problem = (message: string): Problem => ({ code: "CUE_KEY_SHARED", message, hint: "Pick another key." });
    if (hotkeys.enabled && key === hotkey)
      return problem("Its key and its system-wide key are the same, so in the studio it fires twice.");
    const others = Object.keys(cues).filter(
      (other) => other !== name && ((key && cues[other].key === key) || (hotkey && cues[other].hotkey === hotkey)),
    );
    if (others.length > 0) return problem(`Its key also fires ${listFirst(others.map(quote), NAMED)}.`);
  }
}
