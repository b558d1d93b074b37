import type { Body } from "@mien/core";
import { MathUtils, Quaternion } from "three";
import { LEGS } from "./legs.ts";

const LEAST_MOTION = MathUtils.degToRad(3);
const TRUST_SECONDS = 0.25;

const rotation = new Quaternion();

/** Notices whether a source moves its ankles. ARKit never does, so its feet tilt into the floor with the shins. */
export class AnkleWatch {
  /** 0 until an ankle has moved, and then soon 1. */
  trust = 0;
  #first: Quaternion[] | null = null;

  update({ rotations }: Body, elapsed: number): void {
    this.#first ??= LEGS.map(({ ankle }) => new Quaternion().fromArray(rotations, 4 * ankle));
    const hasMoved =
      this.trust > 0 ||
      this.#first.some(
        (first, side) => rotation.fromArray(rotations, 4 * LEGS[side].ankle).angleTo(first) > LEAST_MOTION,
      );
    if (hasMoved) this.trust = Math.min(this.trust + elapsed / TRUST_SECONDS, 1);
  }
}
