import { deflateRawSync, inflateRawSync } from "node:zlib";
import { collectExtras, type Extras, isExtraName } from "@mien/core";
import { expect, packr } from "./messages.ts";
import { type Coding, decodeTracks, encodeTracks, type Track } from "./tracks.ts";

/**
 * A table may hold this many bytes, and as many values, beyond its own stored length. So a small file cannot claim much
 * memory, and the writer pads the rare table that would be over.
 */
const ALLOWANCE = 2 ** 20;
/** A row becomes objects that are far larger than its bytes. */
const ROW_COST = 32;

export type Row = unknown[];

/** Rows, and the means to get what their cells stand for. */
export interface Table {
  rows: Row[];
  floats(cell: unknown): Float32Array;
  extras(cell: unknown): Extras | null;
}

/** Sorts the arrays of a table's rows into tracks, in which each differs little from the one before. */
export class TableWriter {
  readonly #tracks: Track[] = [];
  readonly #places = new Map<string, Map<string, number>>();

  constructor(private readonly exact: boolean) {}

  /** Stores an array of one performer or source, and gives the cell that stands for it: its track's place. */
  put(owner: string, part: string, coding: Coding, values: Float32Array | null | undefined): number | null {
    if (!values) return null;
    let places = this.#places.get(owner);
    if (!places) {
      places = new Map();
      this.#places.set(owner, places);
    }
    let place = places.get(part);
    if (place === undefined || this.#tracks[place].arrays[0].length !== values.length) {
      place = this.#tracks.push({ coding: this.exact ? "exact" : coding, arrays: [], names: null }) - 1;
      places.set(part, place);
    }
    this.#tracks[place].arrays.push(values);
    return place;
  }

  /** Each set of names has a track of its own. */
  putExtras(owner: string, part: string, extras: Extras | null | undefined): number | null {
    if (!extras) return null;
    const names = Object.keys(extras);
    const place = this.put(owner, `${part}\n${names.join("\n")}`, "fixed", new Float32Array(Object.values(extras)));
    if (place !== null) this.#tracks[place].names = names;
    return place;
  }

  pack(rows: Row[]): Uint8Array {
    const { heads, bytes, valueCount } = encodeTracks(this.#tracks);
    const content = packr.pack([rows, heads, bytes]);
    const deflated = deflateRawSync(content, { level: 1 });
    const claimed = Math.max(content.length, valueCount, ROW_COST * rows.length);
    // The copy also lets go of the larger buffer that zlib writes into.
    const table = Buffer.alloc(Math.max(deflated.length, claimed - ALLOWANCE));
    table.set(deflated);
    return table;
  }
}

/** Throws if the bytes are not what `TableWriter` makes. */
export function unpackTable(stored: Uint8Array, withArrays = true): Table {
  const allowed = ALLOWANCE + stored.length;
  const [rows, heads, bytes] = packr.unpack(inflateRawSync(stored, { maxOutputLength: allowed }));
  expect(Array.isArray(rows) && ROW_COST * rows.length <= allowed);
  const tracks = withArrays ? decodeTracks(heads, bytes, allowed) : [];
  for (const { names } of tracks) expect(names?.every(isExtraName) ?? true);

  const floats = (cell: unknown): Float32Array => {
    const track = tracks[cell as number];
    expect(track.used++ < track.count);
    return track.values.subarray((track.used - 1) * track.size, track.used * track.size);
  };
  const extras = (cell: unknown): Extras | null => {
    const [weights, { names }] = [floats(cell), tracks[cell as number]];
    expect(names?.length === weights.length);
    return collectExtras(names.map((name, channel) => [name, weights[channel]]));
  };
  return { rows, floats, extras };
}
