import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { CueEdit, Span, TakeCue } from "@mien/api";
import {
  hasPerformer,
  type LayerEvent,
  type LayerIdentity,
  layerKey,
  type PerformanceEvent,
  type ReleaseEvent,
} from "@mien/events";

/** A cover is logged just after the layer below it has gone to weight 0. */
const SAME_MOMENT = 0.02;

type CueEvent = LayerEvent | ReleaseEvent;

/** A time for which a layer was on, with its events. One that is never released lasts until Infinity. */
export interface Cue extends TakeCue {
  changes: LayerEvent[];
  release: ReleaseEvent | null;
}

/** The cues of a log. Those that ended in its lead-in have an `until` below 0. */
export function cuesIn(log: readonly PerformanceEvent[]): Cue[] {
  const cues = new Map<string, Cue>();
  const on = new Map<string, Cue>();
  const keyOf = (performer: string, layer: LayerIdentity): string => `${performer}\n${layerKey(layer)}`;
  for (const event of log) {
    if (event.type === "layer") {
      const key = keyOf(event.performer, event.layer);
      let cue = on.get(key);
      if (!cue) {
        let id = `${Math.round(1000 * event.at)}-${createHash("sha256").update(key).digest("hex").slice(0, 8)}`;
        if (cues.has(id)) id += `-${cues.size}`;
        cue = startCue(id, event);
        cues.set(id, cue);
        on.set(key, cue);
      } else cue.changes.push(event);
    } else if (event.type === "release" || event.type === "leave") {
      for (const [key, cue] of on) {
        if (event.type === "leave" ? cue.performer !== event.performer : key !== keyOf(event.performer, event))
          continue;
        on.delete(key);
        cue.until = event.at;
        if (event.type === "release") cue.release = event;
      }
    }
  }
  return [...cues.values()];
}

function startCue(id: string, event: LayerEvent): Cue {
  const {
    performer,
    at,
    layer: { name, owner, kind },
  } = event;
  const span = { from: Math.max(0, at), until: Infinity };
  return { id, performer, name, ...(owner !== undefined && { owner }), kind, ...span, changes: [event], release: null };
}

export interface EditedCues {
  cues: Cue[];
  /** For each expression or pose that an edit touches, all its events, in place of those that the log has. */
  events: Map<string, CueEvent[]>;
  /** Where frames may differ. */
  spans: (Span & { performer: string })[];
}

const subjectOf = (performer: string, { name }: LayerIdentity): string => `${performer}\n${name}`;

export function editCues(recorded: readonly Cue[], edits: readonly CueEdit[]): EditedCues {
  const cues = new Map(recorded.map((cue) => [cue.id, cue]));
  const rivalsOf = (cue: Cue, all: Iterable<Cue>): Cue[] =>
    [...all].filter(({ performer, name }) => performer === cue.performer && name === cue.name);
  const touched: Cue[] = [];
  const subjects = new Map<string, Cue>();
  for (const edit of edits) {
    const subject =
      "layer" in edit
        ? startCue(edit.id, {
            type: "layer",
            at: edit.from,
            performer: edit.performer,
            layer: edit.layer,
            isAdded: true,
          })
        : cues.get(edit.id);
    if (!subject) continue;
    if (!subjects.has(subjectOf(subject.performer, subject))) {
      subjects.set(subjectOf(subject.performer, subject), subject);
      const rivals = rivalsOf(subject, recorded);
      for (const cue of rivals) cues.set(cue.id, uncovered(cue, rivals));
    }
    const before = cues.get(edit.id);
    if (before) touched.push(before);
    if ("removed" in edit) cues.delete(edit.id);
    else {
      const after = moved("layer" in edit || !before ? subject : before, edit);
      cues.set(edit.id, after);
      touched.push(after);
    }
  }
  const sorted = [...cues.values()].sort((a, b) => a.from - b.from);
  return {
    cues: sorted,
    events: new Map([...subjects].map(([key, cue]) => [key, eventsOf(rivalsOf(cue, sorted))])),
    spans: touched.map(({ performer, from, until, changes, release }) => ({
      performer,
      from,
      until: until + changes.reduce((longest, { layer }) => Math.max(longest, layer.fade), release?.fade ?? 0),
    })),
  };
}

