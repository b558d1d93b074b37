import { MAX_SKELETON_JOINTS, storeRotation } from "@mien/core";
import { Euler, type EulerOrder, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { SkeletonFile } from "../skeleton/describe-skeleton.ts";
import type { FileJoint, FilePose } from "../skeleton/figure.ts";
import { invalidFbx } from "./errors.ts";
import type { FbxCurve } from "./fbx-curves.ts";
import { childOf, type FbxNode, isZUp, propertyOf } from "./fbx-nodes.ts";
import { type FbxObject, ofKind } from "./fbx-objects.ts";

export interface FbxSkeleton extends Pick<SkeletonFile, "joints" | "rests"> {
  /** Whether each joint's own rotation changes. */
  turns: boolean[];
  poseAt(t: number): FilePose;
}

/** By `RotationOrder`. An FBX names the axes in the order in which they turn, and three.js the other way round. */
const ORDERS: EulerOrder[] = ["ZYX", "YZX", "XZY", "ZXY", "YXZ", "XYZ"];
/** The `InheritType` of a joint that does not grow with its parent, as Maya's. */
const IGNORES_PARENT_SCALE = 2;

const angles = new Euler();
const rotation = new Quaternion();
const translation = new Vector3();

function turnOf(out: Quaternion, [x, y, z]: number[], order = ORDERS[0]): Quaternion {
  return out.setFromEuler(angles.set(x * MathUtils.DEG2RAD, y * MathUtils.DEG2RAD, z * MathUtils.DEG2RAD, order));
}

/** The joints of an FBX, with Y up and every scale folded into their translations, and how `curves` pose them. */
export function readFbxSkeleton(
  tree: FbxNode,
  objects: Map<string, FbxObject>,
  curves: FbxCurve[],
  subject: string,
): FbxSkeleton {
  const models = findJoints(ofKind(objects.values(), "Model"));
  if (models.length > MAX_SKELETON_JOINTS) {
    throw invalidFbx(subject, `has ${models.length} bones; the limit is ${MAX_SKELETON_JOINTS}`);
  }
  const joints = models.map(
    (model): FileJoint => ({ name: model.name.slice(0, 256), parent: models.indexOf(parentOf(model) as FbxObject) }),
  );
  const upright = turnOf(new Quaternion(), [isZUp(tree) ? -90 : 0, 0, 0]);
  const scales: { own: number; world: number }[] = [];
  const movers = models.map((model, joint) => {
    const mover = moverOf(
      model.node,
      curves.filter(({ object }) => object === model),
    );
    const above = scales[joints[joint].parent] ?? { own: 1, world: 1 };
    const isApart = propertyOf(model.node, "InheritType")?.[0] === IGNORES_PARENT_SCALE;
    scales[joint] = { own: mover.size, world: (mover.size * above.world) / (isApart ? above.own : 1) };
    return { ...mover, scale: above.world, isRoot: joints[joint].parent < 0 };
  });

  function poseAt(t: number): FilePose {
    const pose = { rotations: new Float32Array(4 * joints.length), translations: new Float64Array(3 * joints.length) };
    for (let joint = 0; joint < joints.length; joint++) {
      const { place, scale, isRoot } = movers[joint];
      place(rotation, translation, t);
      if (isRoot) {
        rotation.premultiply(upright);
        translation.applyQuaternion(upright);
      }
      storeRotation(pose.rotations, 4 * joint, rotation);
      translation.multiplyScalar(scale).toArray(pose.translations, 3 * joint);
    }
    return pose;
  }

  /** The local rotations that give the joints these matrices in the file's space. Any other joint has `usual`. */
  function restOf(usual: "saved" | "unturned", matrices = new Map<FbxObject | undefined, Matrix4>()): Float32Array {
    const rotations = new Float32Array(4 * joints.length);
    const worlds: Quaternion[] = [];
    for (const [joint, { parent }] of joints.entries()) {
      const above = worlds[parent] ?? new Quaternion();
      worlds[joint] = above.clone().multiply(movers[joint][usual]);
      matrices.get(models[joint])?.decompose(new Vector3(), worlds[joint], new Vector3());
      const fromWorld = parent < 0 ? upright.clone() : above.clone().invert();
      storeRotation(rotations, 4 * joint, fromWorld.multiply(worlds[joint].normalize()));
    }
    return rotations;
  }
  const bound = boundMatrices(objects);
  const rests = [
    ...(models.some((model) => bound.has(model)) ? [{ rotations: restOf("saved", bound), degrees: 15 }] : []),
    // Many programs save whichever frame was showing as the bones' own pose, so it must be very like a rest pose.
    { rotations: restOf("saved"), degrees: 3 },
    { rotations: restOf("unturned"), degrees: 15 },
  ];
  return { joints, rests, turns: movers.map(({ turns }) => turns), poseAt };
}

const parentOf = ({ parents }: FbxObject): FbxObject | undefined => parents.find(({ kind }) => kind === "Model");

/** The bones and all above them, parents first. A file without bones may have a figure of plain nodes. */
function findJoints(models: FbxObject[]): FbxObject[] {
  const isBone = ({ type, parents }: FbxObject): boolean =>
    type === "LimbNode" || type === "Root" || parents.some((parent) => parent.type === "Cluster");
  const needed = new Set<FbxObject | undefined>(models.some(isBone) ? models.filter(isBone) : models);
  // A set visits what is added to it on the way.
  for (const model of needed) if (model) needed.add(parentOf(model));
  const ordered = new Set(models.filter((model) => needed.has(model) && !parentOf(model)));
  for (const model of ordered) {
    for (const child of model.children) if (needed.has(child) && parentOf(child) === model) ordered.add(child);
  }
  return [...ordered];
}

/** How a model lies in its parent. Only the first value of its scale counts. */
function moverOf(node: FbxNode, curves: FbxCurve[]) {
  const vectorOf = (name: string, usual = 0): number[] => {
    const [x = usual, y = usual, z = usual] = propertyOf(node, name) ?? [];
    return [x, y, z];
  };
  const animated = (name: string, usual?: number): ((t: number) => number[]) => {
    const [values, own] = [vectorOf(name, usual), curves.filter(({ property }) => property === name)];
    return (t) => {
      for (const { axis, at } of own) values[axis] = at(t);
      return values;
    };
  };
  const [moveAt, turnAt] = [animated("Lcl Translation"), animated("Lcl Rotation")];
  const scale = new Vector3(...animated("Lcl Scaling", 1)(-Infinity));
  const order = ORDERS[propertyOf(node, "RotationOrder")?.[0] ?? 0];
  const before = turnOf(new Quaternion(), vectorOf("PreRotation"));
  const after = turnOf(new Quaternion(), vectorOf("PostRotation")).invert();
  const turn = (out: Quaternion, degrees: number[]): Quaternion =>
    turnOf(out, degrees, order).premultiply(before).multiply(after);

  const [turnOffset, turnPivot, scaleOffset, scalePivot] = [
    "RotationOffset",
    "RotationPivot",
    "ScalingOffset",
    "ScalingPivot",
  ].map((name) => new Vector3(...vectorOf(name)));
  const pivot = turnOffset.add(turnPivot);
  const arm = scaleOffset.add(scalePivot).sub(scalePivot.multiply(scale)).sub(turnPivot);
  const moved = new Vector3();
  return {
    size: Math.cbrt(Math.abs(scale.x * scale.y * scale.z)),
    turns: curves.some(({ property, moves }) => moves && property === "Lcl Rotation"),
    saved: turn(new Quaternion(), vectorOf("Lcl Rotation")),
    unturned: turn(new Quaternion(), [0, 0, 0]),
    place(rotation: Quaternion, translation: Vector3, t: number): void {
      turn(rotation, turnAt(t));
      translation
        .copy(arm)
        .applyQuaternion(rotation)
        .add(pivot)
        .add(moved.fromArray(moveAt(t)));
    },
  };
}

/** Where each bone was when a skin was bound to it, or else in the file's bind pose. */
function boundMatrices(objects: Map<string, FbxObject>): Map<FbxObject | undefined, Matrix4> {
  const matrices = new Map<FbxObject | undefined, Matrix4>();
  const add = (bone: FbxObject | undefined, matrix: FbxNode | undefined): void => {
    const numbers = matrix?.numbers?.();
    if (numbers?.length === 16) matrices.set(bone, new Matrix4().fromArray(numbers));
  };
  const all = [...objects.values()];
  for (const entry of all.flatMap(({ type, node }) => (type === "BindPose" ? node.children : [])))
    add(objects.get(String(childOf(entry, "Node")?.values[0])), childOf(entry, "Matrix"));
  for (const { type, node, children } of all)
    if (type === "Cluster") add(ofKind(children, "Model")[0], childOf(node, "TransformLink"));
  return matrices;
}
