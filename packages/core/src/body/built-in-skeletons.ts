import { Matrix4 } from "three";
import { JOINTS, REST_PELVIS_HEIGHT } from "../canonical-rig.ts";
import type { Body } from "../frame.ts";
import { ARKIT_JOINTS } from "./arkit-joints.ts";
import type { SkeletonDocument, SkeletonJoint } from "./skeleton.ts";

const CANONICAL_AXES = { upAxis: "Y", forwardAxis: "Z", rightAxis: "X", unit: "meters" } as const;

/** The rig that every body is mapped onto. A source that declares it has its floor at y = 0. */
export const CANONICAL_SKELETON: SkeletonDocument = {
  skeletonId: "canonical-arkit-body-v1",
  version: "1.0.0",
  source: "ARKit.defaultBody3D",
  coordinateSystem: CANONICAL_AXES,
  joints: JOINTS.map(({ id, name, parent, side, role, labanPart, offset }) => ({
    id,
    name,
    parentId: JOINTS[parent]?.id ?? null,
    side,
    role,
    labanPart,
    restTransform: new Matrix4().makeTranslation(...offset).toArray(),
  })),
  metadata: { floorHeight: 0 },
};

/** What a source sends unless it declares another skeleton. */
export const ARKIT_SKELETON: SkeletonDocument = {
  skeletonId: "arkit-body-3d",
  version: "1.0.0",
  source: "ARKit.defaultBody3D",
  coordinateSystem: CANONICAL_AXES,
  joints: ARKIT_JOINTS.map(({ name, parent }, index) => ({
    id: name,
    name,
    parentId: ARKIT_JOINTS[parent]?.name ?? null,
    ...describeArkitJoint(index),
    restTransform: null,
  })),
};

/** A joint that the canonical rig leaves out belongs with the nearest one above it. */
function describeArkitJoint(index: number): Pick<SkeletonJoint, "side" | "role" | "labanPart"> {
  const { name, parent } = ARKIT_JOINTS[index];
  const canonical = parent < 0 ? JOINTS[0] : JOINTS.findLast((joint) => joint.name === name);
  const { side, role, labanPart } = canonical ?? describeArkitJoint(parent);
  return { side, role: !canonical && role === "WRIST" ? "HAND" : role, labanPart };
}

/** A canonical body as a source sends it, after declaring `CANONICAL_SKELETON`. The arrays are new. */
export function bodyToSource({ position, rotations }: Body): { anchor: Float32Array; rotations: Float32Array } {
  return {
    anchor: Float32Array.of(position[0], position[1] - REST_PELVIS_HEIGHT, position[2], 0, 0, 0, 1),
    rotations: rotations.slice(),
  };
}
