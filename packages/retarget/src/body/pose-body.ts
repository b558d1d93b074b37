import { type Body, JOINTS } from "@mien/core";
import { Quaternion, Vector3 } from "three";
import type { BodyRig } from "./body-rig.ts";
import { writeRotation } from "./driven-node.ts";

const PARENTS = JOINTS.map(({ parent }) => parent);
const world = JOINTS.map(() => new Quaternion());
const points: Vector3[] = [];
const turn = new Quaternion();
const local = new Vector3();

/** Writes a local rotation for each of the rig's bones, and a local position for those that move. */
export function poseBody(rotations: Float32Array, positions: Float32Array, rig: BodyRig, body: Body): void {
  for (let joint = 1; joint < world.length; joint++) {
    world[joint].fromArray(body.rotations, 4 * joint).premultiply(world[PARENTS[joint]]);
  }

  const { bones, travel } = rig;
  let lastMoving = -1;
  for (let place = 0; place < bones.length; place++) {
    const bone = bones[place];
    turn.copy(world[bone.inherits]).invert().multiply(world[bone.follows]);
    writeRotation(rotations, place, bone, turn);
    if (bone.moves) lastMoving = place;
  }
  if (lastMoving < 0) return;

  const placed = lastMoving === 0 ? 1 : bones.length;
  for (let place = 0; place < placed; place++) {
    const { anchor, offset, follows } = bones[place];
    points[place] ??= new Vector3();
    const point = points[place].copy(offset).applyQuaternion(world[anchor < 0 ? follows : bones[anchor].follows]);
    if (anchor >= 0) point.add(points[anchor]);
    else if (travel) point.addScaledVector(local.fromArray(body.position), travel.scale).add(travel.origin);
  }
  for (let place = 0; place <= lastMoving; place++) {
    const { moves, holder, inherits, toLocal } = bones[place];
    if (!moves) continue;
    local.copy(points[place]);
    if (holder >= 0 && holder < placed) local.sub(points[holder]);
    local
      .applyQuaternion(turn.copy(world[inherits]).invert())
      .applyMatrix4(toLocal)
      .toArray(positions, 3 * place);
  }
}
