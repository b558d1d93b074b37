import type { AvatarMapping } from "@mien/avatar";
import { type Connection, type ConnectOptions, connect, type Player, type TakeStage } from "@mien/client";
import { DEFAULT_PERFORMER, type Problem, UserError } from "@mien/core";
import { FRAMINGS } from "@mien/settings";
import { STREAM_TIERS } from "@mien/stream";
import { ElementAttributes } from "./element-attributes.ts";
import { ElementTake } from "./element-take.ts";
import { avatarsOf, type PerformerAvatar, stateOf } from "./performers.ts";
import { Stage } from "./stage.ts";

const CONNECTION_ATTRIBUTES = ["stream", "tier", "delay", "orbit", "fps"];
const LOOK_ATTRIBUTES = ["performer", "avatar", "mapping", "framing", "shot", "background", "skeleton", "floor"];
const TAKE_ATTRIBUTES = ["take", "controls", "loop", "muted"];

const NO_AVATAR: Problem = {
  code: "AVATAR_MISSING",
  message: "The take has no avatar to play on.",
  hint: 'Give the element one, as in avatar="me.glb".',
};

type Wearer = Pick<PerformerAvatar, "name"> & Partial<PerformerAvatar>;

function castOf({ performers }: TakeStage, names?: string[]): Wearer[] {
  const chosen = names?.flatMap((name) => performers.filter((performer) => performer.name === name)) ?? performers;
  return chosen.map(({ name, avatar }) => ({
    name,
    url: avatar?.url,
    mapping: avatar?.mapping as AvatarMapping | null,
  }));
}

/** `<mien-avatar>`. What plays a take is named as on a `<video>`, and may be used before the take has loaded. */
export interface MienAvatarElement extends HTMLElement {
  /** Null without a `stream`, and while the element is out of the page. */
  readonly connection: Connection | null;
  /** Null without a `take`, and until its script has come. */
  readonly player: Player | null;
  play(): void;
  pause(): void;
  seek(seconds: number): void;
  currentTime: number;
  /** NaN until the take has loaded. */
  readonly duration: number;
  readonly paused: boolean;
  /** These three are the attributes of their names. A take plays by itself unless `autoplay` is false. */
  autoplay: boolean;
  loop: boolean;
  muted: boolean;
}

const STYLE =
  ":host{display:block;aspect-ratio:1;position:relative}:host([hidden]){display:none}div{position:absolute;inset:0}";

/**
 * Defines `<mien-avatar stream="ws://…/stream?token=…">`, which shows a stream's performers as its stage describes,
 * and `<mien-avatar avatar="me.glb" take="line.mien">`, which plays a take. It draws nothing but them, and any
 * `controls`: it fires `load` when a performer or avatar changes, and `error` with the problem as `detail`.
 */
