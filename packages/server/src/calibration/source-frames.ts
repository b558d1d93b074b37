import { quote, UserError } from "@mien/core";
import type { SourceEvent } from "@mien/events";
import { type PerformedFrame, perform } from "@mien/pipeline";
import { MICROPHONE, type SourcePart } from "@mien/settings";
import { filter, map, mergeMap, type Observable, startWith, take } from "rxjs";
import * as z from "zod";
import type { Performer } from "../performers/performer.ts";
import type { Show } from "../show.ts";

export const sourceChoiceSchema = z.object({ source: z.string().max(300).optional() });

export interface MeasuredFrame {
  source: SourceEvent;
  frame: PerformedFrame;
}

/**
 * One source's tracked faces or bodies from now on, as they are before any calibration. Unless `source` names it, it is
 * the one that drives the most of `parts`.
 */
export function framesOfSource(
  show: Show,
  performer: Performer,
  { type, parts, source }: { type: "face" | "body"; parts: readonly SourcePart[]; source?: string },
): Observable<MeasuredFrame> {
  const described = (id: string): SourceEvent | undefined =>
    show
      .state()
      .find(
        (event): event is SourceEvent =>
          event.type === "source" && event.source === id && event.performer === performer.name,
      );
  if (source !== undefined && !described(source)) {
    throw new UserError("SOURCE_NOT_FOUND", `No source ${quote(source)} has sent for ${quote(performer.name)}.`, {
      hint: "Nothing was changed. Pick one from the list of sources.",
    });
  }
  const countOf = (id: string | undefined): number =>
    parts.filter((part) => id && performer.drivers[part] === id).length;
  const leads = (id: string): boolean =>
    countOf(id) > 0 && parts.every((part) => countOf(performer.drivers[part]) <= countOf(id));
  const captures = show.events.pipe(
    filter((event) => event.type === "face" || event.type === "body"),
    filter((event) => event.type === type && event.performer === performer.name),
    // A face that is made from the voice has nothing to measure.
    filter((event) => event.source !== MICROPHONE),
  );

  return captures.pipe(
    filter((event) => (source === undefined ? leads(event.source) : event.source === source)),
    take(1),
    mergeMap((first) => {
      const description = { ...(described(first.source) as SourceEvent), parts: null };
      return captures.pipe(
        filter((event) => event.source === first.source),
        startWith(description, first),
        perform({ raw: true }),
        filter(({ tracking }) => tracking[type] === "live"),
        map((frame) => ({ source: description, frame })),
      );
    }),
  );
}
