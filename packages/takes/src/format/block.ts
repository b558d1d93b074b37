import { type Marker, VOICE_RATE } from "@mien/api";
import type { Frame } from "@mien/core";
import type { PerformanceEvent } from "@mien/events";
import { TRACKING } from "./messages.ts";
import { type Row, TableWriter } from "./table.ts";

/** How long after its own time a frame or a piece of voice may still arrive, at most. */
export const LATE_SECONDS = 10;

/** A run of the log, and the frames that came of it. */
export interface Batch {
  events: readonly PerformanceEvent[];
  frames: readonly Frame[];
}

/** Mono 16-bit little-endian samples at `VOICE_RATE`, of which the first sounded at `t`. */
export interface VoicePiece {
  t: number;
  samples: Uint8Array;
  /** In a recording: the latest that it can have sounded, going by its arrival, and whether it began a connection. */
  at?: number;
  isFirst?: boolean;
}

export function secondsOf(samples: Uint8Array): number {
  return samples.length / 2 / VOICE_RATE;
}

/** `late`: the frames and voice of the live show may be out of step. `silent`: they are not, but a sender stopped. */
export type LinkFault = "late" | "silent";

/** What happened in a moment, packed. Its times are on the clock that it was recorded on. */
export interface Block {
  /** When it was cut: no event in it, or frame, is later. */
  end: number;
  events: Uint8Array;
  frames: Uint8Array;
  voice: VoicePiece[];
  markers: Marker[];
  link?: LinkFault;
  frameCount: number;
  performers: string[];
  /** The earliest and latest of its frames' times; infinite without frames. */
  firstFrame: number;
  lastFrame: number;
}

export function packBlock(end: number, { events, frames }: Batch, voice: VoicePiece[] = [], exact = false): Block {
  const table = new TableWriter(exact);
  const performers = new Set<string>();
  let firstFrame = Infinity;
  let lastFrame = -Infinity;
  for (const { performer, t } of frames) {
    performers.add(performer);
    firstFrame = Math.min(firstFrame, t);
    lastFrame = Math.max(lastFrame, t);
  }
  return {
    end: Math.max(end, lastFrame),
    events: packEvents(events, exact),
    frames: table.pack(frames.map((frame) => frameRow(frame, table))),
    voice,
    markers: [],
    frameCount: frames.length,
    performers: [...performers],
    firstFrame,
    lastFrame,
  };
}

export function packEvents(events: readonly PerformanceEvent[], exact = false): Uint8Array {
  const table = new TableWriter(exact);
  return table.pack(events.map((event) => eventRow(event, table)));
}

/** The cells of every row are in the order that `LAYOUT` declares. */
function frameRow(frame: Frame, table: TableWriter): Row {
  const { performer, tracking, body, hands } = frame;
  return [
    performer,
    frame.t,
    TRACKING.indexOf(tracking.face),
    TRACKING.indexOf(tracking.body),
    table.put(performer, "units", "fixed", frame.face),
    table.put(performer, "head", "rotations", frame.head),
    table.put(performer, "headPosition", "fixed", frame.headPosition),
    table.put(performer, "position", "fixed", body?.position),
    table.put(performer, "joints", "rotations", body?.rotations),
    table.put(performer, "leftHand", "rotations", hands?.left),
    table.put(performer, "rightHand", "rotations", hands?.right),
    table.putExtras(performer, "extras", frame.extras),
    table.put(performer, "life", "fixed", frame.life),
  ];
}

/** Events that come with every frame are rows of cells. The rest carry their fields as JSON. */
function eventRow(event: PerformanceEvent, table: TableWriter): Row {
  if (event.type === "tick") return [event.type, event.at];
  if (event.type === "stage") return [event.type, event.at, null, JSON.stringify({ state: event.state })];
  if (event.type === "playback") {
    return [event.type, event.at, event.performer, event.live, event.frame && frameRow(event.frame, table)];
  }
  if (event.type !== "face" && event.type !== "body" && event.type !== "hand") {
    const { type, at, performer, ...fields } = event;
    return [type, at, performer, JSON.stringify(fields)];
  }

  const { type, source, frame } = event;
  const row: Row = [type, event.at, event.performer, source, frame.t, frame.tracked];
  if (type === "face") {
    row.push(
      table.put(source, "face units", "fixed", frame.units),
      table.put(source, "face head", "rotations", frame.head),
      table.put(source, "face headPosition", "fixed", frame.headPosition),
      table.putExtras(source, "face extras", frame.extras),
    );
  } else if (type === "body") {
    // An anchor is in its source's own units, for which no one step would do.
    row.push(
      table.put(source, "anchor", "exact", frame.anchor),
      table.put(source, "rotations", "rotations", frame.rotations),
    );
  } else row.push(frame.side, table.put(source, frame.side, "rotations", frame.rotations));
  return row;
}
