import { type Body, JOINT, storeRotation, type WorldPose } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { type Leg, SHIN_LENGTH, THIGH_LENGTH } from "./legs.ts";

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
  bendKnee(knee.fromArray(rotations, 4 * leg.knee), reach.lengthSq());
  storeRotation(rotations, 4 * leg.knee, knee);

  thigh.fromArray(world.rotations, 4 * leg.hip);
  shin.set(0, -SHIN_LENGTH, 0).applyQuaternion(knee);
  shin.y -= THIGH_LENGTH;
  shin.applyQuaternion(thigh).normalize();
  thigh.premultiply(turn.setFromUnitVectors(shin, wanted.copy(reach).normalize()));
  turn.fromArray(world.rotations, 4 * JOINT.pelvis).invert();
  storeRotation(rotations, 4 * leg.hip, turn.multiply(thigh));
  storeRotation(rotations, 4 * leg.ankle, thigh.multiply(knee).invert().multiply(foot).normalize());
}

/** Opens or closes a knee in the plane that it bends in already. A straight one has none, so the shin swings back. */
function bendKnee(knee: Quaternion, reachSquared: number): void {
  const cosine = (reachSquared - THIGH_LENGTH ** 2 - SHIN_LENGTH ** 2) / (2 * THIGH_LENGTH * SHIN_LENGTH);
  const down = MathUtils.clamp(cosine, -1, 1);
  const out = Math.sqrt(1 - down * down);
  shin.set(0, -1, 0).applyQuaternion(knee);
  const more = Math.max(out - wanted.copy(shin).setY(0).length(), 0);
  wanted.z -= 2 * more;
  wanted.setLength(out).setY(-down).normalize();
  knee.premultiply(turn.setFromUnitVectors(shin.normalize(), wanted));
}
