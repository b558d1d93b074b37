import type { FaceWeights, Frame, Problem } from "@mien/core";
import type { Settings } from "../settings/settings.ts";
import type { WornAvatar } from "./avatars.ts";
import type { BodyStatus } from "./body.ts";
import type { CuesStatus } from "./cues.ts";
import type { FaceStatus } from "./face.ts";
import type { ActiveLayer } from "./library.ts";
import type { Notice, Topic } from "./live.ts";
import type { SourcesStatus, VmcOutStatus } from "./sources.ts";
import type { StreamStatus } from "./stream.ts";
import type { PlaybackStatus, RecordingStatus } from "./takes.ts";

/** `studio` shows the demo in the studio alone; `on-air` makes it a source, for viewers and takes too. */
export const DEMO_MODES = ["off", "studio", "on-air"] as const;
export type DemoMode = (typeof DEMO_MODES)[number];

/** A face at each stage of the pipeline. The earlier ones are null unless a face is live. */
export interface FaceStages<Face> {
  source: Face | null;
  calibrated: Face | null;
  smoothed: Face | null;
  final: Face;
}

export interface PerformerStatus {
  name: string;
  tracking: Frame["tracking"];
  layers: ActiveLayer[];
  avatar: WornAvatar;
  face: FaceStages<FaceWeights>;
  /** Set when the performer moves units that the avatar cannot show. */
  diagnosis: Problem | null;
}

export interface ShowStatus {
  raw: boolean;
  performers: PerformerStatus[];
}

/** `GET /api/status`. */
export interface Status
  extends ShowStatus,
    SourcesStatus,
    VmcOutStatus,
    StreamStatus,
    CuesStatus,
    FaceStatus,
    BodyStatus {
  recording: RecordingStatus;
  playback: PlaybackStatus[];
  demo: DemoMode;
  /** Why the settings in use are not on disk; null when they are. */
  unsaved: Problem | null;
}

/** What `/api/live` sends. Meters hold 52 numbers, for the performer named in its query. */
export type LiveMessage =
  | { type: "status"; status: Status }
  | { type: "settings"; settings: Settings }
  | { type: "changed"; topic: Topic }
  | { type: "notice"; notice: Notice }
  | ({ type: "meters"; t: number } & FaceStages<number[]>);
