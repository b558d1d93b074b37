import { quote, UserError } from "@mien/core";
import type { BodyCaptureStatus, BodyEvent } from "@mien/protocol";
import { filter, lastValueFrom, Subject, skipUntil, takeUntil, timer, toArray } from "rxjs";
import { now, type Show } from "../show.ts";

export interface CaptureTimes {
  /** Seconds in which to walk from the computer into the phone's view. */
  delay: number;
  seconds: number;
}

/** Collects what a performer's body source sends over a stretch of time, one capture at a time for each. */
export class BodyCaptures {
  readonly #show: Show;
  readonly #running = new Map<string, { start: number; seconds: number; cancelled: Subject<void> }>();

  constructor(show: Show) {
    this.#show = show;
  }

  async run(performer: string, { delay, seconds }: CaptureTimes): Promise<BodyEvent[]> {
    if (this.#running.has(performer)) {
      throw new UserError("CALIBRATION_BUSY", `The body of ${quote(performer)} is being calibrated already.`, {
        hint: "Wait for that to finish, or cancel it.",
      });
    }
    const cancelled = new Subject<void>();
    this.#running.set(performer, { start: now() + delay, seconds, cancelled });
    const events = await lastValueFrom(
      this.#show.events.pipe(
        filter((event): event is BodyEvent => event.type === "body" && event.performer === performer),
        skipUntil(timer(1000 * delay)),
        takeUntil(timer(1000 * (delay + seconds))),
        toArray(),
        takeUntil(cancelled),
      ),
      { defaultValue: null },
    ).finally(() => this.#running.delete(performer));
    if (events) return events;
    throw new UserError("CALIBRATION_CANCELLED", "The calibration was cancelled.", { hint: "Nothing was changed." });
  }

  cancel(performer: string): void {
    this.#running.get(performer)?.cancelled.next();
  }

  close(): void {
    for (const performer of this.#running.keys()) this.cancel(performer);
  }

  status(): BodyCaptureStatus[] {
    return [...this.#running].map(([performer, { start, seconds }]) => {
      const elapsed = now() - start;
      return { performer, countdown: Math.max(-elapsed, 0), progress: Math.min(Math.max(elapsed / seconds, 0), 1) };
    });
  }
}
