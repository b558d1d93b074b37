import { inflateSync } from "node:zlib";
import { UserError } from "@mien/core";
import { invalidFbx } from "./errors.ts";

/** An FBX is a tree of these, whether it is binary or text. */
export interface FbxNode {
  name: string;
  /** Where its name is in the file. */
  at: number;
  values: (string | number | bigint)[];
  children: FbxNode[];
  /** Unpacks its array, if it has one. */
  numbers?(): ArrayLike<number>;
}

/** With `end` as the place in the file where its last node ends. */
export type FbxTree = FbxNode & { end: number };

const LIMITS = { nodes: 1e6, values: 4e6, numbers: 64e6 };
const MAX_DEPTH = 32;
const MAGIC = "Kaydara FBX Binary  \0";
const OLDEST_VERSION = 7000;

interface Source {
  file: Buffer;
  count(kind: keyof typeof LIMITS, amount?: number): void;
  damaged(fault: string): UserError;
}

/** Parses an FBX of version 7, within limits on what it may hold. Arrays are unpacked only when they are asked for. */
export function parseFbx(bytes: Uint8Array, subject: string): FbxTree {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = file.toString("latin1", 0, 1 << 16);
  const isBinary = start.startsWith(MAGIC) && start.length >= BINARY_START;
  const version = isBinary ? file.readUInt32LE(BINARY_START - 4) : Number(/FBXVersion: *(\d+)/.exec(start)?.[1]);
  if (!version) throw invalidFbx(subject, "is not an FBX file");
  if (version < OLDEST_VERSION) throw invalidFbx(subject, `is FBX version ${version / 1000}, which is too old to read`);

  const left = { ...LIMITS };
  const source: Source = {
    file,
    damaged: (fault) => invalidFbx(subject, `is cut short or damaged: ${fault}`),
    count(kind, amount = 1) {
      left[kind] -= amount;
      if (left[kind] >= 0) return;
      throw new UserError("FBX_TOO_LARGE", `${subject} holds more than ${LIMITS[kind] / 1e6} million ${kind}.`, {
        hint: "Export a shorter part, or leave out the meshes. If it is a small file, it is damaged: export it again.",
      });
    },
  };
  const tree = isBinary ? parseBinary(source, version) : parseText(source);
  if (!childOf(tree, "Objects")) throw source.damaged("it has no objects");
  return tree;
}

export const childOf = (node: FbxNode | undefined, name: string): FbxNode | undefined =>
  node?.children.find((child) => child.name === name);

/** The numbers of one of an object's properties. */
export function propertyOf(node: FbxNode | undefined, name: string): number[] | undefined {
  const property = childOf(node, "Properties70")?.children.find(({ values }) => values[0] === name);
  return property?.values.slice(4).map(Number);
}

export const isZUp = (tree: FbxNode): boolean => propertyOf(childOf(tree, "GlobalSettings"), "UpAxis")?.[0] === 2;

const BINARY_START = 27;
/** From this version on, a node's three lengths have 64 bits. */
const WIDE_VERSION = 7500;
const ARRAYS = new Map(
  Object.entries({ b: Uint8Array, c: Uint8Array, i: Int32Array, l: BigInt64Array, f: Float32Array, d: Float64Array }),
);

