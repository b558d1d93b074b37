import { approach, JOINTS, storeRotation } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";

/** Upper arms, forearms, thighs and shins, each with the axis along its length. */
const LIMBS = JOINTS.filter(({ role }) => ["ELBOW", "WRIST", "KNEE", "ANKLE"].includes(role)).map(
  ({ parent, offset }) => ({ start: 4 * parent, axis: new Vector3(...offset).normalize() }),
);

const UNWIND_SECONDS = 0.1;

const rotation = new Quaternion();
const step = new Quaternion();

const shortWay = (radians: number): number => MathUtils.euclideanModulo(radians + Math.PI, 2 * Math.PI) - Math.PI;

/**
 * Where a limb is nearly straight, trackers flip it about its own length. This hides such a flip from the smoother, and
 * lets it back gradually afterwards. The limb's direction is never touched, so its motion is not held up.
 */
export class TwistSteadier {
  readonly #previous = LIMBS.map(() => new Quaternion());
  /** For each limb, in radians: the sum of its flips, and how much of that is not shown yet. */
  readonly #flipped = new Float64Array(LIMBS.length);
  readonly #withheld = new Float64Array(LIMBS.length);

  start(world: Float64Array): void {
    for (const [limb, { start }] of LIMBS.entries()) this.#previous[limb].fromArray(world, start);
    this.#flipped.fill(0);
    this.#withheld.fill(0);
  }

  /** Takes every flip so far out of world rotations. A flip is a twist of over `least` radians in one step. */
  hide(world: Float64Array, least: number): void {
    for (let limb = 0; limb < LIMBS.length; limb++) {
      const { start, axis } = LIMBS[limb];
      const { x, y, z, w } = step.copy(this.#previous[limb]).conjugate().multiply(rotation.fromArray(world, start));
      this.#previous[limb].copy(rotation);
      const along = x * axis.x + y * axis.y + z * axis.z;
      if (Math.abs(along) > (least / 2) * Math.abs(w)) {
        const flip = 2 * Math.atan2(along, w);
        this.#flipped[limb] = shortWay(this.#flipped[limb] + flip);
        this.#withheld[limb] = shortWay(this.#withheld[limb] + flip);
      }
      twist(world, limb, -this.#flipped[limb]);
    }
  }

  /** Puts back as much of the flips as is due, `dt` seconds on. */
  reveal(world: Float64Array, dt: number): void {
    const kept = 1 - approach(dt, UNWIND_SECONDS);
    for (let limb = 0; limb < LIMBS.length; limb++) {
      twist(world, limb, this.#flipped[limb] - this.#withheld[limb]);
      this.#withheld[limb] *= kept;
    }
  }
}

function twist(world: Float64Array, limb: number, radians: number): void {
  if (radians === 0) return;
  const { start, axis } = LIMBS[limb];
  storeRotation(world, start, rotation.fromArray(world, start).multiply(step.setFromAxisAngle(axis, radians)));
}
