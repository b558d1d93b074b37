import { UserError } from "@mien/core";
import fc from "fast-check";
import { expect } from "vitest";

const NUMBER = /-?\d+(?:\.\d+)?/g;
const ODD_NUMBERS = ["", "-1", "0", "0.5", "7", "1000", "1e39", "-1e999", "NaN", "x", "4294967296", "1,1"];
const ODD_VALUES = [
  -1,
  0,
  1,
  7,
  1e9,
  1e39,
  0.5,
  null,
  true,
  "",
  "__proto__",
  [],
  {},
  [0, 0, 0],
  [0, 0, 0, 0],
  undefined,
];

/** These bytes with a few of them changed, and at times cut short. */
export function damagedBytes(whole) {
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 3 });
  return fc.tuple(changes, fc.option(fc.nat(whole.length), { freq: 2 })).map(([changed, length]) => {
    const bytes = Buffer.from(whole);
    for (const [at, value] of changed) bytes[at] = value;
    return bytes.subarray(0, length ?? undefined);
  });
}

/** This text with odd numbers, with a line lost or doubled, or with damaged bytes. */
export function damagedText(whole) {
  const numbers = fc.array(fc.tuple(fc.nat(whole.match(NUMBER).length - 1), fc.constantFrom(...ODD_NUMBERS)), {
    maxLength: 3,
  });
  const lines = whole.split("\n");
  return fc.oneof(
    numbers.map((changes) => {
      const [odd, places] = [new Map(changes), { next: 0 }];
      return whole.replace(NUMBER, (number) => odd.get(places.next++) ?? number);
    }),
    fc
      .tuple(fc.nat(lines.length - 1), fc.constantFrom(0, 2))
      .map(([at, copies]) => lines.toSpliced(at, 1, ...Array(copies).fill(lines[at])).join("\n")),
    damagedBytes(Buffer.from(whole)),
  );
}

/** This JSON with one value, at any depth, replaced by an odd one. */
export function damagedJson(whole) {
  const paths = (value) =>
    Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, inner]) => [
      [key],
      ...paths(inner).map((path) => [key, ...path]),
    ]);
  return fc.tuple(fc.constantFrom(...paths(whole)), fc.constantFrom(...ODD_VALUES)).map(([path, odd]) => {
    const copy = structuredClone(whole);
    path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = odd;
    return copy;
  });
}

/** `read` must throw a user's error or pass its own checks, and the run must see both. */
export async function expectReadOrRefused(damaged, read, numRuns = 100) {
  const outcomes = new Set();
  const attempt = async (input) => {
    try {
      await read(input);
      outcomes.add("read");
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      outcomes.add("refused");
    }
  };
  await fc.assert(fc.asyncProperty(damaged, attempt), { numRuns });
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
}
