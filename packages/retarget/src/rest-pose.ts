import { Matrix4, Quaternion, Vector3 } from "three";
import type { ModelNode } from "./model.ts";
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

  /** From one node to another. */
  span(from: number, to: number): Vector3 {
    return this.position(to).sub(this.position(from));
  }
}
