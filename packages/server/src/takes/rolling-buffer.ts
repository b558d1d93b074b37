import type { Marker } from "@mien/api";
import { type CaptureEvent, isCapture, type PerformanceEvent, ShowState } from "@mien/events";
import type { PerformedFrame } from "@mien/pipeline";
import { MICROPHONE } from "@mien/settings";
import { type Block, channelOf, LinkWatch, packBlock, type VoicePiece } from "@mien/takes";
import { filter, lastValueFrom, Subject, Subscription, takeUntil, takeWhile, tap, timer } from "rxjs";
import { now, type Show } from "../show.ts";

/** Half of what a killed process may lose, which leaves the other half for the write. */
const BLOCK_MS = 200;
const KEPT_SECONDS = 60;
/** A take starts with this much of the log before it, so that a new run of it finds its filters as the show had them. */
const LEAD_IN_BLOCKS = 10;
const MAX_LEAD_IN_EVENTS = 20_000;
/** Seconds that the end of a take waits for a stalled sender, and the longest silence that still counts as a stall. */
const LONGEST_WAIT = 2;
const LONGEST_SILENCE = 10;
const MAX_KEPT_BYTES = 384 * 2 ** 20;

/**
 * The microphone's live lips trail the sound, so a take leaves them out and makes its own. Any other source of the kind
 * `voice` sends no sound to make them from, and is kept like a phone.
 */
const isMadeFromSound = (source: string): boolean => source === MICROPHONE;

interface Kept {
  start: number;
  block: Block;
  /** All of its events while it may be in a lead-in, and after that those that may outlast it. */
  events: PerformanceEvent[];
  /** What a run needs to start where it began. */
  handover: PerformanceEvent[];
}

/**
 * Cuts the show into packed blocks, always, and keeps the last minute of them in memory. While a frame is on its way
 * out this only notes a reference; the packing happens on a timer.
 */
export class RollingBuffer {
  /** When a source last had anyone in view. */
  trackedAt = -Infinity;
  /** When the microphone last gave a face. */
  spokenAt = -Infinity;
  readonly blocks = new Subject<Block>();
  readonly #link = new LinkWatch();
  readonly #running = new Subscription();
  readonly #kept: Kept[] = [];
  readonly #stateBeforeKept = new ShowState();
  readonly #onAir = new Set<string>();
  #offAirAt = -Infinity;
  #keptBytes = 0;
  #start = now();
  #handover: PerformanceEvent[] = [];
  readonly #events: PerformanceEvent[] = [];
  readonly #frames: PerformedFrame[] = [];
  #voice: VoicePiece[] = [];
  #markers: Marker[] = [];

  constructor(private readonly show: Show) {
    for (const event of show.state()) this.#stateBeforeKept.apply(event);
    // A waiting frame only repeats the one before, and has no time of its own.
    this.#running.add(show.frames.subscribe((frame) => frame.waiting || this.#frames.push(frame)));
    this.#running.add(show.events.subscribe((event) => this.#note(event)));
    const interval = setInterval(() => this.cut(), BLOCK_MS);
    this.#running.add(() => clearInterval(interval));
  }

  get keptSeconds(): number {
    return now() - (this.#kept[0]?.start ?? this.#start);
  }

  wasOnAirSince(time: number): boolean {
    return this.#onAir.size > 0 || this.#offAirAt > time;
  }

  addVoice(piece: VoicePiece): void {
    this.#voice.push(piece);
  }

  addMarker(marker: Marker): void {
    this.#markers.push(marker);
  }

  /** Ends the current block now. */
  cut(): void {
    const end = now();
    const [events, frames] = [this.#events.splice(0), this.#frames.splice(0)];
    const fault = this.#link.judge(end, events, frames, this.#voice);
    const link = frames.some(({ drivers }) => Object.values(drivers).some(isMadeFromSound)) ? "late" : fault;
    const block = { ...packBlock(end, { events, frames }, this.#voice), markers: this.#markers, link };
    // The show may have dated its frames ahead of its clock, and a take that starts here must not begin that much late.
    if (link === "late" && frames.length > 0) block.firstFrame = Math.min(block.firstFrame, frames[0].cause.at);
    this.#kept.push({ start: this.#start, block, events, handover: this.#handover });
    const older = this.#kept.at(-1 - LEAD_IN_BLOCKS);
    if (older) older.events = older.events.filter((event) => event.type !== "tick" && !isCapture(event));
    this.#handover = this.show.handover();
    this.#keptBytes += sizeOf(block);
    this.#start = end;
    this.#voice = [];
    this.#markers = [];

    while (
      this.#kept[0].block.end < end - KEPT_SECONDS ||
      (this.#keptBytes > MAX_KEPT_BYTES && this.#kept.length > 1)
    ) {
      const [oldest] = this.#kept.splice(0, 1);
      this.#keptBytes -= sizeOf(oldest.block);
      for (const event of oldest.events) this.#stateBeforeKept.apply(event);
    }
    this.blocks.next(block);
  }

  /** Ends the current block, and waits for what stalled senders captured before now. Null if none of it comes. */
  async cutAndAwaitOverdue(): Promise<Block | null> {
    this.cut();
    const clocks = this.#link.overdue(now(), LONGEST_SILENCE);
    if (clocks.size === 0) return null;
    const awaited = new Set(clocks.keys());
    const events: PerformanceEvent[] = [];
    const collect = (event: CaptureEvent): void => {
      const channel = channelOf(event);
      const reading = clocks.get(channel);
      if (reading === undefined) return;
      if (event.frame.t !== null && event.frame.t <= reading) events.push(event);
      else awaited.delete(channel);
    };
    await lastValueFrom(
      this.show.events.pipe(
        filter(isCapture),
        tap(collect),
        takeWhile(() => awaited.size > 0),
        takeUntil(timer(1000 * LONGEST_WAIT)),
      ),
      { defaultValue: null },
    );
    return events.length > 0 ? { ...packBlock(now(), { events, frames: [] }), link: "late" } : null;
  }

  /** The events from which a take that begins now starts. */
  leadIn(): PerformanceEvent[] {
    this.cut();
    const recent = this.#kept.slice(-LEAD_IN_BLOCKS);
    const events = recent.flatMap(({ events }) => events);
    if (events.length > MAX_LEAD_IN_EVENTS) return this.show.state();
    const state = new ShowState();
    for (const event of this.#stateBeforeKept.events()) state.apply(event);
    for (const older of this.#kept.slice(0, -LEAD_IN_BLOCKS)) for (const event of older.events) state.apply(event);
    return [...state.events(), ...recent[0].handover, ...events];
  }

  lastMinute(): { seconds: number; state: PerformanceEvent[]; blocks: Block[] } {
    this.cut();
    const blocks = this.#kept.map(({ block }) => block);
    return { seconds: this.keptSeconds, state: [...this.#stateBeforeKept.events(), ...this.#kept[0].handover], blocks };
  }

  close(): void {
    this.#running.unsubscribe();
  }

  #note(event: PerformanceEvent): void {
    if (event.type === "face" && isMadeFromSound(event.source)) {
      this.spokenAt = event.at;
      return;
    }
    this.#events.push(event);
    if (isCapture(event) && event.frame.tracked) this.trackedAt = event.at;
    else if (event.type === "playback" && event.frame) this.#onAir.add(event.performer);
    else if ((event.type === "playback" || event.type === "leave") && this.#onAir.delete(event.performer))
      this.#offAirAt = event.at;
  }
}

function sizeOf({ events, frames }: Block): number {
  return events.length + frames.length;
}
