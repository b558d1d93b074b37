import {
  createFrame,
  DEFAULT_PERFORMER,
  type Frame,
  interpolateFrame,
  messageOf,
  type Problem,
  UserError,
} from "@mien/core";
import { DEFAULT_STAGE, type StageState, stageAt, withFiles } from "@mien/settings";
import {
  type LinkedAvatar,
  readWebTake,
  WEB_TAKE_LIMITS,
  type WebTake,
  type WebTakePerformer,
  webTakeTooLarge,
} from "@mien/stream";
import { Emitter } from "./emitter.ts";
import { TakeClock } from "./take-clock.ts";

export interface PlayOptions {
  /** False waits on the first frame for `play`. */
  autoplay?: boolean;
  loop?: boolean;
  muted?: boolean;
}

export type PlayerStatus = "loading" | "playing" | "paused" | "ended" | "failed" | "closed";

/** The take's stage at the playhead. Its addresses are absolute, and only an exported page's take names avatars. */
export interface TakeStage extends StageState {
  performers: { name: string; avatar?: LinkedAvatar }[];
}

export interface PlayerEvents {
  status: PlayerStatus;
  /** Once it has loaded, and at each change of shot, look or props. */
  stage: TakeStage;
  /** A take that loops has no end. */
  ended: undefined;
  /** The browser would not start the sound. The take plays on, and its sound joins in at the next click or key. */
  soundblocked: undefined;
  /** Why the take cannot be played, or with `VOICE_UNPLAYABLE` why it is silent. */
  error: Problem;
}

export interface Player {
  /**
   * What to show now, or null until the take has loaded. Call it once for each picture; the next call reuses the object.
   * Without a name it gives `main`, or else the first performer. `time` is `requestAnimationFrame`'s argument.
   */
  sample(performer?: string, time?: number): Frame | null;
  /** From the playhead, or from the start once it has ended. These three may be called while it loads. */
  play(): void;
  pause(): void;
  seek(seconds: number): void;
  loop: boolean;
  muted: boolean;
  /** From 0 to 1. */
  volume: number;
  /** In seconds. The duration is NaN until the take has loaded. */
  readonly currentTime: number;
  readonly duration: number;
  readonly hasSound: boolean;
  readonly isSoundBlocked: boolean;
  readonly status: PlayerStatus;
  readonly stage: TakeStage | null;
  /** Returns a function that stops listening. */
  on<Event extends keyof PlayerEvents>(event: Event, listener: (value: PlayerEvents[Event]) => void): () => void;
  close(): void;
}

/**
 * Plays a `.mien` file with its voice, from an address or from its bytes. It needs no Mien server.
 *
 * ```ts
 * const take = playTake("line.mien");
 * renderer.setAnimationLoop(() => draw(take.sample()));
 * ```
 */
export function playTake(source: string | URL | Uint8Array | ArrayBuffer, options: PlayOptions = {}): Player {
  return new TakePlayer(source, options);
}

