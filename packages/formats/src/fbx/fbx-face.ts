import { createFrame, type SkeletonDocument } from "@mien/core";
import type { SourceFace } from "@mien/events";
import { FACE_BONES, lineage, matchBones, unitOfMorph } from "@mien/retarget";
import { Matrix4, Quaternion } from "three";
import { faceBoneWeights, setNamedWeights } from "../motion/named-weights.ts";
import type { FilePose } from "../skeleton/figure.ts";
import { type FbxCurve, isShape } from "./fbx-curves.ts";
import type { FbxSkeleton } from "./fbx-skeleton.ts";

export interface FbxFace {
  /** Whether it has the turn of a head, which it does only where there is no body to have that. */
  hasHead: boolean;
  /** `at` is the file's own time, and `t` the motion's. */
  read(pose: FilePose, at: number, t: number): SourceFace;
}

/** The face that blend shapes and the bones of the eyes and jaw make. Null if none of them shows. */
export function readFbxFace(
  curves: FbxCurve[],
  { joints, rests, turns }: FbxSkeleton,
  body: SkeletonDocument | undefined,
): FbxFace | null {
  // A shape that is no face unit and never changes is the model's build.
  const shapes = curves.filter(
    (curve) => isShape(curve) && (curve.moves || (unitOfMorph(curve.object.name) >= 0 && curve.at(0) > 0)),
  );
  const bones = matchBones(joints);
  const localIn = (rotations: Float32Array, joint: number): Quaternion =>
    new Quaternion().fromArray(rotations, 4 * joint);
  const worldOf = (joint: number, local: (joint: number) => Quaternion): Quaternion =>
    lineage(joints, joint).reduce((world, each) => world.multiply(local(each)), new Quaternion());
  const resting = (joint: number): Quaternion => localIn(rests[0].rotations, joint);
  /** A body's rest pose has been turned to face the front, and a bare head is taken to face it. */
  const standing = (joint: number): Quaternion => {
    const matrix = body?.joints[joint].restTransform;
    return matrix ? new Quaternion().setFromRotationMatrix(new Matrix4().fromArray(matrix)) : resting(joint);
  };

  const turning = FACE_BONES.flatMap((id) => {
    const joint = bones[id];
    if (joint === undefined || !turns[joint]) return [];
    const before = worldOf(joints[joint].parent, standing);
    return { id, joint, before, after: before.clone().multiply(resting(joint)).invert() };
  });
  const head = body ? -1 : (bones.head ?? -1);
  const hasHead = lineage(joints, head).some((joint) => turns[joint]);
  if (shapes.length === 0 && turning.length === 0 && !hasHead) return null;
  const fromRest = worldOf(head, resting).invert();
  return {
    hasHead,
    read({ rotations }, at, t) {
      const frame = createFrame();
      setNamedWeights(frame, [
        ...shapes.map((shape) => [shape.object.name, shape.at(at) / 100] as const),
        ...turning.flatMap(({ id, joint, before, after }) =>
          faceBoneWeights(id, localIn(rotations, joint).premultiply(before).multiply(after)),
        ),
      ]);
      const turn = hasHead ? worldOf(head, (joint) => localIn(rotations, joint)).multiply(fromRest) : null;
      const { face: units, extras } = frame;
      return { t, tracked: true, units, head: turn && Float32Array.from(turn), headPosition: null, extras };
    },
  };
}
