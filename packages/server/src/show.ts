import { type PerformanceEvent, type PreferEvent, ShowState } from "@mien/events";
import { Memories, type PerformedFrame, perform } from "@mien/pipeline";
import { SOURCE_PARTS } from "@mien/settings";
import { defer, type Observable, retry, Subject, startWith, tap } from "rxjs";

type Unstamped<Event> = Event extends unknown ? Omit<Event, "at"> & { at?: number } : never;
export type NewEvent = Unstamped<PerformanceEvent>;

export interface ShowOptions {
  raw: boolean;
  onError(error: unknown): void;
}

/** The server's one monotonic clock, in seconds. */
export function now(): number {
  return performance.now() / 1000;
}

/** A live run of the performance function: stamps events, keeps them in one order, and gives out the frames. */
export class Show {
  readonly #input = new Subject<PerformanceEvent>();
  readonly #events = new Subject<PerformanceEvent>();
  readonly #frames = new Subject<PerformedFrame>();
  readonly #state = new ShowState();
  readonly #memories = new Memories();
  readonly #latest = new Map<string, PerformedFrame>();
  readonly #queue: PerformanceEvent[] = [];

  /** Each event comes after the frames that it caused, so that recording it delays no viewer. */
  readonly events: Observable<PerformanceEvent> = this.#events;
  readonly frames: Observable<PerformedFrame> = this.#frames;

  constructor({ raw, onError }: ShowOptions) {
    // A fault in one frame must not end a live show: it starts again from the lasting state, a moment later.
    defer(() => this.#input.pipe(startWith(...this.#state.events())))
      .pipe(perform({ raw, memories: this.#memories }), tap({ error: onError }), retry({ delay: 100 }))
      .subscribe((frame) => {
        this.#frames.next(frame);
        this.#latest.set(frame.performer, frame);
      });
  }

  /**
   * Stamps the event in place, unless it has a time, and runs it. One logged from a subscriber waits its turn. For what
   * a trigger fired, `faceAt` is when its face arrived, so that a take can keep the two together.
   */
  log(event: NewEvent, faceAt?: number): void {
    event.at ??= now();
    if (faceAt !== undefined) event.sinceFace = event.at - faceAt;
    if (this.#queue.push(event as PerformanceEvent) > 1) return;
    for (const next of this.#queue) {
      this.#input.next(next);
      this.#state.apply(next);
      if (next.type === "leave") this.#latest.delete(next.performer);
      this.#events.next(next);
    }
    this.#queue.length = 0;
  }

  /** The events from which a take can start. */
  state(): PerformanceEvent[] {
    return [...this.#state.events(), ...this.handover()];
  }

  /** What it has learnt of each source, and which has which parts, so that a run from here on goes as this one does. */
  handover(): PerformanceEvent[] {
    return [...this.#memories.events(now()), ...this.#holdings()];
  }

  #holdings(): PreferEvent[] {
    return [...this.#latest.values()].flatMap(({ performer, drivers, cause: { at } }) =>
      Array.from(new Set(Object.values(drivers)), (source): PreferEvent => {
        return {
          type: "prefer",
          at,
          performer,
          source,
          parts: SOURCE_PARTS.filter((part) => drivers[part] === source),
        };
      }),
    );
  }

  latest(performer: string): PerformedFrame | undefined {
    return this.#latest.get(performer);
  }

  close(): void {
    this.#input.complete();
    this.#events.complete();
    this.#frames.complete();
  }
}

const TICK_MS = 1000 / 60;

/** Calls `tick` 60 times a second until the returned function is called. An interval would round to 16 ms and drift. */
export function startTicker(tick: () => void): () => void {
  let due = performance.now();
  let timer: NodeJS.Timeout;
  const schedule = (): void => {
    const nowMs = performance.now();
    due += TICK_MS;
    if (due < nowMs) due = nowMs + TICK_MS;
    timer = setTimeout(
      () => {
        schedule();
        tick();
      },
      Math.round(due - nowMs),
    );
  };
  schedule();
  return () => clearTimeout(timer);
}
