import {
  type Body,
  createBody,
  JOINT,
  JOINT_IDS,
  JOINTS,
  type Pose,
  poseFromBody,
  storeRotation,
  UserError,
} from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { LEGS } from "./legs.ts";

const { degToRad, radToDeg } = MathUtils;

const LEAST_FRAMES = 10;
const MOST_KNEE_BEND = degToRad(60);
const MOST_LEAN = degToRad(30);
/** The root mean square of how far a leg or the trunk may stray from its average. */
const MOST_SWAY = degToRad(8);

/** Knees are left a little soft, as people's are. */
const STANDING_BEND = degToRad(6);
/** The crouch is an error of straight legs. By this bend, none of it is taken off. */
const DEEP_BEND = degToRad(120);

const STANDING_PARTS = ["TRUNK", "HEAD_NECK", "HIP", "KNEE", "ANKLE"] as const;
const TRUNK = [JOINT.pelvis, JOINT.spine_lower, JOINT.spine_mid, JOINT.spine_upper];
const UPRIGHT = [...TRUNK, JOINT.neck_base, JOINT.neck_top, JOINT.head];

const rotation = new Quaternion();
const part = new Quaternion();
const shin = new Vector3();

function bendOf(knee: Quaternion): number {
  shin.set(0, -1, 0).applyQuaternion(knee);
  return Math.atan2(-shin.z, -shin.y);
}

function rotationsOf(joints: Pose["joints"]): Quaternion[] {
  return JOINT_IDS.map((id) => new Quaternion(...(joints[id] ?? [0, 0, 0, 1])).normalize());
}

/** The average trunk, neck and legs of someone who stands straight and still. Throws a `UserError` if they did not. */
export function measureStanding(bodies: readonly Body[]): Pose["joints"] {
  if (bodies.length < LEAST_FRAMES) {
    throw new UserError(
      "BODY_NOT_TRACKED",
      `A body was tracked in ${bodies.length} frames; it takes ${LEAST_FRAMES}.`,
      {
        hint: "Stand about 3 m from the phone's rear camera, with all of you in view, and calibrate again.",
      },
    );
  }
  const poses = bodies.map((body) => rotationsOf(poseFromBody(body).joints));
  const means = JOINTS.map((_, joint) =>
    poses.reduce((mean, pose, count) => mean.slerp(pose[joint], 1 / (count + 1)), new Quaternion()),
  );

  const swayOf = (joint: number): number =>
    Math.sqrt(poses.reduce((sum, pose) => sum + pose[joint].angleTo(means[joint]) ** 2, 0) / poses.length);
  const chest = TRUNK.reduce((world, joint) => world.multiply(means[joint]), new Quaternion());
  const up = new Vector3(0, 1, 0);
  const faults = [
    [
      "The body moved by",
      Math.max(...[...TRUNK, ...LEGS.flatMap(({ hip, knee }) => [hip, knee])].map(swayOf)),
      MOST_SWAY,
    ],
    ["A knee was bent by", Math.max(...LEGS.map(({ knee }) => bendOf(means[knee]))), MOST_KNEE_BEND],
    ["The chest leant by", up.clone().applyQuaternion(chest).angleTo(up), MOST_LEAN],
  ] as const;
  for (const [fault, angle, limit] of faults) {
    if (angle <= limit) continue;
    const [found, most] = [angle, limit].map((radians) => Math.round(radToDeg(radians)));
    throw new UserError("BODY_NOT_STANDING", `${fault} ${found}°, and standing allows ${most}°.`, {
      hint: "Stand straight and still, facing the phone, and calibrate again.",
    });
  }

  const average = createBody();
  for (const [joint, mean] of means.entries()) mean.toArray(average.rotations, 4 * joint);
  return poseFromBody(average, STANDING_PARTS).joints;
}

/** Takes a tracker's permanent crouch and lean off a body, so that the measured standing pose comes out upright. */
export class StandingCorrection {
  readonly #corrections: Quaternion[];
  readonly #bends: number[];

  constructor(standing: Pose["joints"]) {
    const measured = rotationsOf(standing);
    this.#corrections = measured.map((rotation) => rotation.clone().invert());
    this.#bends = LEGS.map(({ knee }) => bendOf(measured[knee]));

    // The legs come under the body, with the feet as far apart and turned out as they were.
    const thighs = LEGS.map(({ hip }) => new Vector3(0, -1, 0).applyQuaternion(measured[hip]));
    const shins = LEGS.map(({ hip, knee }) =>
      new Vector3(0, -1, 0).applyQuaternion(measured[knee]).applyQuaternion(measured[hip]),
    );
    const spread = (thighs[0].x + shins[0].x - thighs[1].x - shins[1].x) / 4;
    const hinge = new Vector3(1, 0, 0);
    for (const [side, { hip, knee, ankle }] of LEGS.entries()) {
      const straight = new Vector3(side === 0 ? spread : -spread, -1, Math.tan(STANDING_BEND / 2)).normalize();
      this.#corrections[hip].setFromUnitVectors(thighs[side], straight);
      this.#corrections[knee].premultiply(part.setFromAxisAngle(hinge, STANDING_BEND));
      this.#corrections[ankle].premultiply(part.setFromAxisAngle(hinge, -STANDING_BEND / 2));
    }
  }

  apply({ rotations }: Body): void {
    for (const joint of UPRIGHT) {
      storeRotation(rotations, 4 * joint, rotation.fromArray(rotations, 4 * joint).multiply(this.#corrections[joint]));
    }
    for (const [side, { hip, knee, ankle }] of LEGS.entries()) {
      const bend = bendOf(rotation.fromArray(rotations, 4 * knee));
      const standing = Math.max(this.#bends[side], STANDING_BEND);
      // Less of it on a straighter knee too, which would otherwise bend backward.
      const share = Math.min(bend / standing, (DEEP_BEND - bend) / Math.max(DEEP_BEND - standing, STANDING_BEND));
      for (const joint of [hip, knee, ankle]) {
        part.identity().slerp(this.#corrections[joint], MathUtils.clamp(share, 0, 1));
        storeRotation(rotations, 4 * joint, part.multiply(rotation.fromArray(rotations, 4 * joint)));
      }
    }
  }
}
