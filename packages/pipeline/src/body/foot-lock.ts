import { approach, type Body, LEG_LENGTH, storePosition, type WorldPose } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { PHONE, STUDIO, startContacts, updateContacts } from "./contacts.ts";
import { Foot } from "./foot.ts";
import { LEGS } from "./legs.ts";
import { solveLeg } from "./two-bone-ik.ts";

/** What the lock needs to know besides the pose. */
export interface Footing {
  /** The height at which feet count as standing; null while the body is in the air. */
  ground: number | null;
  knowsFloor: boolean;
  /** 0 where the source leaves its ankles frozen, 1 where it tracks them. */
  ankleTrust: number;
}

// Time constants in seconds: of a foot settling or catching up, and of the pelvis moving over the planted feet.
const FOOT_SECONDS = 0.06;
const PELVIS_SECONDS = 0.08;

/** The body is never held further than this from where the anchor has it, in metres. Beyond, the feet are dragged. */
const MOST_DRIFT = 0.8;
/** Each step lands up to this much nearer to the anchor, so that drift is walked off. */
const MOST_STEP_BIAS = 0.08;
const MOST_TWIST = MathUtils.degToRad(25);
const MOST_SINK = 0.1;
/** A knee jerks as a leg goes fully straight, so the lock itself never stretches one that far. */
const LONGEST_REACH = 0.997 * LEG_LENGTH;

const UP = new Vector3(0, 1, 0);
const mean = new Vector3();
const bias = new Vector3();
const reach = new Vector3();
const rotation = new Quaternion();

/**
 * Keeps planted feet still and on the floor. What both feet slide by is taken out of the pelvis, so the legs keep their
 * recorded shape, and two-bone IK takes up only what the feet slide against each other.
 */
export class FootLock {
  readonly #feet = LEGS.map((leg) => new Foot(leg));
  /** From where the source has the pelvis to where it is shown. */
  readonly drift = new Vector3();

  /** `world` is the body's own pose, above a floor at y = 0. A `dt` of 0 starts afresh. Allocates nothing. */
  apply(body: Body, world: WorldPose, { ground, knowsFloor, ankleTrust }: Footing, dt: number): void {
    const feet = this.#feet;
    for (const foot of feet) foot.measure(world, ground ?? 0, ankleTrust, dt);
    const standingHeight = ground ?? Number.NEGATIVE_INFINITY;
    if (dt > 0) {
      updateContacts(feet, standingHeight, knowsFloor && ankleTrust > 0 ? STUDIO : PHONE);
      this.#holdFeet(dt);
    } else {
      startContacts(feet, standingHeight);
      for (const foot of feet) {
        foot.shift.set(0, foot.planted ? -foot.height : 0, 0);
        foot.twist = 0;
      }
    }
    this.#movePelvis(world, dt > 0 ? approach(dt, PELVIS_SECONDS) : 1);

    const drift = this.drift;
    for (const foot of feet) {
      this.#reachOf(foot, world).y -= drift.y;
      solveLeg(body, world, foot.leg, reach, rotation.setFromAxisAngle(UP, foot.twist).multiply(foot.rotation));
    }
    storePosition(body.position, 0, reach.fromArray(body.position).add(drift));
  }

  /** Undoes the motion of planted feet, and lets free ones catch up with the source. */
  #holdFeet(dt: number): void {
    const share = approach(dt, FOOT_SECONDS);
    bias.copy(this.drift).setY(0).multiplyScalar(-0.5).clampLength(0, MOST_STEP_BIAS).setY(this.drift.y);
    this.#averagePlanted("moved");
    this.drift.sub(mean);
    for (const foot of this.#feet) {
      const { shift } = foot;
      if (foot.planted) {
        const lift = foot.shownHeight * (1 - share);
        shift
          .sub(foot.moved)
          .add(mean)
          .setY(lift - foot.height);
        foot.twist = MathUtils.clamp(foot.twist - foot.turned, -MOST_TWIST, MOST_TWIST);
      } else {
        shift.lerp(bias, share);
        foot.twist *= 1 - share;
      }
    }
  }

  /** Centres the pelvis over the planted feet, and lowers it until the legs reach them. */
  #movePelvis(world: WorldPose, share: number): void {
    const drift = this.drift;
    this.#averagePlanted("shift");
    let sink = drift.y + (mean.y - drift.y) * share;
    drift.add(mean.setY(0).multiplyScalar(share)).setY(0).clampLength(0, MOST_DRIFT);
    for (const foot of this.#feet) {
      foot.shift.sub(mean);
      foot.shownHeight = Math.max(foot.height + foot.shift.y, 0);
      foot.shift.y = foot.shownHeight - foot.height;
      if (!foot.planted) continue;
      const recorded = reach.fromArray(world.positions, 3 * foot.leg.hip).distanceTo(foot.ankle);
      const { x, y, z } = this.#reachOf(foot, world);
      const deepest = Math.sqrt(Math.max(Math.max(recorded, LONGEST_REACH) ** 2 - x * x - z * z, 0));
      sink = Math.min(sink, Math.max(y + deepest, -MOST_SINK));
    }
    drift.y = sink;
  }

  /** From the hip joint, before the pelvis sinks, to where the ankle is shown. */
  #reachOf({ leg, ankle, shift }: Foot, { positions }: WorldPose): Vector3 {
    return reach
      .fromArray(positions, 3 * leg.hip)
      .negate()
      .add(ankle)
      .add(shift);
  }

  #averagePlanted(key: "moved" | "shift"): void {
    const [left, right] = this.#feet;
    mean.set(0, 0, 0);
    if (left.planted) mean.add(left[key]);
    if (right.planted) mean.add(right[key]);
    if (left.planted && right.planted) mean.multiplyScalar(0.5);
  }
}
