import { FACE_UNITS, faceUnitToShapeKey, parseExpression, serializeExpression, shapeKeyToFaceUnit } from "@mien/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const read = (document) => parseExpression(JSON.stringify(document));
const grin = { format_version: 1, name: "grin", face_units: { jawOpen: 0.25 } };

describe("reading an expression", () => {
  test("keeps every key", () => {
    const full = {
      ...grin,
      description: "Wide.",
      tags: ["happy"],
      author: "a",
      copyright: "c",
      license: "CC0",
      homepage: "h",
    };
    expect(read(full)).toEqual({ expression: full, warnings: [] });
  });

  test("defaults optional keys and ignores unknown ones without a word", () => {
    expect(read({ ...grin, thumbnail: "x" })).toEqual({
      expression: { ...grin, description: "", tags: [], author: "", copyright: "", license: "", homepage: "" },
      warnings: [],
    });
  });

  test("defaults missing required keys with a warning each", () => {
    const { expression, warnings } = read({});
    expect(expression).toMatchObject({ format_version: 1, name: "", face_units: {} });
    for (const key of ["format_version", "name", "face_units"]) expect(warnings.join()).toContain(`${key} is missing`);
  });

  test("skips an unknown unit, and says how a misspelt one is written", () => {
    const { expression, warnings } = read({
      ...grin,
      face_units: { earWiggle: 1, eyeBlink_L: 1, jawOpen: 1, constructor: 1 },
    });
    expect(expression.face_units).toEqual({ jawOpen: 1 });
    expect(warnings).toEqual([
      expect.stringContaining("earWiggle"),
      expect.stringContaining('"eyeBlinkLeft"'),
      expect.stringContaining("constructor"),
    ]);
  });

  test("loads a newer version with a warning", () => {
    const { expression, warnings } = read({ ...grin, format_version: 2 });
    expect(expression.face_units).toEqual({ jawOpen: 0.25 });
    expect(warnings).toEqual([expect.stringContaining("newer")]);
  });

  test("clamps a weight out of range with a warning, and skips one that is no number", () => {
    const { expression, warnings } = read({
      ...grin,
      face_units: { jawOpen: 1.5, jawLeft: -1, jawRight: "0,5", cheekPuff: "0.5" },
    });
    expect(expression.face_units).toEqual({ jawOpen: 1, cheekPuff: 0.5 });
    expect(warnings).toEqual([
      expect.stringContaining("1.5"),
      expect.stringContaining("-1"),
      expect.stringContaining("jawRight"),
    ]);
  });

  test.each(["{", "[]", "null", '{"face_units":[1]}'])("refuses %s and names the file", (text) => {
    expect(() => parseExpression(text, "grin.json")).toThrow(
      expect.objectContaining({ code: "EXPRESSION_INVALID", message: expect.stringMatching(/^grin\.json /) }),
    );
  });

  test("yields weights from 0 to 1 or a clear error, whatever the values", () => {
    const units = fc.dictionary(fc.oneof(fc.constantFrom(...FACE_UNITS), fc.string()), fc.jsonValue());
    const any = fc.jsonValue();
    fc.assert(
      fc.property(
        fc.record({ format_version: any, name: any, tags: any, author: any, face_units: fc.oneof(units, any) }),
        (document) => {
          let expression;
          try {
            ({ expression } = read(document));
          } catch (error) {
            return error.code === "EXPRESSION_INVALID";
          }
          const texts = [expression.name, expression.author, ...expression.tags];
          return (
            texts.every((text) => typeof text === "string") &&
            Object.values(expression.face_units).every((weight) => weight > 0 && weight <= 1)
          );
        },
      ),
      { numRuns: 500 },
    );
  });
});

describe("writing an expression", () => {
  test("gives all nine keys sorted and indented by four, with four decimals and no zeros, also after rounding", () => {
    const text = serializeExpression({
      name: "déjà",
      face_units: { mouthLeft: 0.123456, jawLeft: 0, cheekPuff: 0.00004, jawOpen: 0.5 },
    });
    expect(text).toBe(`{
    "author": "",
    "copyright": "",
    "description": "",
    "face_units": {
        "jawOpen": 0.5,
        "mouthLeft": 0.1235
    },
    "format_version": 1,
    "homepage": "",
    "license": "",
    "name": "d\\u00e9j\\u00e0",
    "tags": []
}
`);
  });

  test("refuses one that is empty after rounding", () => {
    expect(() => serializeExpression({ name: "none", face_units: { jawOpen: 0.00004 } })).toThrow(
      expect.objectContaining({ code: "EXPRESSION_EMPTY" }),
    );
  });

  test("is stable across saves", () => {
    const units = fc.dictionary(fc.constantFrom(...FACE_UNITS), fc.double({ min: 0.001, max: 1, noNaN: true }), {
      minKeys: 1,
    });
    fc.assert(
      fc.property(units, fc.string({ unit: "grapheme" }), (face_units, name) => {
        const text = serializeExpression({ name, face_units });
        expect(parseExpression(text).expression.name).toBe(name);
        expect(serializeExpression(parseExpression(text).expression)).toBe(text);
      }),
    );
  });
});

test("shape key names gain and lose the !ex- prefix", () => {
  expect(faceUnitToShapeKey("browDownLeft")).toBe("!ex-browDownLeft");
  expect(shapeKeyToFaceUnit("!ex-browDownLeft")).toBe("browDownLeft");
  expect(shapeKeyToFaceUnit("$md-height")).toBeNull();
});
