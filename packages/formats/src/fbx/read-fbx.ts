import { type SkeletonDocument, UserError } from "@mien/core";
import type { Warn } from "../input.ts";
import { keyTimes } from "../motion/key-times.ts";
import { describeSkeleton, SAMPLES } from "../skeleton/describe-skeleton.ts";
import { findHands, type Moment, performedHands, readHands } from "../skeleton/file-hands.ts";
import { invalidFbx } from "./errors.ts";
import { chooseCurves, isShape } from "./fbx-curves.ts";
import { readFbxFace } from "./fbx-face.ts";
import { parseFbx } from "./fbx-nodes.ts";
import { readObjects } from "./fbx-objects.ts";
import { readFbxSkeleton } from "./fbx-skeleton.ts";

export interface FbxMotion {
  /** Null for a face alone. */
  skeleton: SkeletonDocument | null;
  frameCount: number;
  /** With `t` from 0. */
  frameAt(index: number): Moment;
}

/**
 * Reads the body, fingers and face of an FBX. three's loader is not used for this: it holds a position still between
 * keys that only another axis has, and takes a time that grows with the square of the length.
 */
export async function readFbx(bytes: Uint8Array, subject: string, warn: Warn): Promise<FbxMotion> {
  const tree = parseFbx(bytes, subject);
  const objects = readObjects(tree);
  const curves = chooseCurves([...objects.values()], subject, warn);
  const times = keyTimes(curves, subject);
  const frameCount = times.length;
  const skeleton = readFbxSkeleton(tree, objects, curves, subject);
  const { joints, rests, poseAt } = skeleton;

  const count = Math.min(frameCount, SAMPLES);
  const samples = Array.from({ length: count }, (_, i) => poseAt(times[Math.floor((i * frameCount) / count)]));
  const numbers = [...samples.flatMap((pose) => Object.values(pose)), ...rests.map(({ rotations }) => rotations)];
  if (!numbers.every((list) => list.every((value: number) => Math.abs(value) < 1e9))) {
    throw invalidFbx(subject, "has bones whose places are far out of range, or not numbers");
  }
  const hasShapes = curves.some((curve) => isShape(curve) && curve.moves);
  const movesBones = curves.some((curve) => !isShape(curve) && (curve.moves || !hasShapes));
  const body = movesBones ? describeSkeleton({ subject, format: "FBX", joints, rests, samples }) : null;
  const face = readFbxFace(curves, skeleton, body?.skeleton);
  if (!body && !face) {
    throw new UserError("FBX_NOT_HUMANOID", `${subject} animates neither a humanoid skeleton nor a face.`, {
      hint: "Export it with its skeleton, whose joints are best named as Mixamo does (Hips, Spine, LeftArm, ...).",
    });
  }
  if (!body && movesBones && !face?.hasHead) warn(`${subject} has no humanoid skeleton, so only its face was read.`);
  body?.warnings.forEach(warn);

  const fingers = body ? findHands(joints, body.skeleton, body.rest) : [];
  function* allHands(): Generator<Pick<Moment, "hands">> {
    for (const at of times) yield { hands: readHands(fingers, poseAt(at).rotations) };
  }
  const hands = await performedHands(fingers, allHands(), frameCount);
  return {
    skeleton: body?.skeleton ?? null,
    frameCount,
    frameAt(index) {
      const [at, t, pose] = [times[index], times[index] - times[0], poseAt(times[index])];
      return { t, body: body?.bodyOf(pose, t), hands: readHands(hands, pose.rotations), face: face?.read(pose, at, t) };
    },
  };
}
