import type { Problem } from "@mien/core";
import type { StageSettings, StageState } from "@mien/settings";

/** Changes whenever a client of one version would misread the stream of another. A new section does not. */
export const STREAM_VERSION = 1;

/** How often a server shows each viewer that it is still there. */
export const HEARTBEAT_SECONDS = 5;

export const STREAM_TIERS = ["live", "audience"] as const;
export type StreamTier = (typeof STREAM_TIERS)[number];

interface StageAvatar {
  /** Relative to the stream's URL, and named by content, so it can be cached for good. Fetch it with the stream's token. */
  url: string;
  /** The contents of the avatar's mapping file, if it has one. */
  mapping: unknown;
}

/** What a viewer needs besides frames. Its picture and props are addresses like an avatar's. */
export interface StageDescription extends StageState, Pick<StageSettings, "delay"> {
  performers: { name: string; avatar: StageAvatar }[];
}

/** The first message on every connection, sent again whenever the stage changes. */
export interface StageMessage extends StageDescription {
  type: "stage";
  version: number;
}

/** A page cannot see WebSocket pings, so this travels with each. */
export interface HeartbeatMessage {
  type: "heartbeat";
}

/** Says why the connection is about to close. */
export interface StreamErrorMessage extends Problem {
  type: "error";
}

export type StreamTextMessage = StageMessage | HeartbeatMessage | StreamErrorMessage;

/** The performers who were on one stage and are not on the next. */
export function departedPerformers(before: StageDescription | null, after: StageDescription): string[] {
  const staying = new Set(after.performers.map(({ name }) => name));
  return (before?.performers ?? []).map(({ name }) => name).filter((name) => !staying.has(name));
}

/** The error that a viewer gets last when the view token is rotated. */
export const TOKEN_REVOKED: Problem = {
  code: "TOKEN_REVOKED",
  message: "The view token has been replaced, so this link shows nothing any more.",
  hint: "Use the new viewer link.",
};
