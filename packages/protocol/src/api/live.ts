import type { Problem } from "@mien/core";

/** Something that the performer should hear of, in the terminal and the studio. */
export interface Notice extends Problem {
  level: "info" | "warning" | "error";
}

/** A list that has changed, and should be fetched again. */
export type Topic = "expressions" | "poses" | "mixes" | "avatars" | "takes" | "links";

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
