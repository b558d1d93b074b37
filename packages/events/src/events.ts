import type { Frame, MaskPart, SkeletonDocument } from "@mien/core";
import type { PartChoice, PerformerSettings, SourceKind, SourcePart, StageState } from "@mien/settings";
import type { Layer, LayerIdentity } from "./layers.ts";
import type { SourceBody, SourceFace, SourceHand } from "./source-frames.ts";
import type { SourceMemory } from "./source-memory.ts";

interface Stamped {
  /** When the server logged it: seconds on one monotonic clock. */
  at: number;
  /** On what a trigger fired: the seconds since the face that set it off arrived. It is as late as that face was. */
  sinceFace?: number;
}

interface ForPerformer extends Stamped {
  performer: string;
}

/** Describes a source, before its frames and whenever this changes. Without one: ARKit's skeleton, sides as sent. */
export interface SourceEvent extends ForPerformer {
  type: "source";
  source: string;
  name: string;
  swapSides: boolean;
  /** Null is ARKit's 91 joints. */
  skeleton: SkeletonDocument | null;
  /** Default: `phone`. */
  kind?: SourceKind;
  /** The only parts that it drives, for which it comes first. Without them, it is one choice for all that it tracks. */
  parts?: PartChoice[] | null;
}

/** The user has picked this source, so it takes its parts from the equals that have them. */
export interface PreferEvent extends ForPerformer {
  type: "prefer";
  source: string;
  /** In the state that a take starts from: the parts that it had then, which no equal may take by being heard first. */
  parts?: SourcePart[];
}

/** At the start of a take, before the source's frames: what the show had learnt of it by then. */
export interface MemoryEvent extends ForPerformer {
  type: "memory";
  source: string;
  memory: SourceMemory;
}

/** The source has gone, so the next one need not wait for it. */
export interface EndEvent extends ForPerformer {
  type: "end";
  source: string;
  /** The source whose face carries on with this one's smoothing, as every face did in a take of version 1. */
  successor?: string;
}

export interface FaceEvent extends ForPerformer {
  type: "face";
  source: string;
  frame: SourceFace;
}

export interface BodyEvent extends ForPerformer {
  type: "body";
  source: string;
  frame: SourceBody;
}

export interface HandEvent extends ForPerformer {
  type: "hand";
  source: string;
  frame: SourceHand;
}

/** What a sender captured. */
export type CaptureEvent = FaceEvent | BodyEvent | HandEvent;

export function isCapture(event: PerformanceEvent): event is CaptureEvent {
  return event.type === "face" || event.type === "body" || event.type === "hand";
}

/** Adds a layer, or changes the one of that name and owner in its place. It carries its values, so a log needs no files. */
export interface LayerEvent extends ForPerformer {
  type: "layer";
  layer: Layer;
  /** A cue that was added to a take afterwards also lies over a playback, which hides any other. */
  isAdded?: boolean;
}

export interface ReleaseEvent extends ForPerformer, LayerIdentity {
  type: "release";
  /** Seconds; null uses the layer's own fade. */
  fade: number | null;
}

export interface SettingsEvent extends ForPerformer {
  type: "settings";
  settings: PerformerSettings;
}

/** A finished frame of a take, shown as it is but for the parts named in `live`. A null frame ends the playback. */
export interface PlaybackEvent extends ForPerformer {
  type: "playback";
  frame: Frame | null;
  live: MaskPart[];
}

/** The performer leaves the show: no more frames, and its state is forgotten. */
export interface LeaveEvent extends ForPerformer {
  type: "leave";
}

/** The picture has changed. It moves no performer, and is logged so that a take remembers its shots. */
export interface StageEvent extends Stamped {
  type: "stage";
  state: StageState;
}

/** Comes 60 times a second, and paces the performers whose sources are silent. */
export interface TickEvent extends Stamped {
  type: "tick";
}

/** The same list of these, in the same order, always gives the same frames. */
export type PerformanceEvent =
  | SourceEvent
  | PreferEvent
  | MemoryEvent
  | EndEvent
  | CaptureEvent
  | LayerEvent
  | ReleaseEvent
  | SettingsEvent
  | PlaybackEvent
  | LeaveEvent
  | StageEvent
  | TickEvent;

export function hasPerformer(event: PerformanceEvent): event is Exclude<PerformanceEvent, StageEvent | TickEvent> {
  return event.type !== "tick" && event.type !== "stage";
}
