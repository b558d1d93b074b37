import { type Connection, type ConnectOptions, connect } from "@mien/client";
import { DEFAULT_PERFORMER, type Problem, UserError } from "@mien/core";
import { STREAM_TIERS } from "@mien/stream";
import { ElementAttributes } from "./element-attributes.ts";
import { avatarsOf, stateOf } from "./performers.ts";
import { Stage } from "./stage.ts";

const CONNECTION_ATTRIBUTES = ["stream", "tier", "delay", "orbit", "fps"];
const LOOK_ATTRIBUTES = ["performer", "avatar", "framing", "shot", "background", "skeleton", "floor"];

const STYLE =
  ":host{display:block;aspect-ratio:1;position:relative}:host([hidden]){display:none}div{position:absolute;inset:0}";

/**
 * Defines `<mien-avatar stream="ws://…/stream?token=…">`, which shows a stream's performers as its stage describes.
 * It draws nothing but them: it fires `load` when a performer or avatar changes, and `error` with the problem as `detail`.
 */
export function defineMienAvatar(): void {
  if (typeof customElements === "undefined" || customElements.get("mien-avatar")) return;

  // Declared in here, because a server has no HTMLElement to extend.
  class MienAvatar extends HTMLElement {
    static observedAttributes = [...CONNECTION_ATTRIBUTES, ...LOOK_ATTRIBUTES];

    /** Null while the element is out of the page. */
    stage: Stage | null = null;
    connection: Connection | null = null;
    readonly #container = document.createElement("div");
    readonly #attributes = new ElementAttributes(this, (problem) => this.#report(problem));

    constructor() {
      super();
      const style = Object.assign(document.createElement("style"), { textContent: STYLE });
      this.attachShadow({ mode: "open" }).append(style, this.#container);
    }

    connectedCallback(): void {
      this.stage = new Stage(this.#container, {
        orbit: this.#attributes.flag("orbit"),
        onPerformers: () => this.dispatchEvent(new Event("load")),
        onError: (error) => this.#report(error.toJSON()),
      });
      this.#connect();
      this.#applyLook();
      const fps = this.#attributes.rate("fps") || undefined;
      this.stage.start((name, time) => this.connection?.sample(name, time) ?? null, fps);
    }

    disconnectedCallback(): void {
      this.connection?.close();
      this.stage?.dispose();
      this.connection = this.stage = null;
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (!this.stage || before === now) return;
      if (LOOK_ATTRIBUTES.includes(name)) this.#applyLook();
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

    #applyLook(): void {
      const { stage } = this;
      if (!stage) return;
      const described = this.connection?.stage ?? null;
      stage.framing = this.#attributes.choice("framing", ["face", "bust", "full"]) ?? null;
      stage.shot = this.#attributes.shot("shot", described) ?? null;
      if (described) void stage.setState(stateOf(described, this.getAttribute("stream") ?? ""));
      stage.skeleton = this.#attributes.flag("skeleton");
      stage.floor = this.#attributes.flag("floor");
      stage.background = this.#attributes.colour("background");

      const names = this.#attributes.performers("performer", described);
      const avatars = described && avatarsOf(described, this.getAttribute("stream") ?? "", names);
      const avatar = this.getAttribute("avatar");
      if (!avatar) {
        void stage.setPerformers(avatars ?? []);
        return;
      }
      const wearers = avatars?.map(({ name }) => name) ?? names ?? [DEFAULT_PERFORMER];
      void stage.setPerformers(wearers.map((name) => ({ name, url: new URL(avatar, document.baseURI).href })));
    }

    #report(problem: Problem): void {
      this.dispatchEvent(new CustomEvent("error", { detail: problem }));
    }
  }
  customElements.define("mien-avatar", MienAvatar);
}
