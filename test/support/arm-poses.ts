import { handShape } from "@mien/character";
import { createBody, ease, interpolateBody, JOINT, mirrorBody, restingBody, slerpRotations } from "@mien/core";
import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";

/** For a left arm: where the upper arm and the forearm point, and the palm's turn in degrees from thumb-up to palm-down. */
export const ARM_POSES = {
  raised: [[0.35, -0.85, 0.35], [0.05, 0.9, 0.42], 80],
  back: [[0.25, -0.85, 0.45], [-0.1, 0.85, 0.5], -75],
  edge: [[0.3, -0.85, 0.4], [0, 0.85, 0.5], 10],
  chest: [[0.25, -0.88, 0.4], [-0.85, 0.42, 0.25], 0],
  chin: [[0.05, -0.7, 0.7], [-0.5, 0.85, -0.06], -45],
  forward: [[0.15, -0.5, 0.85], [-0.05, 0.35, 0.93], 80],
  offer: [[0.15, -0.98, 0.1], [0.1, 0.25, 0.96], -80],
  wide: [[0.9, -0.4, 0.1], [0.3, 0.93, 0.15], 30],
};

export function standing() {
  const body = createBody();
  restingBody(body, null, 0);
  return body;
}

/** A standing body with one of `ARM_POSES`, by name, for either arm. */
export function bodyWith({ left, right }) {
  const body = standing();
  for (const name of [right, left]) {
    mirrorBody(body);
    if (!name) continue;
    const [upper, forearm] = ARM_POSES[name].slice(0, 2).map((direction) => new Vector3(...direction).normalize());
    const hinge = forearm.clone().cross(upper).normalize();
    const about = (axis, radians) => new Quaternion().setFromAxisAngle(new Vector3(...axis), radians);
    const halfTurn = about([1, 0, 0], MathUtils.degToRad(ARM_POSES[name][2] / 2));
    const axes = new Matrix4().makeBasis(upper, hinge, upper.clone().cross(hinge));
    new Quaternion().setFromRotationMatrix(axes).toArray(body.rotations, 4 * JOINT.shoulder_left);
    about([0, -1, 0], upper.angleTo(forearm))
      .multiply(halfTurn)
      .toArray(body.rotations, 4 * JOINT.elbow_left);
    halfTurn.toArray(body.rotations, 4 * JOINT.wrist_left);
  }
  return body;
}

/** Frames that move to each `[pose, shape]` in turn with both arms or the right alone, and hold it for as long again. */
export function gestures(steps, framesEach) {
  const keys = steps.map(([pose, shape, isBoth]) => ({
    body: bodyWith({ right: pose, left: isBoth && pose }),
    hands: { left: handShape(shape, "left"), right: handShape(shape, "right") },
  }));
  return keys.flatMap((to, step) =>
    Array.from({ length: framesEach }, (_, frame) => {
      const from = keys[step - 1] ?? to;
      const amount = ease(frame + 1, 0, framesEach / 2);
      const body = createBody();
      interpolateBody(body, from.body, to.body, amount);
      const hands = { left: new Float32Array(60), right: new Float32Array(60) };
      for (const side of ["left", "right"]) slerpRotations(hands[side], from.hands[side], to.hands[side], amount);
      return { body, hands, step, isHeld: frame === framesEach - 1 };
    }),
  );
}
