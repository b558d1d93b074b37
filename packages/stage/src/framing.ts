import { approach } from "@mien/core";
import type { Framing } from "@mien/settings";
import { Box3, MathUtils, type PerspectiveCamera, Vector3 } from "three";
import type { Figure } from "./measure-figure.ts";

/** A long lens flatters a face. */
export const FIELD_OF_VIEW = 20;

const size = new Vector3();

/** What each framing must keep in the picture while the figure stands at rest. All is in proportion to the figure. */
export function shotsOf({ body, head }: Figure): Record<Framing, Box3> {
  const headHeight = head.max.y - head.min.y;
  const height = body.max.y - body.min.y;
  const { x, z } = head.getCenter(new Vector3());
  const shot = (bottom: number, top: number, width: number): Box3 =>
    new Box3(new Vector3(x - width / 2, bottom, z), new Vector3(x + width / 2, top, z));

  const headWidth = head.max.x - head.min.x;
  const bodyWidth = body.max.x - body.min.x;
  const chest = MathUtils.lerp(head.min.y, body.min.y, 0.21);
  return {
    face: shot(head.min.y - 0.24 * headHeight, head.max.y + 0.16 * headHeight, 1.4 * headWidth),
    bust: shot(
      Math.min(chest, head.min.y - 0.3 * headHeight),
      head.max.y + 0.25 * headHeight,
      Math.max(0.75 * bodyWidth, 1.5 * headWidth),
    ),
    full: shot(body.min.y - 0.07 * height, body.max.y + 0.07 * height, 1.3 * bodyWidth),
  };
}

/** How far away a camera must be for the shot to fit its picture. */
export function distanceToFit(shot: Box3, { aspect, fov }: PerspectiveCamera): number {
  shot.getSize(size);
  return Math.max(size.y, size.x / aspect) / 2 / Math.tan(MathUtils.degToRad(fov / 2)) + size.z / 2;
}

/** Points a camera at `target` from `offset`, and keeps its depth range around what it sees. */
export function aimCamera(camera: PerspectiveCamera, target: Vector3, offset: Vector3): void {
  camera.position.addVectors(target, offset);
  camera.lookAt(target);
  camera.near = offset.length() / 20;
  camera.far = offset.length() * 4 + 20;
  camera.updateProjectionMatrix();
}

/** Like `approach`, but a step of no time at all settles it. */
export function easing(seconds: number, lag: number): number {
  return seconds === 0 ? 1 : approach(seconds, lag);
}
