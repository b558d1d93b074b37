import { type Body, JOINT_COUNT, JOINT_IDS, slerpRotations } from "@mien/core";
import type { PoseLayer } from "@mien/protocol";
import { LayerStack } from "../layer-stack.ts";
import { compileMasks } from "../masks.ts";

/** Saved poses over a body. A layer's vector holds each joint's quaternion times the joint's weight. */
export class PoseLayers {
  readonly #stack = new LayerStack();

  set({ name, pose, weight, mask, fade }: PoseLayer, at: number): void {
    const masked = mask && compileMasks(mask).body;
    const vector = new Float32Array(4 * JOINT_COUNT);
    JOINT_IDS.forEach((id, joint) => {
      const rotation = pose.joints[id]?.map((value) => value * weight);
      if (rotation && masked?.[joint] !== 0) vector.set(rotation, 4 * joint);
    });
    this.#stack.set(name, vector, at, fade);
  }

  release(name: string, at: number, fade: number | null = null): void {
    this.#stack.release(name, at, fade);
  }

  /** Moves the fades on, and says whether any layer is showing. */
  advance(now: number): boolean {
    this.#stack.advance(now);
    return this.#stack.vectors.length > 0;
  }

  apply({ rotations }: Body): void {
    for (const vector of this.#stack.vectors) {
      for (let i = 0; i < rotations.length; i += 4) {
        const weighted = vector.subarray(i, i + 4);
        const weight = Math.hypot(...weighted);
        if (weight === 0) continue;
        const joint = rotations.subarray(i, i + 4);
        const target = weighted.map((value) => value / weight);
        slerpRotations(joint, joint, target, weight);
      }
    }
  }
}
