import type { MemoryEvent, SourceMemory, SourceTable } from "@mien/events";
import type { Source } from "./source.ts";

/** For each performer. A sender may take a new id on every connection, and only the latest matter. */
const MAX_REMEMBERED = 16;

/** A view of what a running `perform()` has learnt of its sources, so that another run can carry on from there. */
export class Memories {
  /** By performer. */
  readonly sources = new Map<string, SourceTable<Source>>();

  events(at: number): MemoryEvent[] {
    return [...this.sources].flatMap(([performer, sources]) =>
      [...sources.values()]
        .filter(({ memory }) => Object.keys(memory).length > 0)
        .sort(
          (a, b) => Math.max(a.face.trackedAt, a.body.trackedAt) - Math.max(b.face.trackedAt, b.body.trackedAt) || 0,
        )
        .slice(-MAX_REMEMBERED)
        .map(({ id, memory }) => ({ type: "memory", at, performer, source: id, memory: copyMemory(memory, -at) })),
    );
  }
}

/** A copy whose times are `shift` later. */
export function copyMemory(memory: SourceMemory, shift: number): SourceMemory {
  const copy = structuredClone(memory);
  if (copy.body) copy.body.t += shift;
  return copy;
}
