import { nearestAxis, UNIT } from "@mien/core";
import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import { unitOfMorph } from "../face/morph-names.ts";
import { FACINGS, type Facing } from "../mapping.ts";
import type { BoneId, BoneNodes, ModelData } from "../model.ts";
import type { RestPose } from "../rest-pose.ts";

const UP = new Vector3(0, 1, 0);
const QUARTER_TURN = Math.PI / 2;

/** A model within this angle of a quarter turn was meant to be square to it. */
const SQUARE_TOLERANCE = 12 * MathUtils.DEG2RAD;

/** The rotation from canonical space to the model's: which way is up and which is its left, as measured. */
export function measureFacing(model: ModelData, rest: RestPose, bones: BoneNodes, stated?: Facing): Quaternion {
  if (stated) return new Quaternion().setFromAxisAngle(UP, FACINGS.indexOf(stated) * QUARTER_TURN);
  const span = (from: BoneId, to: BoneId): Vector3 | null => {
    const [start, end] = [bones[from], bones[to]];
    return start === undefined || end === undefined ? null : rest.span(start, end);
  };
  const up = nearestAxis(span("ankle_left", "head") ?? span("pelvis", "head") ?? UP);
  const left = (
    span("shoulder_right", "shoulder_left") ??
    span("hip_right", "hip_left") ??
    spanOfBlinks(model, rest) ??
    span("eye_right", "eye_left") ??
    new Vector3(1, 0, 0)
  ).projectOnPlane(up);
  if (left.lengthSq() === 0) return new Quaternion();
  return squared(fromAxes(left.normalize(), up));
}

export function nameFacing(facing: Quaternion): Facing {
  const { x, z } = new Vector3(0, 0, 1).applyQuaternion(facing);
  return FACINGS[MathUtils.euclideanModulo(Math.round(Math.atan2(x, z) / QUARTER_TURN), FACINGS.length)];
}

/** The nearest rotation made of quarter turns, if there is one close by, else the rotation itself. */
export function squared(rotation: Quaternion): Quaternion {
  const left = nearestAxis(new Vector3(1, 0, 0).applyQuaternion(rotation));
  const up = nearestAxis(UP.clone().applyQuaternion(rotation));
  const square = fromAxes(left, up);
  return left.dot(up) === 0 && square.angleTo(rotation) < SQUARE_TOLERANCE ? square : rotation.clone();
}

function fromAxes(left: Vector3, up: Vector3): Quaternion {
  return new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(left, up, left.clone().cross(up)));
}

/** From the right eye to the left, by where the blinks are. Shapes are named rightly more often than eye nodes. */
function spanOfBlinks({ meshes }: ModelData, rest: RestPose): Vector3 | null {
  for (const { node, morphs } of meshes) {
    const [left, right] = [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight].map((unit) =>
      morphs.find(({ name }) => unitOfMorph(name) === unit),
    );
    if (!left?.centre || !right?.centre) continue;
    const span = new Vector3(...left.centre).sub(new Vector3(...right.centre));
    // A skinned mesh ignores its own node.
    return left.carriers.includes(node) ? span.transformDirection(rest.matrix(node)) : span;
  }
  return null;
}
