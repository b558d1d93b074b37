import type { Extras, FaceWeights, Frame, Problem } from "@mien/core";
import type { Cue, Settings, SourcePart } from "@mien/settings";
import type { WornAvatar } from "./avatars.ts";
import type { BodyCaptureStatus, FaceCaptureStatus } from "./calibration.ts";
import type { CameraStatus } from "./camera.ts";
import type { ActiveLayerList } from "./library.ts";
import type { StageStatus } from "./picture.ts";
import type { PlaybackStatus, RecordingStatus } from "./recording.ts";
import type { SourcesStatus, VmcOutputStatus } from "./sources.ts";

/** `studio` shows the demo in the studio alone; `on-air` makes it a source, for viewers and takes too. */
export const DEMO_MODES = ["off", "studio", "on-air"] as const;
export type DemoMode = (typeof DEMO_MODES)[number];

/** A face after each step of the pipeline. The earlier ones are null unless a face is live. */
export interface FaceSteps<Face> {
  source: Face | null;
  calibrated: Face | null;
  smoothed: Face | null;
  final: Face;
}

export interface PerformerStatus extends ActiveLayerList {
  name: string;
  tracking: Frame["tracking"];
  /** The id of the source that drives each part. */
  drivers: Partial<Record<SourcePart, string>>;
  avatar: WornAvatar;
  face: FaceSteps<FaceWeights>;
  /** Those above zero in the newest frame. */
  extras: Extras;
  /** Set when the performer moves units that the avatar cannot show. */
  diagnosis: Problem | null;
}

/** `press` and `release` act like the cue's key, by its behaviour. The others set it whatever its behaviour. */
export const CUE_ACTIONS = ["press", "release", "on", "off", "toggle"] as const;
export type CueAction = (typeof CUE_ACTIONS)[number];

/** All that the cue token may know of a cue. */
export interface CueState extends Pick<Cue, "behaviour" | "group" | "key"> {
  name: string;
  on: boolean;
  /** Present if its file is missing, or another cue has its key. */
  problem?: Problem;
}

export interface CuesStatus {
  cues: CueState[];
  osc: { port: number; problem: Problem | null };
  /** System-wide keys. `problem` says why they are not heard, or not everywhere, though they are switched on. */
  hotkeys: { listening: boolean; problem: Problem | null };
}

export interface NatsStatus {
  connected: boolean;
  /** Why it is not, or what NATS has refused. */
  problem: Problem | null;
}

/** The stream's keys in `GET /api/status`. */
export interface StreamStatus {
  /** Connections to `/stream` on this server. Relays count their own. */
  viewers: number;
  /** Null without `--nats`. */
  nats: NatsStatus | null;
}

/** `GET /api/status`. */
export interface Status extends SourcesStatus, StreamStatus, CuesStatus, CameraStatus {
  raw: boolean;
  performers: PerformerStatus[];
  vmcOut: VmcOutputStatus[];
  /** The calibrations that are under way. */
  faceCaptures: FaceCaptureStatus[];
  bodyCaptures: BodyCaptureStatus[];
  recording: RecordingStatus;
  playback: PlaybackStatus[];
  demo: DemoMode;
  stage: StageStatus;
  /** Why the settings in use are not on disk; null when they are. */
  unsaved: Problem | null;
}

/** Something that the performer should hear of, in the terminal and the studio. */
export interface Notice extends Problem {
  level: "info" | "warning" | "error";
}

/** A list that has changed, and should be fetched again. */
export type Topic =
  "expressions" | "poses" | "mixes" | "clips" | "avatars" | "backgrounds" | "props" | "takes" | "links";

/** All but `api` carry their token. */
export interface Links {
  studio: string;
  viewer: string;
  cues: string;
  ingest: string;
  stream: string;
  api: string;
}

/** `GET /api/links`. */
export interface LinkSets {
  /** From this machine, as for OBS. */
  local: Links;
  /** From its network, as for phones; null if it listens on loopback alone. */
  lan: Links | null;
  /** Through `--public-url`. */
  public: Links | null;
}

/** What `/api/live` sends. Meters hold 52 numbers, for the performer named in its query. */
export type LiveMessage =
  | { type: "status"; status: Status }
  | { type: "settings"; settings: Settings }
  | { type: "changed"; topic: Topic }
  | { type: "notice"; notice: Notice }
  | ({ type: "meters"; t: number } & FaceSteps<number[]>);