export function defineMienAvatar(): void {
  if (typeof customElements === "undefined" || customElements.get("mien-avatar")) return;

  // Declared in here, because a server has no HTMLElement to extend.
  class MienAvatar extends HTMLElement implements MienAvatarElement {
    static observedAttributes = [...CONNECTION_ATTRIBUTES, ...LOOK_ATTRIBUTES, ...TAKE_ATTRIBUTES];

    /** Null while the element is out of the page. */
    stage: Stage | null = null;
    connection: Connection | null = null;
    #take: ElementTake | null = null;
    /** The take whose avatars and props have each loaded or failed. */
    #settled: ElementTake | null = null;
    /** Counts the changes of look, so that a slow one does not undo a later. */
    #looks = 0;
    /** The `delay` attribute, if the connection has taken it. */
    #delay: number | undefined;
    #mapping: { url: string; contents: Promise<AvatarMapping | null> } | undefined;
    readonly #container = document.createElement("div");
    readonly #attributes = new ElementAttributes(this, (problem) => this.#report(problem));

    constructor() {
      super();
      const style = Object.assign(document.createElement("style"), { textContent: STYLE });
      this.attachShadow({ mode: "open" }).append(style, this.#container);
    }

    get player(): Player | null {
      return this.#take?.player ?? null;
    }

    play(): void {
      this.#take?.setPlaying(true);
    }

    pause(): void {
      this.#take?.setPlaying(false);
    }

    seek(seconds: number): void {
      this.#take?.seek(seconds);
    }

    get currentTime(): number {
      return this.#take?.currentTime ?? 0;
    }

    set currentTime(seconds: number) {
      this.seek(seconds);
    }

    get duration(): number {
      return this.player?.duration ?? Number.NaN;
    }

    get paused(): boolean {
      return this.#take?.isPaused ?? true;
    }

    get autoplay(): boolean {
      return !this.hasAttribute("autoplay") || this.#attributes.flag("autoplay");
    }

    set autoplay(autoplay: boolean) {
      this.setAttribute("autoplay", String(autoplay ?? true));
    }

    get loop(): boolean {
      return this.#attributes.flag("loop");
    }

    set loop(loop: boolean) {
      this.#setFlag("loop", loop);
    }

    get muted(): boolean {
      return this.#attributes.flag("muted");
    }

    set muted(muted: boolean) {
      this.#setFlag("muted", muted);
    }

    connectedCallback(): void {
      this.stage = new Stage(this.#container, {
        orbit: this.#attributes.flag("orbit"),
        onPerformers: () => {
          this.dispatchEvent(new Event("load"));
          this.#beginTake();
        },
        onError: (error) => this.#report(error.toJSON()),
      });
      this.#connect();
      this.#openTake();
      this.#applyLook();
      const fps = this.#attributes.rate("fps") || undefined;
      this.stage.start((name, time) => (this.#take ? this.player : this.connection)?.sample(name, time) ?? null, fps);
    }

    disconnectedCallback(): void {
      this.connection?.close();
      this.#take?.close();
      this.stage?.dispose();
      this.#looks++;
      this.connection = this.stage = this.#take = null;
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (!this.stage || before === now) return;
      if (name === "take") this.#openTake();
      if (!CONNECTION_ATTRIBUTES.includes(name)) this.#applyLook();
      else {
        this.disconnectedCallback();
        this.connectedCallback();
      }
    }

    #connect(): void {
      const stream = this.getAttribute("stream");
      if (!stream) return;
      const tier = this.#attributes.choice("tier", STREAM_TIERS);
      const delay = this.#attributes.seconds("delay");
      const tryWith = (options: ConnectOptions): Connection | null => {
        try {
          this.#delay = options.delay;
          return connect(stream, options);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          this.#report(error.toJSON());
          // A delay typed in milliseconds is no reason to show nothing on air.
          return error.code === "DELAY_INVALID" ? tryWith({ tier }) : null;
        }
      };
      this.connection = tryWith({ tier, delay });
      this.connection?.on("stage", () => this.#applyLook());
      this.connection?.on("error", (problem) => this.#report(problem));
    }

    #openTake(): void {
      const url = this.getAttribute("take");
      this.#take?.close();
      this.#take = url
        ? new ElementTake(this, url, this.autoplay, {
            onChange: () => this.#applyLook(),
            onError: (problem) => this.#report(problem),
          })
        : null;
    }

    #applyLook(): void {
      const { stage } = this;
      if (!stage) return;
      const take = this.#take;
      const stream = this.getAttribute("stream") ?? "";
      const live = take ? null : (this.connection?.stage ?? null);
      const recorded = this.player?.stage ?? null;
      const described = recorded ?? live;
      take?.configure({ controls: this.#attributes.flag("controls"), loop: this.loop, muted: this.muted });
      stage.framing = this.#attributes.choice("framing", FRAMINGS) ?? null;
      stage.shot = this.#attributes.shot("shot", described) ?? null;
      stage.skeleton = this.#attributes.flag("skeleton");
      stage.floor = this.#attributes.flag("floor");
      stage.background = this.#attributes.colour("background");
      // Between one take and the next, whoever is on stage stays.
      if (take && !recorded && this.player?.status !== "failed" && stage.avatars.size > 0) return;

      if (live) stage.setStateAfter(this.#delay ?? live.delay, stateOf(live, stream));
      const names = this.#attributes.performers("performer", described);
      const cast = recorded ? castOf(recorded, names) : live && avatarsOf(live, stream, names);
      const latest = ++this.#looks;
      void Promise.all([recorded && stage.setState(recorded), this.#setPerformers(stage, cast, names, latest)]).then(
        () => {
          if (latest !== this.#looks) return;
          this.#settled = recorded && take;
          this.#beginTake();
        },
      );
    }

    /** Puts the cast on stage, all in the element's own avatar if it has one. */
    async #setPerformers(
      stage: Stage,
      cast: Wearer[] | null,
      names: string[] | undefined,
      look: number,
    ): Promise<void> {
      const avatar = this.getAttribute("avatar");
      if (!avatar) {
        const withAvatars = cast?.filter((wearer): wearer is PerformerAvatar => Boolean(wearer.url)) ?? [];
        if (withAvatars.length < (cast?.length ?? 0)) this.#attributes.reportOnce("avatar", NO_AVATAR);
        return stage.setPerformers(withAvatars);
      }
      const url = new URL(avatar, document.baseURI).href;
      const mapping = this.hasAttribute("mapping") ? await this.#fetchMapping() : null;
      const wearers = cast?.map(({ name }) => name) ?? names ?? [DEFAULT_PERFORMER];
      if (look === this.#looks) return stage.setPerformers(wearers.map((name) => ({ name, url, mapping })));
    }

    #fetchMapping(): Promise<AvatarMapping | null> {
      const url = this.getAttribute("mapping") ?? "";
      if (this.#mapping?.url === url) return this.#mapping.contents;
      const contents = import("./element-mapping.ts")
        .then(({ fetchMapping }) => fetchMapping(url))
        .catch((error) => {
          if (!(error instanceof UserError)) throw error;
          this.#report(error.toJSON());
          return null;
        });
      this.#mapping = { url, contents };
      return contents;
    }

    /** After a picture has been drawn, since the first can take long enough to miss a word. */
    #beginTake(): void {
      const take = this.#settled;
      if (take && this.stage?.avatars.size) requestAnimationFrame(() => take.begin());
    }

    #setFlag(name: string, isOn: boolean): void {
      if (isOn) this.setAttribute(name, "");
      else this.removeAttribute(name);
    }

    #report(problem: Problem): void {
      this.dispatchEvent(new CustomEvent("error", { detail: problem }));
    }
  }
  customElements.define("mien-avatar", MienAvatar);
}
