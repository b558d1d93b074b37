import type { BodyCalibration } from "../settings/body.ts";

export interface StandingResult {
  calibration: BodyCalibration;
}

export interface BodyCaptureStatus {
  performer: string;
  /** Seconds left in which to get into place; 0 once the performer must stand still. */
  countdown: number;
  /** How much of the standing still is done, 0..1. */
  progress: number;
}

export interface BodyStatus {
  /** The standing calibrations that are under way. */
  bodyCaptures: BodyCaptureStatus[];
}
