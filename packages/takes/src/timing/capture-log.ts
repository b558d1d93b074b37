import type { Marker } from "@mien/api";
import { quote } from "@mien/core";
import { isCapture, type PerformanceEvent } from "@mien/events";
import { secondsOf, type VoicePiece } from "../format/block.ts";
import type { Take, TakeBlock } from "../take.ts";
import { type Doubt, type Fit, fitClock, ON_TIME, type Packets, spreadBursts } from "./fit-clock.ts";
import { channelOf, SILENT } from "./link-watch.ts";
import { TriggeredCues } from "./triggered-cues.ts";

const OPENING_STEP = 0.001;
const MAX_WARNINGS = 20;
const MAX_BLOCK_EVENTS = 4000;

/** What a take's frames are made from. */
export interface TakeLog {
  /** The events from before its 0. */
  leadIn: PerformanceEvent[];
  /** Each without frames. */
  blocks(): AsyncGenerator<TakeBlock>;
}

export interface CaptureLog extends TakeLog {
  /** What could not be established, as sentences. */
  warnings: string[];
  /** The longest that a sender's packets were held up on their way, in seconds. */
  longestStall: number;
}

interface Channel extends Packets {
  /** Each packet's place in the whole log. */
  places: number[];
  /** For each stamped packet, when the next one without a usable stamp came, if one did. It was captured before that. */
  before: number[];
  source: string;
  /** Channels with the same role stand in for each other. Null for a hand, which comes and goes all the time. */
  role: string | null;
  isStamped: boolean;
  /** Whether it was still tracking when last heard, and did not say goodbye. */
  isOpen: boolean;
}

/** Puts a take's log in the order in which it was captured, with each sender's clock fitted to all of its packets. */
export async function inCaptureTime(take: Take): Promise<CaptureLog> {
  const survey = new Survey();
  const eventCounts = [survey.addEvents(take.leadIn)];
  const pieceCounts = [0];
  let end = 0;
  for await (const block of take.blocks(0, ["events"])) {
    eventCounts.push(survey.addEvents(block.events));
    pieceCounts.push(survey.addVoice(block.voice));
    // The show's clock stops at the end, though packets that were waited for come later.
    end = block.events.findLast(({ type }) => type === "tick")?.at ?? end;
  }
  const { times, voiceTimes, warnings, longestStall } = survey.fit(end);

  // After each block, all that lies before the earliest thing still to come is final.
  const final = eventCounts.map(() => Infinity);
  for (let i = final.length - 2; i >= 0; i--) {
    final[i] = final[i + 1];
    for (let k = eventCounts[i]; k < eventCounts[i + 1]; k++) final[i] = Math.min(final[i], times[k]);
    for (let k = pieceCounts[i]; k < pieceCounts[i + 1]; k++) final[i] = Math.min(final[i], voiceTimes[k]);
  }

  async function* ordered(): AsyncGenerator<TakeBlock> {
    let [place, piece, count] = [0, 0, 0];
    const events = take.leadIn.map((event) => restamp(event, times[place++]));
    const voice: VoicePiece[] = [];
    const markers: Marker[] = [];
    for await (const block of take.blocks(0, ["events"])) {
      for (const event of block.events) events.push(restamp(event, times[place++]));
      for (const { samples } of block.voice) voice.push({ t: voiceTimes[piece++], samples });
      markers.push(...block.markers);
      const until = final[++count];
      if (until === final[count - 1] && !block.afterDamage) continue;
      events.sort((a, b) => a.at - b.at);
      voice.sort((a, b) => a.t - b.t);
      for (let isFirst = true, isLast = false; !isLast; isFirst = false) {
        const end = Math.min(until, events[MAX_BLOCK_EVENTS]?.at ?? Infinity);
        isLast = end === until;
        const due = isLast ? takeBefore(events, ({ at }) => at < end) : events.splice(0, MAX_BLOCK_EVENTS);
        yield {
          end: Number.isFinite(end) ? end : Math.max(block.end, due.at(-1)?.at ?? 0),
          afterDamage: block.afterDamage && isFirst,
          events: due,
          frames: [],
          voice: takeBefore(voice, ({ t }) => t < end),
          markers: takeBefore(markers, ({ t }) => t < end),
        };
      }
    }
  }

  const leadIn: PerformanceEvent[] = [];
  for await (const { events, end } of ordered()) {
    for (const event of events) if (event.at < 0) leadIn.push(event);
    if (end >= 0) break;
  }
  async function* blocks(): AsyncGenerator<TakeBlock> {
    for await (const block of ordered()) {
      const voice = block.voice.filter(({ t, samples }) => t + secondsOf(samples) > 0);
      if (block.end >= 0) yield { ...block, events: block.events.filter(({ at }) => at >= 0), voice };
    }
  }
  return { leadIn, blocks, warnings, longestStall };
}