class TakePlayer extends Emitter<PlayerEvents> implements Player {
  status: PlayerStatus = "loading";
  stage: TakeStage | null = null;
  loop: boolean;
  #take: WebTake | null = null;
  #cursors = new Map<string, FrameCursor>();
  #address: string | null = null;
  #state: StageState | undefined;
  #startsPlaying: boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #download = new AbortController();
  readonly #clock = new TakeClock({
    refused: () => this.emit("soundblocked", undefined),
    failed: (reason) =>
      this.emit("error", {
        code: "VOICE_UNPLAYABLE",
        message: `The take plays without its voice: ${reason}.`,
        hint: "Check that this device has a sound output, and that the browser is up to date.",
      }),
    steered: (isPlaying) => (isPlaying ? this.play() : this.pause()),
    ranOut: () => this.#advance(),
  });

  constructor(
    source: string | URL | Uint8Array | ArrayBuffer,
    { autoplay = true, loop = false, muted = false }: PlayOptions,
  ) {
    super();
    this.#startsPlaying = autoplay;
    this.loop = loop;
    this.muted = muted;
    this.#load(source).then(
      (take) => this.#begin(take),
      (error) => this.#fail(error),
    );
  }

  get currentTime(): number {
    return Math.min(this.#clock.read(), this.#take?.duration ?? Infinity);
  }

  get duration(): number {
    return this.#take?.duration ?? Number.NaN;
  }

  get hasSound(): boolean {
    return Boolean(this.#take?.voice);
  }

  get isSoundBlocked(): boolean {
    return this.#clock.isBlocked;
  }

  get muted(): boolean {
    return this.#clock.isMuted;
  }

  set muted(muted: boolean) {
    this.#clock.isMuted = muted;
  }

  get volume(): number {
    return this.#clock.volume;
  }

  set volume(volume: number) {
    this.#clock.volume = volume;
  }

  sample(performer?: string, time: number = performance.now()): Frame | null {
    const t = this.#advance(time);
    const cursors = this.#cursors;
    const cursor = cursors.get(
      performer ?? (cursors.has(DEFAULT_PERFORMER) ? DEFAULT_PERFORMER : [...cursors.keys()][0]),
    );
    try {
      return cursor?.at(t) ?? null;
    } catch (error) {
      this.#fail(error);
      return null;
    }
  }

  play(): void {
    this.#startsPlaying = true;
    if (this.status === "playing" && !this.isSoundBlocked) return;
    const t = this.currentTime;
    if (this.#take) this.#go(t < this.duration ? t : 0, "playing");
  }

  pause(): void {
    this.#startsPlaying = false;
    if (this.status === "playing") this.#go(this.currentTime, "paused");
  }

  seek(seconds: number): void {
    const t = Math.min(Math.max(seconds || 0, 0), this.#take?.duration ?? WEB_TAKE_LIMITS.seconds);
    if (this.#take) this.#go(t, this.status === "playing" ? "playing" : "paused");
    else this.#clock.set(t);
  }

  close(): void {
    this.#stop("closed");
  }

  async #load(source: string | URL | Uint8Array | ArrayBuffer): Promise<WebTake> {
    if (typeof source !== "string" && !(source instanceof URL)) return readWebTake(new Uint8Array(source), "The take");
    // An address may hold a secret after its path.
    const name = `The take ${String(source)
      .replace(/[?#].*/s, "")
      .split("/")
      .at(-1)
      ?.slice(0, 100)}`;
    const { bytes, url } = await download(source, name, this.#download.signal);
    this.#address = url.startsWith("http") ? url : null;
    return readWebTake(bytes, name);
  }

  #begin(take: WebTake): void {
    if (this.status !== "loading") return;
    this.#take = take;
    this.#cursors = new Map(take.performers.map((performer) => [performer.name, new FrameCursor(performer)]));
    if (take.voice) this.#clock.setVoice(take.voice);
    this.#go(this.currentTime, this.#startsPlaying ? "playing" : "paused");
  }

  #go(t: number, status: PlayerStatus): void {
    this.#clock.set(t, status === "playing");
    const isNews = status !== this.status;
    this.status = status;
    this.#watchForEnd();
    this.#showStage(t, true);
    // A listener may have moved it on already, and has been told of that.
    if (isNews && status === this.status) this.emit("status", status);
  }

  /** Gives the playhead, after dealing with whatever it has passed. */
  #advance(now?: number): number {
    const t = this.#clock.read(now);
    if (this.status !== "playing") return t;
    if (t < this.duration) {
      this.#showStage(t, false);
      return t;
    }
    if (this.loop && this.duration > 0) this.#go(0, "playing");
    else {
      this.#go(this.duration, "ended");
      this.emit("ended", undefined);
    }
    return this.#clock.read(now);
  }

  /** A take ends also in a page that draws nothing, such as a hidden one. */
  #watchForEnd(): void {
    clearTimeout(this.#timer);
    if (this.status !== "playing") return;
    const check = (): void => {
      this.#advance();
      this.#watchForEnd();
    };
    this.#timer = setTimeout(check, Math.max(10, 1000 * (this.duration - this.currentTime)));
  }

  /** After a jump in time the camera cuts, though it glided in the performance. */
  #showStage(t: number, isJump: boolean): void {
    const take = this.#take;
    const state = stageAt(take?.stage ?? [], t) ?? DEFAULT_STAGE;
    if (!take || state === this.#state) return;
    this.#state = state;
    const addressOf = (file: string): string | null => this.#address && new URL(file, this.#address).href;
    const performers = take.performers.map(({ name, avatar }) => {
      const url = avatar && addressOf(avatar.url);
      return url ? { name, avatar: { url, mapping: avatar.mapping ?? null } } : { name };
    });
    this.stage = { ...withFiles(state, addressOf), ...(isJump && { glide: 0 }), performers };
    this.emit("stage", this.stage);
  }

  #fail(error: unknown): void {
    if (this.status === "closed") return;
    if (!(error instanceof UserError)) throw error;
    this.#stop("failed");
    this.emit("error", error.toJSON());
  }

  #stop(status: "failed" | "closed"): void {
    if (this.status === "closed") return;
    clearTimeout(this.#timer);
    this.#download.abort();
    this.#clock.close();
    this.#cursors.clear();
    this.#take = null;
    this.status = status;
    this.emit("status", status);
  }
}

