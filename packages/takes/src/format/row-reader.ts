import { allocateFloats, type Frame, HAND_SIDES, LIFE_CHANNELS, MASK_PARTS } from "@mien/core";
import type { PerformanceEvent } from "@mien/events";
import { LAYOUT, type Layout } from "./layout.ts";
import { expect, TRACKING } from "./messages.ts";
import { readRareEvent } from "./rare-events.ts";
import type { Row, Table } from "./table.ts";

/** For each kind of row, where the take has each cell that this release knows. */
type Places = { [Kind in keyof typeof LAYOUT.rows]: Record<(typeof LAYOUT.rows)[Kind][number], number> };
type Arrange = (stored: Float32Array) => Float32Array;

const NO_TURN = [0, 0, 0, 1];

/** Reads the tables of one take by the names in its layout, and throws on one that does not follow the format. */
export class RowReader {
  readonly #places: Places;
  readonly #units: Arrange;
  readonly #joints: Arrange;
  readonly #fingers: Arrange;

  constructor(
    { rows, channels }: Layout,
    private readonly unpack: (bytes: Uint8Array, withArrays?: boolean) => Table,
  ) {
    const places = Object.entries(LAYOUT.rows).map(([kind, cells]) => [
      kind,
      Object.fromEntries(cells.map((cell) => [cell, rows[kind]?.indexOf(cell) ?? -1])),
    ]);
    this.#places = Object.fromEntries(places);
    this.#units = arrange(channels.units, LAYOUT.channels.units, [0]);
    this.#joints = arrange(channels.joints, LAYOUT.channels.joints, NO_TURN);
    this.#fingers = arrange(channels.fingers, LAYOUT.channels.fingers, NO_TURN);
  }

  frames(bytes: Uint8Array, origin: number): Frame[] {
    const table = this.unpack(bytes);
    return table.rows.map((row) => this.#frame(row, table, origin));
  }

  events(bytes: Uint8Array, origin: number): PerformanceEvent[] {
    const table = this.unpack(bytes);
    return table.rows.map((row) => this.#event(row, table, origin)).filter((event) => event !== null);
  }

  /** The events that are not captures, ticks or playback, which is much quicker. */
  rareEvents(bytes: Uint8Array, origin: number): PerformanceEvent[] {
    return this.unpack(bytes, false).rows.flatMap(
      (row) => readRareEvent(textIn(row[0]), numberIn(row[1]) - origin, row[2], row[3]) ?? [],
    );
  }

  #frame(row: Row, table: Table, origin: number): Frame {
    const place = this.#places.frame;
    const tracking = {
      face: TRACKING[numberIn(row[place.faceTracking] ?? 0)],
      body: TRACKING[numberIn(row[place.bodyTracking] ?? 0)],
    };
    expect(tracking.face !== undefined && tracking.body !== undefined);
    const position = arrayIn(table, row[place.position], 3);
    const joints = arrayIn(table, row[place.joints]);
    const left = arrayIn(table, row[place.leftHand]);
    const right = arrayIn(table, row[place.rightHand]);
    return {
      performer: textIn(row[place.performer]),
      t: numberIn(row[place.t]) - origin,
      tracking,
      face: this.#units(table.floats(row[place.units])),
      head: arrayIn(table, row[place.head], 4),
      headPosition: arrayIn(table, row[place.headPosition], 3),
      body: position && joints && { position, rotations: this.#joints(joints) },
      hands: (left || right) && { left: left && this.#fingers(left), right: right && this.#fingers(right) },
      extras: row[place.extras] == null ? null : table.extras(row[place.extras]),
      life: arrayIn(table, row[place.life], LIFE_CHANNELS.length) ?? undefined,
    };
  }

  /** Null for a kind that this release does not know. Every event's row starts with its type and time. */
  #event(row: Row, table: Table, origin: number): PerformanceEvent | null {
    const type = textIn(row[0]);
    const at = numberIn(row[1]) - origin;
    if (type === "tick") return { type, at };
    if (type === "playback") {
      const place = this.#places.playback;
      const live = (row[place.live] as unknown[]).flatMap((name) => MASK_PARTS.find((part) => part === name) ?? []);
      const frame = row[place.frame] == null ? null : this.#frame(row[place.frame] as Row, table, 0);
      return { type, at, performer: textIn(row[place.performer]), live, frame };
    }
    if (type !== "face" && type !== "body" && type !== "hand") return readRareEvent(type, at, row[2], row[3]);

    const shared = this.#places[type];
    const performer = textIn(row[shared.performer]);
    const source = textIn(row[shared.source]);
    const t = row[shared.t] == null ? null : numberIn(row[shared.t]);
    const tracked = row[shared.tracked] === true;
    if (type === "body") {
      const place = this.#places.body;
      const anchor = arrayIn(table, row[place.anchor], 7);
      const rotations = table.floats(row[place.rotations]);
      return { type, at, performer, source, frame: { t, tracked, anchor, rotations } };
    }
    if (type === "hand") {
      const place = this.#places.hand;
      const side = HAND_SIDES.find((known) => known === row[place.side]);
      const rotations = this.#fingers(table.floats(row[place.fingers]));
      return side ? { type, at, performer, source, frame: { t, tracked, side, rotations } } : null;
    }
    const place = this.#places.face;
    const units = this.#units(table.floats(row[place.units]));
    const head = arrayIn(table, row[place.head], 4);
    const headPosition = arrayIn(table, row[place.headPosition], 3);
    const frame = { t, tracked, units, head, headPosition };
    const extras = row[place.extras] == null ? null : table.extras(row[place.extras]);
    return { type, at, performer, source, frame: extras ? { ...frame, extras } : frame };
  }
}

/** Puts stored channels in the order of the known ones. One that was not stored is at `rest`. */
function arrange(stored: readonly string[] = [], known: readonly string[], rest: number[]): Arrange {
  const width = rest.length;
  const places = known.map((name) => stored.indexOf(name));
  const isSame = stored.length === known.length && places.every((place, channel) => place === channel);
  return (values) => {
    expect(values.length === width * stored.length);
    if (isSame) return values;
    const arranged = allocateFloats(width * known.length);
    for (const [channel, place] of places.entries()) {
      for (let i = 0; i < width; i++) arranged[width * channel + i] = place < 0 ? rest[i] : values[width * place + i];
    }
    return arranged;
  };
}

function arrayIn(table: Table, cell: unknown, length?: number): Float32Array | null {
  if (cell == null) return null;
  const values = table.floats(cell);
  expect(values.length === (length ?? values.length));
  return values;
}

function numberIn(cell: unknown): number {
  expect(Number.isFinite(cell));
  return cell as number;
}

function textIn(cell: unknown): string {
  expect(typeof cell === "string");
  return cell;
}