/** A show logs a layer at weight 0 while a later one of the same expression is on. This is the cue as it was asked for. */
function uncovered(cue: Cue, rivals: Cue[]): Cue {
  const later = rivals.slice(rivals.indexOf(cue) + 1);
  const isCovered = ({ at, layer }: LayerEvent): boolean =>
    layer.weight === 0 && later.some(({ from, until }) => from <= Math.max(0, at) + SAME_MOMENT && at < until);
  // One that was covered before the take began and never shows has left no weight in the log.
  let weight = cue.changes.find((change) => !isCovered(change))?.layer.weight ?? 1;
  const changes: LayerEvent[] = [];
  for (const change of cue.changes) {
    if (!isCovered(change)) weight = change.layer.weight;
    const layer = { ...change.layer, weight };
    if (!isDeepStrictEqual({ ...changes.at(-1)?.layer, fade: 0 }, { ...layer, fade: 0 }))
      changes.push({ ...change, layer });
  }
  return { ...cue, changes };
}

/** Changes of weight move along with the cue's start, and those past its new end are dropped. */
function moved(cue: Cue, { from, until }: Span): Cue {
  const { performer, name, owner } = cue;
  const shift = from - cue.from;
  const changes = cue.changes
    .map((change) => (shift === 0 ? change : { ...change, at: from + Math.max(0, change.at - cue.from) }))
    .filter(({ at }) => at < until);
  const release: ReleaseEvent = { type: "release", performer, name, owner, fade: cue.release?.fade ?? null, at: until };
  return { ...cue, from, until, changes, release };
}

/** Logs the cues of one expression as a show does: the latest that is on covers the others. */
function eventsOf(cues: Cue[]): CueEvent[] {
  const steps = cues.flatMap((cue) => [
    ...cue.changes.map((event) => ({ cue, at: event.at, event })),
    ...(cue.until < Infinity ? [{ cue, at: cue.until, event: cue.release }] : []),
  ]);
  const events: CueEvent[] = [];
  const on = new Map<Cue, LayerEvent>();
  const top = (): LayerEvent | undefined => [...on.values()].at(-1);
  const log = (event: LayerEvent, at: number, fade: number): void =>
    void events.push({
      ...event,
      at,
      layer: { ...event.layer, fade, weight: event === top() ? event.layer.weight : 0 },
    });
  for (const { cue, at, event } of steps.sort((a, b) => a.at - b.at)) {
    const [own, shown] = [on.get(cue), top()];
    if (event?.type === "layer") {
      // Two cues that now overlap cannot share one layer.
      const isTaken = !own && [...on.values()].some(({ layer }) => layer.owner === cue.owner);
      const owner = isTaken ? `edit:${cue.id}` : (own ?? event).layer.owner;
      const change = { ...event, layer: { ...event.layer, owner } };
      on.set(cue, change);
      if (!own && shown) log(shown, at, event.layer.fade);
      log(change, at, event.layer.fade);
    } else if (own) {
      on.delete(cue);
      if (!event) continue;
      const fade = event.fade ?? own.layer.fade;
      events.push({ ...event, owner: own.layer.owner, fade });
      const next = top();
      if (next && own === shown) log(next, at, fade);
    }
  }
  return events;
}

/** Takes a log piece by piece, each with the time before which it is complete. */
export type LogChange = (events: PerformanceEvent[], end: number) => PerformanceEvent[];

/** Puts the events of edited cues in the place of the recorded ones, in a log that is read from `from` on. */
export function replaceCues(edited: EditedCues["events"], from = -Infinity): LogChange {
  const due = [...edited.values()]
    .flat()
    .filter(({ at }) => at >= from)
    .sort((a, b) => a.at - b.at);
  let next = 0;
  return (events, end) => {
    const changed: PerformanceEvent[] = [];
    for (const event of events) {
      while (due[next]?.at <= event.at) changed.push(due[next++]);
      const layer = event.type === "layer" ? event.layer : event.type === "release" ? event : null;
      if (!layer || !hasPerformer(event) || !edited.has(subjectOf(event.performer, layer))) changed.push(event);
    }
    while (due[next]?.at < end) changed.push(due[next++]);
    return changed;
  };
}
