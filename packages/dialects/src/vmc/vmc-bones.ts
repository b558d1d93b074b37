import { bodyToSource, createBody, JOINT, LEG_LENGTH, REST_PELVIS_HEIGHT } from "@mien/core";
import type { SourceBody } from "@mien/events";
import type { Side } from "@mien/retarget";
import { Quaternion, Vector3 } from "three";
import { GAZE_UNITS, GazeReader } from "../gaze.ts";
import { VMC_JOINTS } from "./names.ts";
import type { SenderRest } from "./sender-rest.ts";

const JOINT_OF = new Map(VMC_JOINTS.map(({ joint, name }) => [name.toLowerCase(), joint]));
const EYE_OF = new Map<string, Side>([
  ["lefteye", "left"],
  ["righteye", "right"],
]);
/** About a tenth of a degree. */
const AT_REST_W = 1 - 4e-7;
/** In metres. Below it, a sender gives no proportions. */
const SHORTEST_LEG = 0.05;

const rotation = new Quaternion();
const other = new Quaternion();
const position = new Vector3();

export const isKnownBone = (name: string): boolean => JOINT_OF.has(name) || EYE_OF.has(name);

/** The bones that a sender has set, each as `[x,y,z, qx,qy,qz,qw]` in canonical axes, by lower-case name. */
export class VmcBones {
  root: Float32Array = Float32Array.of(0, 0, 0, 0, 0, 0, 1);
  /** A bone below the neck has left the T-pose. Face apps send whole skeletons that never do. */
  hasBody = false;
  readonly #bones = new Map<string, Float32Array>();
  readonly #gaze = new GazeReader();

  constructor(private readonly rest: SenderRest) {}

  set(name: string, transform: Float32Array): void {
    this.#bones.set(name, transform);
    const joint = JOINT_OF.get(name);
    const belowNeck = joint !== undefined && joint !== JOINT.neck_base && joint !== JOINT.head;
    this.hasBody ||= belowNeck && Math.abs(transform[6]) < AT_REST_W;
  }

  /** The head's rotation relative to the chest. */
  head(): Float32Array | null {
    const chain = ["neck", "head"].flatMap((name) => this.#bones.get(name) ?? []);
    if (chain.length === 0) return null;
    rotation.identity();
    for (const bone of chain) rotation.multiply(other.fromArray(bone, 3));
    return Float32Array.from(rotation);
  }

  /** Turns the eye bones into `eyeLook` units, for each eye that the expressions leave still. */
  addGaze(units: Float32Array): void {
    for (const [name, eye] of EYE_OF) {
      const bone = this.#bones.get(name);
      if (!bone || GAZE_UNITS[eye].some((unit) => units[unit] > 0)) continue;
      this.#gaze.read(units, eye, rotation.fromArray(bone, 3));
    }
  }

  /** The body in the joints of `CANONICAL_SKELETON`, with the sender's travel scaled to its legs. */
  body(tracked: boolean): SourceBody {
    const body = createBody();
    for (const [name, joint] of JOINT_OF) {
      const bone = this.#bones.get(name);
      if (bone) this.rest.toCanonical(body.rotations, joint, name, bone);
    }
    other.fromArray(this.root, 3);
    const pelvisAt = 4 * JOINT.pelvis;
    rotation.fromArray(body.rotations, pelvisAt).premultiply(other).toArray(body.rotations, pelvisAt);

    const offsetOf = (name: string): Vector3 => position.fromArray(this.#bones.get(name) ?? [0, 0, 0]);
    const leg = offsetOf("leftlowerleg").length() + offsetOf("leftfoot").length();
    const scale = leg > SHORTEST_LEG ? LEG_LENGTH / leg : 1;
    if (offsetOf("hips").length() === 0) position.y = REST_PELVIS_HEIGHT / scale;
    position.applyQuaternion(other);
    for (let axis = 0; axis < 3; axis++) body.position[axis] = (this.root[axis] + position.getComponent(axis)) * scale;
    return { t: null, tracked, ...bodyToSource(body) };
  }
}
