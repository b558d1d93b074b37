import { inflateSync } from "node:zlib";
import { UserError } from "@mien/core";
import { invalidFbx } from "./errors.ts";

/** The loader holds each as eight bytes. */
const MAX_NUMBERS = 64_000_000;
/** The loader adds a key for each half turn from one key to the next, so one wild angle would end the process. */
const MAX_HALF_TURNS = 1_000_000;

const MAGIC = "Kaydara FBX Binary  \0";
const VERSION_AT = 23;
/** From this version on, a node's three lengths have 64 bits. */
const WIDE_VERSION = 7500;
const VALUE_BYTES: Record<string, number> = { C: 1, Y: 2, F: 4, I: 4, D: 8, L: 8 };
const ELEMENT_BYTES: Record<string, number> = { b: 1, c: 1, f: 4, i: 4, d: 8, l: 8 };

interface FbxArray {
  /** Of the node that holds it. */
  name: string;
  type: string;
  count: number;
  size: number;
  stored: Buffer;
  isPacked: boolean;
}

/** Refuses an FBX whose arrays would cost the loader, which trusts them, too much memory or time. */
export function checkArrays(bytes: Uint8Array, subject: string): void {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const isBinary = file.toString("latin1", 0, MAGIC.length) === MAGIC;
  let halfTurns = 0;
  for (const curve of isBinary ? binaryCurves(file, subject) : textCurves(file)) {
    let before = Number.NaN;
    for (const value of curve) {
      if (Number.isNaN(value)) continue;
      halfTurns += Math.floor(Math.abs(value - before) / 180) || 0;
      before = value;
    }
    if (halfTurns > MAX_HALF_TURNS) throw invalidFbx(subject, "has keys that jump far out of range");
  }
}

function* textCurves(file: Buffer): Generator<Iterable<number>> {
  for (const [, list] of file.toString("latin1").matchAll(/KeyValueFloat:([^}]*)/g)) {
    yield numbersIn(list.slice(list.indexOf("a:") + 2));
  }
}

function* numbersIn(list: string): Generator<number> {
  for (const [number] of list.matchAll(/[^,]+/g)) yield Number.parseFloat(number);
}

/** Checks every array's length on the way. */
function* binaryCurves(file: Buffer, subject: string): Generator<Iterable<number>> {
  let numbers = 0;
  for (const { count } of arraysOf(file)) numbers += count;
  if (numbers > MAX_NUMBERS) {
    throw new UserError("FBX_TOO_LARGE", `${subject} claims to hold more than ${MAX_NUMBERS / 1e6} million numbers.`, {
      hint: "Export a shorter part, or leave out the meshes. If it is a small file, it is damaged: export it again.",
    });
  }
  for (const { name, type, size, stored, isPacked } of arraysOf(file)) {
    const content = isPacked ? inflate(stored, size) : stored;
    if (content?.length !== size) {
      throw invalidFbx(subject, "is cut short or damaged: an array does not unpack to the size that it claims");
    }
    if (name !== "KeyValueFloat") continue;
    if (type !== "f" && type !== "d") throw invalidFbx(subject, "has keys that are missing or not numbers");
    yield new (type === "f" ? Float32Array : Float64Array)(new Uint8Array(content).buffer);
  }
}

function inflate(packed: Buffer, size: number): Buffer | null {
  try {
    return inflateSync(packed, { maxOutputLength: size + 1 });
  } catch {
    return null;
  }
}

/** A node's children follow its properties, so one pass meets them all. It ends at the footer, or at a fault that stops the loader too. */
function* arraysOf(file: Buffer): Generator<FbxArray> {
  let at = VERSION_AT;
  const take = (length: number): number => {
    at += length;
    return at > file.length ? 0 : file.readUIntLE(at - length, length);
  };
  const isWide = take(4) >= WIDE_VERSION;
  const takeLength = (): number => take(4) + (isWide ? take(4) * 2 ** 32 : 0);
  while (at < file.length) {
    const [end, properties, _propertyBytes, nameBytes] = [takeLength(), takeLength(), takeLength(), take(1)];
    const name = file.toString("latin1", at, at + nameBytes);
    at += nameBytes;
    for (let left = end === 0 ? 0 : properties; left > 0; left--) {
      const type = String.fromCharCode(take(1));
      if (type in ELEMENT_BYTES) {
        const [count, isPacked, packedBytes] = [take(4), take(4) !== 0, take(4)];
        const size = count * ELEMENT_BYTES[type];
        const length = isPacked ? packedBytes : size;
        yield { name, type, count, size, stored: file.subarray(at, at + length), isPacked };
        at += length;
      } else {
        const length = type === "S" || type === "R" ? take(4) : VALUE_BYTES[type];
        if (length === undefined) return;
        at += length;
      }
    }
  }
}
