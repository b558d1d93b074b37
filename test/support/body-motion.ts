import { ARKIT_JOINTS, BodyMapper, createBody, createWorldPose, forwardKinematics, JOINT, JOINTS } from "@mien/core";
import { Euler, MathUtils, Quaternion } from "three";

/** A rotation by degrees about X, Y and Z, with the turn about Y outermost. */
export const turn = (x, y = 0, z = 0) =>
  new Quaternion().setFromEuler(new Euler(...[x, y, z].map(MathUtils.degToRad), "YXZ"));

export const rotationOf = (body, id) => new Quaternion().fromArray(body.rotations, 4 * JOINT[id]).normalize();
/** Between two directions, or two rotations. */
export const degreesBetween = (a, b) => MathUtils.radToDeg(a.angleTo(b));

/** The largest angle between any two matching joints. */
export const bodiesApart = (a, b) =>
  Math.max(...JOINTS.map(({ id }) => degreesBetween(rotationOf(a, id), rotationOf(b, id))));

export function worldRotationOf(body, id) {
  const world = createWorldPose();
  forwardKinematics(world, body);
  return new Quaternion().fromArray(world.rotations, 4 * JOINT[id]).normalize();
}

/** The T-pose with some joints turned. */
export function bodyWith(joints = {}, position = undefined) {
  const body = createBody();
  for (const [id, rotation] of Object.entries(joints)) rotation.toArray(body.rotations, 4 * JOINT[id]);
  if (position) body.position.set(position);
  return body;
}

export function mapOnto(skeleton, motion) {
  const body = createBody();
  new BodyMapper(skeleton).map(body, motion);
  return body;
}

export const arkitRestRotations = () => Float32Array.from(ARKIT_JOINTS.flatMap(({ rotation }) => rotation));

const arkitRest = mapOnto(null, { anchor: null, rotations: arkitRestRotations() });
const restModels = [];
for (const { parent, rotation } of ARKIT_JOINTS) {
  restModels.push(new Quaternion(...rotation).premultiply(restModels[parent] ?? new Quaternion()));
}
const corrections = ARKIT_JOINTS.map(({ name }, index) => {
  const joint = JOINTS.findLast((joint) => joint.name === name);
  if (!joint || ["ANKLE", "TOE_END", "WRIST"].includes(joint.role)) return null;
  return {
    start: 4 * JOINT[joint.id],
    rotation: worldRotationOf(arkitRest, joint.id).invert().multiply(restModels[index]),
  };
});

/** A canonical body as a phone on a stand would report it: 91 joints, frozen ankles and wrists, and no floor. */
export function asArkit(body, t, [x, y, z] = [0.3, -1.2, -3]) {
  const world = createWorldPose();
  forwardKinematics(world, body);
  const anchor = rotationOf(body, "pelvis");
  const rotations = arkitRestRotations();
  const worlds = [];
  for (const [index, { parent, rotation }] of ARKIT_JOINTS.entries()) {
    const above = worlds[parent] ?? anchor;
    const correction = corrections[index];
    worlds[index] = correction
      ? new Quaternion().fromArray(world.rotations, correction.start).multiply(correction.rotation)
      : above.clone().multiply(new Quaternion(...rotation));
    above
      .clone()
      .invert()
      .multiply(worlds[index])
      .normalize()
      .toArray(rotations, 4 * index);
  }
  const [px, py, pz] = body.position;
  return { t, tracked: true, anchor: Float32Array.of(px + x, py + y, pz + z, ...anchor.toArray()), rotations };
}

/** A body packet that arrives `at`. */
export function bodyEvent(at, frame, source = "body") {
  return { type: "body", at, performer: "main", source, frame };
}
