import type { Problem, Tracking } from "@mien/core";
import type { Dialect, PartChoice, SourceKind, SourcePart, UdpDialect } from "@mien/settings";

/**
 * - `live`: its frames drive some of its performer.
 * - `standby`: it sends, but other sources drive every part that it could.
 * - `silent`: accepted, with no readable frame in the last second.
 * - `waiting`: an unknown UDP sender, whose packets are counted and dropped until it is accepted.
 * - `ignored`: the user turned it away, or removed its performer.
 */
export type SourceState = "live" | "standby" | "silent" | "waiting" | "ignored";

export interface SourceCounters {
  packets: number;
  frames: number;
  /** Packets that could not be read. */
  bad: number;
  /** Frames that repeat an earlier one's time, or came after a newer one. */
  late: number;
  /** Packets past the rate limit, or from one sender too many. */
  overLimit: number;
}

export interface SourceStatus {
  /** `DIALECT:ADDRESS` or `websocket:DEVICE`. A second sender at the same address adds `~2`. */
  id: string;
  dialect: Dialect;
  /** The sender's own name for itself, else its app's. */
  name: string;
  /** Null for a remembered source that has not been heard since the server started. */
  address: string | null;
  state: SourceState;
  performer: string;
  /** It is ignored until that performer is back, or it is given another. */
  performerRemoved: boolean;
  swapSides: boolean;
  kind: SourceKind;
  /** The only parts that the user lets it drive; null leaves the choice to Mien. */
  parts: PartChoice[] | null;
  /** The parts that it has sent frames for. */
  tracks: SourcePart[];
  /** The parts that it drives now. */
  drives: SourcePart[];
  /** It is kept in the settings. */
  remembered: boolean;
  tracking: { face: Tracking; body: Tracking };
  /** Frames a second, over the last two seconds. */
  rate: number;
  /** How far the gaps between arrivals stray from the gaps between captures, on average, in milliseconds. 0 for a camera. */
  jitterMs: number;
  /** The share of the last two seconds' frames that never came, 0..1; null where the dialect has no clock. */
  loss: number | null;
  /** `arrival` where it sends no timestamps, or ones that cannot be used. */
  timing: "timestamps" | "arrival";
  /** Seconds since its last packet; null if there has been none. */
  silentFor: number | null;
  counters: SourceCounters;
  /** Why its last bad packet was bad. */
  lastProblem: Problem | null;
}

export interface ListenerStatus {
  dialect: UdpDialect;
  transport: "udp" | "tcp";
  port: number;
  /** Why it is not listening; null when it is. */
  problem: Problem | null;
}

export interface PhoneStatus {
  /** As it is kept in the settings: `[APP://]ADDRESS[:PORT]`. */
  phone: string;
  /** The source that answers, if one does. */
  source: string | null;
  /** Why the last request could not be sent. */
  problem: Problem | null;
}

export interface LanAddress {
  address: string;
  adapter: string;
  /** A VPN, container or virtual machine adapter, which a phone can seldom reach. */
  virtual: boolean;
}

export type DiagnosisCode =
  | "NO_PACKETS"
  | "WRONG_TOKEN"
  | "PHONE_NOT_ANSWERING"
  | "PORT_UNAVAILABLE"
  | "SENDER_WAITING"
  | "UNREADABLE_PACKETS"
  | "SOURCE_SILENT"
  | "PERFORMER_TAKEN"
  | "NO_FACE"
  | "NO_BODY"
  | "NO_HEAD_ROTATION"
  | "POOR_CONNECTION"
  | "UNUSABLE_TIMESTAMPS";

/** One reason why little or nothing moves. `hint` is the next step. The words stay the same while it lasts. */
export interface SourceDiagnosis extends Problem {
  code: DiagnosisCode;
  /** The id of the source that it is about, if it is about one. */
  source: string | null;
}

export interface VmcOutputStatus {
  /** `HOST:PORT`. */
  to: string;
  performer: string;
  frames: number;
  problem: Problem | null;
}

/** The sources' part of `GET /api/status`. */
export interface SourcesStatus {
  sources: SourceStatus[];
  listeners: ListenerStatus[];
  phones: PhoneStatus[];
  /** Where a phone can reach this server, the likeliest first. */
  addresses: LanAddress[];
  diagnoses: SourceDiagnosis[];
  /** Totals since the server started. */
  counters: SourceCounters;
}
