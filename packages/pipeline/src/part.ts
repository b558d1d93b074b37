import { ease } from "@mien/core";
import type { SourcePart } from "@mien/settings";
import type { Channel } from "./source.ts";
import type { Sample } from "./steps.ts";
import { EASE_OUT, GAP, HOLD, STALL } from "./timing.ts";

const NEVER = Number.NEGATIVE_INFINITY;
/** Seconds in which a source that had only stalled gets its parts back, and one that the user picked takes them. */
const CLAIM_SECONDS = 2;
/** Below every source that has the part, and above one that must not drive it. */
const LACKING = 0.5;
/** The share of an ease that one frame may take. Viewers show a slow source's frames as steps until their buffer grows. */
const LONGEST_STEP = 1 / 5;

/** How one sort of part is read and blended. */
export interface PartRules<Own extends Sample, Value> {
  /** Seconds over which it eases to a source that is new or back. */
  easeIn: number;
  rest: Value;
  read(sample: Own): Value;
  /** Gives a new value, and alters neither. */
  mix(from: Value, to: Value, amount: number): Value;
  /** Whether a sample holds the part at all, where it need not. */
  has?(sample: Own): boolean;
  /** What it does after this many seconds at rest. */
  idle?(seconds: number): Value;
}

/** The moment that a frame shows. */
export interface Moment {
  /** What fades and timeouts have reached. */
  now: number;
  /** Seconds from the last frame's time to this one's. */
  dt: number;
  /** When the frame was captured. */
  t: number;
  /** Since when any source has spoken for this performer. */
  presentSince: number;
}

/** One part of a performer. It follows the best source that tracks it, and is held, eased to rest and eased back. */
export class Part<Own extends Sample, Value> {
  /** The newest sample that had a value for it. */
  sample: Own | null = null;
  #holder: Channel | null = null;
  #holderHas = false;
  #tracked = false;
  #heardAt = NEVER;
  #takenAt = NEVER;
  /** The equal that held it before, and may only have stalled. */
  #displaced: Channel | null = null;
  /** Undefined before the first frame, which has nothing to ease from. */
  #shown: Value | undefined;
  /** What was showing when it last had to ease. */
  #from: Value;
  // How far it has eased from that, and to rest, from 0 to 1.
  #easedIn = 1;
  #easedOut = 1;
  // When that ease began: as shown, and as captured.
  #returnedAt = NEVER;
  #returnedT = 0;
  #restsAt: number | null = null;

  constructor(
    readonly name: SourcePart,
    private readonly rules: PartRules<Own, Value>,
    private readonly raw: boolean,
  ) {
    this.#from = rules.rest;
  }

  get isHeard(): boolean {
    return this.#heardAt !== NEVER;
  }

  isLive(now: number): boolean {
    return this.#tracked && now - this.#heardAt <= HOLD;
  }

  /** The channel that drives it now. */
  driver(now: number): Channel | null {
    return this.#holderHas && this.isLive(now) ? this.#holder : null;
  }

  /** Gives it to a channel that is yet to be heard, as if that had just been. */
  reserve(channel: Channel, at: number): void {
    this.#give(channel, at);
    this.#holderHas = true;
    channel.trackedAt = at;
  }

