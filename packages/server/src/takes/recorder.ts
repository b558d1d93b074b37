import { MAX_MARKERS, type Marker, type PlaybackRequest, type RecordingStatus, type SavedTake } from "@mien/api";
import { messageOf, type Problem, quote, UserError } from "@mien/core";
import { writeAtomically } from "@mien/files";
import { TakeWriter } from "@mien/takes";
import pLimit from "p-limit";
import { first, merge } from "rxjs";
import type { ServerContext } from "../context.ts";
import { toProblem } from "../notifier.ts";
import { now } from "../show.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Air } from "./air.ts";
import { carryOver } from "./perform-over.ts";
import type { Player } from "./player.ts";
import { Recording } from "./recording.ts";
import { findOrRescue } from "./rescue.ts";
import type { RollingBuffer } from "./rolling-buffer.ts";
import type { NewTake, TakeStore } from "./take-store.ts";

/** Tracking that drops out for less than this has not gone. */
const UNTRACKED_SECONDS = 2;
const TRACKING_HINT = "Check that a phone or the camera is sending, and has you in view.";

interface Naming {
  name?: string;
  slate?: string;
}

interface Current {
  take: NewTake;
  startsAt: number;
  markers: Marker[];
  /** The take that is performed over, and the time in it of the new take's 0. */
  over?: { player: Player; from: number };
  countIn?: NodeJS.Timeout;
  recording?: Recording;
}

/** Starts and stops takes, one at a time, and saves the last minute. */
export class Recorder {
  /** A stop must not overtake the start before it. */
  readonly #inTurn = pLimit(1);
  #current: Current | null = null;
  #problem: Problem | null = null;
  #last: SavedTake | null = null;

  constructor(
    private readonly context: ServerContext,
    private readonly buffer: RollingBuffer,
    private readonly store: TakeStore,
    private readonly air: Air,
    private readonly worker: JobWorker,
  ) {}

  status(): Omit<RecordingStatus, "voice"> {
    const current = this.#current;
    const over = current?.over?.player.status;
    return {
      state: current ? (current.recording ? "recording" : "counting") : "idle",
      name: current?.take.name ?? null,
      elapsed: current ? now() - current.startsAt : 0,
      bytes: current?.recording?.bytes ?? 0,
      buffered: this.buffer.keptSeconds,
      over: over ? { take: over.take, performer: over.performer } : null,
      last: this.#last,
      problem: this.#problem,
    };
  }

  isWriting(path: string): boolean {
    return this.#current?.take.path === path;
  }

