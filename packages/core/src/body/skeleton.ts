import type { JointRole, JointSide, LabanPart } from "../canonical-rig.ts";

export type Axis = "X" | "Y" | "Z" | "-X" | "-Y" | "-Z";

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

/** A skeleton in laban-rig's schema. */
export interface SkeletonDocument {
  skeletonId: string;
  version: string;
  source: string;
  coordinateSystem: {
    upAxis: Axis;
    forwardAxis: Axis;
    rightAxis: Axis;
    unit: "meters" | "centimeters" | "millimeters";
  };
  joints: SkeletonJoint[];
  metadata?: Record<string, unknown>;
}
