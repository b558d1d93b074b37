import type { HandSide } from "@mien/core";

/** In MediaPipe's axes: x to the picture's right, y down it, and z away from the camera. */
export interface Point {
  x: number;
  y: number;
  z: number;
  /** 0 to 1. Only a pose's points have it. */
  visibility?: number;
}

export interface FaceLandmarks {
  /** The 478 points of the mesh. */
  points: readonly Point[];
  /** The task's blend shapes by name, as it gives them. */
  scores: Readonly<Record<string, number>>;
}

export interface HandLandmarks {
  /** 21 points. */
  points: readonly Point[];
  /** The same points in metres, about the middle of the hand. */
  world: readonly Point[];
  /** The task's own label in lower case, which is sometimes wrong, and its score. */
  side: HandSide;
  score: number;
}

export interface PoseLandmarks {
  /** 33 points. */
  points: readonly Point[];
  /** The same points in metres, about the middle of the hips. */
  world: readonly Point[];
}

/**
 * What was found of one person in one picture, which is not mirrored. A task that was not run is left out, and one that
 * found nothing is null, or an empty list of hands.
 *
 * All `points` are of the whole picture, even if the task saw a crop: x and z in its widths, and y in its heights.
 */
export interface Landmarks {
  /** The picture's size in pixels. */
  width: number;
  height: number;
  face?: FaceLandmarks | null;
  hands?: readonly HandLandmarks[];
  pose?: PoseLandmarks | null;
}

/** No point of a person lies this many pictures or metres away. */
const FARTHEST = 100;

const isWhole = (points: readonly Point[], count: number): boolean =>
  points.length >= count && points.every(({ x, y, z }) => Math.abs(x) + Math.abs(y) + Math.abs(z) < FARTHEST);

/** A result with a point missing or a number that is none counts as not found, since it would spoil every later frame. */
export function withoutBroken({ width, height, face, hands, pose }: Landmarks): Landmarks {
  return {
    width,
    height,
    face: face && (isWhole(face.points, 468) && Object.values(face.scores).every(Number.isFinite) ? face : null),
    hands: hands?.filter(({ points, world }) => isWhole(points, 21) && isWhole(world, 21)),
    pose: pose && (isWhole(pose.points, 33) && isWhole(pose.world, 33) ? pose : null),
  };
}
