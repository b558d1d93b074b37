import { approach, type Body, ease, JOINT, storeRotation } from "@mien/core";
import { MathUtils, Quaternion, Vector3 } from "three";
import { reach, turnHand, wristAngles } from "./arm-joints.ts";
import { contactShift } from "./contact.ts";
import { type Framing, isInView, posePoint } from "./framing.ts";
import type { Hand } from "./hand.ts";
import type { PoseLandmarks } from "./landmarks.ts";
import { FOREARM, SHOULDER_WIDTH, UPPER_ARM, USUAL_HAND_DEPTH } from "./proportions.ts";
import { mirrored, X } from "./rotations.ts";
import type { TaskRate } from "./task-rate.ts";
import type { Trunk } from "./trunk.ts";

/** Seconds in which an arm comes into view, and goes to rest. */
const EASE = { in: 0.3, out: 0.6 };
/** A wrist is followed from the first visibility on, and until it falls below the second. */
const VISIBILITY = { found: 0.5, lost: 0.25 };
const LAG = { depth: 0.08, elbow: 0.07, turn: 0.035, relax: 0.08, nudge: 0.15, contact: 0.06 };

/** The share of the pose's depth that is real. */
const DEPTH_SHARE = 0.9;
/** How much a bone's length counts against that: when the bone looks as long as it is, and when half as long. */
const LENGTH_SHARE = [0.35, 0.75] as const;
/** In metres before the shoulders. A hand's size is too rough to put it any nearer or further. */
const DEPTH_BY_SIZE = [0.05, 0.45] as const;
/** With the camera this many metres away, a hand's size tells its depth as well as the pose does. */
const EVEN_DISTANCE = 0.7;
const HAND_SIZE = { range: [0.75, 1.3], seconds: 3 } as const;
/** A hand that hides the other is at least this many metres before it. */
const HAND_THICKNESS = 0.04;

/** Places one arm so that its hand is where the camera sees it. */
export class Arm {
  /** In metres from between the shoulders. */
  readonly #wrist = new Vector3();
  #elbow: Vector3 | null = null;
  /** How far it is tracked, and not at rest. */
  #presence = 0;
  #isInView = false;
  #depth = 0;
  /** Metres from where the hand was last found. */
  #unseenTravel = 0;
  /** This hand's size beside a usual one's, as learnt while the pose sees its arm. */
  #handSize = 1;
  #sizedFor = 0;
  /** From the pose's wrist to the hand's, in pixels. It is kept for a while, so that losing the hand moves nothing. */
  readonly #nudge = new Vector3();
  readonly #pixels = new Vector3();
  readonly #contact = new Vector3();
  readonly #angles = new Vector3();
  /** The hand's points from the wrist. */
  #points = [new Vector3()];
  readonly #sign: number;

  constructor(readonly hand: Hand) {
    this.#sign = hand.side === "left" ? 1 : -1;
  }

  get isAtRest(): boolean {
    return this.#presence === 0;
  }

