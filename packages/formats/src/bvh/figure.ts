import { type JointId, LEG_LENGTH } from "@mien/core";
import type { BoneNodes } from "@mien/retarget";
import { Vector3 } from "three";

/** Metres in each unit that BVH files come in: metres, decimetres, CMU's own, inches, centimetres and millimetres. */
const UNITS = [1, 0.1, 0.056444, 0.0254, 0.01, 0.001];

/** A skeleton in one pose, measured in the file's own axes and units. */
export class Figure {
  readonly #bones: BoneNodes;
  readonly #positions: readonly Vector3[];

  constructor(bones: BoneNodes, positions: readonly Vector3[]) {
    this.#bones = bones;
    this.#positions = positions;
  }

  at(id: Exclude<JointId, "root">): Vector3 | undefined {
    return this.#positions[this.#bones[id] ?? -1];
  }

  /** Zero if either joint is missing. */
  span(from: Exclude<JointId, "root">, to: Exclude<JointId, "root">): Vector3 {
    const [start, end] = [this.at(from), this.at(to)];
    return start && end ? end.clone().sub(start) : new Vector3();
  }

  get up(): Vector3 {
    return this.span("pelvis", "head")
      .add(this.span("pelvis", "shoulder_left"))
      .add(this.span("pelvis", "shoulder_right"))
      .add(this.span("pelvis", "spine_mid"))
      .normalize();
  }

  get left(): Vector3 {
    return this.span("hip_right", "hip_left").add(this.span("shoulder_right", "shoulder_left")).normalize();
  }

  /** False for the zero pose of a rig whose bones all lie along one axis, which is a heap. */
  get stands(): boolean {
    const { up, left } = this;
    const legs = [this.span("hip_left", "ankle_left"), this.span("hip_right", "ankle_right")];
    const arms = [this.span("shoulder_left", "wrist_left"), this.span("shoulder_right", "wrist_right")];
    return (
      Math.abs(up.dot(left)) < 0.5 &&
      legs.every((leg) => leg.dot(up) <= -0.7 * leg.length()) &&
      arms.every((arm) => arm.dot(up) <= 0.7 * arm.length())
    );
  }

  /** Metres in a unit: of the usual units, the one that gives legs, or else a trunk, nearest to a person's. */
  guessUnit(): number {
    const leg = this.span("hip_left", "knee_left").length() + this.span("knee_left", "ankle_left").length();
    const size = leg || 1.3 * this.span("pelvis", "head").length();
    const misfit = (unit: number): number => Math.abs(Math.log((unit * size) / LEG_LENGTH));
    return UNITS.reduce((best, unit) => (misfit(unit) < misfit(best) ? unit : best));
  }
}
