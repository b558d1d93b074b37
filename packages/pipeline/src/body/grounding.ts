import { type Body, createWorldPose, forwardKinematics } from "@mien/core";
import type { Vector3 } from "three";
import { Floor, lowestPoint } from "./floor.ts";
import { type Footing, FootLock } from "./foot-lock.ts";

const world = createWorldPose();

/** Stands a body on the floor at y = 0, and locks its feet there if asked. */
export class Grounding {
  locksFeet = false;
  readonly #floor = new Floor();
  readonly #lock = new FootLock();
  readonly #footing: Footing;

  /** A source that knows its floor is on it already. */
  constructor(knowsFloor: boolean) {
    this.#footing = { ground: 0, knowsFloor, ankleTrust: 0 };
  }

  /** How far planted feet hold the pelvis from where the source has it. */
  get drift(): Vector3 {
    return this.#lock.drift;
  }

  /** Alters the body in place. A `dt` of 0 starts afresh. */
  apply(body: Body, isAnchored: boolean, ankleTrust: number, dt: number): void {
    const footing = this.#footing;
    if (footing.knowsFloor && !this.locksFeet) return;
    forwardKinematics(world, body);
    if (!footing.knowsFloor) footing.ground = this.#lowerToFloor(body, isAnchored ? dt : 0, ankleTrust);
    footing.ankleTrust = ankleTrust;
    if (this.locksFeet) this.#lock.apply(body, world, footing, dt);
  }

  /** Gives the height of what the body stands on, or null in a jump. */
  #lowerToFloor({ position }: Body, dt: number, ankleTrust: number): number | null {
    const floor = this.#floor;
    const lowest = lowestPoint(world, ankleTrust);
    if (dt > 0) floor.update(lowest, position[1], dt);
    else floor.start(lowest, position[1]);
    position[1] -= floor.height;
    for (let y = 1; y < world.positions.length; y += 3) world.positions[y] -= floor.height;
    return floor.aloft ? null : lowest - floor.height;
  }
}
