import type { Problem } from "@mien/core";
import type { Cue } from "../settings/cues.ts";

/** `press` and `release` act like the cue's key, by its behaviour. The others set it whatever its behaviour. */
export const CUE_ACTIONS = ["press", "release", "on", "off", "toggle"] as const;
export type CueAction = (typeof CUE_ACTIONS)[number];

/** All that the cue token may know of a cue. */
export interface CueState extends Pick<Cue, "behaviour" | "group" | "key"> {
  name: string;
  on: boolean;
}

export interface CuesStatus {
  cues: CueState[];
  osc: { port: number; problem: Problem | null };
}
