import { Matrix4, Quaternion, Vector3 } from "three";
import { ARKIT_JOINTS } from "./arkit-joints.ts";
import { parentsFirst, type SkeletonDocument } from "./skeleton.ts";
import type { SourceSpace } from "./source-space.ts";

/** A joint at rest in canonical space, relative to the skeleton's anchor. */
export interface RestJoint {
  position: Vector3;
  rotation: Quaternion;
  /** What scales above it do to the offsets of its children. */
  scale: number;
}

const ANCHOR: RestJoint = { position: new Vector3(), rotation: new Quaternion(), scale: 1 };

/** The rest pose of each joint. A null transform is ARKit's rest for ARKit's names, and otherwise identity. */
export function restPoseOf({ joints }: SkeletonDocument, parents: readonly number[], space: SourceSpace): RestJoint[] {
  const arkit = arkitRestPose();
  const rest: RestJoint[] = [];
  for (const index of parentsFirst(parents)) {
    const { name, restTransform } = joints[index];
    const parent = parents[index];
    const known = arkit.get(name);
    let local = ANCHOR;
    if (restTransform) local = readTransform(restTransform, space);
    else if (known) local = relativeTo(arkit.get(joints[parent]?.name) ?? ANCHOR, known);
    rest[index] = compose(rest[parent] ?? ANCHOR, local);
  }
  return rest;
}

function arkitRestPose(): Map<string, RestJoint> {
  const rest: RestJoint[] = [];
  for (const { parent, translation, rotation } of ARKIT_JOINTS) {
    const local = { position: new Vector3(...translation), rotation: new Quaternion(...rotation), scale: 1 };
    rest.push(compose(rest[parent] ?? ANCHOR, local));
  }
  return new Map(ARKIT_JOINTS.map(({ name }, index) => [name, rest[index]]));
}

function readTransform(matrix: number[], space: SourceSpace): RestJoint {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  new Matrix4().fromArray(matrix).decompose(position, rotation, scale);
  return {
    position: space.position(position),
    rotation: space.rotation(rotation),
    scale: Math.cbrt(scale.x * scale.y * scale.z),
  };
}

function compose(parent: RestJoint, local: RestJoint): RestJoint {
  return {
    position: local.position.clone().multiplyScalar(parent.scale).applyQuaternion(parent.rotation).add(parent.position),
    rotation: parent.rotation.clone().multiply(local.rotation).normalize(),
    scale: parent.scale * local.scale,
  };
}

function relativeTo(parent: RestJoint, joint: RestJoint): RestJoint {
  const inverse = parent.rotation.clone().invert();
  return {
    position: joint.position.clone().sub(parent.position).applyQuaternion(inverse),
    rotation: inverse.multiply(joint.rotation),
    scale: 1,
  };
}
