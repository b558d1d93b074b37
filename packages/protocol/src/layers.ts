import { BODY_PARTS, type BodyPart, FACE_PARTS, type FacePart, type FaceWeights, type Pose } from "@mien/core";
import { z } from "zod";

export const MAX_LAYERS = 64;

export const layerOptionsSchema = z.strictObject({
  weight: z.number().min(0).max(1).default(1),
  mode: z.enum(["add", "override"]).default("add"),
  /** Seconds. */
  fade: z.number().min(0).max(600).default(0.2),
  /** Null is whatever the expression or pose names. */
  mask: z
    .array(z.enum([...FACE_PARTS, ...BODY_PARTS], "expected a face region, a face unit or a body part"))
    .max(128)
    .nullable()
    .default(null),
});

export interface LayerOptions {
  weight: number;
  mode: "add" | "override";
  fade: number;
  mask: (FacePart | BodyPart)[] | null;
}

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
