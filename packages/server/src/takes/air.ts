import type { PlaybackChange, PlaybackRequest } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { type StageChange, stageAt } from "@mien/settings";
import { catchError, combineLatest, EMPTY, from, merge, startWith, takeUntil } from "rxjs";
import type { ServerContext } from "../context.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import { Player } from "./player.ts";
import type { Studios } from "./studios.ts";
import { type TakeStore, withoutExtension } from "./take-store.ts";

/** Puts takes on air, and takes them off again. */
export class Air {
  constructor(
    private readonly context: ServerContext,
    private readonly store: TakeStore,
    private readonly studios: Studios,
    private readonly worker: JobWorker,
  ) {}

  async play(name: string, { take: takeName, track, studio, ...controls }: PlaybackRequest): Promise<Player> {
    const { performers, notifier } = this.context;
    const take = await this.store.open(takeName);
    const chosen = await this.store.choosePerformer(take, track, name);
    const performer = performers.ensure(name);
    const names = { performer: name, take: withoutExtension(takeName), track: chosen, studio: studio ?? null };
    const leave = (): void => void this.stop(player).catch(notifier.fail);
    const player: Player = new Player(performer.log, take, names, (error) => {
      notifier.fail(error);
      leave();
    });
    if (studio !== undefined) {
      merge(player.reachedEnd, this.studios.absence(studio)).pipe(takeUntil(player.stopped)).subscribe(leave);
    }
    this.#showShots(player);
    await Promise.all([performer.play(player), player.change(controls)]).catch((error) => {
      leave();
      throw error;
    });
    return player;
  }

  async change(name: string, change: PlaybackChange): Promise<Player> {
    const player = this.context.performers.find(name)?.player;
    if (!player) {
      throw new UserError("PLAYBACK_NOT_FOUND", `No take is playing on ${quote(name)}.`, {
        hint: "Put a take on air first.",
      });
    }
    await player.change(change);
    return player;
  }

  /** Goes back to live, unless another take has gone on air since. */
  async stop(player: Player): Promise<void> {
    const performer = this.context.performers.find(player.status.performer);
    if (performer?.player === player) await performer.play(null);
  }

  /** All of them, or those that play one file. */
  players(path?: string): Player[] {
    const players = this.context.performers.list().flatMap(({ player }) => player ?? []);
    return players.filter(({ take }) => take.path === (path ?? take.path));
  }

  /** Finding a long take's shots means going through it, so it goes on air meanwhile with the one that it began on. */
  #showShots(player: Player): void {
    const { stage, notifier } = this.context;
    const { performer, track } = player.status;
    const opening: StageChange[] = player.take.state.flatMap((event) =>
      event.type === "stage" ? { t: 0, state: event.state } : [],
    );
    if (opening.length === 0) return;
    const changes = from(this.worker.run("stage", player.take.path, undefined)).pipe(
      catchError((error) => {
        notifier.fail(error);
        return EMPTY;
      }),
      startWith(opening),
    );
    combineLatest([changes, player.reached])
      .pipe(takeUntil(player.stopped))
      .subscribe({
        next([known, t]) {
          const state = stageAt(known, t);
          stage.direction.follow(player, state && { state, track, performer });
        },
        complete: () => stage.direction.follow(player, null),
      });
  }
}
