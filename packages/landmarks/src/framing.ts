import { approach, type HandSide } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import type { Landmarks, Point, PoseLandmarks } from "./landmarks.ts";
import { MOUTH, SHOULDER_WIDTH, TRUNK_LENGTH, USUAL_HAND_DEPTH } from "./proportions.ts";
import { Z } from "./rotations.ts";

/** Places in a pose's lists. The left of each pair is given, and the right comes next. */
export const POSE = { ear: 7, mouth: 9, shoulder: 11, elbow: 13, wrist: 15, hip: 23, knee: 25, ankle: 27 } as const;
export const posePoint = (name: keyof typeof POSE, side: HandSide): number => POSE[name] + Number(side === "right");

/** A point in metres, in canonical axes: someone who faces the camera has their left at the picture's right. */
export const fromWorld = ({ x, y, z }: Point): Vector3 => new Vector3(x, -y, -z);

/** A usual webcam sees 60° across. */
const FOCAL_LENGTH = 0.87;
/** Nothing is taken to be nearer to the camera than this share of the shoulders' distance. */
const NEAREST = 0.25;
const SCALE_SECONDS = 0.4;
/** Shoulders that are only guessed from the face must not follow its every nod. */
const CENTRE_SECONDS = { seen: 0.06, guessed: 0.8 };

/** Where the performer is in the picture and how large. It turns pixels into metres from between the shoulders. */
export class Framing {
  /** Between the shoulders, in pixels. */
  readonly centre = new Vector3();
  /** Pixels a metre, at the shoulders. It is 0 until someone has been seen. */
  scale = 0;
  #width = 0;
  #height = 0;

  /** From the camera to the shoulders, in metres. */
  get distance(): number {
    return this.focalLength / this.scale;
  }

  /** In pixels. */
  get focalLength(): number {
    return FOCAL_LENGTH * Math.max(this.#width, this.#height);
  }

  resize({ width, height }: Landmarks): void {
    if (width !== this.#width || height !== this.#height) this.scale = 0;
    this.#width = width;
    this.#height = height;
  }

  /** In pixels from the middle of the picture, in canonical axes. */
  pixels({ x, y, z }: Point): Vector3 {
    return new Vector3((x - 0.5) * this.#width, (0.5 - y) * this.#height, -z * this.#width);
  }

  /** The same with no depth, which each task counts from an origin of its own. */
  flat(point: Point): Vector3 {
    return this.pixels(point).setZ(0);
  }

  /** Where something at these pixels is, if it is `depth` metres before the shoulders. */
  place(pixels: Vector3, depth: number): Vector3 {
    return pixels.clone().sub(this.centre).divideScalar(this.scaleAt(depth)).setZ(depth);
  }

  /** How far before the shoulders something is, if a metre of it covers this many pixels. */
  depthAt(scale: number): number {
    return this.distance - this.focalLength / scale;
  }

  scaleAt(depth: number): number {
    return this.scale / Math.max(1 - depth / this.distance, NEAREST);
  }

  /** A task sees what is at these pixels as if the camera had turned to it. This is that turn. */
  turnToward(pixels: Vector3): Quaternion {
    const toCamera = this.centre.clone().sub(pixels).setZ(this.focalLength);
    return new Quaternion().setFromUnitVectors(Z, toCamera.normalize());
  }

  followPose({ points, world }: PoseLandmarks, dt: number): void {
    const [left, right, leftHip, rightHip] = [POSE.shoulder, POSE.shoulder + 1, POSE.hip, POSE.hip + 1].map((place) =>
      this.flat(points[place]),
    );
    const centre = left.clone().lerp(right, 0.5);
    const across = fromWorld(world[POSE.shoulder]).sub(fromWorld(world[POSE.shoulder + 1]));
    const facing = Math.max(across.normalize().setZ(0).length(), 0.4);
    const byWidth = left.distanceTo(right) / facing / SHOULDER_WIDTH;
    // Shoulders that are seen from the side say little about their width. The trunk's length then stands in, or the past.
    const trust = facing ** 8;
    if (isInView(points[POSE.hip])) {
      const byLength = centre.distanceTo(leftHip.lerp(rightHip, 0.5)) / TRUNK_LENGTH;
      this.#follow(centre, MathUtils.lerp(byLength, byWidth, trust), dt / CENTRE_SECONDS.seen, dt / SCALE_SECONDS);
    } else this.#follow(centre, byWidth, dt / CENTRE_SECONDS.seen, (trust * dt) / SCALE_SECONDS);
  }

  followFace(mouth: Vector3, faceScale: number, dt: number): void {
    const scale = this.#scaleBehind(faceScale, MOUTH.z / 2);
    const centre = mouth.clone().setY(mouth.y - MOUTH.y * this.#scaleBehind(faceScale, -MOUTH.z / 2));
    this.#follow(centre, scale, dt / CENTRE_SECONDS.guessed, dt / CENTRE_SECONDS.guessed);
  }

  /** With only a hand to go by, the performer is taken to sit in the middle, with the head in view. */
  assumeFromHand(handScale: number): void {
    this.#follow(new Vector3(0, -0.15 * this.#height, 0), this.#scaleBehind(handScale, USUAL_HAND_DEPTH), 0, 0);
  }

  #scaleBehind(scale: number, metres: number): number {
    return this.focalLength / Math.max(this.focalLength / scale + metres, MOUTH.z);
  }

  #follow(centre: Vector3, scale: number, centreLags: number, scaleLags: number): void {
    const isFirst = this.scale === 0;
    this.centre.lerp(centre, isFirst ? 1 : approach(centreLags, 1));
    this.scale = MathUtils.lerp(this.scale, Math.max(scale || 0, 1), isFirst ? 1 : approach(scaleLags, 1));
  }
}

/** Whether a pose's point is in the picture and not hidden. */
export function isInView({ x, y, visibility = 1 }: Point, leastVisibility = 0.5): boolean {
  return visibility >= leastVisibility && x > 0 && x < 1 && y > 0 && y < 1;
}
