import type { Problem } from "@mien/core";

export interface NatsStatus {
  connected: boolean;
  /** Why it is not, or what NATS has refused. */
  problem: Problem | null;
}

/** The stream's keys in `GET /api/status`. */
export interface StreamStatus {
  /** Connections to `/stream` on this server. Relays count their own. */
  viewers: number;
  /** Null without `--nats`. */
  nats: NatsStatus | null;
}