  /** Finds where the wrist and the elbow are now. */
  locate(
    pose: PoseLandmarks | null,
    framing: Framing,
    trunk: Trunk,
    rates: Record<"hands" | "pose", TaskRate>,
    other: Arm,
    dt: number,
  ): void {
    const { side, sight, isTracked, isFound } = this.hand;
    const posed = pose?.points[posePoint("wrist", side)];
    const isPosed = !!posed && isInView(posed, this.#isInView ? VISIBILITY.lost : VISIBILITY.found);
    const step = (seconds: number): number => (this.isAtRest ? 1 : approach(dt, seconds));
    this.#isInView = isPosed || isTracked;
    if (!this.#isInView) return;

    if (sight && (isFound || !isPosed)) {
      if (isFound) this.#pixels.lerp(sight.wrist, this.isAtRest ? 1 : rates.hands.step);
      if (posed) this.#nudge.copy(this.#pixels).sub(framing.flat(posed));
    } else if (posed) {
      this.#nudge.multiplyScalar(1 - step(LAG.nudge));
      this.#pixels.lerp(framing.flat(posed).add(this.#nudge), this.isAtRest ? 1 : rates.pose.step);
    }

    if (sight) this.#unseenTravel = sight.wrist.distanceTo(this.#pixels) / framing.scale;

    const shoulder = this.#shoulder(trunk);
    const seen = pose && this.#readPose(pose, framing, shoulder);
    this.#depth +=
      (this.#findDepth(seen?.depth, framing, Math.min(dt, 0.1)) - this.#depth) * step(LAG.depth + rates.pose.pause / 2);

    this.#wrist.copy(framing.place(this.#pixels, this.#depth));
    const elbow = seen?.elbow ?? (sight && this.#wrist.clone().addScaledVector(this.#along(sight.palm), -FOREARM));
    if (elbow) this.#elbow = this.#elbow?.lerp(elbow, step(LAG.elbow + rates.pose.pause / 2)) ?? elbow;
    if (seen) this.#straighten(shoulder, seen.elbow);
    if (sight) this.#points = sight.points;
    const points = this.#points.map((point) => point.clone().add(this.#wrist));
    const shift = contactShift(points, trunk);
    if (other.hand.isCovered) shift.z = Math.max(shift.z, other.#handDepth + HAND_THICKNESS - this.#handDepth);
    this.#wrist.add(this.#contact.lerp(shift, step(LAG.contact)));
  }

  /** Moves the arm's joints in `body` from rest to what was located. */
  pose(body: Body, trunk: Trunk, t: number, dt: number): void {
    const wasAtRest = this.isAtRest;
    this.#presence = MathUtils.clamp(this.#presence + (this.#isInView ? dt / EASE.in : -dt / EASE.out), 0, 1);
    if (this.isAtRest) return;
    const { side, sight, isFound, isCovered, knownAt } = this.hand;
    const asLeft = (rotation: Quaternion): Quaternion => (side === "left" ? rotation : mirrored(rotation));
    const toChest = trunk.chest.clone().invert();
    const local = (point: Vector3): Vector3 => {
      const from = point.clone().sub(this.#shoulder(trunk)).applyQuaternion(toChest);
      return from.setX(this.#sign * from.x);
    };
    const { shoulder, bend } = reach(local(this.#wrist), this.#elbow && local(this.#elbow));

    if (sight && isFound) {
      const onForearm = shoulder
        .clone()
        .multiply(bend)
        .invert()
        .multiply(asLeft(toChest.clone().multiply(sight.palm)));
      this.#angles.lerp(wristAngles(onForearm, this.#angles.x), wasAtRest ? 1 : approach(dt, LAG.turn));
    } else if (!isCovered) {
      // A hand that stays where it was last seen is only hidden, and one that has moved on has probably turned.
      const kept = sight ? ease(t - knownAt, 1.2, 0.6) * ease(this.#unseenTravel, 0.15, 0.05) : 0;
      this.#angles.multiplyScalar(1 - (1 - kept) * approach(dt, LAG.relax));
    }

    const share = ease(this.#presence, 0, 1);
    for (const [i, rotation] of [shoulder, ...turnHand(bend, this.#angles)].entries()) {
      const start = 4 * (JOINT[`shoulder_${side}`] + i);
      storeRotation(
        body.rotations,
        start,
        new Quaternion().fromArray(body.rotations, start).slerp(asLeft(rotation), share),
      );
    }
  }

  get #handDepth(): number {
    return this.#points.reduce((sum, { z }) => sum + z / this.#points.length, this.#wrist.z);
  }

  #shoulder({ chest }: Trunk): Vector3 {
    return new Vector3((this.#sign * SHOULDER_WIDTH) / 2, 0, 0).applyQuaternion(chest);
  }

  #along(palm: Quaternion): Vector3 {
    return X.clone().multiplyScalar(this.#sign).applyQuaternion(palm);
  }

  #readPose(
    { points, world }: PoseLandmarks,
    framing: Framing,
    shoulder: Vector3,
  ): { elbow: Vector3; depth: number } | null {
    const [top, middle, end] = (["shoulder", "elbow", "wrist"] as const).map((name) => posePoint(name, this.hand.side));
    if (!isInView(points[middle], VISIBILITY.lost)) return null;
    const rise = (from: number, to: number): number => DEPTH_SHARE * (world[from].z - world[to].z);
    const elbow = extend(shoulder, framing.flat(points[middle]), UPPER_ARM, rise(top, middle), framing);
    return { elbow, depth: extend(elbow, this.#pixels, FOREARM, rise(middle, end), framing).z };
  }

  /** Weighs the wrist's depth by the pose against its depth by the hand's size, which says more the nearer the camera is. */
  #findDepth(posed: number | undefined, framing: Framing, dt: number): number {
    const { sight, isFound } = this.hand;
    if (!sight) return posed ?? USUAL_HAND_DEPTH;
    if (posed !== undefined && isFound) {
      const size = MathUtils.clamp(sight.scale / framing.scaleAt(posed), ...HAND_SIZE.range);
      this.#sizedFor = Math.min(this.#sizedFor + dt, HAND_SIZE.seconds);
      this.#handSize += (size - this.#handSize) * Math.min(dt / this.#sizedFor || 0, 1);
    }
    const bySize = MathUtils.clamp(framing.depthAt(sight.scale / this.#handSize), ...DEPTH_BY_SIZE);
    if (posed === undefined) return bySize;
    return MathUtils.lerp(posed, bySize, 1 / (1 + (framing.distance / EVEN_DISTANCE) ** 2));
  }

  /** A straight arm is shown straight, whatever its length. */
  #straighten(shoulder: Vector3, elbow: Vector3): void {
    const length = elbow.distanceTo(shoulder) + elbow.distanceTo(this.#wrist);
    const straightness = ease(this.#wrist.distanceTo(shoulder) / length || 0, 0.8, 0.97);
    this.#wrist
      .sub(shoulder)
      .multiplyScalar(MathUtils.lerp(1, (UPPER_ARM + FOREARM) / length, straightness))
      .add(shoulder);
  }
}

/** The far end of a bone. The pose's depth is rough, and the shorter a bone looks, the more its length says instead. */
function extend(from: Vector3, pixels: Vector3, length: number, posedRise: number, framing: Framing): Vector3 {
  const end = framing.place(pixels, from.z + posedRise);
  const shown = Math.min(Math.hypot(end.x - from.x, end.y - from.y) / length, 1);
  const byLength = length * Math.sqrt(1 - shown ** 2) * MathUtils.clamp(posedRise / 0.06, -1, 1);
  return framing.place(
    pixels,
    from.z + MathUtils.lerp(posedRise, byLength, MathUtils.lerp(...LENGTH_SHARE, ease(shown, 0.95, 0.5))),
  );
}
