import type { CueEdit, Span, TakeCue } from "@mien/api";
import type { Frame } from "@mien/core";
import { hasPerformer, isCapture, type Layer, type PerformanceEvent } from "@mien/events";
import { perform, SAME_CAPTURE, STALL } from "@mien/pipeline";
import { MICROPHONE, type PartChoice, type PerformerSettings } from "@mien/settings";
import { Subject } from "rxjs";
import { WARM_UP, withLips } from "./audio/lips.ts";
import { openAudio } from "./audio/tracks.ts";
import { type FrameRange, inCaptureOrder } from "./capture-order.ts";
import { type Cue, editCues, type LogChange, replaceCues } from "./editing/cues.ts";
import { withRepairs } from "./editing/repairs.ts";
import type { Take, TakeBlock } from "./take.ts";
import { inCaptureTime, type TakeLog } from "./timing/capture-log.ts";

/** Cue times that went through a person's hands may have been rounded. */
const SAME_TIME = 0.006;
/** A run that began with a tick would ease in from rest, where the show was already under way. */
const FIRST_PACKET = 0.05;
/** With this many seconds of ticks before it and no packet, the show was not under way. */
const LEAST_PAST = 0.5;

type CueToRemove = Pick<TakeCue, "performer" | "name" | "owner" | "from"> & { id?: string };

export interface RetuneOptions {
  /** Source values and layers alone. Without it, as the take was made. */
  raw?: boolean;
  /** False leaves out any take that was on air. */
  playback?: boolean;
  /** False leaves out life, whatever the settings say. */
  life?: boolean;
  /** By performer, in place of every setting that was recorded for them. */
  settings?: Record<string, PerformerSettings>;
  /** By source id, in place of the choice of parts that was recorded for it. */
  parts?: Record<string, PartChoice[] | null>;
  /** Makes the microphone's faces anew from the take's sound. With `performer`, it is first made a source of theirs. */
  lipSync?: { performer?: string };
  /** Entries of the take's `cues`. Each is found by its id, or without one by the rest. */
  removeCues?: "all" | CueToRemove[];
  addCues?: (Span & { performer: string; layer: Layer })[];
}

/** Runs a log through the pipeline, and gives its blocks with their frames. */
export async function* performLog(
  { leadIn, blocks }: TakeLog,
  raw: boolean,
  opensAtZero = true,
): AsyncGenerator<TakeBlock> {
  const log = new Subject<PerformanceEvent>();
  const frames: Frame[] = [];
  /** Each performer's last frame before the take's 0. It opens the take, unless their next is as good as there. */
  const opening = new Map<string, Frame>();
  let failure: { error: unknown } | undefined;
  const running = log.pipe(perform({ raw })).subscribe({
    next(frame) {
      if (frame.waiting) return;
      if (frame.t < 0) return void opening.set(frame.performer, frame);
      const before = opensAtZero && opening.get(frame.performer);
      opening.delete(frame.performer);
      if (before && frame.t > -before.t) frames.push({ ...before, t: 0 });
      // A body and a face of one moment may each give a frame, and the later has both.
      const last = frames.at(-1);
      if (opensAtZero && last?.performer === frame.performer && frame.t - last.t < SAME_CAPTURE)
        frames[frames.length - 1] = { ...frame, t: last.t };
      else frames.push(before && frame.t <= -before.t ? { ...frame, t: 0 } : frame);
    },
    error(error) {
      failure = { error };
    },
  });
  const startsCold = !leadIn.some((event) => isCapture(event) || (event.type === "tick" && event.at < -LEAST_PAST));
  const run = (events: readonly PerformanceEvent[]): void => {
    for (const event of events) if (!(startsCold && event.type === "tick" && event.at < FIRST_PACKET)) log.next(event);
    if (failure) throw failure.error;
  };

  try {
    run(leadIn);
    for await (const block of blocks()) {
      run(block.events);
      yield { ...block, frames: frames.splice(0) };
    }
  } finally {
    running.unsubscribe();
  }
}

/**
 * Runs a take's log, with its cues as edited, through the pipeline again, with changes. Gives all that `writeTake` needs
 * for a new take, in whose edits `take.repairs` belong.
 */