function takeBefore<Item>(items: Item[], isDue: (item: Item) => boolean): Item[] {
  const count = items.findIndex((item) => !isDue(item));
  return items.splice(0, count < 0 ? items.length : count);
}

/** A packet then looks as if it had come the moment that it was captured, from a sender on the server's own clock. */
function restamp(event: PerformanceEvent, at: number): PerformanceEvent {
  if (event.sinceFace !== undefined) return { ...event, at, sinceFace: undefined };
  if (!isCapture(event) || event.frame.t === null) return { ...event, at };
  return { ...event, at, frame: { ...event.frame, t: at } } as PerformanceEvent;
}

/** Notes the times of a whole log, and nothing else of it. */
class Survey {
  readonly #times: number[] = [];
  readonly #channels = new Map<string, Channel>();
  readonly #sources = new Map<string, { name: string; places: number[]; channels: Channel[] }>();
  readonly #voice: Packets & { seconds: number[] } = { sent: [], arrived: [], restarts: new Set(), seconds: [] };

  readonly #cues = new TriggeredCues();

  /** Gives how many there are so far. */
  addEvents(events: readonly PerformanceEvent[]): number {
    for (const event of events) {
      const place = this.#times.push(event.at) - 1;
      this.#cues.add(event, this.#times);
      if (!("source" in event)) continue;
      const source = this.#sources.get(event.source) ?? { name: event.source, places: [], channels: [] };
      this.#sources.set(event.source, source);
      source.places.push(place);
      if (event.type === "source") source.name = event.name;
      if (event.type === "source" || event.type === "end") {
        for (const channel of source.channels) {
          channel.restarts.add(channel.sent.length);
          channel.isOpen &&= event.type !== "end";
        }
      }
      if (!isCapture(event)) continue;

      const { t, tracked } = event.frame;
      const isStamped = t !== null;
      const key = `${isStamped}${channelOf(event)}`;
      let channel = this.#channels.get(key);
      if (!channel) {
        const role = event.type === "hand" ? null : `${event.type}\n${event.performer}`;
        channel = {
          sent: [],
          arrived: [],
          restarts: new Set(),
          places: [],
          before: [],
          source: event.source,
          role,
          isStamped,
          isOpen: true,
        };
        this.#channels.set(key, channel);
        source.channels.push(channel);
      }
      channel.sent.push(t ?? 0);
      channel.arrived.push(event.at);
      channel.places.push(place);
      channel.isOpen = tracked;
      const stamped = isStamped ? undefined : this.#channels.get(`true${channelOf(event)}`);
      while (stamped && stamped.before.length < stamped.sent.length) stamped.before.push(event.at);
    }
    return this.#times.length;
  }

  /** A microphone's clock is the count of its samples. */
  addVoice(pieces: readonly VoicePiece[]): number {
    const { sent, arrived, restarts, seconds } = this.#voice;
    for (const { t, at = t, isFirst, samples } of pieces) {
      if (isFirst) restarts.add(sent.length);
      sent.push(isFirst || sent.length === 0 ? 0 : sent[sent.length - 1] + seconds[seconds.length - 1]);
      arrived.push(at);
      seconds.push(secondsOf(samples));
    }
    return sent.length;
  }

