import type { Avatar } from "@mien/avatar";
import { type Frame, UserError } from "@mien/core";
import { DEFAULT_STAGE, type Framing, type StageState, withShot } from "@mien/settings";
import { Box3, MathUtils, PerspectiveCamera, type Scene, Vector3, Vector4, type WebGLRenderer } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { CameraRig, FRONT, type View } from "./camera-rig.ts";
import { type PixelSize, StageCanvas } from "./canvas.ts";
import { aimCamera, distanceToFit, FIELD_OF_VIEW } from "./framing.ts";
import { disposeModel, ModelLoader } from "./model-loader.ts";
import type { Performer } from "./performer.ts";
import { type PerformerAvatar, Performers } from "./performers.ts";
import { arrangeRow, centreOn, hideFeet, widenForArms } from "./row.ts";
import { createFloor, Lamps } from "./scene.ts";
import type { Scenery } from "./scenery/scenery.ts";

/** What a performer should show now; null stands at rest. `time` is `requestAnimationFrame`'s argument. */
type FrameSource = (performer: string, time: number) => Frame | null;

interface StageOptions {
  /** Lets the user drag to orbit, scroll to zoom, and drag with the right button to pan. */
  orbit?: boolean;
  /** Called as the user does that, and with null when a new shot has taken over. */
  onView?(view: View | null): void;
  /** Draws this many pixels, whatever the size of the container and the display. */
  size?: PixelSize;
  /** Called when a performer has come, gone or changed avatar. */
  onPerformers?(): void;
  /** The stage shows no error itself, and carries on with what it has. */
  onError?(error: UserError, performer?: string): void;
}

/** Bounds the states that a page keeps while it is hidden, and so takes no steps. */
const MAX_WAITING = 500;

const shot = new Box3();
const inRow = new Box3();
const part = new Box3();

/** Shows performers side by side, lit and framed, on a canvas that fills `container`. */
export class Stage {
  /** A preset to use in place of the state's framing or shot. */
  framing: Framing | null = null;
  /** The same for the name of a saved shot or a preset. It comes before `framing`. */
  shot: string | null = null;
  /** In place of the state's background: a colour such as `#00ff00`, or null for transparent. */
  background: string | null | undefined;
  /** Where the user has dragged the camera to, in place of the shot's own view. */
  view: View | null = null;
  /** Draws the joints over each avatar, coloured by Laban part. */
  skeleton = false;
  /** Draws a faint grid under the full framing. */
  floor = false;

  readonly #lamps = new Lamps();
  readonly #scene = this.#lamps.scene;
  readonly #floor = createFloor();
  readonly #loader = new ModelLoader();
  readonly #canvas: StageCanvas;
  readonly #cameraRig = new CameraRig();
  readonly #onView: StageOptions["onView"];
  readonly #endOrbit: Promise<() => void> | null;
  readonly #loaded: Performers;
  #performers = new Map<string, Performer>();
  readonly #onError: (error: UserError) => void;
  #scenery: Scenery | null = null;
  #sceneryLoading = Promise.resolve();
  #isDisposed = false;
  #state = DEFAULT_STAGE;
  #waiting: { state: StageState; seconds: number }[] = [];
  /** The state as `framing` and `shot` change it, and what that was worked out from. */
  #directed = DEFAULT_STAGE;
  #directedFrom: unknown[] = [];
  #glide = { seconds: 0, passed: 0 };
  #source: FrameSource = () => null;
  #request = 0;
  #isOverdrawn = false;

