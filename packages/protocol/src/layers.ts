import type { BodyPart, FacePart, FaceWeights, Pose } from "@mien/core";

export const MAX_LAYERS = 64;

export interface LayerOptions {
  weight: number;
  mode: "add" | "override";
  /** Seconds. */
  fade: number;
  /** Null is whatever the expression or pose names. */
  mask: (FacePart | BodyPart)[] | null;
}

export const DEFAULT_LAYER_OPTIONS: LayerOptions = { weight: 1, mode: "add", fade: 0.2, mask: null };

export interface FaceLayer extends LayerOptions {
  kind: "face";
  name: string;
  units: FaceWeights;
}

export interface PoseLayer extends LayerOptions {
  kind: "pose";
  name: string;
  pose: Pick<Pose, "joints" | "height">;
}

export type Layer = FaceLayer | PoseLayer;
