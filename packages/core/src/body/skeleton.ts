import type { JointRole, JointSide, LabanPart } from "../canonical-rig.ts";

export const AXES = ["X", "Y", "Z", "-X", "-Y", "-Z"] as const;
export type Axis = (typeof AXES)[number];

export const METRES_PER_UNIT = { meters: 1, centimeters: 0.01, millimeters: 0.001 } as const;

export const MAX_SKELETON_JOINTS = 1024;

export interface SkeletonJoint {
  id: string;
  name: string;
  parentId: string | null;
  side: JointSide;
  role: JointRole;
  labanPart: LabanPart;
  /** Column-major, relative to the parent. */
  restTransform?: number[] | null;
  notes?: string;
}

/** A skeleton in laban-rig's `CanonicalHumanoidSkeleton` schema. */
export interface SkeletonDocument {
  skeletonId: string;
  version: string;
  source: string;
  coordinateSystem: {
    upAxis: Axis;
    forwardAxis: Axis;
    rightAxis: Axis;
    unit: keyof typeof METRES_PER_UNIT;
  };
  joints: SkeletonJoint[];
  /** Free-form. A number under `floorHeight` says where the floor is on the up axis, so that positions are kept. */
  metadata?: Record<string, unknown>;
}

/** Each joint's parent as a place in `joints`; -1 for a root. */
export function parentIndices(joints: readonly SkeletonJoint[]): number[] {
  const places = new Map<string | null, number>(joints.map(({ id }, index) => [id, index]));
  return joints.map(({ parentId }) => places.get(parentId) ?? -1);
}

/** The places of the joints, each after its parent and deeper ones later. Joints in or under a cycle are left out. */
export function parentsFirst(parents: readonly number[]): number[] {
  const order: number[] = [];
  const children: number[][] = parents.map(() => []);
  for (const [joint, parent] of parents.entries()) (parent < 0 ? order : children[parent]).push(joint);
  for (const joint of order) order.push(...children[joint]);
  return order;
}
