import type { Marker, TakeGap, TakePlayback, TakeSource, TakeSummary } from "@mien/api";
import { countOf, DEFAULT_PERFORMER, type Frame, quote } from "@mien/core";
import { isCapture, type PerformanceEvent } from "@mien/events";
import { MICROPHONE } from "@mien/settings";
import { type FrameRange, inCaptureOrder } from "./capture-order.ts";
import { GlitchFinder } from "./editing/glitches.ts";
import { withRepairs } from "./editing/repairs.ts";
import type { Take, TakeBlock } from "./take.ts";

/** Reads a take through, and reports what is really in it, with its repairs and cue edits, whatever its trim. */
export async function summarizeTake(take: Take): Promise<TakeSummary> {
  const { duration } = take.info;
  const gaps = new GapFinder();
  const glitches = new GlitchFinder();
  const sources = new Map<string, TakeSource>();
  const damage: TakeGap[] = [];
  const markers: Marker[] = [];
  const playback: TakePlayback[] = [];
  const playing = new Map<string, TakePlayback>();
  const tracked = new Set<string>();
  const follow = (event: PerformanceEvent): void => {
    if (event.type === "playback" || event.type === "leave") {
      const { performer } = event;
      const at = Math.min(Math.max(0, event.at), duration);
      const live = event.type === "playback" && event.frame ? event.live : null;
      const open = playing.get(performer);
      if (open && open.live.join() === live?.join()) return;
      if (open) open.until = at;
      playing.delete(performer);
      if (!live) return;
      const span = { performer, live, from: at, until: duration };
      playback.push(span);
      playing.set(performer, span);
      tracked.add(performer);
    }
    if (event.type !== "source" && !isCapture(event)) return;
    const { source: id, performer } = event;
    const source = sources.get(id) ?? newSource(id, performer);
    sources.set(id, source);
    source.performer = performer;
    if (event.type === "source") return void Object.assign(source, { name: event.name, parts: event.parts ?? null });
    source[`${event.type}Frames`]++;
    if (!event.frame.tracked) return;
    const kind = event.type === "hand" ? "hands" : event.type;
    if (!source.tracks.includes(kind)) source.tracks.push(kind);
    tracked.add(performer);
  };

  take.state.forEach(follow);
  async function* blocks(): AsyncGenerator<TakeBlock> {
    let previousEnd = 0;
    for await (const block of take.blocks()) {
      if (block.afterDamage) {
        const until = Math.max(previousEnd, block.events[0]?.at ?? block.frames[0]?.t ?? block.end);
        damage.push({ kind: "damage", performer: null, from: previousEnd, until });
      }
      previousEnd = Math.max(previousEnd, block.end);
      block.events.forEach(follow);
      for (const marker of block.markers) markers.push(marker);
      yield block;
    }
  }
  const read = (range: FrameRange) => inCaptureOrder(blocks(), range, take.lateness);
  for await (const frames of withRepairs(read, take.edits.repairs, {})) {
    gaps.follow(frames);
    glitches.follow(frames);
  }

  const isExplained = (gap: TakeGap): boolean =>
    gap.kind === "frames" && damage.some(({ from, until }) => from <= gap.until && until >= gap.from);
  // A face or body counts as lost from when its source stops, however long before the take that was.
  // Version 1 keeps the gaps that its release reported.
  const wasNeverThere = ({ kind, performer }: TakeGap): boolean => {
    const own = [...sources.values()].filter((source) => source.performer === performer);
    if ((kind !== "face" && kind !== "body") || playback.some((span) => span.performer === performer)) return false;
    return take.version > 1 && tracked.has(performer ?? "") && own.every((source) => source[`${kind}Frames`] === 0);
  };
  const warnings = [...take.warnings];
  if (damage.length > 0) {
    const places = countOf(damage.length, "place");
    warnings.push(`It is damaged in ${places}, first at ${damage[0].from.toFixed(2)} s. The rest can be used.`);
  }
  const cues = (await take.cues()).filter(({ until }) => until >= 0);
  for (const { id, performer, name, from, until } of cues) {
    const over = playback.find((span) => span.performer === performer && span.from < until && span.until > from);
    if (!over || !take.edits.cues.some((edit) => edit.id === id && !("layer" in edit))) continue;
    warnings.push(
      `The cue ${quote(name)} at ${from.toFixed(2)} s lies where an earlier take was played, so there it shows only on what stayed live (${over.live.join(", ") || "nothing"}). Remove it and add it anew to show it on everything.`,
    );
  }
  return {
    ...take.info,
    frameCount: gaps.frameCount,
    gaps: [...damage, ...gaps.gaps.filter((gap) => !isExplained(gap) && !wasNeverThere(gap))].sort(
      (a, b) => a.from - b.from,
    ),
    // A microphone that was recorded but drove nothing has no frames, and a retune can still give it parts.
    sources: [...sources.values()].filter(
      (source) =>
        source.faceFrames + source.bodyFrames + source.handFrames > 0 || (source.id === MICROPHONE && take.info.voice),
    ),
    tracked: take.info.performers
      .filter((name) => tracked.has(name))
      .sort((a, b) => Number(b === DEFAULT_PERFORMER) - Number(a === DEFAULT_PERFORMER)),
    playback: playback.filter(({ from, until }) => from < until),
    cues: cues.map(({ changes, release, ...cue }) => ({
      ...cue,
      until: Math.max(cue.from, Math.min(cue.until, duration)),
    })),
    glitches: glitches.finish(),
    markers,
    warnings,
  };
}

function newSource(id: string, performer: string): TakeSource {
  return { id, name: id, performer, faceFrames: 0, bodyFrames: 0, handFrames: 0, tracks: [], parts: null };
}

/** Three frames at 30 fps. Phones skip one now and then, which is no gap. */
const LONGEST_STEP = 0.11;

/** Finds where tracking was lost or frames are missing, from frames in order of capture. */
export class GapFinder {
  readonly gaps: TakeGap[] = [];
  frameCount = 0;
  readonly #performers = new Map<string, { t: number; face?: TakeGap; body?: TakeGap }>();

  follow(frames: Frame[]): void {
    for (const { performer, t, tracking } of frames) {
      this.frameCount++;
      let seen = this.#performers.get(performer);
      if (!seen) {
        seen = { t };
        this.#performers.set(performer, seen);
      }
      // A phone that falls silent is waited for before it counts as lost, and that wait belongs to the same gap.
      const from = t - seen.t > LONGEST_STEP ? seen.t : t;
      const known = this.gaps.length;
      seen.t = t;
      for (const kind of ["face", "body"] as const) {
        const open = seen[kind];
        if (open) open.until = t;
        if (tracking[kind] !== "lost") seen[kind] = undefined;
        else if (!open) {
          seen[kind] = { kind, performer, from, until: t };
          this.gaps.push(seen[kind]);
        }
      }
      if (from < t && this.gaps.length === known) this.gaps.push({ kind: "frames", performer, from, until: t });
    }
  }
}
