import { hasPerformer, type PerformanceEvent, SourceTable } from "@mien/events";
import {
  connect,
  filter,
  finalize,
  groupBy,
  identity,
  mergeMap,
  mergeWith,
  type OperatorFunction,
  takeWhile,
} from "rxjs";
import { blend } from "./blend.ts";
import { trackBody } from "./body/track-body.ts";
import { calibrate } from "./face/calibrate.ts";
import { mapSources } from "./map.ts";
import type { Memories } from "./memories.ts";
import { merge } from "./merge.ts";
import { smooth } from "./smooth.ts";
import type { Source } from "./source.ts";
import type { PerformedFrame } from "./steps.ts";

export interface PerformOptions {
  /** Source values and layers only: no calibration, smoothing, mirror, correction, idle motion or life. */
  raw?: boolean;
  /** Smooths even a raw performance, or leaves any other unsmoothed. */
  smooth?: boolean;
  /** Calibrates, grounds and corrects even a raw performance. It still gets no easing in and no idle motion. */
  refine?: boolean;
  memories?: Memories;
}

/**
 * The performance function: an ordered log of events in, every performer's frames out. It is synchronous and reads no
 * clock, so the same log always gives the same frames, live, in a retuned take or in a file conversion.
 *
 * ```ts
 * from(events).pipe(perform()).subscribe((frame) => console.log(frame.t, frame.face[UNIT.jawOpen]));
 * ```
 */
export function perform(options: PerformOptions = {}): OperatorFunction<PerformanceEvent, PerformedFrame> {
  const { raw = false, smooth: smoothing = !raw, refine = !raw, memories } = options;
  return connect((events) =>
    events.pipe(
      filter(hasPerformer),
      groupBy(({ performer }) => performer, { duration: filter(({ type }) => type === "leave") }),
      // The operators below keep state, so each performer gets new ones.
      mergeMap((own) => {
        const sources = new SourceTable<Source>();
        memories?.sources.set(own.key, sources);
        return own.pipe(
          mergeWith(events.pipe(filter((event) => event.type === "tick"))),
          takeWhile((event) => event.type !== "leave"),
          mapSources(sources),
          refine ? calibrate() : identity,
          smoothing ? smooth() : identity,
          trackBody({ raw: !refine, smooth: smoothing }),
          merge(own.key, raw),
          blend(!refine),
          finalize(() => memories?.sources.delete(own.key)),
        );
      }),
    ),
  );
}
