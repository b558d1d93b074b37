import type { Step } from "./steps.ts";
import { HOLD, LEAST_STEP, SILENCE } from "./timing.ts";

const NEVER = Number.NEGATIVE_INFINITY;

/** Decides which of one performer's events bring a frame, and at what time. */
export class Pacer {
  /** The newest frame's time, strictly increasing. */
  t = NEVER;
  /** The moment that fades and easing have reached. */
  now = NEVER;
  /** Whether the newest frame only bridges a wait for packets. */
  waiting = false;
  #rank = 0;
  #pacedAt = NEVER;
  #awaitsBurst = false;

  /** Says whether a frame is due, and if so moves `t` and `now` on to it. */
  pace(step: Step): boolean {
    const rank = rankOf(step);
    const { at } = step;
    if (rank === null) return false;
    if (step.type === "playback" && !step.frame) {
      this.#pacedAt = NEVER;
      return false;
    }
    const ownFaceLost = step.type === "face" && this.#rank === RANK.face;
    const ownBodyLost = step.type === "body" && this.#rank === RANK.body;
    if (rank < this.#rank && at - this.#pacedAt < SILENCE && !ownFaceLost && !ownBodyLost) return false;

    if (step.type === "tick") {
      // Packets that are only held up will want their own times, so while the face is held, time all but stands still.
      this.waiting = this.#awaitsBurst && at - this.#pacedAt <= HOLD;
      this.#advance(this.waiting ? NEVER : at, at);
      return true;
    }
    this.waiting = false;
    this.#rank = rank;
    this.#pacedAt = at;
    if (step.type === "face" || step.type === "body") {
      this.#awaitsBurst = step.tracked;
      // A packet that other frames have overtaken is shown when it comes if it is far behind, else next in line.
      this.#advance(this.t - step.t > SILENCE ? at : step.t, Math.min(step.t, at));
      if (this.t - step.t > SILENCE) this.now = Math.max(this.now, at);
    } else {
      this.#awaitsBurst = false;
      this.#advance(at, at);
    }
    return true;
  }

  #advance(t: number, now: number): void {
    this.t = Math.max(t, this.t + LEAST_STEP);
    if (now > this.now) this.now = now;
  }
}

/** Each paces the output unless one above it has been heard just now. */
const RANK = { tick: 0, lostBody: 1, lostFace: 2, body: 3, face: 4, playback: 5 };

function rankOf(step: Step): number | null {
  if (step.type === "face") return step.tracked ? RANK.face : RANK.lostFace;
  if (step.type === "body") return step.tracked ? RANK.body : RANK.lostBody;
  return step.type === "tick" || step.type === "playback" ? RANK[step.type] : null;
}
