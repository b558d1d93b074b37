import { UserError } from "@mien/core";
import { NeutralToneMapping, Vector2, WebGLRenderer } from "three";

/** How long a browser gets to restore a lost context, and how often a new one is tried after that. */
const RECOVERY_MS = 1500;
const MAX_PIXEL_RATIO = 2;

export interface PixelSize {
  width: number;
  height: number;
}

const drawn = new Vector2();

/** A canvas that fills its container, and is replaced if its WebGL context is lost for good. */
export class StageCanvas {
  /** The container's, in CSS pixels. */
  readonly #size = new Vector2();
  readonly #pixels: PixelSize | undefined;
  readonly #container: HTMLElement;
  readonly #observer: ResizeObserver;
  readonly #onError: (error: UserError) => void;
  #renderer: WebGLRenderer | null = null;
  #recovery: ReturnType<typeof setTimeout> | undefined;
  #hasFailed = false;

  constructor(container: HTMLElement, onError: (error: UserError) => void, pixels?: PixelSize) {
    this.#pixels = pixels;
    this.#container = container;
    this.#onError = onError;
    const measure = (): void => void this.#size.set(container.clientWidth, container.clientHeight);
    this.#observer = new ResizeObserver(measure);
    this.#observer.observe(container);
    measure();
    this.#replaceRenderer();
  }

  /** Null while there is no context. */
  get renderer(): WebGLRenderer | null {
    return this.#renderer?.getContext().isContextLost() === false ? this.#renderer : null;
  }

  /** Sizes the canvas to its container, or larger where `least` device pixels are needed each way. */
  fit(least = 1): WebGLRenderer | null {
    const { renderer } = this;
    if (!renderer) return null;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.max(least, this.#pixels?.width ?? Math.round(this.#size.x * ratio));
    const height = Math.max(least, this.#pixels?.height ?? Math.round(this.#size.y * ratio));
    renderer.getSize(drawn);
    if (drawn.x !== width || drawn.y !== height) renderer.setSize(width, height, false);
    return renderer;
  }

  dispose(): void {
    clearTimeout(this.#recovery);
    this.#observer.disconnect();
    this.#dropRenderer();
  }

  #replaceRenderer(): void {
    this.#dropRenderer();
    try {
      this.#renderer = new WebGLRenderer({ antialias: true, alpha: true, powerPreference: "high-performance" });
    } catch (cause) {
      const hint = "Switch on hardware acceleration in the browser's settings, and update the graphics driver.";
      const error = new UserError("WEBGL_UNAVAILABLE", "This browser gives no WebGL 2.", { hint, cause });
      if (!this.#hasFailed) queueMicrotask(() => this.#onError(error));
      this.#hasFailed = true;
      this.#recoverSoon();
      return;
    }
    this.#renderer.toneMapping = NeutralToneMapping;
    const canvas = this.#renderer.domElement;
    // With its size contained, the canvas cannot push out the container that it is measured from.
    canvas.style.cssText = "display:block;width:100%;height:100%;contain:size";
    canvas.addEventListener("webglcontextlost", this.#onLost);
    canvas.addEventListener("webglcontextrestored", () => {
      clearTimeout(this.#recovery);
      canvas.style.visibility = "";
    });
    this.#container.append(canvas);
  }

  readonly #onLost = (): void => {
    // Chromium paints a sad face on a canvas without a context.
    if (this.#renderer) this.#renderer.domElement.style.visibility = "hidden";
    this.#recoverSoon();
  };

  #recoverSoon(): void {
    clearTimeout(this.#recovery);
    this.#recovery = setTimeout(() => this.#replaceRenderer(), RECOVERY_MS);
  }

  #dropRenderer(): void {
    const canvas = this.#renderer?.domElement;
    canvas?.removeEventListener("webglcontextlost", this.#onLost);
    canvas?.remove();
    this.#renderer?.dispose();
    // A page may hold only about 16 contexts.
    this.renderer?.forceContextLoss();
    this.#renderer = null;
  }
}
