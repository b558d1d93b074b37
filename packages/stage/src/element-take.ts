import type { Player } from "@mien/client";
import { messageOf, type Problem } from "@mien/core";
import type { MienAvatarElement } from "./element.ts";

interface Hooks {
  /** The player has come, or its stage has changed. */
  onChange(): void;
  onError(problem: Problem): void;
}

/** An element's take. It fetches the player, and holds playing back until the avatar is there to be seen. */
export class ElementTake {
  player: Player | null = null;
  /** What has been asked for, until `begin`. */
  #waiting: { plays: boolean; from: number } | null;
  #addControls: (() => () => void) | undefined;
  #removeControls: (() => void) | undefined;
  #isClosed = false;

  constructor(host: MienAvatarElement, url: string, autoplay: boolean, { onChange, onError }: Hooks) {
    this.#waiting = { plays: autoplay, from: 0 };
    const fire = (type: string): void => void host.dispatchEvent(new Event(type));
    import("./element-player.ts").then(
      ({ playTake, addControls }) => {
        if (this.#isClosed) return;
        const player = playTake(url, { autoplay: false });
        this.player = player;
        this.#addControls = () => addControls(host, player);
        let wasPlaying = false;
        player.on("status", (status) => {
          if (wasPlaying === (status === "playing") || status === "closed") return;
          wasPlaying = !wasPlaying;
          fire(wasPlaying ? "play" : "pause");
        });
        for (const type of ["ended", "soundblocked"] as const) player.on(type, () => fire(type));
        player.on("stage", onChange);
        player.on("error", onError);
        onChange();
      },
      (error) =>
        onError({
          code: "TAKE_UNREACHABLE",
          message: `The player's script could not be fetched: ${messageOf(error)}.`,
          hint: "Upload all of the files that came with the element, and reload the page.",
        }),
    );
  }

  get isPaused(): boolean {
    return (
      this.player?.status === "failed" || (this.#waiting ? !this.#waiting.plays : this.player?.status !== "playing")
    );
  }

  get currentTime(): number {
    return this.#waiting?.from ?? this.player?.currentTime ?? 0;
  }

  begin(): void {
    const waiting = this.#waiting;
    if (!waiting || !this.player || this.#isClosed) return;
    this.#waiting = null;
    this.player.seek(waiting.from);
    if (waiting.plays) this.player.play();
  }

  setPlaying(plays: boolean): void {
    if (this.#waiting) this.#waiting.plays = plays;
    else this.player?.[plays ? "play" : "pause"]();
  }

  seek(seconds: number): void {
    if (this.#waiting) this.#waiting.from = seconds;
    else this.player?.seek(seconds);
  }

  configure({ controls, ...options }: { controls: boolean; loop: boolean; muted: boolean }): void {
    if (this.player) Object.assign(this.player, options);
    if (controls) this.#removeControls ??= this.#addControls?.();
    else this.#removeControls = void this.#removeControls?.();
  }

  close(): void {
    this.#isClosed = true;
    this.#removeControls?.();
    this.player?.close();
  }
}
