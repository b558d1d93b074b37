import { bodyToSource, CANONICAL_SKELETON, createBody, HAND_SIDES, restingBody, roundTo } from "@mien/core";
import type { BodyMessage, FaceMessage, HandMessage, HelloMessage } from "@mien/protocol";
import { MathUtils } from "three";
import { Arm } from "./arm.ts";
import { FaceUnits, findHead, type HeadSight } from "./face.ts";
import { Framing, isInView, POSE, posePoint } from "./framing.ts";
import { Hand, handScale, matchHands } from "./hand.ts";
import { type HandLandmarks, type Landmarks, type PoseLandmarks, withoutBroken } from "./landmarks.ts";
import { Legs } from "./legs.ts";
import { STAND_IN_SECONDS, TaskRate } from "./task-rate.ts";
import { Trunk } from "./trunk.ts";

/** What a sender of solved messages says first. It may add its own `device`, `name` and `performer`. */
export const SOLVER_HELLO: HelloMessage = { type: "hello", kind: "camera", skeleton: CANONICAL_SKELETON };

export type SolvedMessage = FaceMessage | BodyMessage | HandMessage;

/** Seconds for which a pose or a head stands in while its task finds none. */
const LOST_SECONDS = 0.2;
/** The first picture comes as after a pause of this many seconds, so that nothing eases into it. */
const LONGEST_STEP = 10;
const NEVER = Number.NEGATIVE_INFINITY;

const tidy = (values: Iterable<number>): number[] => Array.from(values, (value) => roundTo(value, 5));

/** Follows one person through the pictures of one camera or video. */
export class Solver {
  readonly #framing = new Framing();
  readonly #units = new FaceUnits();
  readonly #hands = { left: new Hand("left"), right: new Hand("right") };
  readonly #arms = HAND_SIDES.map((side) => new Arm(this.#hands[side]));
  readonly #trunk = new Trunk();
  readonly #legs = new Legs();
  readonly #rates = { hands: new TaskRate(), pose: new TaskRate() };
  #pose: PoseLandmarks | null = null;
  #head: HeadSight | null = null;
  /** When the last picture was, and the last pose and face were found. */
  readonly #at = { picture: NEVER, pose: NEVER, face: NEVER };

  /** Gives the messages for one picture, in the order to send them. `t` is its time in seconds, and must increase. */
  solve(found: Landmarks, t: number): SolvedMessage[] {
    const landmarks = withoutBroken(found);
    const { face, hands } = landmarks;
    const framing = this.#framing;
    const at = this.#at;
    const dt = MathUtils.clamp(t - at.picture, 0, LONGEST_STEP);
    at.picture = t;
    framing.resize(landmarks);
    this.#remember(landmarks, t, dt);
    const [pose, head] = [this.#pose, this.#head];

    if (pose) framing.followPose(pose, dt);
    else if (head) framing.followFace(head.mouth, head.scale, dt);
    else if (framing.scale === 0 && hands?.length) framing.assumeFromHand(handScale(hands[0], framing));
    this.#legs.follow(pose, framing, dt);
    this.#trunk.follow(pose, head, this.#legs, framing, dt);

    const messages: SolvedMessage[] = [];
    const tracksHands = this.#rates.hands.isOn;
    if (hands || !tracksHands) this.#followHands(hands ?? [], t, dt === LONGEST_STEP);
    for (const side of tracksHands ? HAND_SIDES : []) {
      const { isTracked, fingers } = this.#hands[side];
      messages.push({ type: "hand", side, t, tracked: isTracked, ...(isTracked && { rotations: tidy(fingers) }) });
    }
    const body = this.#solveBody(t, dt);
    if (tracksHands || this.#rates.pose.isOn) messages.push(body);
    if (face && head) {
      const [blendShapes, headPosition] = [this.#units.solve(face.scores, dt), tidy(head.position)];
      messages.push({ type: "face", t, tracked: true, blendShapes, head: tidy(head.rotation), headPosition });
    } else if (face === null) messages.push({ type: "face", t, tracked: false });
    return messages;
  }

  #remember({ face, hands, pose }: Landmarks, t: number, dt: number): void {
    const at = this.#at;
    this.#rates.hands.update(hands !== undefined, t, dt);
    this.#rates.pose.update(pose !== undefined, t, dt);
    // The task guesses at shoulders that it cannot see.
    if (pose && [0, 1].some((i) => isInView(pose.points[POSE.shoulder + i]))) [this.#pose, at.pose] = [pose, t];
    else if (t - at.pose > (pose === undefined ? STAND_IN_SECONDS : LOST_SECONDS)) this.#pose = null;
    if (face) [this.#head, at.face] = [findHead(face, this.#framing), t];
    else if (t - at.face > LOST_SECONDS) this.#head = null;
  }

  #followHands(found: readonly HandLandmarks[], t: number, isFirst: boolean): void {
    const matches = matchHands(found, this.#hands, this.#pose, this.#framing, t);
    const { left, right } = this.#hands;
    const missed = [left, right].filter((hand) => {
      const match = matches[hand.side];
      // A hand that the task took for the other has a wrong shape and turn too.
      if (match?.side !== hand.side) return true;
      hand.see(match, this.#framing, t, isFirst);
      return false;
    });
    for (const hand of missed) {
      const wrist = this.#pose?.points[posePoint("wrist", hand.side)];
      const other = missed.length === 1 ? (hand === left ? right : left).sight : null;
      hand.miss(wrist && isInView(wrist) ? this.#framing.flat(wrist) : null, other, this.#framing, t);
    }
  }

  #solveBody(t: number, dt: number): BodyMessage {
    const body = createBody();
    restingBody(body, null, t);
    this.#legs.pose(body);
    this.#trunk.pose(body, this.#legs);
    for (const [i, arm] of this.#arms.entries())
      arm.locate(this.#pose, this.#framing, this.#trunk, this.#rates, this.#arms[1 - i], dt);
    for (const arm of this.#arms) arm.pose(body, this.#trunk, t, dt);
    // With only a face, the pipeline's own resting body has more life than this one.
    if (!this.#pose && this.#arms.every(({ isAtRest }) => isAtRest)) return { type: "body", t, tracked: false };
    const { anchor, rotations } = bodyToSource(body);
    return { type: "body", t, tracked: true, anchor: tidy(anchor), rotations: tidy(rotations) };
  }
}
