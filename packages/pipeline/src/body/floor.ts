import { approach, JOINT, REST_ANKLE_HEIGHT, type WorldPose } from "@mien/core";
import { LEGS, REST_TOE_HEIGHT } from "./legs.ts";

/** What can bear a body, each with its joint's height when it lies on the floor. */
const SUPPORTS = [
  { joint: JOINT.pelvis, height: 0.1 },
  { joint: JOINT.head, height: 0.08 },
  ...LEGS.map(({ knee }) => ({ joint: knee, height: 0.05 })),
  ...LEGS.map(({ ankle }) => ({ joint: ankle, height: REST_ANKLE_HEIGHT })),
];

/** The height of the body's lowest point. Toes count only as far as the ankles are tracked. */
export function lowestPoint({ positions }: WorldPose, ankleTrust: number): number {
  let lowest = Number.POSITIVE_INFINITY;
  for (const { joint, height } of SUPPORTS) lowest = Math.min(lowest, positions[3 * joint + 1] - height);
  let withToes = lowest;
  for (const { toe } of LEGS) withToes = Math.min(withToes, positions[3 * toe + 1] - REST_TOE_HEIGHT);
  return lowest + (withToes - lowest) * ankleTrust;
}

// In metres and seconds.
const DRIFT_SPEED = 0.5;
const SPEED_SECONDS = 0.025;
const TAKE_OFF_SPEED = 0.7;
const PUSH_SPEED = 0.5;
const PUSH_SECONDS = 0.2;
const SURELY_ALOFT = 0.15;
/** Nothing in free fall stays slower than the take-off speed for this long. */
const APEX_SECONDS = 0.22;

/**
 * Finds the floor under a source that does not know it. ARKit's feet drift up and down by over 10 cm, so the floor
 * follows the body's lowest point, and stays behind only when the legs have just pushed off or the body flies up.
 */
export class Floor {
  height = 0;
  /** Whether the body has jumped clear of it. */
  aloft = false;
  #lowest = 0;
  #pelvis = 0;
  #lowestSpeed = 0;
  #pelvisSpeed = 0;
  #sincePush = 0;
  #sinceFast = 0;

  start(lowest: number, pelvis: number): void {
    this.height = lowest;
    this.aloft = false;
    this.#lowest = lowest;
    this.#pelvis = pelvis;
    this.#lowestSpeed = 0;
    this.#pelvisSpeed = 0;
    this.#sincePush = PUSH_SECONDS;
  }

  /** Takes the heights of the body's lowest point and of its pelvis. */
  update(lowest: number, pelvis: number, dt: number): void {
    const share = approach(dt, SPEED_SECONDS);
    this.#lowestSpeed += ((lowest - this.#lowest) / dt - this.#lowestSpeed) * share;
    this.#pelvisSpeed += ((pelvis - this.#pelvis) / dt - this.#pelvisSpeed) * share;
    this.#lowest = lowest;
    this.#pelvis = pelvis;
    this.#sincePush = this.#pelvisSpeed - this.#lowestSpeed > PUSH_SPEED ? 0 : this.#sincePush + dt;
    this.#sinceFast = Math.abs(this.#pelvisSpeed) > TAKE_OFF_SPEED ? 0 : this.#sinceFast + dt;

    const clearance = lowest - this.height;
    const rises = Math.min(this.#pelvisSpeed, this.#lowestSpeed) > TAKE_OFF_SPEED;
    if (rises && (this.#sincePush < PUSH_SECONDS || clearance > SURELY_ALOFT)) this.aloft = true;
    else if (clearance <= 0 || this.#sinceFast > APEX_SECONDS) this.aloft = false;
    this.height = Math.min(lowest, this.aloft ? this.height : this.height + DRIFT_SPEED * dt);
  }
}