  /**
   * Takes the sample if its source is the one for this part. One that is not `usable` keeps the part live and leaves
   * its value alone, and one that is not `allowed` gives the part up.
   */
  offer(sample: Own, usable = sample.tracked, allowed = true): void {
    const { channel } = sample;
    const has = this.rules.has?.(sample) ?? true;
    const rank = allowed ? this.#rankOf(channel, has) : 0;
    if (rank === 0) {
      if (channel === this.#holder) this.#give(null, sample.at);
      return;
    }
    if (channel !== this.#holder && !this.#contest(sample, rank)) return;
    if (usable) {
      const hasStalled = this.#hasStalledBefore(sample);
      if ((hasStalled || this.#isInterruptedBy(sample)) && this.#shown !== undefined && !this.raw) {
        this.#from = this.#shown;
        this.#easedIn = 0;
        this.#returnedAt = sample.at;
        // What was held up comes all at once, and an ease that went by its capture times would be a cut.
        this.#returnedT = hasStalled ? Number.POSITIVE_INFINITY : sample.t;
      }
      this.sample = sample;
      this.#easedOut = 0;
    }
    if (sample.tracked) this.#holderHas = has;
    this.#tracked = sample.tracked;
    this.#heardAt = sample.at;
  }

  show(moment: Moment): Value {
    const { sample, rules } = this;
    let value: Value;
    if (sample && this.#easedOut < 1) this.#advance(sample, moment);
    if (sample && this.#easedOut < 1) {
      value = this.#valueAt(sample, moment);
      const away = 1 - ease(this.#easedIn, 0, 1);
      if (away > 0) value = rules.mix(value, this.#from, away);
      if (this.#easedOut > 0) value = rules.mix(value, rules.rest, ease(this.#easedOut, 0, 1));
    } else value = rules.idle?.(moment.now - (this.#restsAt ?? moment.presentSince)) ?? rules.rest;
    this.#shown = value;
    return value;
  }

  #advance({ at, t }: Own, { now, dt }: Moment): void {
    // By capture time too, for a sender that outruns real time.
    const sinceReturn = Math.max(now - this.#returnedAt, t - this.#returnedT);
    this.#easedIn = advance(this.#easedIn, sinceReturn, this.rules.easeIn, dt);
    this.#easedOut = advance(this.#easedOut, now - at - HOLD, EASE_OUT, dt);
    this.#restsAt = now + (1 - this.#easedOut) * EASE_OUT;
  }

  #rankOf({ source }: Channel, has: boolean): number {
    const rank = source.rankFor(this.name);
    return has ? rank : Math.min(rank, LACKING);
  }

  /** Gives the part to the sample's channel if it should have it, and says whether it did. */
  #contest({ channel, at, tracked }: Own, rank: number): boolean {
    const holder = this.#holder;
    let displaced: Channel | null = null;
    if (holder) {
      if (!tracked) return false;
      const lead = rank - this.#rankOf(holder, this.#holderHas);
      const { preferredAt } = channel.source;
      const isPicked = preferredAt > holder.source.preferredAt && at - preferredAt < CLAIM_SECONDS;
      const isBack =
        channel === this.#displaced && at - this.#takenAt < CLAIM_SECONDS && holder.source.preferredAt < this.#takenAt;
      // Equals do not share a face or a body for longer than they must.
      const holdsMore = channel.held > holder.held;
      const hasClaim = lead > 0 || (lead === 0 && (isPicked || isBack || holdsMore));
      if (!hasClaim && at - holder.trackedAt <= GAP) return false;
      if (!hasClaim && holder.trackedAt !== NEVER) displaced = holder;
    }
    this.#give(channel, at);
    this.#displaced = displaced;
    return true;
  }

  #give(channel: Channel | null, at: number): void {
    if (this.#holder) this.#holder.held--;
    if (channel) channel.held++;
    this.#holder = channel;
    this.#takenAt = at;
    this.#tracked = false;
  }

  #hasStalledBefore({ channel, at, t }: Own): boolean {
    const previous = this.sample;
    if (!previous) return false;
    const wait = at - previous.at;
    return (
      wait > HOLD || (channel === previous.channel && wait - (t - previous.t) > Math.max(STALL, channel.clock.spacing))
    );
  }

  #isInterruptedBy(sample: Own): boolean {
    const previous = this.sample;
    if (previous?.channel !== sample.channel || sample.phase === "restarted") return true;
    // A body notices its own gaps.
    return sample.event.type !== "body" && (!this.#tracked || sample.t - previous.t > sample.channel.clock.gap);
  }

  #valueAt(sample: Own, { t, now }: Moment): Value {
    const { channel, event } = sample;
    const { read, mix } = this.rules;
    // A source that has lost the part goes on sending, and one that brings the frames has nothing to be read between.
    const isNewest = channel.history.samples.at(-1) === sample;
    if (!isNewest || (event.type !== "body" && now - channel.pacedAt <= HOLD)) return read(sample);
    const samples = channel.history.samples as Own[];
    const place = channel.history.find(t, now, channel.clock.spacing);
    const before = Math.floor(place);
    return place === before
      ? read(samples[place])
      : mix(read(samples[before]), read(samples[before + 1]), place - before);
  }
}

/**
 * How far an ease of this many `seconds` has come, `elapsed` after its start. It goes no faster than the frames' own
 * times, by which viewers play it: what passed while those stood still would be a cut.
 */
function advance(progress: number, elapsed: number, seconds: number, dt: number): number {
  return Math.min(Math.max(elapsed / seconds, 0), progress + Math.min(dt / seconds, LONGEST_STEP), 1);
}
