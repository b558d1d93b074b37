import { MAX_MARKERS, type Marker } from "@mien/api";
import { compileMask, UNIT } from "@mien/core";
import { openStoredTake } from "@mien/takes";
import type { JobWorker } from "../worker/job-worker.ts";
import type { Player } from "./player.ts";
import type { TakeStore } from "./take-store.ts";

/** Gives a new take, beside its `own` markers, those and the sound of the take that it was performed over. */
export async function carryOver(
  store: TakeStore,
  worker: JobWorker,
  { player, from }: { player: Player; from: number },
  made: { path: string; own: Marker[] },
): Promise<void> {
  const { take } = player;
  const until = from + (await openStoredTake(made.path)).info.duration;
  const carried = (await store.summarize(take)).markers
    .filter(({ t }) => t >= from && t <= until)
    .map(({ t, label }) => ({ t: t - from, label }));
  const isMouthLive = compileMask(player.status.live).face[UNIT.jawOpen] > 0;
  const hasAudio = await worker.run("carrySound", take.path, { from, made: made.path, isMouthLive });
  if (!hasAudio && carried.length === 0) return;
  await store.edit(made.path, ({ markers }) => ({
    markers: [...(markers ?? made.own), ...carried].slice(0, MAX_MARKERS).sort((a, b) => a.t - b.t),
    ...(hasAudio && { audio: { offset: 0 } }),
  }));
}
