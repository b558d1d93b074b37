import { type FaceUnit, type JointId, storeRotation } from "@mien/core";
import { Quaternion } from "three";
import type { RestPose } from "../rest-pose.ts";

/** A node whose transform a frame sets. All others are left as they are. */
export interface DrivenNode {
  /** Its place in `ModelData.nodes`. */
  node: number;
  /** The joint that it belongs to, for masks. Fingers belong to the wrist. Null for eyes and jaw. */
  joint: JointId | null;
  /** The units that turn it, for eyes and jaw. */
  units: FaceUnit[];
  /** Whether its position is set too. */
  moves: boolean;
}

/** Carries a turn in canonical space onto a node: its local rotation is `before × turn × after`. */
export interface Conversion {
  before: Quaternion;
  after: Quaternion;
}

/**
 * A "straightening" takes a part of the model from how it lies at rest to how it lies in the canonical T-pose.
 * `inherited` is that of the nearest driven node above this one, and `own` is this node's.
 */
export function conversionFor(rest: RestPose, node: number, inherited: Quaternion, own: Quaternion): Conversion {
  const { parent, rotation } = rest.nodes[node];
  const parentRest = rest.rotation(parent);
  return {
    before: inherited.clone().multiply(parentRest).invert(),
    after: own
      .clone()
      .multiply(parentRest)
      .multiply(new Quaternion(...rotation).normalize()),
  };
}

/** Writes the node's local rotation at `place` in a flat array. `turn` is used up. */
export function writeRotation(out: Float32Array, place: number, { before, after }: Conversion, turn: Quaternion): void {
  storeRotation(out, 4 * place, turn.premultiply(before).multiply(after));
}
