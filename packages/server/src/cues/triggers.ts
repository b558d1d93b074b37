import { TriggerDetector, teachTrigger } from "@mien/blend";
import { type FaceWeights, UserError } from "@mien/core";
import { filter, lastValueFrom, map, takeUntil, timer, toArray } from "rxjs";
import type { ServerContext } from "../context.ts";
import type { Show } from "../show.ts";
import type { CueRunner } from "./cue-runner.ts";

interface Watch {
  cue: string;
  performer: string;
  /** The trigger that it watches for, as text, to tell when it has been changed. */
  definition: string;
  detector: TriggerDetector;
  /** Whether it has pressed its cue and not yet released it. */
  on: boolean;
}

/** Presses a cue while its taught face is made. The face is read before layers, so a cue cannot hold itself on. */
export function startTriggers({ settings, show, notifier }: ServerContext, runner: CueRunner): void {
  let watches: Watch[] = [];
  const fire = (watch: Watch, on: boolean, faceAt?: number): void => {
    watch.on = on;
    runner.fire(watch.cue, on ? "press" : "release", undefined, faceAt).catch(notifier.fail);
  };

  settings
    .select(({ cues }) => cues)
    .subscribe((cues) => {
      const earlier = watches;
      watches = Object.entries(cues).flatMap(([cue, { performer, trigger }]) => {
        if (!trigger) return [];
        const definition = JSON.stringify([cue, performer, trigger]);
        const unchanged = earlier.find((watch) => watch.definition === definition);
        if (unchanged) return unchanged;
        const detector = new TriggerDetector(trigger, show.latest(performer)?.smoothed);
        return { cue, performer, definition, detector, on: false };
      });
      for (const watch of earlier)
        if (watch.on && !watches.includes(watch) && Object.hasOwn(cues, watch.cue)) fire(watch, false);
    });

  show.frames.subscribe((frame) => {
    for (const watch of watches) {
      if (watch.performer !== frame.performer) continue;
      const on = watch.detector.update(frame.smoothed, frame.capturedAt);
      if (on !== watch.on) fire(watch, on, frame.cause.at);
    }
  });
}

/** Learns the face that the performer makes over the next seconds. */
export async function learnFace(show: Show, performer: string, seconds: number): Promise<FaceWeights> {
  const faces = await lastValueFrom(
    show.frames.pipe(
      takeUntil(timer(1000 * seconds)),
      map((frame) => (frame.performer === performer ? frame.smoothed : null)),
      filter((face) => face !== null),
      toArray(),
    ),
  );
  if (faces.length > 0) return teachTrigger(faces);
  throw new UserError("NO_FACE", `No face was tracked for ${performer}.`, {
    hint: "Connect a camera or a phone, face it, and teach again.",
  });
}