export async function retune(
  take: Take,
  options: RetuneOptions = {},
): Promise<{ state: PerformanceEvent[]; blocks: AsyncGenerator<TakeBlock> }> {
  const stored = { leadIn: take.leadIn, blocks: () => take.blocks(0, ["events"]) };
  const upgraded = take.version === 1 ? await upgradeLog(take, stored) : stored;
  const log = options.lipSync?.performer ? withMicrophone(upgraded, options.lipSync.performer) : upgraded;
  const change = changeLog(options);
  // Version 1 had no life, and its retunes stay as its release made them.
  const hasLife = options.life !== false && take.version > 1;
  const changeSettings: typeof change = (events) => (hasLife ? change(events) : change(events).map(withoutLife));
  const changeCues = await cueChanges(take, options);
  const leadIn = changeSettings(changeCues(log.leadIn, 0));
  async function* blocks(): AsyncGenerator<TakeBlock> {
    for await (const block of log.blocks())
      yield { ...block, events: changeSettings(changeCues(block.events, block.end)) };
  }
  const track = options.lipSync && (await openAudio(take));
  const changed = track ? await withLips({ leadIn, blocks }, track) : { leadIn, blocks };
  // A retune of version 1 keeps the very frames that its release gave, the first of which may come a little after 0.
  return { state: changed.leadIn, blocks: performLog(changed, options.raw ?? take.info.raw, take.version > 1) };
}

/** The log with the microphone as a source of `performer` from before its start. */
function withMicrophone(log: TakeLog, performer: string): TakeLog {
  const source = { source: MICROPHONE, name: "Voice", kind: "voice", swapSides: false, skeleton: null } as const;
  return { ...log, leadIn: [{ type: "source", at: -WARM_UP, performer, ...source }, ...log.leadIn] };
}

/** Turns life off in an event of settings, and gives any other as it is. */
export function withoutLife(event: PerformanceEvent): PerformanceEvent {
  if (event.type !== "settings") return event;
  return { ...event, settings: { ...event.settings, body: { ...event.settings.body, life: 0 } } };
}

/** The frames of a retuned take, as `Take.frames` gives those that were recorded. */
export async function* retunedFrames(
  take: Take,
  options: RetuneOptions,
  range: FrameRange = {},
): AsyncGenerator<Frame[]> {
  const { blocks } = await retune(take, options);
  yield* withRepairs((wider) => inCaptureOrder(blocks, wider), take.repairs, range);
}

/** Version 1 kept its log in the order of arrival, and did not note whether anything came late. */
async function upgradeLog(take: Take, stored: TakeLog): Promise<TakeLog> {
  const ordered = await inCaptureTime(take);
  const { leadIn, blocks } = ordered.longestStall > STALL ? ordered : stored;
  return {
    leadIn,
    async *blocks() {
      const upgrade = endReplacedSources();
      for await (const block of blocks()) yield { ...block, events: block.events.flatMap(upgrade) };
    },
  };
}

/** Version 1 logged only the source that had the face or the body, so there a new one means that the last has ended. */
function endReplacedSources(): (event: PerformanceEvent) => PerformanceEvent[] {
  const holders = new Map<string, string>();
  return (event) => {
    if (!isCapture(event)) return [event];
    const { type, at, performer } = event;
    const source = holders.get(`${type}\n${performer}`) ?? event.source;
    holders.set(`${type}\n${performer}`, event.source);
    if (source === event.source) return [event];
    return [{ type: "end", at, performer, source, ...(type === "face" && { successor: event.source }) }, event];
  };
}

async function cueChanges(take: Take, { removeCues = [], addCues = [] }: RetuneOptions): Promise<LogChange> {
  if (removeCues.length + addCues.length === 0) return (events) => events;
  const cues = await take.cues();
  const removed = removeCues === "all" ? cues : removeCues.flatMap((wanted) => findCues(cues, wanted));
  const edits: CueEdit[] = [
    ...removed.map(({ id }) => ({ id, removed: true as const })),
    ...addCues.map((cue, index) => ({ id: `retune-${index}`, ...cue })),
  ];
  return replaceCues(editCues(cues, edits).events);
}

function findCues(cues: Cue[], { id, performer, name, owner, from }: CueToRemove): Cue[] {
  const known = cues.find((cue) => cue.id === id);
  if (known) return [known];
  const near = cues.filter(
    (cue) => cue.performer === performer && cue.name === name && Math.abs(cue.from - from) < SAME_TIME,
  );
  const owned = near.filter((cue) => cue.owner === owner);
  // A request that names no owner means the layer that was set by hand, if there is one.
  return owner === undefined && owned.length === 0 ? near : owned;
}

function changeLog({
  playback = true,
  settings = {},
  parts = {},
}: RetuneOptions): (events: readonly PerformanceEvent[]) => PerformanceEvent[] {
  const unset = new Map(Object.entries(settings));
  return (events) => {
    const changed: PerformanceEvent[] = [];
    for (const event of events) {
      if (event.type === "playback" && !playback) continue;
      if (hasPerformer(event) && Object.hasOwn(settings, event.performer)) {
        const { at, performer } = event;
        if (unset.delete(performer)) changed.push({ type: "settings", at, performer, settings: settings[performer] });
        if (event.type === "leave") unset.set(performer, settings[performer]);
        if (event.type === "settings") continue;
      }
      if (event.type === "source" && Object.hasOwn(parts, event.source))
        changed.push({ ...event, parts: parts[event.source] });
      else changed.push(event);
    }
    return changed;
  };
}
