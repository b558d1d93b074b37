import { approach, ease, headingOf, REST_ANKLE_HEIGHT, type WorldPose } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { type Leg, REST_TOE_HEIGHT, TOE_OFFSET } from "./legs.ts";

const { degToRad } = MathUtils;

const SPEED_SECONDS = 0.03;
/** Heights of the ankle over its rest, in metres, and tilts, between which an untracked foot stops lying flat. */
const FLAT_HEIGHTS = [0.04, 0.16] as const;
const FLAT_TILTS = [degToRad(60), degToRad(85)] as const;
/** Heights of the heel over the ball, in metres, between which the ball takes over as the point of contact. */
const HEEL_LIFTS = [0.005, 0.025] as const;

const UP = new Vector3(0, 1, 0);
const level = new Quaternion();
const ankle = new Vector3();
const toe = new Vector3();

/** One foot as its source moves it, above a floor at y = 0, and what the lock does to it. */
export class Foot {
  readonly leg: Leg;
  readonly ankle = new Vector3();
  readonly rotation = new Quaternion();
  /** The height of the sole's lowest point. */
  height = 0;
  heading = 0;
  /** How its point of contact moved over the floor since the last frame, how far it turned, and its velocity. */
  readonly moved = new Vector3();
  turned = 0;
  readonly velocity = new Vector3();

  planted = false;
  /** Seconds since it was planted or released. */
  age = 0;
  /** Where the lock shows it, from where the source has it: in metres, and in radians about the vertical. */
  readonly shift = new Vector3();
  twist = 0;
  shownHeight = 0;

  readonly #toe = new Vector3();

  constructor(leg: Leg) {
    this.leg = leg;
  }

  /** Reads the foot from a new frame. One whose ankle is not tracked is laid flat as it nears the `ground`. */
  measure(world: WorldPose, ground: number, ankleTrust: number, dt: number): void {
    const { rotation } = this;
    const heading = headingOf(world.rotations, 4 * this.leg.ankle);
    ankle.fromArray(world.positions, 3 * this.leg.ankle);
    rotation.fromArray(world.rotations, 4 * this.leg.ankle);
    const heel = ankle.y - REST_ANKLE_HEIGHT;
    if (ankleTrust < 1) {
      const tilt = rotation.angleTo(level.setFromAxisAngle(UP, heading));
      const nearness = (1 - ease(heel - ground, ...FLAT_HEIGHTS)) * (1 - ease(tilt, ...FLAT_TILTS));
      rotation.slerp(level, nearness * (1 - ankleTrust));
    }
    toe.fromArray(TOE_OFFSET).applyQuaternion(rotation).add(ankle);
    const ball = toe.y - REST_TOE_HEIGHT;

    this.moved.subVectors(ankle, this.ankle);
    this.moved.lerp(this.#toe.sub(toe).negate(), ease(heel - ball, ...HEEL_LIFTS)).setY(0);
    this.turned = MathUtils.euclideanModulo(heading - this.heading + Math.PI, 2 * Math.PI) - Math.PI;
    this.ankle.copy(ankle);
    this.#toe.copy(toe);
    this.height = Math.min(heel, ball);
    this.heading = heading;
    this.age += dt;
    if (dt > 0) this.velocity.lerp(ankle.copy(this.moved).divideScalar(dt), approach(dt, SPEED_SECONDS));
    else this.velocity.set(0, 0, 0);
  }

  setPlanted(planted: boolean): void {
    if (planted !== this.planted) this.age = 0;
    this.planted = planted;
  }
}
