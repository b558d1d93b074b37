import { DEMO_MODES, type DemoMode } from "@mien/api";
import { demoFrame } from "@mien/character";
import { bodyToSource, CANONICAL_SKELETON, DEFAULT_PERFORMER, HAND_SIDES } from "@mien/core";
import type { PerformedFrame } from "@mien/pipeline";
import { Hono } from "hono";
import { filter, merge, type Observable } from "rxjs";
import * as z from "zod";
import type { ServerContext } from "./context.ts";
import { serveAvatar } from "./http/pages.ts";
import { validated } from "./http/requests.ts";
import { Show } from "./show.ts";
import { FanOut } from "./stream/fan-out.ts";

/** The stream that the studio watches, behind the control token: the show, with the demo until a source comes. */
export function startPreview(context: ServerContext) {
  const { stage } = context;
  const isWatched = (): boolean => fanOut.viewers > 0;
  const demo = new Demo(context, isWatched);
  const fanOut: FanOut = new FanOut({ frames: demo.frames.pipe(filter(isWatched)), stage: stage.description });
  const routes = new Hono()
    .get(
      "/preview/avatars/:hash",
      serveAvatar((hash) => stage.file(hash)),
    )
    .put("/demo", validated("json", z.strictObject({ mode: z.enum(DEMO_MODES) })), async (request) => {
      demo.setMode(request.req.valid("json").mode);
      return request.json({ mode: demo.mode });
    });
  return {
    demo,
    routes,
    sockets: [{ path: "/api/preview/stream", scope: "control" as const, upgrade: fanOut.upgrade }],
    status: () => ({ demo: demo.mode }),
    close: () => fanOut.close(),
  };
}

const SOURCE = { source: "demo", performer: DEFAULT_PERFORMER };
const DESCRIPTION = { name: "Demo", swapSides: false, skeleton: CANONICAL_SKELETON };

/**
 * The synthetic performance. It runs in a show of its own, which has the real one's layers and which only the studio
 * sees, so that it reaches no viewer and no take until it is put on air.
 */
export class Demo {
  /** What the studio shows: the real frames, with the demo in the place of `main` while it plays. */
  readonly frames: Observable<PerformedFrame>;
  readonly #context: ServerContext;
  readonly #studioShow: Show;
  #onAir = false;
  #playingBack = false;
  #startedAt: number | null = null;

  constructor(context: ServerContext, isWatched: () => boolean) {
    const { show, notifier, performers } = context;
    this.#context = context;
    this.#studioShow = new Show({ raw: true, onError: notifier.fail });
    this.#studioShow.log({ type: "source", ...SOURCE, ...DESCRIPTION });
    for (const event of show.state())
      if (event.type === "layer" && event.performer === DEFAULT_PERFORMER) this.#studioShow.log(event);

    this.frames = merge(
      show.frames.pipe(filter(({ performer }) => !this.#replaces(performer))),
      this.#studioShow.frames,
    );
    show.events.subscribe((event) => {
      if (event.type === "tick") {
        if (this.#onAir) this.#play(show, event.at);
        else if (this.#replaces(DEFAULT_PERFORMER) && isWatched()) this.#play(this.#studioShow, event.at);
      } else if (event.type === "face" || event.type === "body") {
        // A demo that was put on air may be talked over.
        const talksOver = this.#onAir && performers.sources.get(event.source)?.kind === "voice";
        if (event.source !== SOURCE.source && !talksOver && this.mode !== "off") this.setMode("off");
      } else if (event.type !== "stage" && event.performer === DEFAULT_PERFORMER) {
        if (event.type === "playback") this.#playingBack = event.frame !== null;
        if (event.type === "layer" || event.type === "release") this.#studioShow.log(event);
      }
    });
  }

  get mode(): DemoMode {
    if (this.#onAir) return "on-air";
    return this.#context.settings.current.demo && !this.#context.options.raw ? "studio" : "off";
  }

  /** Being on air is never remembered: a restart must not put it in front of an audience. */
  setMode(mode: DemoMode): void {
    const { settings, show } = this.#context;
    this.#onAir = mode === "on-air";
    if (this.#onAir) show.log({ type: "source", ...SOURCE, ...DESCRIPTION });
    settings.update((draft) => {
      draft.demo = mode !== "off";
    });
  }

  /** The newest frame that the studio shows of a performer. */
  latest(performer: string): PerformedFrame | undefined {
    return (this.#replaces(performer) && this.#studioShow.latest(performer)) || this.#context.show.latest(performer);
  }

  #replaces(performer: string): boolean {
    return performer === DEFAULT_PERFORMER && !this.#playingBack && this.mode === "studio";
  }

  #play(show: Show, at: number): void {
    this.#startedAt ??= at;
    const { face, head, body, hands } = demoFrame(at - this.#startedAt);
    show.log({ type: "body", ...SOURCE, frame: { t: at, tracked: true, ...bodyToSource(body) } });
    for (const side of HAND_SIDES) {
      show.log({ type: "hand", ...SOURCE, frame: { t: at, tracked: true, side, rotations: hands[side] } });
    }
    show.log({ type: "face", ...SOURCE, frame: { t: at, tracked: true, units: face, head, headPosition: null } });
  }
}
