import type { PlaybackChange, PlaybackStatus, Span } from "@mien/api";
import type { Frame } from "@mien/core";
import { FrameCursor, type Take } from "@mien/takes";
import pLimit from "p-limit";
import { ReplaySubject, Subject } from "rxjs";
import type { NewEvent } from "../show.ts";
import { now } from "../show.ts";

const STEP = 1 / 60;
/** Where the take's next frame is further off than this, as in slow motion, frames are made in between. */
const LONGEST_WAIT = 0.04;
/** Frames that are still shown after the process was held up. */
const MAX_CATCH_UP = 120;

/** Plays one performer of a take into the show. */
export class Player {
  /** Emits when it comes to rest on its last frame. */
  readonly reachedEnd = new Subject<void>();
  /** Emits the time in the take whenever it has shown a frame. */
  readonly reached = new Subject<number>();
  readonly stopped = new ReplaySubject<void>(1);
  readonly #status: PlaybackStatus;
  readonly #inTurn = pLimit(1);
  #cursor: FrameCursor | null = null;
  #timer: NodeJS.Timeout | undefined;
  /** When `#status.t` was true. */
  #at = 0;
  #changes = 0;
  #stopped = false;

  constructor(
    private readonly log: (event: NewEvent) => void,
    public take: Take,
    names: Pick<PlaybackStatus, "performer" | "take" | "track" | "studio">,
    private readonly onFailure: (error: unknown) => void,
  ) {
    const span = this.#spanOf(take.edits.trim);
    this.#status = { ...names, ...span, t: span.from, paused: false, loop: false, speed: 1, live: [] };
  }

  get status(): PlaybackStatus {
    return { ...this.#status };
  }

  /** Resolves once the change shows. */
  change(change: PlaybackChange): Promise<void> {
    const turn = ++this.#changes;
    return this.#inTurn(async () => {
      const status = Object.assign(this.#status, change);
      const startsOver = !status.paused && status.t >= status.until;
      status.t = startsOver ? status.from : Math.min(status.t, this.take.info.duration);
      if (startsOver || change.t !== undefined) await this.#dropCursor();
      // Of the seeks that pile up while someone scrubs, only the last is worth reading.
      if (turn < this.#changes && change.t !== undefined) return;
      this.#at = Number.NaN;
      await this.#step();
    });
  }

  /** Carries on in the same take after an edit or a rename, and reads nothing while that is under way. */
  reopen(opening: Promise<{ name: string; take: Take }>): Promise<void> {
    opening.catch(() => {});
    return this.#inTurn(async () => {
      const opened = await opening.catch(() => null);
      if (!opened) return;
      this.take = opened.take;
      Object.assign(this.#status, { take: opened.name }, this.#spanOf(opened.take.edits.trim));
      await this.#dropCursor();
    });
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.stopped.next();
    clearTimeout(this.#timer);
    return this.#inTurn(() => this.#dropCursor());
  }

  async #step(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    const status = this.#status;
    const isFresh = Number.isNaN(this.#at);
    const hasJumped = isFresh || !this.#cursor;
    if (!isFresh && !status.paused) status.t = Math.min(status.t + (now() - this.#at) * status.speed, status.until);
    this.#at = now();
    this.#cursor ??= new FrameCursor(this.take, status.track, status.t);
    const passed = await this.#cursor.advance(status.t);
    if (this.#stopped) return;
    if (isFresh) this.#at = now();

    const wait = (this.#cursor.nextTime - status.t) / status.speed;
    const isOver = !status.paused && status.t >= status.until;
    if (hasJumped || (passed.length === 0 && (isOver || wait > STEP / 4))) this.#show(this.#cursor.frameAt(status.t));
    else for (const frame of passed.slice(status.speed > 1 ? -1 : -MAX_CATCH_UP)) this.#show(frame);
    this.reached.next(status.t);

    if (isOver && status.loop && status.until > status.from) {
      status.t = status.from;
      this.#at = Number.NaN;
      await this.#dropCursor();
    } else if (isOver) {
      status.paused = true;
      this.reachedEnd.next();
    }
    if (status.paused || this.#stopped) return;
    const seconds = isOver || status.speed > 1 || wait > LONGEST_WAIT ? STEP : wait;
    this.#timer = setTimeout(() => this.#inTurn(() => this.#step()).catch(this.onFailure), Math.ceil(1000 * seconds));
  }

  #spanOf(trim: Span | null): Span {
    const { duration } = this.take.info;
    return { from: Math.min(trim?.from ?? 0, duration), until: Math.min(trim?.until ?? duration, duration) };
  }

  #show(frame: Frame | null): void {
    const { performer, live } = this.#status;
    if (frame) this.log({ type: "playback", performer, frame, live });
  }

  async #dropCursor(): Promise<void> {
    const cursor = this.#cursor;
    this.#cursor = null;
    await cursor?.close();
  }
}
