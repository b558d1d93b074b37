import { approach, ease, HAND_SIDES, type HandSide, mirrorRotations, restingHand, slerpRotations } from "@mien/core";
import { type Quaternion, Vector3 } from "three";
import { type Framing, fromWorld, isInView, posePoint } from "./framing.ts";
import { solveHand } from "./hand-shape.ts";
import type { HandLandmarks, PoseLandmarks } from "./landmarks.ts";
import { mirrored } from "./rotations.ts";

/** One sight of a hand. */
export interface HandSight {
  t: number;
  /** In pixels. */
  wrist: Vector3;
  /** Pixels a metre. */
  scale: number;
  /** How the palm is turned in the world. */
  palm: Quaternion;
  /** Its points in metres from the wrist. */
  points: Vector3[];
}

/** Seconds for which a hand that is not found keeps its shape: while its wrist is in view, and else. */
const HOLD = { hidden: 1.2, gone: 0.35 };
/** With their wrists this many metres apart, one hand can hide the other, which keeps its shape for as long as that lasts. */
const COVERING = 0.2;
/** A hand must be found again within this many seconds to count, since one sight alone is often a mistake. */
const CONFIRM_SECONDS = 0.3;
const SHAPE_SECONDS = 0.03;

/** Follows one hand through the frames in which it is blurred, hidden by the other, or mistaken. */
export class Hand {
  /** The last sight of it, while that still counts. */
  sight: HandSight | null = null;
  isTracked = false;
  /** Whether the hand task found it when it last ran. */
  isFound = false;
  /** Whether it was not found because the other hand is in the way. */
  isCovered = false;
  /** When it was last found or covered. */
  knownAt = Number.NEGATIVE_INFINITY;
  readonly fingers: Float32Array;

  constructor(readonly side: HandSide) {
    this.fingers = restingHand(side);
  }

  /** In the first picture there is nothing to flicker against, so a hand counts at once. */
  see(found: HandLandmarks, framing: Framing, t: number, isFirst: boolean): void {
    const isLeft = this.side === "left";
    const wrist = framing.flat(found.points[0]);
    const turn = framing.turnToward(wrist);
    const flip = new Vector3(isLeft ? 1 : -1, 1, 1);
    const asLeft = (point: Vector3): Vector3 => point.applyQuaternion(turn).multiply(flip);
    const { palm, fingers, points } = solveHand(
      found.points.map((point) => asLeft(framing.pixels(point))),
      found.world.map((point) => asLeft(fromWorld(point))),
    );
    for (const point of points) point.applyQuaternion(palm).multiply(flip);
    const age = t - (this.sight?.t ?? Number.NEGATIVE_INFINITY);
    // A shape that has been held is left gently, however old it is.
    const step = approach(this.isTracked && !this.isFound ? SHAPE_SECONDS / 2 : age, SHAPE_SECONDS);
    slerpRotations(this.fingers, this.fingers, isLeft ? fingers : mirrorRotations(fingers), step);
    this.isTracked ||= isFirst || age <= CONFIRM_SECONDS;
    this.isFound = true;
    this.isCovered = false;
    this.knownAt = t;
    this.sight = { t, wrist, scale: handScale(found, framing), palm: isLeft ? palm : mirrored(palm), points };
  }

  /** `wrist` is the pose's, in pixels, if that is in view. `other` is the other hand, if that was found. */
  miss(wrist: Vector3 | null, other: HandSight | null, framing: Framing, t: number): void {
    this.isFound = false;
    this.isCovered = this.isTracked && !!wrist && !!other && wrist.distanceTo(other.wrist) < COVERING * framing.scale;
    if (this.isCovered) this.knownAt = t;
    if (t - this.knownAt <= (wrist ? HOLD.hidden : HOLD.gone)) return;
    this.sight = null;
    this.isTracked = false;
  }
}

/** Three spans of the palm, as two points and their distance in metres: its length, its width and across it. */
const PALM_SPANS = [
  [0, 9, 0.087],
  [5, 17, 0.062],
  [1, 17, 0.077],
];

/** Pixels a metre. A span that points at the camera looks short, so the one that looks longest counts. */
export function handScale({ points }: HandLandmarks, framing: Framing): number {
  const scales = PALM_SPANS.map(
    ([a, b, metres]) => framing.pixels(points[a]).distanceTo(framing.pixels(points[b])) / metres,
  );
  return Math.max(...scales, 1);
}

// What speaks against giving a hand to a side, in metres of distance from where that side's hand should be.
const WRONG_LABEL = 0.09;
const FAR = 0.3;
/** Leaving a hand out costs this much, so one that fits worse is nobody's. */
const UNUSED = 0.45;
/** Two hands that lie this close, point for point, are one that was found twice. */
const SAME_HAND = 0.02;
/** From between the shoulders, no one reaches further. */
const REACH = 1;

/** Says which of the found hands is the left and which the right, by the pose's wrists, the frames before, and the labels. */
export function matchHands(
  found: readonly HandLandmarks[],
  hands: Record<HandSide, Hand>,
  pose: PoseLandmarks | null,
  framing: Framing,
  t: number,
): Record<HandSide, HandLandmarks | null> {
  const metres = (a: Vector3, b: Vector3): number => a.distanceTo(b) / framing.scale;
  const isSame = (a: HandLandmarks, b: HandLandmarks): boolean =>
    a.points.reduce((sum, point, i) => sum + metres(framing.flat(point), framing.flat(b.points[i])), 0) <
    SAME_HAND * a.points.length;

  const costOf = (hand: HandLandmarks | null, side: HandSide): number => {
    if (!hand) return UNUSED;
    const wrist = framing.flat(hand.points[0]);
    const depth = Math.max(framing.depthAt(handScale(hand, framing)), 0);
    if (framing.place(wrist, depth).setZ(0).length() > REACH) return Number.POSITIVE_INFINITY;
    let cost = hand.side === side ? 0 : WRONG_LABEL * (2 * hand.score - 1);
    const posed = pose?.points[posePoint("wrist", side)];
    const { sight } = hands[side];
    const recency = sight ? ease(t - sight.t, 0.5, 0.1) : 0;
    const moved = sight ? Math.min(metres(wrist, sight.wrist), FAR) : FAR;
    cost += 0.5 * (recency * moved + (1 - recency) * FAR * 0.5);
    return cost + (posed && isInView(posed) ? metres(wrist, framing.flat(posed)) : FAR * 0.6);
  };

  const choices = [null, ...found];
  const costs = HAND_SIDES.map((side) => choices.map((hand) => costOf(hand, side)));
  let best = { left: choices[0], right: choices[0], cost: Number.POSITIVE_INFINITY };
  for (const [i, left] of choices.entries()) {
    for (const [j, right] of choices.entries()) {
      const cost = costs[0][i] + costs[1][j];
      if (cost < best.cost && !(left && right && isSame(left, right))) best = { left, right, cost };
    }
  }
  return best;
}