  /** With `over`, that take waits on its first frame through the count-in, and the recording ends when it does. */
  start(
    { countIn, ...naming }: Naming & { countIn: number },
    over?: PlaybackRequest & { performer: string },
  ): Promise<SavedTake> {
    return this.#inTurn(async () => {
      if (this.#current) {
        throw new UserError("RECORDING_BUSY", `The take ${quote(this.#current.take.name)} is being recorded.`, {
          hint: "Stop it first.",
        });
      }
      const take = await this.#reserve(naming);
      const current: Current = { take, startsAt: 0, markers: [] };
      if (over) {
        const { performer, ...playback } = over;
        const player = await this.air.play(performer, { ...playback, paused: true }).catch((error) => {
          this.store.giveBack(take);
          throw error;
        });
        current.over = { player, from: player.status.t };
        // A failure has been announced already.
        const stop = (): unknown =>
          this.#inTurn(() => (this.#current === current ? this.#stop(current) : null)).catch(() => {});
        merge(player.reachedEnd, player.stopped).pipe(first()).subscribe(stop);
      }
      current.startsAt = now() + countIn;
      this.#current = current;
      this.#problem = null;
      this.#last = null;
      if (countIn > 0) current.countIn = setTimeout(() => this.#begin(current), 1000 * countIn);
      else await this.#begin(current).begun;
      const isTracked = now() - this.buffer.trackedAt < UNTRACKED_SECONDS;
      const warnings = isTracked
        ? []
        : [`${this.#nothingSince(now() - UNTRACKED_SECONDS)} is tracked now. ${TRACKING_HINT}`];
      return { name: take.name, path: take.path, warnings };
    });
  }

  /** Null if it was still counting in. */
  stop(): Promise<SavedTake | null> {
    return this.#inTurn(() => this.#stop(this.#require()));
  }

  async mark(label: string): Promise<Marker> {
    const { recording, markers, take } = this.#require();
    if (!recording) throw new UserError("COUNT_IN_BUSY", "The take has not begun.", { hint: "Wait for it." });
    if (markers.length >= MAX_MARKERS) {
      throw new UserError("TOO_MANY_MARKERS", `A take can have ${MAX_MARKERS} markers.`, { hint: "Start another." });
    }
    const moment = now();
    this.buffer.addMarker({ t: moment, label });
    // Whoever edits the markers next must find this one in the file.
    this.buffer.cut();
    const marker = { t: await recording.timeOf(moment), label };
    markers.push(marker);
    // Edited markers stand in the place of the recorded ones, so it must join them too.
    await this.store.edit(take.path, ({ markers: edited }) => {
      return edited && { markers: [...edited, marker].slice(0, MAX_MARKERS).sort((a, b) => a.t - b.t) };
    });
    return marker;
  }

  async keepLastMinute(naming: Naming): Promise<SavedTake> {
    const { seconds, state, blocks } = this.buffer.lastMinute();
    const recordedAt = new Date(Date.now() - 1000 * seconds);
    const warnings = this.#warningsSince(now() - seconds);
    const take = await this.#reserve(naming);
    await writeAtomically(take.path, async (temporary) => {
      const writer = await TakeWriter.create(temporary, { ...take, recordedAt, state, raw: this.context.options.raw });
      try {
        for (const block of blocks) await writer.append(block);
      } finally {
        await writer.finish();
      }
    });
    warnings.push(...(await this.store.putInOrder(take.path)));
    this.context.notifier.changed("takes");
    return { name: take.name, path: take.path, warnings };
  }

  async close(): Promise<void> {
    await this.#inTurn(() => {});
    // A failure has been announced already.
    if (this.#current) await this.stop().catch(() => {});
  }

  async #stop(current: Current): Promise<SavedTake | null> {
    const { take, recording, countIn, over } = current;
    const { notifier } = this.context;
    clearTimeout(countIn);
    try {
      const overdue = this.buffer.cutAndAwaitOverdue();
      if (over) this.air.stop(over.player).catch(notifier.fail);
      if (!recording) {
        this.store.giveBack(take);
        return null;
      }
      const warnings = this.#warningsSince(current.startsAt, over !== undefined);
      const saved = await recording.finish(overdue, (file) => findOrRescue(file, take, this.store));
      for (const message of saved.warnings) {
        const hint = "Leave the takes folder as it is while you record.";
        notifier.notify("warning", { code: "TAKE_MOVED", message: `The take ${quote(take.name)}: ${message}`, hint });
      }
      saved.warnings.push(...warnings, ...(await this.store.putInOrder(saved.path)));
      if (over) {
        await carryOver(this.store, this.worker, over, { path: saved.path, own: current.markers }).catch((error) => {
          saved.warnings.push(`The old take's sound and markers could not be carried over: ${messageOf(error)}`);
        });
      }
      this.#last = saved;
      return saved;
    } catch (error) {
      throw this.#fail(current, error);
    } finally {
      this.#current = null;
      notifier.changed("takes");
    }
  }

  /** What may surprise the user in a take that runs from `start` until now. */
  #warningsSince(start: number, isOver = false): string[] {
    if (!isOver && this.buffer.wasOnAirSince(start)) {
      return ["Another take was on air in it. A retune without that playback gives the live performance back."];
    }
    const { trackedAt } = this.buffer;
    if (trackedAt < start) return [`${this.#nothingSince(start)} was tracked in it. ${TRACKING_HINT}`];
    const seconds = now() - trackedAt;
    return seconds > UNTRACKED_SECONDS
      ? [`${this.#nothingSince(trackedAt)} was tracked in its last ${Math.round(seconds)} s.`]
      : [];
  }

  #nothingSince(time: number): string {
    return this.buffer.spokenAt > time ? "Nothing but the voice" : "Nothing";
  }

  #reserve({ name, slate }: Naming): Promise<NewTake> {
    return this.store.reserve({ name, slate: slate ?? name ?? this.context.settings.current.takes.slate });
  }

  #begin(current: Current): Recording {
    const { options, notifier } = this.context;
    const player = current.over?.player;
    const state = this.buffer.leadIn();
    const header = { ...current.take, recordedAt: new Date(), state, raw: options.raw, warnings: player?.take.doubts };
    current.startsAt = now();
    current.recording = new Recording(current.take.path, header, this.buffer.blocks, (error) => {
      this.#current = null;
      this.#fail(current, error);
      if (player) this.air.stop(player).catch(notifier.fail);
      notifier.changed("takes");
    });
    // Its frame comes before any other can, and so becomes the new take's 0.
    player?.change({ paused: false }).catch(notifier.fail);
    return current.recording;
  }

  #require(): Current {
    if (this.#current) return this.#current;
    if (this.#problem) throw new UserError(this.#problem.code, this.#problem.message, this.#problem);
    throw new UserError("RECORDING_CONFLICT", "No take is being recorded.", { hint: "Start one first." });
  }

  #fail({ startsAt, recording }: Current, cause: unknown): UserError {
    const { message, hint } = toProblem(cause);
    const [fault, outcome] = recording?.bytes
      ? [`stopped after ${(now() - startsAt).toFixed(1)} s`, "What was written is kept, and the show goes on. "]
      : ["could not start", ""];
    const error = new UserError("RECORDING_FAILED", `Recording ${fault}: ${message}`, { hint: outcome + hint, cause });
    this.#problem = error.toJSON();
    this.context.notifier.notify("error", this.#problem);
    return error;
  }
}
