import { createBody, createFrame, JOINT, JOINTS, type JointId } from "@mien/core";
import type { Prop } from "@mien/settings";
import { Matrix4, type Object3D, Vector3 } from "three";
import type { Performer } from "../performer.ts";

/** What carries a prop, and the way from the prop's space to that carrier's. */
export interface Mount {
  carrier: Object3D;
  matrix: Matrix4;
}

/** Where the palm is from the wrist, as shares of the forearm's length: further out, and below. */
const PALM = { out: 0.3, down: 0.1 };

/** Measured in the T-pose, so that a prop has the same axes on any rig, however its bones are turned or scaled. */
export function measureMounts({ avatar, spot, head }: Performer): Record<Prop["joint"], Mount> {
  avatar.update({ ...createFrame(), body: createBody() }, 0);
  spot.updateMatrixWorld(true);
  const boneOf = (joint: JointId): Object3D =>
    joint === "root" ? spot : (avatar.bones[joint] ?? boneOf(JOINTS[JOINTS[JOINT[joint]].parent].id));
  const placeOf = (joint: JointId): Vector3 => spot.worldToLocal(boneOf(joint).getWorldPosition(new Vector3()));
  const mount = (joint: JointId, at = placeOf(joint)): Mount => {
    const carrier = boneOf(joint);
    const matrix = carrier.matrixWorld.clone().invert().multiply(spot.matrixWorld);
    return { carrier, matrix: matrix.multiply(new Matrix4().setPosition(at)) };
  };
  const palm = (side: "left" | "right"): Mount => {
    const wrist = placeOf(`wrist_${side}`);
    const forearm = wrist.clone().sub(placeOf(`elbow_${side}`));
    wrist.addScaledVector(forearm, PALM.out).y -= PALM.down * forearm.length();
    return mount(`wrist_${side}`, wrist);
  };
  const joints = Object.fromEntries(JOINTS.map(({ id }) => [id, mount(id)])) as Record<JointId, Mount>;
  const hands = { palm_left: palm("left"), palm_right: palm("right") };
  // The head's box was measured at rest, where the body stands a little otherwise.
  avatar.update(createFrame(), 0);
  spot.updateMatrixWorld(true);
  return { ...joints, ...hands, crown: mount("head", head.getCenter(new Vector3()).setY(head.max.y)) };
}