  fit(end: number): { times: number[]; voiceTimes: number[]; warnings: string[]; longestStall: number } {
    const arrivals = this.#times;
    const times = [...arrivals];
    const warnings: string[] = [];
    const warn = (who: string, { doubts }: Fit): void => {
      for (const doubt of doubts) if (doubt.until > 0) warnings.push(describeDoubt(who, doubt));
    };
    const lastHeard = new Map<string, { channel: Channel; t: number }>();
    let longestStall = 0;
    for (const channel of this.#channels.values()) {
      const { sent, arrived, places, role, isStamped } = channel;
      const fit = isStamped ? fitClock(channel) : spreadBursts(arrived);
      if (arrived[0] >= 0) keepOpening(fit.times);
      for (const [k, place] of places.entries()) {
        times[place] = Math.min(fit.times[k], channel.before[k] ?? Infinity);
        if (k > 0)
          longestStall = Math.max(
            longestStall,
            isStamped ? Math.min(arrived[k] - fit.times[k], arrived[k] - arrived[k - 1] - (sent[k] - sent[k - 1])) : 0,
          );
      }
      warn(this.#nameOf(channel), fit);
      const t = fit.times[fit.times.length - 1];
      if (role && t > (lastHeard.get(role)?.t ?? 0)) lastHeard.set(role, { channel, t });
    }
    for (const { channel, t } of lastHeard.values()) {
      if (!channel.isOpen || end - t < 2 * SILENT) continue;
      warnings.push(
        `Nothing that ${this.#nameOf(channel)} captured after ${secondsText(t)} had arrived when the take ended.`,
      );
    }
    this.#cues.move(times, arrivals);

    // What is said of a source holds for the packets that arrived after it, whenever those were captured.
    for (const { places, channels } of this.#sources.values()) {
      const captured = new Set(channels.flatMap((channel) => channel.places));
      let earliest = Infinity;
      for (const place of places.toReversed()) {
        if (captured.has(place)) earliest = Math.min(earliest, times[place]);
        else times[place] = Math.min(times[place], earliest);
      }
    }

    const voice = fitClock(this.#voice);
    warn("the microphone", voice);
    const voiceTimes = this.#joinVoice(voice.times, end, warnings);
    const shown = [...new Set(warnings)];
    if (shown.length > MAX_WARNINGS)
      shown.splice(MAX_WARNINGS, Infinity, `Its timing is in doubt in ${shown.length - MAX_WARNINGS} more places.`);
    return { times, voiceTimes, warnings: shown, longestStall };
  }

  /** Lays pieces end to end until a drift adds up, since each cut is a click. */
  #joinVoice(times: number[], end: number, warnings: string[]): number[] {
    const { seconds, restarts } = this.#voice;
    let next = Number.NaN;
    const joined = times.map((time, k) => {
      if (restarts.has(k) && time - next > SILENT)
        warnings.push(`There is no voice from ${secondsText(next)} to ${secondsText(time)}.`);
      const start = Math.abs(time - next) < ON_TIME / 2 ? next : time;
      next = start + seconds[k];
      return start;
    });
    if (end - next > 1 + SILENT) warnings.push(`There is no voice after ${secondsText(next)}.`);
    return joined;
  }

  #nameOf({ source }: Channel): string {
    return quote(this.#sources.get(source)?.name ?? source);
  }
}

/** A sender that starts with the take may seem to have begun a moment before it. Those frames stay, close together. */
function keepOpening(times: number[]): void {
  if (times[0] < -3 * ON_TIME) return;
  for (let k = 0; times[k] < k * OPENING_STEP; k++) times[k] = k * OPENING_STEP;
}

const secondsText = (t: number): string => `${Math.max(0, t).toFixed(2)} s`;

function describeDoubt(who: string, { from, until, cause }: Doubt): string {
  const span = `From ${secondsText(from)} to ${secondsText(until)}`;
  if (cause === "unstamped")
    return `${span}, ${who} was held up, and it sends no timestamps. Its frames there are spaced evenly, and may be out of step.`;
  if (cause === "unseen") return `${span}, nothing from ${who} came on time, so it may be out of step there.`;
  return `${span}, there is nothing from ${who}, and it never caught up. If it was delayed and not paused, it is that much late from there on.`;
}
