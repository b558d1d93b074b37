import { createHand, type HandSide } from "@mien/core";
import { FINGER_NAMES } from "./names.ts";
import type { SenderRest } from "./sender-rest.ts";

/** The change in a quaternion's parts that counts as a movement: about half a degree. */
const LEAST_CHANGE = 0.004;
/** The first frame that is heard may be only the end of one. */
const OPENING_FRAMES = 2;
/** About a second. */
const IDLE_FRAMES = 60;
/** A joint that is turned by over 45° is making a gesture. No app rests its fingers like that. */
const GESTURE_W = Math.cos(Math.PI / 8);
const UNTURNED = Float32Array.of(0, 0, 0, 1);

/**
 * The finger bones of one of a sender's hands. Apps that track no fingers still send them, flat or in one relaxed shape,
 * and those that do fall back to that shape. So a hand that starts relaxed counts only from when it leaves that shape
 * until it has settled there again.
 */
export class VmcHand {
  readonly #bones = new Map<string, { transform: Float32Array; idle: Float32Array }>();
  #frames = 0;
  #idleFrames = IDLE_FRAMES;
  #inFrame = false;

  constructor(
    readonly side: HandSide,
    private readonly rest: SenderRest,
  ) {}

  has(name: string): boolean {
    return FINGER_NAMES[this.side].some((names) => names.includes(name));
  }

  set(name: string, transform: Float32Array): void {
    // A sender that adds a bone to its frames has begun to drive it.
    const startsRelaxed = this.#frames < OPENING_FRAMES && Math.abs(transform[6]) > GESTURE_W;
    const idle = this.#bones.get(name)?.idle ?? (startsRelaxed ? transform.subarray(3) : UNTURNED);
    this.#bones.set(name, { transform, idle });
    this.#inFrame = true;
  }

  /** Ends a frame of bones, and gives the hand if that frame drives it. */
  finish(): Float32Array | null {
    this.#frames++;
    if (!this.#inFrame) return null;
    this.#inFrame = false;
    const moved = [...this.#bones.values()].some(({ transform, idle }) => differ(transform.subarray(3), idle));
    this.#idleFrames = moved ? 0 : this.#idleFrames + 1;
    if (this.#idleFrames > IDLE_FRAMES) return null;

    const hand = createHand();
    for (const [joint, name] of this.rest.fingerNames(this.side).entries()) {
      const bone = this.#bones.get(name);
      if (bone) this.rest.toCanonical(hand, joint, name, bone.transform);
    }
    return hand;
  }
}

/** A quaternion and its negative are the same turn. */
function differ(a: Float32Array, b: Float32Array): boolean {
  return [1, -1].every((sign) => a.some((part, i) => Math.abs(part - sign * b[i]) > LEAST_CHANGE));
}
