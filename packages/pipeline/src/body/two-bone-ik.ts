import { type Body, JOINT, type WorldPose } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { type Leg, SHIN_LENGTH, THIGH_LENGTH } from "./legs.ts";

/** A knee that bends back further than this is on a twisted thigh, and is left bending its own way. */
const HYPEREXTENSION = MathUtils.degToRad(15);

const HINGE = new Vector3(1, 0, 0);
const thigh = new Quaternion();
const knee = new Quaternion();
const turn = new Quaternion();
const shin = new Vector3();
const wanted = new Vector3();

/**
 * Bends the knee and swings the hip until the ankle is at `reach` from the hip joint, or as near as the leg gets, and
 * gives the foot the world rotation `foot`. `world` is the body before the change. Allocates nothing.
 */
export function solveLeg({ rotations }: Body, world: WorldPose, leg: Leg, reach: Vector3, foot: Quaternion): void {
  knee.fromArray(rotations, 4 * leg.knee);
  shin.set(0, -1, 0).applyQuaternion(knee);
  const cosine = (reach.lengthSq() - THIGH_LENGTH ** 2 - SHIN_LENGTH ** 2) / (2 * THIGH_LENGTH * SHIN_LENGTH);
  const inPlane = Math.sqrt(shin.y * shin.y + shin.z * shin.z);
  const bent = Math.atan2(-shin.z, -shin.y);
  const bend = Math.acos(MathUtils.clamp(cosine / Math.max(inPlane, 1e-6), -1, 1));
  knee.premultiply(turn.setFromAxisAngle(HINGE, (bent < -HYPEREXTENSION ? -bend : bend) - bent));
  knee.toArray(rotations, 4 * leg.knee);

  thigh.fromArray(world.rotations, 4 * leg.hip);
  shin.set(0, -SHIN_LENGTH, 0).applyQuaternion(knee);
  shin.y -= THIGH_LENGTH;
  shin.applyQuaternion(thigh).normalize();
  thigh.premultiply(turn.setFromUnitVectors(shin, wanted.copy(reach).normalize()));
  turn
    .fromArray(world.rotations, 4 * JOINT.pelvis)
    .invert()
    .multiply(thigh)
    .toArray(rotations, 4 * leg.hip);
  thigh
    .multiply(knee)
    .invert()
    .multiply(foot)
    .normalize()
    .toArray(rotations, 4 * leg.ankle);
}
