import type { SourceEvent, SourceMemory } from "@mien/events";
import { type BodyCalibration, expandParts, type FaceCalibration, SOURCE_KINDS, type SourcePart } from "@mien/settings";
import { CaptureClock } from "./clock/capture-clock.ts";
import { History } from "./history.ts";
import type { BodySample, FaceSample, HandSample, Sample } from "./steps.ts";

const NEVER = Number.NEGATIVE_INFINITY;

export type SourceDescription = Pick<SourceEvent, "swapSides" | "skeleton" | "kind" | "parts">;

/** One sender, as a performer's pipeline knows it. */
export class Source {
  readonly face: Channel<FaceSample> = new Channel(this);
  readonly body: Channel<BodySample> = new Channel(this);
  readonly left: Channel<HandSample> = new Channel(this);
  readonly right: Channel<HandSample> = new Channel(this);
  description: SourceDescription = { swapSides: false, skeleton: null };
  faceCalibration: FaceCalibration | null = null;
  bodyCalibration: BodyCalibration | null = null;
  /** The operators keep it up to date, and start from it. */
  memory: SourceMemory = {};
  /** The channel whose smoothing its face goes through. */
  smoothedAs: Channel = this.face;
  /** When the user last picked it. */
  preferredAt = NEVER;
  #parts: ReadonlySet<SourcePart> | null = null;
  #rank: number = SOURCE_KINDS.length;

  constructor(readonly id: string) {}

  /** Whether the user has said which parts it drives. */
  get isAssigned(): boolean {
    return this.#parts !== null;
  }

  describe(description: SourceDescription, at: number): void {
    const { kind = "phone", parts } = description;
    // Of two sources that were given the same part, the later has it.
    if (parts?.join() !== this.description.parts?.join()) this.preferredAt = parts ? at : NEVER;
    this.description = description;
    this.#parts = parts ? new Set(expandParts(parts)) : null;
    this.#rank = parts ? SOURCE_KINDS.length + 1 : SOURCE_KINDS.length - SOURCE_KINDS.indexOf(kind);
    // This may be a new connection, whose clock starts anywhere.
    for (const { clock } of this.#channels()) clock.restart();
  }

  /** The higher drives the part. 0 is a source that must not. */
  rankFor(part: SourcePart): number {
    return this.#parts === null || this.#parts.has(part) ? this.#rank : 0;
  }

  end(successor: Source | null): void {
    if (successor) successor.smoothedAs = this.smoothedAs;
    for (const channel of this.#channels()) channel.trackedAt = NEVER;
  }

  #channels(): Channel[] {
    return [this.face, this.body, this.left, this.right];
  }
}

/** A source's faces, its bodies, or one of its hands. */
export class Channel<Own extends Sample = Sample> {
  readonly clock = new CaptureClock();
  readonly history = new History<Own>();
  /** When its last tracked sample arrived; never, once the source has ended. */
  trackedAt = NEVER;
  /** When it last brought a frame, or would have but for a playback. */
  pacedAt = NEVER;
  /** Its last sample's time on the sender's own clock. */
  stamp: number | null = null;
  /** How many parts it holds. */
  held = 0;

  constructor(readonly source: Source) {}
}

/** Gives a function that finds the state kept for a channel, which is made when it is first asked for. */
export function statePer<Key extends Channel, State>(create: (channel: Key) => State): (channel: Key) => State {
  const states = new WeakMap<Key, State>();
  return (channel) => {
    let state = states.get(channel);
    if (state === undefined) {
      state = create(channel);
      states.set(channel, state);
    }
    return state;
  };
}
