import { type CaptureEvent, isCapture, type PerformanceEvent } from "@mien/events";
import type { PerformedFrame } from "@mien/pipeline";
import { type LinkFault, secondsOf, type VoicePiece } from "../format/block.ts";
import { ON_TIME } from "./fit-clock.ts";

/** Seconds without a packet after which a sender has stalled or gone. */
export const SILENT = 0.25;
/** The quickest packet of the last one or two spans of this length is what others are late against. */
const WINDOW = 10;
const LONGEST_STALL = 150;

interface Heard {
  at: number;
  stamp: number | null;
  least: number;
  leastBefore: number;
  windowEnd: number;
  /** Whether more is to be expected: it had someone in view, and is no hand, which comes and goes all the time. */
  isOpen?: boolean;
}

/** One source's faces, its bodies, or one of its hands. */
export function channelOf(event: CaptureEvent): string {
  return `${event.type === "hand" ? event.frame.side : event.type}\n${event.source}`;
}

/** Notices when what a live show makes of its packets may not be what was performed. */
export class LinkWatch {
  readonly #channels = new Map<string, Heard>();
  #judgedAt = Number.NEGATIVE_INFINITY;

  /** What went wrong in this stretch of the show, which ends now, if anything did. */
  judge(
    now: number,
    events: readonly PerformanceEvent[],
    frames: readonly PerformedFrame[],
    voice: readonly VoicePiece[],
  ): LinkFault | undefined {
    let isLate = frames.some(({ t, cause }) => Math.abs(t - cause.at) > ON_TIME);
    for (const event of events) {
      if (isCapture(event)) {
        const isOpen = event.frame.tracked && event.type !== "hand";
        isLate = this.#isOff(channelOf(event), event.at, event.frame.t, isOpen) || isLate;
      } else if (event.type === "end") {
        for (const key of this.#channels.keys()) if (key.endsWith(`\n${event.source}`)) this.#channels.delete(key);
      }
    }
    for (const { t, at = t, samples } of voice) {
      const seconds = secondsOf(samples);
      isLate = this.#isOff("voice", at + seconds, t + seconds, false) || Math.abs(at - t) > ON_TIME || isLate;
    }
    const since = this.#judgedAt;
    this.#judgedAt = now;
    let isSilent = false;
    for (const [key, { at }] of this.#channels) {
      const silentFrom = at + (key === "voice" ? 1 : 0) + SILENT;
      isSilent ||= since <= silentFrom && silentFrom < now;
      if (now - at > LONGEST_STALL) this.#channels.delete(key);
    }
    return isLate ? "late" : isSilent ? "silent" : undefined;
  }

  /**
   * The channels whose packets from before `now` are overdue, as of the last judging, each with what its own clock
   * reads now. One that has been silent for longer than `patience` is taken to have gone.
   */
  overdue(now: number, patience: number): Map<string, number> {
    const clocks = new Map<string, number>();
    for (const [key, { at, stamp, least, leastBefore, isOpen }] of this.#channels) {
      const reading = now - Math.min(least, leastBefore);
      if (isOpen && stamp !== null && reading - stamp > SILENT && now - at < patience) clocks.set(key, reading);
    }
    return clocks;
  }

  #isOff(key: string, at: number, stamp: number | null, isOpen: boolean): boolean {
    const offset = stamp === null ? 0 : at - stamp;
    const heard = this.#channels.get(key) ?? { at, stamp, least: offset, leastBefore: offset, windowEnd: at + WINDOW };
    const isOff =
      Math.abs(offset - Math.min(heard.least, heard.leastBefore)) > ON_TIME ||
      (stamp === null ? at - heard.at > SILENT / 2 : stamp < (heard.stamp ?? stamp));
    if (at > heard.windowEnd) Object.assign(heard, { least: offset, leastBefore: heard.least, windowEnd: at + WINDOW });
    this.#channels.set(key, Object.assign(heard, { at, stamp, isOpen, least: Math.min(heard.least, offset) }));
    return isOff;
  }
}
