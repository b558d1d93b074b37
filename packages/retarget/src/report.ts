import type { FaceUnit } from "@mien/core";
import type { Facing } from "./mapping.ts";
import type { BoneId } from "./model.ts";

/** How a part of the face is shown. `arkit` is by shapes made for its units; the others stand in for those. */
export type FaceMethod = "arkit" | "mapping" | "presets" | "visemes" | "morphs" | "bones";

export interface AvatarWarning {
  code: string;
  message: string;
  /** How to mend it. */
  hint: string;
}

export type Warn = (code: string, message: string, hint: string) => void;

/** What was found in a model, as plain JSON. */
export interface AvatarReport {
  /** How many of the 52 units move something. */
  faceUnits: number;
  /** How many of the 24 joints move something. */
  joints: number;
  /** How many of the 30 finger joints move something. */
  fingerJoints: number;
  /** The extras that it shows, apart from shapes that are named for a face unit. */
  extras: string[];
  /** For each unit that moves something, the names of the morphs, expressions and bones that it moves. */
  units: Partial<Record<FaceUnit, string[]>>;
  missingUnits: FaceUnit[];
  /** The name of the node that each bone drives. */
  bones: Partial<Record<BoneId, string>>;
  missingJoints: BoneId[];
  /** Null where the model cannot do it at all. */
  talks: FaceMethod | null;
  blinks: FaceMethod | null;
  looks: FaceMethod | null;
  /** True where it talks and blinks without ARKit's shapes, as an ordinary VRM does. Missing units are then no fault. */
  usesStandIns: boolean;
  /** True for a head without bones, which turns as a whole. */
  isLoneHead: boolean;
  facing: Facing;
  /** How far the upper arms hang below level at rest, in degrees: 0 is a T-pose. Null without arms. */
  armDroop: number | null;
  /** The model's legs over the canonical rig's: about 1 for a person in metres. Null without legs. */
  scale: number | null;
  vertices: number;
  /** Every name that a mapping can use: morphs that move something, VRM expressions, and bones. */
  available: { morphs: string[]; bones: string[] };
  warnings: AvatarWarning[];
}
