import { FINGERS, HAND_SIDES, type HandSide, JOINTS, type Vec3 } from "@mien/core";
import {
  type BoneNodes,
  type Conversion,
  createBodyRig,
  createFingerBones,
  type ModelNode,
  RestPose,
} from "@mien/retarget";
import { Quaternion } from "three";
import { FINGER_NAMES, VMC_JOINTS } from "./names.ts";

/** In metres. A bone that has moved this far from its parent belongs to another model. */
const LEAST_CHANGE = 0.001;
/** Some senders stretch their limbs in every frame, and measuring takes a millisecond. */
const FRAMES_BETWEEN_MEASURES = 30;

const rotation = new Quaternion();

/**
 * The rest pose of a sender's model, as its bones' positions show it. Rotations are relative to that, and few models
 * rest with straight limbs and flat hands. Bones go by their lower-case names, and are `[x,y,z, qx,qy,qz,qw]`.
 */
export class SenderRest {
  readonly #offsets = new Map<string, Vec3>();
  #conversions = new Map<string, Conversion>();
  #framesToWait = 0;
  #hasChanged = false;

  note(name: string, [x, y, z]: Float32Array): void {
    const known = this.#offsets.get(name);
    // The hips' position is the body's travel.
    if (name === "hips" || (known && Math.hypot(known[0] - x, known[1] - y, known[2] - z) < LEAST_CHANGE)) return;
    this.#offsets.set(name, [x, y, z]);
    this.#hasChanged = true;
    if (!known) this.#framesToWait = 0;
  }

  /** Call it at the end of each frame, before `toCanonical`. */
  update(): void {
    if (this.#framesToWait-- > 0 || !this.#hasChanged) return;
    this.#conversions = this.#measure();
    this.#framesToWait = FRAMES_BETWEEN_MEASURES;
    this.#hasChanged = false;
  }

  /** The name of each of a hand's joints, as VRM 1.0 has them or else as Unity does. They differ in the thumb. */
  fingerNames(side: HandSide): string[] {
    const [unity, vrm1] = FINGER_NAMES[side];
    return this.#offsets.has(vrm1[0]) ? vrm1 : unity;
  }

  /** Writes the bone's rotation from the canonical T-pose at `joint` in a flat array. */
  toCanonical(out: Float32Array, joint: number, name: string, bone: Float32Array): void {
    const conversion = this.#conversions.get(name);
    rotation.fromArray(bone, 3);
    if (conversion) rotation.premultiply(conversion.before).multiply(conversion.after);
    rotation.toArray(out, 4 * joint);
  }

  /** Measures the model as an avatar is measured, and reverses what would carry a canonical pose onto it. */
  #measure(): Map<string, Conversion> {
    const nodes: ModelNode[] = [];
    const add = (name: string, parent: number): number => {
      const position = this.#offsets.get(name) ?? [0, 0, 0];
      return nodes.push({ name, parent, position, rotation: [0, 0, 0, 1], scale: [1, 1, 1], isJoint: false }) - 1;
    };
    // Node and joint numbers agree.
    const joints: BoneNodes = {};
    for (const [joint, { id, parent }] of JOINTS.entries()) {
      const node = add(VMC_JOINTS.find((known) => known.joint === joint)?.name.toLowerCase() ?? id, parent);
      if (id !== "root") joints[id] = node;
    }
    const rest = new RestPose(nodes);
    const body = createBodyRig(rest, joints, new Quaternion()).bones;
    const fingers = HAND_SIDES.flatMap((side) => {
      const wrist = body.find(({ joint }) => joint === `wrist_${side}`);
      if (!wrist) return [];
      const chains = FINGERS.map((finger, place) => {
        const chain: number[] = [];
        for (const name of this.fingerNames(side).slice(3 * place, 3 * place + 3))
          chain.push(this.#offsets.has(name) ? add(name, Math.max(wrist.node, ...chain)) : -1);
        return { finger, nodes: chain };
      });
      const sent = chains.filter((chain) => chain.nodes.some((node) => node >= 0));
      return createFingerBones(rest, wrist, side, sent, 0);
    });
    return new Map(
      [...body, ...fingers].map(({ node, before, after }) => [
        nodes[node].name,
        { before: before.clone().invert(), after: after.clone().invert() },
      ]),
    );
  }
}
