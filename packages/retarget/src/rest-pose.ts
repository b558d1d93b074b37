import { type FaceUnit, type HandSide, type JointId, storeRotation } from "@mien/core";
import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import type { ModelMesh, ModelNode } from "./model.ts";
import { lineage } from "./tree.ts";

/** Where a model's nodes are before anything drives them, in the model's own space. Node -1 is that space. */
export class RestPose {
  readonly nodes: readonly ModelNode[];
  readonly #matrices = new Map([[-1, new Matrix4()]]);

  constructor(nodes: readonly ModelNode[]) {
    this.nodes = nodes;
  }

  matrix(node: number): Matrix4 {
    let world = this.#matrices.get(node);
    if (world) return world.clone();
    world = new Matrix4();
    const local = new Matrix4();
    for (const at of lineage(this.nodes, node)) {
      const { position, rotation, scale } = this.nodes[at];
      world.multiply(local.compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(...scale)));
    }
    this.#matrices.set(node, world);
    return world.clone();
  }

  position(node: number): Vector3 {
    return new Vector3().setFromMatrixPosition(this.matrix(node));
  }

  /** The rotation that carries turns from the node's space into the model's, which holds for a mirrored node too. */
  rotation(node: number): Quaternion {
    const matrix = this.matrix(node);
    if (matrix.determinant() < 0) matrix.scale(new Vector3(-1, -1, -1));
    return new Quaternion().setFromRotationMatrix(matrix.extractRotation(matrix.clone())).normalize();
  }

  /** The box around these meshes. */
  boxOf(meshes: ModelMesh[]): Box3 {
    const box = new Box3();
    for (const { node, bounds } of meshes) {
      box.union(new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max)).applyMatrix4(this.matrix(node)));
    }
    return box;
  }

  /** From one node to another. */
  span(from: number, to: number): Vector3 {
    return this.position(to).sub(this.position(from));
  }
}

/** A node whose transform a frame sets. All others are left as they are. */
export interface DrivenNode {
  /** Its place in `ModelData.nodes`. */
  node: number;
  /** The joint that it belongs to. Fingers belong to the wrist. Null for eyes and jaw. */
  joint: JointId | null;
  /** For a finger's joint, the hand that turns it. */
  hand?: HandSide;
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
