import {
  approach,
  type Body,
  createWorldPose,
  ease,
  forwardKinematics,
  HAND_SIDES,
  type HandSide,
  JOINT,
  REST_ANKLE_HEIGHT,
  storeRotation,
} from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { type Framing, fromWorld, isInView, POSE, posePoint } from "./framing.ts";
import type { PoseLandmarks } from "./landmarks.ts";
import { about, axesOf, limit, type Range, X, Y } from "./rotations.ts";

const KNEE: Range = [0, 150];
const BOW: Range = [-20, 70];
const EASE_SECONDS = 0.5;
const LAG_SECONDS = 0.05;
/** The share of the pose's depth that is real. */
const DEPTH_SHARE = 0.6;
/** In a leg that stands, the thigh and the shin each drop by at least this share of their length. */
const UPRIGHT = 0.85;

const world = createWorldPose();

/** The pelvis and the legs. They stand still until the performer is seen standing, feet and all. */
export class Legs {
  readonly pelvis = new Quaternion();
  /** How far the trunk bends forward from the hips, in radians. */
  bow = 0;
  #isFollowed = false;
  #presence = 0;
  readonly #heading = new Quaternion();
  #seenBow = 0;
  /** Where the hips were in the picture when following began, and how many metres to the side they are now. */
  #origin = 0;
  #travel = 0;
  /** The directions of each thigh and shin. */
  readonly #bones = { left: [new Vector3(), new Vector3()], right: [new Vector3(), new Vector3()] };

  follow(pose: PoseLandmarks | null, framing: Framing, dt: number): void {
    const ankles = HAND_SIDES.flatMap((side) => pose?.points[posePoint("ankle", side)] ?? []);
    // One foot may be hidden behind the other.
    const seesFeet = ankles.some((ankle) => isInView(ankle, this.#isFollowed ? 0.4 : 0.7));
    this.#isFollowed = !!pose && seesFeet && (this.#isFollowed || isStanding(pose));
    if (pose && this.#isFollowed) this.#read(pose, framing, this.#presence === 0 ? 1 : approach(dt, LAG_SECONDS));
    this.#presence = MathUtils.clamp(this.#presence + (this.#isFollowed ? dt : -dt) / EASE_SECONDS, 0, 1);
    const share = ease(this.#presence, 0, 1);
    this.pelvis.identity().slerp(this.#heading, share);
    this.bow = share * this.#seenBow;
  }

  /** Moves a standing body's legs to what was seen, with the lower foot on the floor. */
  pose(body: Body): void {
    if (this.#presence === 0) return;
    const share = ease(this.#presence, 0, 1);
    const toPelvis = this.#heading.clone().invert();
    storeRotation(body.rotations, 4 * JOINT.pelvis, this.pelvis);
    for (const side of HAND_SIDES) {
      const [thigh, shin] = this.#bones[side].map((bone) => bone.clone().normalize().applyQuaternion(toPelvis));
      // A straight knee shows no hinge, and then it points forward.
      const hinge = thigh.clone().cross(shin);
      hinge
        .setX(Math.abs(hinge.x) + 0.4)
        .projectOnPlane(thigh)
        .normalize();
      const hip = axesOf(hinge, thigh.clone().negate());
      const bend = Math.atan2(thigh.clone().cross(shin).dot(hinge), thigh.dot(shin));
      for (const [i, rotation] of [hip, about(X, limit(bend, KNEE))].entries())
        storeRotation(body.rotations, 4 * (JOINT[`hip_${side}`] + i), new Quaternion().slerp(rotation, share));
    }
    forwardKinematics(world, body);
    const lowest = Math.min(...HAND_SIDES.map((side) => world.positions[3 * JOINT[`ankle_${side}`] + 1]));
    body.position[0] = share * this.#travel;
    body.position[1] += REST_ANKLE_HEIGHT - lowest;
  }

  #read(pose: PoseLandmarks, framing: Framing, step: number): void {
    const at = (place: number): Vector3 => fromWorld(pose.world[place]);
    const across = at(POSE.hip).sub(at(POSE.hip + 1));
    this.#heading.slerp(about(Y, Math.atan2(-across.z, across.x)), step);
    const up = at(POSE.shoulder)
      .add(at(POSE.shoulder + 1))
      .sub(at(POSE.hip))
      .sub(at(POSE.hip + 1));
    up.setZ(DEPTH_SHARE * up.z).applyQuaternion(this.#heading.clone().invert());
    this.#seenBow += (limit(Math.atan2(up.z, up.y), BOW) - this.#seenBow) * step;

    const { x } = framing.flat(pose.points[POSE.hip]).lerp(framing.flat(pose.points[POSE.hip + 1]), 0.5);
    if (this.#presence === 0) this.#origin = x;
    this.#travel += ((x - this.#origin) / framing.scale - this.#travel) * step;
    for (const side of HAND_SIDES)
      for (const [i, bone] of bonesOf(pose, side).entries()) this.#bones[side][i].lerp(bone, step);
  }
}

function bonesOf({ world }: PoseLandmarks, side: HandSide): Vector3[] {
  const [hip, knee, ankle] = (["hip", "knee", "ankle"] as const).map((name) => fromWorld(world[posePoint(name, side)]));
  return [knee.clone().sub(hip), ankle.sub(knee)].map((bone) => bone.setZ(DEPTH_SHARE * bone.z).normalize());
}

function isStanding(pose: PoseLandmarks): boolean {
  return HAND_SIDES.every((side) => bonesOf(pose, side).every(({ y }) => -y > UPRIGHT));
}