  constructor(container: HTMLElement, { orbit, size, onView, onPerformers, onError = () => {} }: StageOptions = {}) {
    this.#canvas = new StageCanvas(container, onError, size);
    this.#onView = onView;
    this.#onError = onError;
    this.#endOrbit = orbit
      ? import("./orbit.ts").then(({ watchOrbit }) =>
          watchOrbit(
            container,
            () => this.#view,
            (view) => this.#setView(view),
          ),
        )
      : null;
    this.#scene.add(this.#floor);
    this.#loaded = new Performers({
      load: (url) => this.#loadModel(url),
      afterPicture: async () => this.#request && new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))),
      onChange: () => {
        const [before, now] = [[...this.#performers.values()], this.#loaded.performers];
        if (before.length === now.size && [...now.values()].every((performer, i) => performer === before[i])) return;
        this.#performers = now;
        for (const { spot, overlay } of now.values()) this.#scene.add(spot, overlay);
        if (this.#scenery) this.#sceneryLoading = this.#updateScenery();
        onPerformers?.();
      },
      onError,
    });
  }

  /** The avatar that each performer wears now. */
  get avatars(): Map<string, Avatar> {
    return new Map([...this.#performers].map(([name, { avatar }]) => [name, avatar]));
  }

  /** The state that was last drawn, with the camera as `framing` and `shot` have it. */
  get state(): StageState {
    return this.#directed;
  }

  /** What was last drawn on. Read it in the same task as `step`. Null while there is no WebGL context. */
  get canvas(): HTMLCanvasElement | null {
    return this.#canvas.renderer?.domElement ?? null;
  }

  /**
   * Says how the picture is directed and lit. Its files are addresses. Resolves once all that it needs has loaded, and
   * never rejects: what fails goes to `onError`. Giving the same state again costs nothing.
   */
  setState(state: StageState): Promise<void> {
    this.#waiting = [];
    return this.#adopt(state);
  }

  /** The same after steps of so many seconds, to keep time with frames that are held back. An empty stage does not wait. */
  setStateAfter(seconds: number, state: StageState): void {
    if (seconds === 0 || this.#performers.size === 0) void this.setState(state);
    else this.#waiting = [...this.#waiting.slice(-MAX_WAITING), { state, seconds }];
  }

  /** Says who is on stage, from the left of the picture. Never rejects: what fails goes to `onError`. */
  setPerformers(members: readonly PerformerAvatar[]): Promise<void> {
    return this.#loaded.set(members);
  }

  /** Draws at the display's rate, or at `fps` if that is lower, until `stop`. */
  start(source: FrameSource, fps: number | (() => number) = Number.POSITIVE_INFINITY): void {
    this.stop();
    let drawnAt: number | null = null;
    let dueAt = 0;
    const tick = (time: number): void => {
      this.#request = requestAnimationFrame(tick);
      // A little early is on time, or 30 fps on a 60 Hz display would stumble.
      if (time < dueAt - 2) return;
      dueAt = Math.max(dueAt + 1000 / (typeof fps === "number" ? fps : fps()), time);
      this.step(source, drawnAt === null ? 0 : (time - drawnAt) / 1000, time);
      drawnAt = time;
    };
    this.#request = requestAnimationFrame(tick);
  }

  stop(): void {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }

  /**
   * Draws one picture, `seconds` after the last. With 0 the camera and spring bones settle at once. It reads no clock:
   * the same states, frames and steps give the same pictures. `time` is only passed on to `source`.
   */
  step(source: FrameSource, seconds = 0, time = performance.now()): void {
    this.#source = source;
    this.#isOverdrawn = false;
    const renderer = this.#canvas.fit();
    if (!renderer) return;
    for (const waiting of this.#waiting) waiting.seconds -= seconds;
    const due = this.#waiting.splice(0, 1 + this.#waiting.findLastIndex((waiting) => waiting.seconds <= 0)).at(-1);
    if (due) void this.#adopt(due.state);
    const hasJumped = this.#direct();
    const glide = this.#glide;
    glide.passed = seconds === 0 ? glide.seconds : glide.passed + seconds;
    const left = 1 - MathUtils.smootherstep(glide.passed + 1e-9, 0, glide.seconds);

    const elapsed = hasJumped ? 0 : seconds;
    for (const [name, performer] of this.#performers) {
      performer.overlay.visible = this.skeleton;
      performer.stand(left);
      performer.update(source(name, time), elapsed);
    }
    const { width, height } = renderer.domElement;
    this.#frame(width / height, elapsed);
    if (!shot.isEmpty()) this.#cameraRig.update(shot, this.#view, width / height, left);
    this.#floor.visible = this.floor && this.#directed.framing === "full" && !shot.isEmpty();
    shot.getCenter(this.#floor.position).setY(0);

    this.#scenery?.update(renderer, this.background === undefined);
    const background = this.background === undefined ? this.#state.background : this.background;
    renderer.setClearColor(background ?? 0, background ? 1 : 0);
    renderer.render(this.#scene, this.#cameraRig.camera);
  }

  /** A square picture of one frame on a transparent ground. Null until that performer has an avatar. */
  thumbnail(
    frame: Frame,
    { performer, framing = "face", size = 192, angle = 0 }: ThumbnailOptions = {},
  ): HTMLCanvasElement | null {
    const subject = this.#performers.get(performer ?? [...this.#performers.keys()][0]);
    const renderer = subject && this.#canvas.fit(size);
    if (!subject || !renderer) return null;
    // The live picture is put back before the browser paints, once for a whole batch of thumbnails.
    this.#isOverdrawn = true;
    queueMicrotask(() => this.#isOverdrawn && this.step(this.#source));
    return drawThumbnail(renderer, this.#scene, subject, frame, { framing, size, angle });
  }

  /** Undoes orbiting, zooming and panning. */
  resetView(): void {
    this.#setView(null);
  }

  dispose(): void {
    this.stop();
    void this.#loaded.set([]);
    disposeModel(this.#floor);
    this.#isDisposed = true;
    this.#scenery?.dispose();
    this.#lamps.dispose();
    void this.#endOrbit?.then((end) => end());
    this.#loader.dispose();
    this.#canvas.dispose();
  }

  async #loadModel(url: string): Promise<GLTF> {
    const { renderer } = this.#canvas;
    if (renderer) return this.#loader.load(url, renderer);
    throw new UserError("WEBGL_UNAVAILABLE", "The avatar is waiting for WebGL.", { hint: "It will be tried again." });
  }

  #adopt(state: StageState): Promise<void> {
    if (state === this.#state) return this.#sceneryLoading;
    this.#state = state;
    if (this.#scenery || needsScenery(state)) this.#sceneryLoading = this.#updateScenery();
    return this.#sceneryLoading;
  }

  async #updateScenery(): Promise<void> {
    if (!this.#scenery) {
      const loaded = await import("./scenery/scenery.ts").catch((cause) => {
        const hint = "Reload the page once the server is running.";
        this.#onError(new UserError("LOOK_UNREACHABLE", "The look could not be fetched.", { hint, cause }));
      });
      if (!loaded || this.#isDisposed) return;
      this.#scenery ??= new loaded.Scenery(this.#lamps, {
        loadModel: (url) => this.#loadModel(url),
        onError: this.#onError,
      });
    }
    if (!this.#isDisposed) await this.#scenery.set(this.#state, this.#performers);
  }

  get #view(): View {
    return this.view ?? this.#directed.shot ?? FRONT;
  }

  #setView(view: View | null): void {
    this.view = view;
    this.#onView?.(view);
  }

  /** Follows a change of state or cast, with a glide if that moves the camera. True if a performer may have jumped. */
  #direct(): boolean {
    const from = [this.#performers, this.#state, this.framing, this.shot];
    const last = this.#directedFrom;
    if (from.every((input, i) => input === last[i])) return false;
    const before = this.#directed;
    const now = withShot(withShot(this.#state, this.framing), this.shot);
    this.#directedFrom = from;
    this.#directed = now;
    const differs = (key: keyof StageState): boolean => JSON.stringify(before[key]) !== JSON.stringify(now[key]);
    const isNewCast = from[0] !== last[0];
    if (!isNewCast && !differs("framing") && !differs("shot") && !differs("places")) return false;

    if (differs("shot") && !isNewCast && this.#performers.size > 0 && this.view) this.#setView(null);
    this.#glide = { seconds: now.glide, passed: 0 };
    this.#cameraRig.startGlide();
    for (const performer of this.#performers.values()) {
      performer.startGlide();
      if (differs("framing")) performer.settle();
    }
    arrangeRow(this.#performers, now.framing, now.places);
    return isNewCast || (now.glide === 0 && (this.#performers.size > 1 || differs("places")));
  }

  /** Finds the box that the camera must keep in the picture. */
  #frame(aspect: number, seconds: number): void {
    const { framing, shot: saved } = this.#directed;
    const subject = this.#performers.get(saved?.performer ?? "");
    const isRow = !subject && this.#performers.size > 1;
    shot.makeEmpty();
    inRow.makeEmpty();
    for (const performer of this.#performers.values()) {
      performer.follow(part, framing, seconds, !saved);
      if (subject && performer !== subject) continue;
      if (isRow && framing === "bust") widenForArms(part, performer);
      shot.union(part);
      part.min.x -= performer.shift;
      part.max.x -= performer.shift;
      inRow.union(part);
    }
    if (shot.isEmpty()) return;
    // A camera that followed a performer to their place would undo the move.
    if (!subject) centreOn(shot, (inRow.min.x + inRow.max.x) / 2);
    if (isRow && framing !== "full") hideFeet(shot, this.#performers.values(), aspect);
  }
}

function needsScenery({ look, light, gradient, picture, props }: StageState): boolean {
  const isRelit = Object.entries(DEFAULT_STAGE.light).some(
    ([key, value]) => light[key as keyof typeof light] !== value,
  );
  return look !== "plain" || isRelit || Boolean(gradient ?? picture) || props.length > 0;
}

interface ThumbnailOptions {
  /** Default: the first. */
  performer?: string;
  /** Default: `face`. */
  framing?: Framing;
  /** Pixels each way. Default: 192. */
  size?: number;
  /** Degrees by which the camera goes round toward the performer's left. Default: 0. */
  angle?: number;
}

/** Draws one performer alone in a corner of the live canvas, where all is on the GPU already, and copies that out. */
function drawThumbnail(
  renderer: WebGLRenderer,
  scene: Scene,
  performer: Performer,
  frame: Frame,
  { framing, size, angle }: Required<Omit<ThumbnailOptions, "performer">>,
): HTMLCanvasElement {
  performer.update(frame, 0);
  const shot = performer.follow(new Box3(), framing, 0, framing === "full");
  const camera = new PerspectiveCamera(FIELD_OF_VIEW);
  const offset = new Vector3().setFromCylindricalCoords(
    distanceToFit(shot, camera),
    MathUtils.degToRad(angle) + performer.spot.rotation.y,
    0,
  );
  aimCamera(camera, shot.getCenter(new Vector3()), offset);

  const others = scene.children.filter((child) => child.visible && child !== performer.spot && !("isLight" in child));
  const viewport = renderer.getViewport(new Vector4());
  for (const other of others) other.visible = false;
  renderer.setClearColor(0, 0);
  renderer.setViewport(0, 0, size, size);
  renderer.render(scene, camera);
  renderer.setViewport(viewport);
  for (const other of others) other.visible = true;

  const copy = Object.assign(document.createElement("canvas"), { width: size, height: size });
  copy.getContext("2d")?.drawImage(renderer.domElement, 0, size - renderer.domElement.height);
  return copy;
}
