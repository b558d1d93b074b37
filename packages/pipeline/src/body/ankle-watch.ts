import type { Body } from "@mien/core";
import { MathUtils, Quaternion } from "three";
import { LEGS } from "./legs.ts";

const LEAST_MOTION = MathUtils.degToRad(3);

const rotation = new Quaternion();

/** Notices whether a source moves its ankles. ARKit never does, so its feet tilt into the floor with the shins. */
export class AnkleWatch {
  moves = false;
  readonly #first = LEGS.map(() => new Quaternion());

  start({ rotations }: Body): void {
    for (const [side, { ankle }] of LEGS.entries()) this.#first[side].fromArray(rotations, 4 * ankle);
  }

  update({ rotations }: Body): void {
    this.moves ||= LEGS.some(
      ({ ankle }, side) => rotation.fromArray(rotations, 4 * ankle).angleTo(this.#first[side]) > LEAST_MOTION,
    );
  }
}
