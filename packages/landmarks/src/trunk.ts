import { approach, type Body, ease, JOINT, storeRotation } from "@mien/core";
import { Euler, Quaternion, type Vector3 } from "three";
import type { HeadSight } from "./face.ts";
import { type Framing, fromWorld, POSE } from "./framing.ts";
import type { PoseLandmarks } from "./landmarks.ts";
import type { Legs } from "./legs.ts";
import { MOUTH, NECK } from "./proportions.ts";
import { about, limit, near, type Range, X, Y, Z } from "./rotations.ts";

const TURN: Range = [-60, 60];
const TILT: Range = [-40, 40];
const LEAN: Range = [-10, 14];
const LAG = { chest: 0.1, rest: 0.3, posedHead: 0.15, lean: 0.25, seat: 10 };
/** Metres that the head travels for each radian of lean. */
const LEVER = 0.7;

/** How much of the chest's rotation each joint has, from the waist up. */
const SPINE = [
  [JOINT.spine_lower, 0.35],
  [JOINT.spine_mid, 0.4],
  [JOINT.spine_upper, 0.25],
];
const NECK_JOINTS = [JOINT.neck_base, JOINT.neck_top, JOINT.head];

/** The chest and the head, in the world. */
export class Trunk {
  readonly chest = new Quaternion();
  readonly head = new Quaternion();
  /** From between the shoulders: where an avatar's mouth is, and where the performer's was seen. */
  readonly mouth = MOUTH.clone();
  readonly seenMouth = MOUTH.clone();
  #lean = 0;
  /** Where the head usually is, along the camera's axis. */
  #seat: number | null = null;

  get headOnChest(): Quaternion {
    return this.chest.clone().invert().multiply(this.head);
  }

  follow(pose: PoseLandmarks | null, face: HeadSight | null, legs: Legs, framing: Framing, dt: number): void {
    this.#followLean(face, dt);
    const chest = pose ? lineRotation(pose, POSE.shoulder, legs.pelvis, framing) : legs.pelvis.clone();
    this.chest.slerp(chest.multiply(about(X, this.#lean + legs.bow)), approach(dt, pose ? LAG.chest : LAG.rest));
    if (face) this.head.copy(face.rotation);
    else
      this.head.slerp(
        pose ? lineRotation(pose, POSE.ear, this.chest, framing) : this.chest,
        approach(dt, LAG.posedHead),
      );

    this.mouth.copy(MOUTH).sub(NECK).applyQuaternion(this.head).add(NECK.clone().applyQuaternion(this.chest));
    const corners = pose && [0, 1].map((i) => framing.flat(pose.points[POSE.mouth + i]));
    const pixels: Vector3 | undefined = face?.mouth ?? corners?.[0].lerp(corners[1], 0.5);
    this.seenMouth.lerp(pixels ? framing.place(pixels, this.mouth.z) : this.mouth, approach(dt, LAG.chest));
  }

  /** Adds the rotations to a resting body, which goes on breathing. */
  pose({ rotations }: Body, { pelvis }: Legs): void {
    const add = (joint: number, rotation: Quaternion, share: number): void => {
      const part = new Quaternion().slerp(rotation, share);
      storeRotation(rotations, 4 * joint, new Quaternion().fromArray(rotations, 4 * joint).premultiply(part));
    };
    for (const [joint, share] of SPINE) add(joint, pelvis.clone().invert().multiply(this.chest), share);
    for (const joint of NECK_JOINTS) add(joint, this.headOnChest, 1 / NECK_JOINTS.length);
  }

  /** A face that grows has leant forward. Only near the camera is its size exact enough to tell. */
  #followLean(face: HeadSight | null, dt: number): void {
    let lean = 0;
    if (face) {
      const { z } = face.position;
      this.#seat = this.#seat === null ? z : this.#seat + (z - this.#seat) * approach(dt, LAG.seat);
      lean = ease(-z, 1.2, 0.8) * limit((z - this.#seat) / LEVER, LEAN);
    }
    this.#lean += (lean - this.#lean) * approach(dt, LAG.lean);
  }
}

/** The turn and tilt of the line through a pair of the pose's points, as far as they can go from `base`. */
function lineRotation({ points, world }: PoseLandmarks, left: number, base: Quaternion, framing: Framing): Quaternion {
  const across = fromWorld(world[left])
    .sub(fromWorld(world[left + 1]))
    .normalize();
  const seen = framing
    .flat(points[left])
    .sub(framing.flat(points[left + 1]))
    .normalize();
  const heading = new Euler().setFromQuaternion(base, "YXZ").y;
  const turn = heading + limit(near(Math.atan2(-across.z, across.x) - heading, 0), TURN);
  return about(Y, turn).multiply(about(Z, limit(seen.y * Math.hypot(across.x, across.y), TILT)));
}
