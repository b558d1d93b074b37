import type { PlaybackEvent, TickEvent } from "@mien/events";
import type { BodySample, FaceSample, HandSample } from "./steps.ts";
import { HOLD, LEAST_STEP, SILENCE } from "./timing.ts";

const NEVER = Number.NEGATIVE_INFINITY;
/** Seconds between the packets of a source that is too slow for its silence to mean a stall. */
const SLOW = 0.04;

export type PacingStep = FaceSample | BodySample | HandSample | PlaybackEvent | TickEvent;

/** Decides which of one performer's events bring a frame, and at what time. */
export class Pacer {
  /** The newest frame's time, strictly increasing. */
  t = NEVER;
  /** How far that is from the one before. */
  dt = 0;
  /** The moment that fades and timeouts have reached. */
  now = NEVER;
  /** Whether the newest frame only bridges a wait for packets. */
  waiting = false;
  /** The last sample or playback that brought a frame. */
  #leader: Exclude<PacingStep, TickEvent> | null = null;

  /** Says whether a frame is due, and if so moves `t` and `now` on to it. */
  pace(step: PacingStep): boolean {
    const { at } = step;
    const leader = this.#leader;
    if (step.type === "playback" && !step.frame) {
      this.#leader = null;
      return false;
    }
    const isSample = "event" in step;
    const goesWithLeader = isSample && this.#wasSentWithLeader(step);
    if (isSample) step.channel.stamp = step.event.frame.t;
    if (isSample && step.channel.held === 0) return false;
    if (isSample && leader?.type === "playback") step.channel.pacedAt = at;
    if (
      leader &&
      (goesWithLeader || at - leader.at < SILENCE) &&
      originOf(step) !== originOf(leader) &&
      rankOf(step) <= rankOf(leader)
    )
      return false;

    if (step.type === "tick") return this.#tick(at);
    this.waiting = false;
    this.#leader = step;
    if (isSample) {
      step.channel.pacedAt = at;
      // A packet that other frames have overtaken is shown when it comes if it is far behind, else next in line.
      this.#advance(this.t - step.t > SILENCE ? at : step.t, Math.min(step.t, at));
      if (this.t - step.t > SILENCE) this.now = Math.max(this.now, at);
    } else this.#advance(at, at);
    return true;
  }

  #tick(at: number): boolean {
    const leader = this.#leader;
    const clock = leader && "event" in leader && leader.tracked && at - leader.at <= HOLD ? leader.channel.clock : null;
    // Packets that are only held up will want their own times, so while the face is held, time all but stands still.
    const waits = clock !== null && !clock.isSparse;
    // A slow source is silent between any two packets, and fades that ran on then would go in jerks.
    if (waits && clock.spacing > SLOW) return false;
    this.waiting = waits;
    this.#advance(waits ? NEVER : at, at);
    return true;
  }

  /** A camera sends all parts of a picture together, so however slow it is, the leading part is about to follow. */
  #wasSentWithLeader({ channel }: FaceSample | BodySample | HandSample): boolean {
    const leader = this.#leader;
    if (!leader || !("event" in leader) || leader.channel.source !== channel.source) return false;
    return channel.stamp !== null && channel.stamp === leader.event.frame.t;
  }

  #advance(t: number, now: number): void {
    const next = Math.max(t, this.t + LEAST_STEP);
    this.dt = next - this.t;
    this.t = next;
    if (now > this.now) this.now = now;
  }
}

function originOf(step: PacingStep): unknown {
  return "event" in step ? step.channel : step.type;
}

/** Senders give their left hand first, so the right finds both there. */
const RANKS = { left: 1, right: 2, body: 3, face: 4 };

/**
 * Each paces the output unless one above it, or an equal, has been heard just now: a playback, then what is tracked,
 * then what is lost, then ticks. Of two faces or two bodies it is the one that holds more parts.
 */
function rankOf(step: PacingStep): number {
  if (!("event" in step)) return step.type === "playback" ? Number.POSITIVE_INFINITY : 0;
  const { held } = step.channel;
  return held && 1000 * Number(step.tracked) + 100 * RANKS[step.type === "hand" ? step.side : step.type] + held;
}
