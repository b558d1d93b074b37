import type { FramePart } from "@mien/api";
import type { Frame } from "@mien/core";
import type { SecondMotion } from "./motion/combine.ts";
import type { Motion, MotionOptions } from "./motion/motion.ts";
import type { Contents } from "./motion/summary.ts";

export interface ConvertOptions extends MotionOptions {
  /** Resamples to this rate. */
  fps?: number;
  /** The path of the model that a GLB is baked onto, or of the VRM whose expressions a VRMA is for. */
  avatar?: string;
  /** A second file, which gives the parts that the input lacks. */
  with?: string | SecondMotion;
  /** Keeps, and keys, only these parts. */
  only?: FramePart[];
  /** Leaves out the keys of a GLB or VRMA that straight lines stand in for, to within `KEY_TOLERANCES`. */
  reduce?: boolean;
  /** Leaves the avatar's geometry, materials and textures out of a GLB. */
  animationOnly?: boolean;
  /** False leaves the sound out of a `.mien`. */
  voice?: boolean;
  /** Makes attached audio the voice of a new take, for one that goes without its companions. */
  standAlone?: boolean;
  /** Conversions that are given the same object read their avatar only once. */
  batch?: object;
  /** Replaces an existing output. */
  force?: boolean;
  signal?: AbortSignal;
}

/** What the writer of a format is given. */
export interface Job {
  motion: Motion;
  options: ConvertOptions;
  /** At least one, with `t` from 0. They may be read again from the start. */
  frames: AsyncIterable<Frame>;
  /** What the frames that have been read hold. */
  contents: Contents;
  /** The time in the input of the output's 0. */
  start: number;
  /** The frames' rate, if they are evenly spaced. */
  fps: number | undefined;
  /** That rate, or else the one that they usually have. NaN for a single frame. */
  usualFps: number;
}
