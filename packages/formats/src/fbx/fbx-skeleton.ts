import { MAX_SKELETON_JOINTS, storeRotation } from "@mien/core";
import { Bone, type KeyframeTrack, type Matrix4, type Object3D, Quaternion, SkinnedMesh, Vector3 } from "three";
import { curveOf } from "../motion/key-times.ts";
import type { SkeletonFile } from "../skeleton/describe-skeleton.ts";
import type { FileJoint, FilePose } from "../skeleton/figure.ts";
import { invalidFbx } from "./errors.ts";

const rotation = new Quaternion();
const translation = new Vector3();

/** The joints of an FBX scene, with every scale folded into their translations, and how `tracks` pose them. */
export function readFbxSkeleton(
  scene: Object3D,
  tracks: KeyframeTrack[],
  subject: string,
): Pick<SkeletonFile, "joints" | "rests"> & { poseAt(t: number): FilePose } {
  const nodes = findJoints(scene);
  if (nodes.length > MAX_SKELETON_JOINTS) {
    throw invalidFbx(subject, `has ${nodes.length} bones; the limit is ${MAX_SKELETON_JOINTS}`);
  }
  const joints = nodes.map(
    ({ name, parent, userData }): FileJoint => ({
      // three takes dots, colons and spaces out of names, and those part their words.
      name: String(userData.originalName ?? name).slice(0, 256),
      parent: parent ? nodes.indexOf(parent) : -1,
    }),
  );
  const named = new Map(tracks.toReversed().map((track) => [track.name, track]));
  const scales: number[] = [];
  const movers = nodes.map((node, joint) => {
    const [turns, moves, grows] = ["quaternion", "position", "scale"].map((key) => named.get(`${node.name}.${key}`));
    const scale = scales[joints[joint].parent] ?? 1;
    const [x, y, z] = grows?.values ?? node.scale;
    scales[joint] = scale * Math.cbrt(Math.abs(x * y * z));
    return { node, scale, turn: turns && curveOf(turns), move: moves && curveOf(moves) };
  });

  function poseAt(t: number): FilePose {
    const pose = { rotations: new Float32Array(4 * nodes.length), translations: new Float64Array(3 * nodes.length) };
    for (const [joint, { node, scale, turn, move }] of movers.entries()) {
      storeRotation(
        pose.rotations,
        4 * joint,
        (turn ? rotation.fromArray(turn(t)) : rotation.copy(node.quaternion)).normalize(),
      );
      (move ? translation.fromArray(move(t)) : translation.copy(node.position))
        .multiplyScalar(scale)
        .toArray(pose.translations, 3 * joint);
    }
    return pose;
  }

  const skinned = boundMatrices(scene);
  const rests = [
    ...(skinned.size > 0 ? [{ rotations: rotationsOf(nodes, joints, skinned), degrees: 15 }] : []),
    // Many programs save whichever frame was showing as the bones' own pose, so it must be very like a rest pose.
    { rotations: rotationsOf(nodes, joints, new Map()), degrees: 3 },
    { rotations: Float32Array.from(nodes.flatMap(() => [0, 0, 0, 1])), degrees: 15 },
  ];
  return { joints, rests, poseAt };
}

/** The bones and all above them, parents first. A file without bones may have a figure of plain nodes. */
function findJoints(scene: Object3D): Object3D[] {
  const all: Object3D[] = [];
  // For each further skin that uses a bone, the loader hangs a copy of the same name from it.
  scene.traverse(
    (node) =>
      void (
        (node instanceof Bone &&
          node.name === node.parent?.name &&
          node.children.every(({ name }) => name === node.name)) ||
        all.push(node)
      ),
  );
  const needed = new Set<Object3D | null>(all.filter((node) => node instanceof Bone));
  for (const node of needed) if (node) needed.add(node.parent);
  return needed.size > 0 ? all.filter((node) => needed.has(node)) : all;
}

/** Where each bone was when a skin was bound to it, by its name. */
function boundMatrices(scene: Object3D): Map<string, Matrix4> {
  const matrices = new Map<string, Matrix4>();
  scene.traverse((node) => {
    if (!(node instanceof SkinnedMesh) || !node.skeleton) return;
    const { bones, boneInverses } = node.skeleton;
    for (const [index, bone] of bones.entries())
      if (bone) matrices.set(bone.name, boneInverses[index].clone().invert());
  });
  return matrices;
}

/** The local rotations that give the nodes these world matrices. Any other node keeps its own. */
function rotationsOf(nodes: Object3D[], joints: FileJoint[], matrices: Map<string, Matrix4>): Float32Array {
  const rotations = new Float32Array(4 * nodes.length);
  const worlds: Quaternion[] = [];
  for (const [joint, { name, quaternion }] of nodes.entries()) {
    const above = worlds[joints[joint].parent] ?? new Quaternion();
    worlds[joint] = above.clone().multiply(quaternion);
    matrices.get(name)?.decompose(new Vector3(), worlds[joint], new Vector3());
    above
      .clone()
      .invert()
      .multiply(worlds[joint].normalize())
      .toArray(rotations, 4 * joint);
  }
  return rotations;
}