/** Stops at the limit, whatever the server says of the length. */
async function download(
  source: string | URL,
  name: string,
  signal: AbortSignal,
): Promise<{ bytes: Uint8Array; url: string }> {
  try {
    const response = await fetch(source, { signal });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader();
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for (let size = 0; ; ) {
      const { done, value } = await reader.read();
      if (done) return { bytes: new Uint8Array(await new Blob(chunks).arrayBuffer()), url: response.url };
      size += value.length;
      if (size > WEB_TAKE_LIMITS.bytes) throw webTakeTooLarge(name);
      chunks.push(value);
    }
  } catch (cause) {
    if (cause instanceof UserError) throw cause;
    throw new UserError("TAKE_UNREACHABLE", `${name} could not be fetched: ${messageOf(cause)}.`, {
      hint: "Check its address. The page must come from a web server, and a file on another site needs CORS.",
      cause,
    });
  }
}

/** Frames further apart than this have a gap between them, over which the earlier one is held. */
const LONGEST_BLEND = 0.25;

/** One performer's frame at any time. Only the run at the playhead and its neighbour are kept decoded. */
class FrameCursor {
  readonly #performer: WebTakePerformer;
  readonly #runs = new Map<number, Frame[]>();
  readonly #shown = createFrame();

  constructor(performer: WebTakePerformer) {
    this.#performer = performer;
  }

  at(t: number): Frame {
    const { starts } = this.#performer;
    const run = lastAtOrBefore(starts.length, (index) => starts[index], t);
    const frames = this.#decode(run);
    const index = lastAtOrBefore(frames.length, (index) => frames[index].t, t);
    const from = frames[index];
    const to = frames[index + 1] ?? (run + 1 < starts.length ? this.#decode(run + 1)[0] : from);
    const step = to.t - from.t;
    interpolateFrame(this.#shown, from, to, step > 0 && step <= LONGEST_BLEND ? Math.max(0, t - from.t) / step : 0);
    this.#shown.t = t;
    return this.#shown;
  }

  #decode(run: number): Frame[] {
    const known = this.#runs.get(run);
    if (known) return known;
    for (const other of this.#runs.keys()) if (Math.abs(other - run) > 1) this.#runs.delete(other);
    const frames = this.#performer.frames(run);
    this.#runs.set(run, frames);
    return frames;
  }
}

/** Among `count` rising times, or 0 if all are later. */
function lastAtOrBefore(count: number, timeOf: (index: number) => number, t: number): number {
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (timeOf(middle) <= t) low = middle;
    else high = middle - 1;
  }
  return low;
}
