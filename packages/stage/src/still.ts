import type { Frame } from "@mien/core";
import { Box3, MathUtils, PerspectiveCamera, type Scene, Vector3, Vector4, type WebGLRenderer } from "three";
import { aimCamera, distanceToFit, FIELD_OF_VIEW, type Framing } from "./framing.ts";
import type { Performer } from "./performer.ts";

export interface StillOptions {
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
export function drawStill(
  renderer: WebGLRenderer,
  scene: Scene,
  performer: Performer,
  frame: Frame,
  { framing, size, angle }: Required<Omit<StillOptions, "performer">>,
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

  const still = Object.assign(document.createElement("canvas"), { width: size, height: size });
  still.getContext("2d")?.drawImage(renderer.domElement, 0, size - renderer.domElement.height);
  return still;
}