/** A node is where it ends, how many values and bytes of them it has, its name, its values and then its children. */
function parseBinary({ file, count, damaged }: Source, version: number): FbxTree {
  let at = BINARY_START;
  /** Gives where the bytes start. */
  function skip(length: number): number {
    at += length;
    if (at > file.length) throw damaged("it ends inside a node");
    return at - length;
  }
  const word = (): number => file.readUInt32LE(skip(4));
  const length = (): number => word() + (version >= WIDE_VERSION ? word() * 2 ** 32 : 0);

  function readValue(node: FbxNode): unknown {
    const type = String.fromCharCode(file[skip(1)]);
    if (type === "C") return node.values.push(file[skip(1)]);
    if (type === "Y") return node.values.push(file.readInt16LE(skip(2)));
    if (type === "I") return node.values.push(file.readInt32LE(skip(4)));
    if (type === "L") return node.values.push(file.readBigInt64LE(skip(8)));
    if (type === "F") return node.values.push(file.readFloatLE(skip(4)));
    if (type === "D") return node.values.push(file.readDoubleLE(skip(8)));
    if (type === "S" || type === "R") {
      const start = skip(word());
      // A name is followed by a zero and its class.
      const text = type === "S" ? file.toString("utf8", start, Math.min(at, start + LONGEST_TEXT)) : "";
      return node.values.push(text.split("\0", 1)[0]);
    }
    const Numbers = ARRAYS.get(type);
    if (!Numbers) throw damaged("a value is of no known type");
    const [claimed, isPacked, packedBytes] = [word(), word() !== 0, word()];
    count("numbers", claimed);
    if (node.numbers) throw damaged("a node has two arrays");
    const size = claimed * Numbers.BYTES_PER_ELEMENT;
    const start = skip(isPacked ? packedBytes : size);
    const end = at;
    node.numbers = () => {
      const content = isPacked ? inflate(file.subarray(start, end), size) : file.subarray(start, end);
      if (content?.length !== size) throw damaged("an array does not unpack to the size that it claims");
      const numbers = new Numbers(new Uint8Array(content).buffer);
      return numbers instanceof BigInt64Array ? toDoubles(numbers) : numbers;
    };
  }

  /** Reads nodes up to `end`, or to the empty one that closes a list. */
  function readNodes(end: number, depth: number): FbxNode[] {
    if (depth > MAX_DEPTH) throw damaged("its nodes are nested too deeply");
    const nodes: FbxNode[] = [];
    while (at < end) {
      const [nodeEnd, values, _valueBytes, nameBytes] = [length(), length(), length(), file[skip(1)]];
      if (nodeEnd === 0) break;
      count("nodes");
      count("values", values);
      const start = skip(nameBytes);
      const node: FbxNode = { name: file.toString("latin1", start, at), at: start, values: [], children: [] };
      for (let value = 0; value < values; value++) readValue(node);
      if (at < nodeEnd) node.children = readNodes(nodeEnd, depth + 1);
      if (at !== nodeEnd) throw damaged("a node does not end where it claims to");
      nodes.push(node);
    }
    return nodes;
  }
  return { name: "", at: 0, values: [], children: readNodes(file.length, 0), end: at };
}

function inflate(packed: Buffer, size: number): Buffer | null {
  try {
    return inflateSync(packed, { maxOutputLength: size + 1 });
  } catch {
    return null;
  }
}

/** By halves, as making a bigint of each would take most of the time of reading a motion. */
function toDoubles({ buffer, length }: BigInt64Array): Float64Array {
  const [halves, doubles] = [new Int32Array(buffer), new Float64Array(length)];
  for (let i = 0; i < length; i++) doubles[i] = (halves[2 * i] >>> 0) + halves[2 * i + 1] * 2 ** 32;
  return doubles;
}

/** More of a line or a string than this is embedded data. */
const LONGEST_TEXT = 1024;
/** Of a number as text, with its comma and a line break. */
const LONGEST_NUMBER = 32;

/** A node is a line, `Name: values`, and one that ends with a brace has children or an array. */
function parseText({ file, count, damaged }: Source): FbxTree {
  const tree: FbxTree = { name: "", at: 0, values: [], children: [], end: 0 };
  const open: FbxNode[] = [tree];
  const find = (mark: string, from: number): number => file.indexOf(mark.charCodeAt(0), from) + 1 || file.length;
  const lineEnd = file.includes("\n") ? "\n" : "\r";
  for (let at = 0, next = 0; at < file.length; at = next) {
    count("values");
    next = find(lineEnd, at);
    const line = file.toString("utf8", at, Math.min(next, at + LONGEST_TEXT)).trimEnd();
    const [, indent, name, rest] = /^([\t ]*)(\w+):(.*)/.exec(line) ?? [];
    if (line.trimStart() === "}" && open.length > 1) {
      open.pop();
      tree.end = next;
    }
    if (name === undefined) continue;
    count("nodes");
    const node: FbxNode = { name, at: at + indent.length, values: [], children: [] };
    open[open.length - 1].children.push(node);
    const claimed = Number(/^ *\*(\d+) *\{/.exec(rest)?.[1]);
    if (claimed >= 0) {
      count("numbers", claimed);
      const [start, end] = [next, find("}", next)];
      node.numbers = () => {
        const fits = end - start < LONGEST_TEXT + LONGEST_NUMBER * claimed;
        const numbers = fits && parseNumbers(file.toString("latin1", start, end - 1), claimed);
        if (!numbers) throw damaged("an array is not of the size that it claims");
        return numbers;
      };
      next = end;
      continue;
    }
    for (const [word, text] of rest.matchAll(/"([^"]*)"|[^\s,{]+/g)) {
      count("values");
      node.values.push(text?.replace(/^\w+::/, "") ?? word);
    }
    if (rest.endsWith("{") && open.push(node) > MAX_DEPTH) throw damaged("its nodes are nested too deeply");
  }
  if (open.length > 1) throw damaged("it ends inside a node");
  return tree;
}

/** Reads `a: 1,2,3`. Null if they are not `count`. */
function parseNumbers(list: string, count: number): Float64Array | null {
  const numbers = new Float64Array(count);
  let found = 0;
  for (const [word] of list.slice(list.indexOf(":") + 1).matchAll(/[^\s,]+/g)) numbers[found++] = Number(word);
  return found === count ? numbers : null;
}
