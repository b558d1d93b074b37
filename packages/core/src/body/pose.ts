import type { JointId, Quat } from "../canonical-rig.ts";

/** A saved body pose, as stored under `poses/`. */
export interface Pose {
  format_version: number;
  name: string;
  description: string;
  tags: string[];
  /** Parent-relative rotations. A joint that is left out stays with the live body. */
  joints: Partial<Record<JointId, Quat>>;
  /** The pelvis's height above the floor, in metres, for poses that bend the legs. */
  height?: number;
}
