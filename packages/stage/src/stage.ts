import type { Avatar } from "@mien/avatar";
import { type Frame, UserError } from "@mien/core";
import { Box3, MathUtils, PerspectiveCamera, type Scene, Vector3, Vector4, type WebGLRenderer } from "three";
import { CameraRig } from "./camera-rig.ts";
import { StageCanvas } from "./canvas.ts";
import { aimCamera, distanceToFit, FIELD_OF_VIEW, type Framing } from "./framing.ts";
import { disposeModel, ModelLoader } from "./model-loader.ts";
import type { Performer } from "./performer.ts";
import { type PerformerAvatar, Performers } from "./performers.ts";
import { arrangeRow, hideFeet, widenForArms } from "./row.ts";
import { createFloor, createLitScene } from "./scene.ts";

/** What a performer should show now; null stands at rest. `time` is `requestAnimationFrame`'s argument. */
type FrameSource = (performer: string, time: number) => Frame | null;

interface StageOptions {
  /** Lets the user drag to orbit, scroll to zoom, and drag with the right button to pan. */
  orbit?: boolean;
  /** Called when a performer has come, gone or changed avatar. */
  onPerformers?(): void;
  /** The stage shows no error itself, and carries on with what it has. */
  onError?(error: UserError, performer?: string): void;
}

const shot = new Box3();
const part = new Box3();

/** Shows performers side by side, lit and framed, on a canvas that fills `container`. */
export class Stage {
  framing: Framing = "bust";
  /** A colour such as `#00ff00`, or null for transparent. */
  background: string | null = null;
  /** Draws the joints over each avatar, coloured by Laban part. */
  skeleton = false;
  /** Draws a faint grid under the full framing. */
  floor = false;

  readonly #scene = createLitScene();
  readonly #floor = createFloor();
  readonly #loader = new ModelLoader();
  readonly #canvas: StageCanvas;
  readonly #cameraRig: CameraRig;
  readonly #loaded: Performers;
  #performers = new Map<string, Performer>();
  #arrangedFor: Framing | null = null;
  #source: FrameSource = () => null;
  #request = 0;
  #isOverdrawn = false;

  constructor(container: HTMLElement, { orbit = false, onPerformers, onError = () => {} }: StageOptions = {}) {
    this.#canvas = new StageCanvas(container, onError);
    this.#cameraRig = new CameraRig(orbit ? container : null);
    this.#scene.add(this.#floor);
    this.#loaded = new Performers({
      load: async (url) => {
        const { renderer } = this.#canvas;
        if (renderer) return this.#loader.load(url, renderer);
        throw new UserError("WEBGL_UNAVAILABLE", "The avatar is waiting for WebGL.", {
          hint: "It will be tried again.",
        });
      },
      onChange: () => {
        const [before, now] = [[...this.#performers.values()], this.#loaded.performers];
        if (before.length === now.size && [...now.values()].every((performer, i) => performer === before[i])) return;
        this.#performers = now;
        this.#arrangedFor = null;
        for (const { spot, overlay } of now.values()) this.#scene.add(spot, overlay);
        onPerformers?.();
      },
      onError,
    });
  }

  /** The avatar that each performer wears now. */
  get avatars(): Map<string, Avatar> {
    return new Map([...this.#performers].map(([name, { avatar }]) => [name, avatar]));
  }

  /** Says who is on stage, from the left of the picture. Never rejects: what fails goes to `onError`. */
  setPerformers(members: readonly PerformerAvatar[]): Promise<void> {
    return this.#loaded.set(members);
  }

  /** Draws at the display's rate, or at `fps` if that is lower, until `stop`. */
  start(source: FrameSource, fps = Number.POSITIVE_INFINITY): void {
    this.stop();
    let drawnAt: number | null = null;
    let dueAt = 0;
    const tick = (time: number): void => {
      this.#request = requestAnimationFrame(tick);
      // A little early is on time, or 30 fps on a 60 Hz display would stumble.
      if (time < dueAt - 2) return;
      dueAt = Math.max(dueAt + 1000 / fps, time);
      this.step(source, drawnAt === null ? 0 : (time - drawnAt) / 1000, time);
      drawnAt = time;
    };
    this.#request = requestAnimationFrame(tick);
  }

  stop(): void {
    cancelAnimationFrame(this.#request);
  }

  /** Draws one picture, `seconds` after the last. With 0 the camera and spring bones settle at once. */
  step(source: FrameSource, seconds = 0, time = performance.now()): void {
    this.#source = source;
    this.#isOverdrawn = false;
    const renderer = this.#canvas.fit();
    if (!renderer) return;
    const { framing } = this;
    const isNewShot = this.#arrangedFor !== framing;
    if (isNewShot) {
      arrangeRow([...this.#performers.values()], framing);
      this.#cameraRig.cut();
      this.#arrangedFor = framing;
    }

    const isRow = this.#performers.size > 1;
    shot.makeEmpty();
    for (const [name, performer] of this.#performers) {
      const elapsed = isNewShot ? 0 : seconds;
      performer.overlay.visible = this.skeleton;
      performer.update(source(name, time), elapsed);
      performer.follow(part, framing, elapsed);
      if (isRow && framing === "bust") widenForArms(part, performer);
      shot.union(part);
    }
    const { width, height } = renderer.domElement;
    if (isRow && framing !== "full") hideFeet(shot, this.#performers.values(), width / height);
    if (!shot.isEmpty()) this.#cameraRig.update(shot, width / height, seconds);
    this.#floor.visible = this.floor && framing === "full" && !shot.isEmpty();
    shot.getCenter(this.#floor.position).setY(0);

    renderer.setClearColor(this.background ?? 0, this.background ? 1 : 0);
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
    this.#cameraRig.resetView();
  }

  dispose(): void {
    this.stop();
    void this.#loaded.set([]);
    disposeModel(this.#floor);
    this.#scene.environment?.dispose();
    this.#cameraRig.dispose();
    this.#loader.dispose();
    this.#canvas.dispose();
  }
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
  const shot = performer.follow(new Box3(), framing, 0);
  const camera = new PerspectiveCamera(FIELD_OF_VIEW);
  const offset = new Vector3().setFromCylindricalCoords(distanceToFit(shot, camera), MathUtils.degToRad(angle), 0);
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
