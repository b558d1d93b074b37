import type { TakeDetails } from "@mien/api";
import type { Frame, Problem } from "@mien/core";
import { stageAt } from "@mien/settings";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { fps } from "../address.ts";
import { fetched } from "../server/fetched.ts";
import { received } from "../server/state.ts";
import { TakeFrames } from "./take-frames.ts";
import { audioOf, contentVersion, hasAudio, openTake, performerOf, takeApi, trackOf, trimOf } from "./takes.tsx";

/** Whether this page's stage shows the open take. Nothing of a review reaches a performer on the server. */
export const isReviewing = signal(false);

export const transport = signal({ paused: true, loop: false, speed: 1 });

/** Seconds into the open take. It moves every frame, so only the smallest of components may read it. */
export const playhead = signal(0);

export const reviewProblem = signal<Problem | null>(null);

/** Often enough to stop at the trim's end, however seldom the page draws. */
const TICK_MS = 1000 / Math.min(Math.max(fps, 10), 60);

const track = computed(() => openTake.value.data && trackOf(openTake.value.data));
const soundVersion = computed(() => {
  const take = openTake.value.data;
  return take && hasAudio(take) ? JSON.stringify(take.edits.audio) : null;
});

const reviewedName = computed(() => (isReviewing.value && openTake.value.data?.name) || null);
const stageChanges = fetched(
  takeApi.stage.$get,
  () => (reviewedName.value === null ? null : { param: { name: reviewedName.value } }),
  contentVersion,
);
const stageAtPlayhead = computed(() => stageAt(stageChanges.value.data?.changes ?? [], playhead.value));

/** The open take's stage at the playhead while it is reviewed, and who plays whom in it. */
export const reviewedStage = computed(() => {
  const [state, take] = [stageAtPlayhead.value, isReviewing.value && openTake.value.data];
  return state && take ? { state, track: trackOf(take), performer: performerOf(take) } : null;
});

let frames: TakeFrames | null = null;
let lastFrame: Frame | null = null;
let audio: HTMLAudioElement | null = null;
let movedAt = 0;

export function control(change: Partial<typeof transport.value>): void {
  transport.value = { ...transport.value, ...change };
}

export function seek({ duration }: TakeDetails, seconds: number): void {
  batch(() => {
    control({ paused: true });
    playhead.value = Math.min(Math.max(seconds, 0), duration);
    isReviewing.value = true;
  });
}

export function togglePlaying(take: TakeDetails): void {
  const { paused } = transport.value;
  const { from, until } = trimOf(take);
  if (paused) seek(take, playhead.value < from || playhead.value >= until ? from : playhead.value);
  else advance(take);
  control({ paused: !paused });
}

/** Has the stage show the stream again, until the timeline is next used. */
export function showLive(): void {
  control({ paused: true });
  isReviewing.value = false;
}

/** Sound is the clock wherever there is any, so the two cannot drift apart. */
function advance(take: TakeDetails): void {
  const { paused, loop, speed } = transport.peek();
  if (paused) return;
  const { from, until } = trimOf(take);
  const elapsed = (performance.now() - movedAt) / 1000;
  movedAt = performance.now();
  const t = audio && !audio.paused && !audio.error ? audio.currentTime : playhead.peek() + speed * elapsed;
  playhead.value = t < until ? t : loop ? from : until;
  // Setting the transport starts the sound anew, from the playhead.
  if (t >= until) control({ paused: !loop });
}

/** What the stage shows of a performer: the open take's frame if they stand in for it, and otherwise undefined. */
export function reviewedFrame(performer: string): Frame | null | undefined {
  const take = isReviewing.value ? openTake.value.data : null;
  if (!take || performer !== performerOf(take)) return undefined;
  advance(take);
  const frame = frames?.at(playhead.value);
  if (frame !== undefined) lastFrame = frame;
  return lastFrame;
}

function followEdits(take: TakeDetails): void {
  void contentVersion.value;
  frames = new TakeFrames(take, track.value ?? "", (problem) => (reviewProblem.value = problem));
}

function play(take: TakeDetails): (() => void) | undefined {
  const { paused, speed } = transport.value;
  void soundVersion.value;
  if (paused) return;
  movedAt = performance.now();
  const sound = audio;
  if (sound) {
    Object.assign(sound, { currentTime: playhead.peek(), playbackRate: speed });
    // If it is refused, the take plays in silence.
    sound.play().catch(() => {});
  }
  const timer = setInterval(() => advance(openTake.peek().data ?? take), TICK_MS);
  return () => {
    clearInterval(timer);
    sound?.pause();
  };
}

/** While the stage shows the stream, the playhead goes along with this take on air. */
function followAir({ name }: TakeDetails): void {
  const onAir = isReviewing.value ? undefined : received.status.value?.playback.find(({ take }) => take === name);
  if (onAir) playhead.value = onAir.t;
}

/** Shows a take on this page's stage, until the function that it returns is called. */
export function beginReview(take: TakeDetails): () => void {
  seek(take, trimOf(take).from);
  // Someone who is performing over it needs to see themselves.
  if (received.status.peek()?.recording.over) showLive();
  const stops = [
    effect(() => followEdits(take)),
    effect(() => {
      audio = soundVersion.value === null ? null : untracked(() => audioOf(take.name));
    }),
    effect(() => play(take)),
    effect(() => followAir(take)),
  ];
  return () => {
    showLive();
    for (const stop of stops) stop();
    frames = lastFrame = audio = reviewProblem.value = null;
  };
}
