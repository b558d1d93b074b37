import type { Extras, FaceWeights, PoseValues } from "@mien/core";
import type { LayerOptions } from "@mien/settings";
import type { ClipValues } from "./clip.ts";

/** Two layers are the same one only if both of these agree. */
export interface LayerIdentity {
  name: string;
  /** What turned it on, such as `cue:grin` or `mix:sly`. None for a layer that was set by hand. */
  owner?: string;
}

export interface FaceLayer extends LayerIdentity, LayerOptions {
  kind: "face";
  units: FaceWeights;
  extras?: Extras;
}

export interface PoseLayer extends LayerIdentity, LayerOptions {
  kind: "pose";
  pose: PoseValues;
}

export interface ClipLayer extends LayerIdentity, LayerOptions {
  kind: "clip";
  /** Starts this clip. Without it, the event changes the one that is playing, so that values are logged only once. */
  clip?: ClipValues;
  loop: boolean;
  speed: number;
  /** Seconds into the clip, at the event's time. */
  from: number;
}

export type Layer = FaceLayer | PoseLayer | ClipLayer;

export function layerKey({ name, owner }: LayerIdentity): string {
  return owner === undefined ? name : `${owner}\n${name}`;
}
