import type { Shot } from "@mien/settings";
import { type Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import { aimCamera, distanceToFit, FIELD_OF_VIEW } from "./framing.ts";

/** Where a shot's camera is, relative to its preset's. */
export type View = Pick<Shot, "orbit" | "tilt" | "zoom" | "pan">;

export const FRONT: View = { orbit: 0, tilt: 0, zoom: 1, pan: [0, 0, 0] };

interface Aim {
  target: Vector3;
  distance: number;
  orbit: number;
  tilt: number;
}

const centre = new Vector3();
const offset = new Vector3();

export function offsetOf(out: Vector3, distance: number, { orbit, tilt }: Pick<View, "orbit" | "tilt">): Vector3 {
  return out.setFromSphericalCoords(distance, MathUtils.degToRad(90 - tilt), MathUtils.degToRad(orbit));
}

/** Keeps a box in the picture from a view, and glides from one shot to the next round the performer. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly aim: Aim = { target: new Vector3(), distance: 0, orbit: 0, tilt: 0 };
  #from: Aim | null = null;

  /** Notes where the camera is, for the next shot to glide from. */
  startGlide(): void {
    this.#from = this.aim.distance > 0 ? { ...this.aim, target: this.aim.target.clone() } : null;
  }

  /** `left` is the share of the glide that is still to come. */
  update(box: Box3, view: View, aspect: number, left: number): void {
    const { camera, aim } = this;
    camera.aspect = aspect;
    const distance = distanceToFit(box, camera);
    box.getCenter(centre).addScaledVector(offset.fromArray(view.pan), distance);
    // A glide starts from the last shot, so one that is not finite would spoil every later one.
    if (!Number.isFinite(distance + centre.length())) return;
    aim.target.copy(centre);
    aim.distance = distance / view.zoom;
    aim.orbit = view.orbit;
    aim.tilt = view.tilt;
    if (this.#from && left > 0) {
      const from = this.#from;
      aim.target.lerp(from.target, left);
      aim.distance = MathUtils.lerp(aim.distance, from.distance, left);
      aim.orbit += left * shorterTurn(aim.orbit, from.orbit);
      aim.tilt = MathUtils.lerp(aim.tilt, from.tilt, left);
    }
    aimCamera(camera, aim.target, offsetOf(offset, aim.distance, aim));
  }
}

/** In degrees. */
export function shorterTurn(from: number, to: number): number {
  return MathUtils.euclideanModulo(to - from + 180, 360) - 180;
}
