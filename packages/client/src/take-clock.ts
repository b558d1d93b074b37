interface ClockHooks {
  /** The browser would not start the sound. The clock runs on without it. */
  refused(): void;
  /** The sound cannot be played at all. The clock runs on without it. */
  failed(reason: string): void;
  /** Something else has started or stopped the sound, such as a media key. */
  steered(isPlaying: boolean): void;
  /** The sound has run out, which a hidden page hears of sooner than of its timers. */
  ranOut(): void;
}

/** Some browsers move a sound's time in steps. The picture runs on for at most this many seconds after one. */
const LONGEST_STEP = 0.1;
/** After either of these a browser allows sound. */
const GESTURES = ["click", "keydown"];

/** The time in a take. The voice keeps it while that plays, so the two cannot drift apart; otherwise the page does. */
export class TakeClock {
  isRunning = false;
  isBlocked = false;
  #isMuted = false;
  #volume = 1;
  #audio: HTMLAudioElement | null = null;
  readonly #hooks: ClockHooks;
  /** The take's time at the page's `#at`. */
  #t = 0;
  #at = 0;
  /** The voice's last time, and the page's when that was first seen. Infinity until the voice has begun to move. */
  #heard = 0;
  #heardAt = Infinity;

  constructor(hooks: ClockHooks) {
    this.#hooks = hooks;
  }

  /** Where there is no `Audio`, as in Node, the take plays in silence. */
  setVoice(webm: Uint8Array): void {
    if (typeof Audio === "undefined") return;
    const audio = new Audio(URL.createObjectURL(new Blob([webm as Uint8Array<ArrayBuffer>], { type: "audio/webm" })));
    this.#audio = Object.assign(audio, { preload: "auto", volume: this.#volume });
    audio.onerror = () => {
      this.#dropVoice();
      this.#hooks.failed(audio.error?.message || "this browser does not play Opus in WebM");
    };
    audio.onended = () => this.#hooks.ranOut();
    audio.onplay = audio.onpause = () => {
      const shouldSound = this.isRunning && !this.#isMuted;
      if (!audio.ended && !this.isBlocked && audio.paused === shouldSound) this.#hooks.steered(!audio.paused);
    };
  }

  /** `now` is in milliseconds, as `performance.now()` gives. Between seeks the time never goes back. */
  read(now = performance.now()): number {
    if (!this.isRunning) return this.#t;
    const audio = this.#audio;
    let t = this.#t + (now - this.#at) / 1000;
    if (audio && !audio.paused && !audio.ended) {
      if (audio.currentTime > this.#heard + 0.001) [this.#heard, this.#heardAt] = [audio.currentTime, now];
      t = this.#heard + Math.min(LONGEST_STEP, Math.max(0, now - this.#heardAt) / 1000);
    }
    this.#t = Math.max(this.#t, t);
    this.#at = Math.max(this.#at, now);
    return this.#t;
  }

  /** Sets the time and whether it runs. Call it from a click, and the browser allows the sound. */
  set(t: number, isRunning = this.isRunning): void {
    [this.#t, this.#at, this.isRunning] = [t, performance.now(), isRunning];
    [this.#heard, this.#heardAt] = [t, Infinity];
    this.#setBlocked(false);
    const audio = this.#audio;
    if (audio && isRunning && !this.#isMuted) this.#startVoice(audio, t);
    else audio?.pause();
  }

  #startVoice(audio: HTMLAudioElement, t: number): void {
    audio.currentTime = t;
    audio.play().catch(({ name }) => {
      // Any other failure is a later pause, or has an error event.
      if (name !== "NotAllowedError" || audio !== this.#audio || !this.isRunning || this.#isMuted) return;
      this.#setBlocked(true);
      this.#hooks.refused();
    });
  }

  get isMuted(): boolean {
    return this.#isMuted;
  }

  set isMuted(isMuted: boolean) {
    if (isMuted === this.#isMuted) return;
    this.#isMuted = isMuted;
    this.set(this.read());
  }

  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#volume = Math.min(1, Math.max(0, volume || 0));
    if (this.#audio) this.#audio.volume = this.#volume;
  }

  close(): void {
    this.set(this.read(), false);
    this.#dropVoice();
  }

  readonly #joinIn = (): void => this.set(this.read());

  #setBlocked(isBlocked: boolean): void {
    if (isBlocked === this.isBlocked) return;
    this.isBlocked = isBlocked;
    for (const gesture of GESTURES) (isBlocked ? addEventListener : removeEventListener)(gesture, this.#joinIn);
  }

  #dropVoice(): void {
    const audio = this.#audio;
    this.#audio = null;
    this.#setBlocked(false);
    if (!audio) return;
    audio.onerror = audio.onended = audio.onplay = audio.onpause = null;
    URL.revokeObjectURL(audio.src);
  }
}
