import { Packr } from "msgpackr";

/** Plain MessagePack, without msgpackr's own extensions. */
export const packr = new Packr({ useRecords: false, variableMapSize: true });

export type Row = unknown[];

/** Rows of MessagePack, with their float arrays kept apart in one run, which reads back with a single copy. */
export function packTable<T>(items: readonly T[], toRow: (item: T, put: PutFloats) => Row): Uint8Array {
  const arrays: Float32Array[] = [];
  let length = 0;
  const put: PutFloats = (values) => {
    if (!values) return null;
    arrays.push(values);
    length += values.length;
    return values.length;
  };
  const rows = items.map((item) => toRow(item, put));

  const floats = new Float32Array(length);
  let offset = 0;
  for (const values of arrays) {
    floats.set(values, offset);
    offset += values.length;
  }
  // The copy lets go of the large buffer that msgpackr packs into.
  return Buffer.from(packr.pack([rows, new Uint8Array(floats.buffer)]));
}

/** Stores an array, and gives the cell that stands for it: its length. */
export type PutFloats = (values: Float32Array | null | undefined) => number | null;

/** Gives the array that a cell stands for, which must have `length` values if that is given. */
export type TakeFloats = (cell: unknown, length?: number) => Float32Array;

/** Throws if the table is not what `packTable` writes. `fromRow` gives null for a row of a kind it does not know. */
export function unpackTable<T>(bytes: Uint8Array, fromRow: (row: Row, take: TakeFloats) => T | null): T[] {
  const [rows, floatBytes] = packr.unpack(bytes);
  expect(Array.isArray(rows) && floatBytes instanceof Uint8Array);
  const floats = new Float32Array(new Uint8Array(floatBytes).buffer);
  let sum = 0;
  for (let i = 0; i < floats.length; i++) sum += floats[i];
  expect(Number.isFinite(sum));

  let offset = 0;
  const take: TakeFloats = (cell, length = cell as number) => {
    expect(cell === length && Number.isInteger(length) && length >= 0 && offset + length <= floats.length);
    offset += length;
    return floats.subarray(offset - length, offset);
  };
  const items: T[] = [];
  for (const row of rows) {
    const item = fromRow(row, take);
    if (item !== null) items.push(item);
  }
  return items;
}

export function expect(holds: boolean): asserts holds {
  if (!holds) throw new Error("The block does not follow the take format.");
}

export function numberIn(cell: unknown): number {
  expect(Number.isFinite(cell));
  return cell as number;
}

export function textIn(cell: unknown): string {
  expect(typeof cell === "string");
  return cell;
}
