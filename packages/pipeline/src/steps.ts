import type { Body, Extras, Frame, HandSide } from "@mien/core";
import type {
  CaptureEvent,
  LayerEvent,
  PlaybackEvent,
  ReleaseEvent,
  SettingsEvent,
  SourceBody,
  TickEvent,
} from "@mien/events";
import type { SourcePart } from "@mien/settings";
import type { Channel, Source } from "./source.ts";

/** One packet on its way through the pipeline. Each operator replaces arrays and alters none. */
export interface Sample {
  event: CaptureEvent;
  channel: Channel;
  /** When it arrived. */
  at: number;
  /** When it was captured, on the server's clock. Strictly increasing for each channel. */
  t: number;
  tracked: boolean;
  /** Whether it may still be a tracker's first junk, is the first of a new run, or follows on from the last. */
  phase: "settling" | "restarted" | "steady";
}

export interface FaceSample extends Sample {
  type: "face";
  channel: Channel<FaceSample>;
  units: Float32Array;
  calibrated: Float32Array;
  smoothed: Float32Array;
  head: Float32Array | null;
  headPosition: Float32Array | null;
  extras: Extras | null;
}

export interface BodySample extends Sample {
  type: "body";
  channel: Channel<BodySample>;
  frame: SourceBody;
  /** On the canonical rig, once `trackBody` has run; null if that found nothing usable. */
  body: Body | null;
}

export interface HandSample extends Sample {
  type: "hand";
  channel: Channel<HandSample>;
  side: HandSide;
  rotations: Float32Array;
}

export type Control = SettingsEvent | LayerEvent | ReleaseEvent | PlaybackEvent | TickEvent;

/** A source had these parts before the log began. */
export interface Holding {
  type: "holding";
  at: number;
  source: Source;
  parts: SourcePart[];
}

/** What flows between one performer's operators, up to the merge. */
export type Step = FaceSample | BodySample | HandSample | Holding | Control;

/** The id of the source that drives each part. A part that nothing tracks has none. */
export type Drivers = Readonly<Partial<Record<SourcePart, string>>>;

export interface PerformedFrame extends Frame {
  /** The event that brought it. */
  cause: CaptureEvent | PlaybackEvent | TickEvent;
  /** When that was captured. It is before `t` for packets that come after a stall, which are shown at once. */
  capturedAt: number;
  /** A tick frame that repeats a held face while its packets may only be delayed. Its `t` has hardly moved. */
  waiting: boolean;
  /** The face as sent, calibrated and smoothed, on the performer's own sides and without layers. Null unless the face is live. */
  source: Float32Array | null;
  calibrated: Float32Array | null;
  smoothed: Float32Array | null;
  drivers: Drivers;
}

/** A merged frame that is still the pipeline's own to alter. */
export interface Draft {
  type: "draft";
  frame: PerformedFrame;
  /** The moment that fades and easing have reached. It never runs backward, and keeps going while `t` waits. */
  now: number;
}

/** What flows after the merge. */
export type MergedStep = Draft | Control;
