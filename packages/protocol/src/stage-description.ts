import type { StageSettings } from "./settings/stage.ts";

interface StageAvatar {
  /** Relative to the stream's URL, and named by content, so it can be cached for good. Fetch it with the stream's token. */
  url: string;
  /** The contents of the avatar's mapping file, if it has one. */
  mapping: unknown;
}

/** What a viewer needs besides frames. */
export interface StageDescription extends StageSettings {
  performers: { name: string; avatar: StageAvatar }[];
}
