import { faceToWeights, UserError } from "@mien/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readLiveLinkCsv } from "../index.ts";

const eye = (side) =>
  ["Blink", "LookDown", "LookIn", "LookOut", "LookUp", "Squint", "Wide"].map((n) => `Eye${n}${side}`);
const pairs = (...names) => names.flatMap((name) => [`${name}Left`, `${name}Right`]);
// biome-ignore format: the app's header, by region
const SHAPES = [
  ...eye("Left"), ...eye("Right"),
  "JawForward", "JawRight", "JawLeft", "JawOpen", "MouthClose", "MouthFunnel", "MouthPucker", "MouthRight", "MouthLeft",
  ...pairs("MouthSmile", "MouthFrown", "MouthDimple", "MouthStretch"),
  "MouthRollLower", "MouthRollUpper", "MouthShrugLower", "MouthShrugUpper",
  ...pairs("MouthPress", "MouthLowerDown", "MouthUpperUp", "BrowDown"), "BrowInnerUp", ...pairs("BrowOuterUp"),
  "CheekPuff", ...pairs("CheekSquint", "NoseSneer"), "TongueOut",
];
const ANGLES = ["Head", "LeftEye", "RightEye"].flatMap((part) => ["Yaw", "Pitch", "Roll"].map((axis) => part + axis));
const HEADER = ["Timecode", "BlendShapeCount", ...SHAPES, ...ANGLES];

const row = (timecode, values = {}) => [timecode, "61", ...HEADER.slice(2).map((n) => (values[n] ?? 0).toFixed(10))];
const csv = (rows, separator = ",", end = "\n") => rows.map((cells) => cells.join(separator) + end).join("");

const ROWS = [
  row("10:00:00:58.500", { EyeBlinkLeft: 0.5, MouthRight: 0.25, JawRight: 0.125, HeadYaw: -0.25 }),
  row("10:00:00:59.500", { JawOpen: 1.05 }),
  row("10:00:01:00.500", { JawOpen: 0.00005 }),
];
const CLEAN = csv([HEADER, ...ROWS]);

async function read(text, chunkSize = 1 << 16) {
  const bytes = Buffer.from(text);
  const input = {
    name: "face.csv",
    size: bytes.length,
    async *read() {
      for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
    },
  };
  const [faces, warnings] = [[], []];
  for await (const face of readLiveLinkCsv(input, (warning) => warnings.push(warning))) faces.push(face);
  return { faces, warnings, times: faces.map(({ t }) => Number((t - faces[0].t).toFixed(5))) };
}

describe("the app's CSV", () => {
  test("the columns headed JawRight and MouthRight are the performer's left", async () => {
    const { faces, warnings } = await read(CLEAN);
    expect(faceToWeights(faces[0].units)).toEqual({ eyeBlinkLeft: 0.5, mouthLeft: 0.25, jawLeft: 0.125 });
    expect(faces[0].head[1]).toBeCloseTo(Math.sin(-0.125), 6);
    expect(warnings).toEqual([]);
  });

  test("the header in raw ARKit names is read by position too", async () => {
    const swap = (name) => name.replace(/(Left|Right)$/, (side) => (side === "Left" ? "Right" : "Left"));
    const raw = SHAPES.map((name) => (/^(Jaw|Mouth)(Left|Right)/.test(name) ? name : swap(name)));
    const header = ["Timecode", "BlendShapeCount", ...raw.map((n) => n[0].toLowerCase() + n.slice(1)), ...ANGLES];
    expect(await read(csv([header, ...ROWS]))).toEqual(await read(CLEAN));
  });

  test("the digits after the point are thousandths of a frame", async () => {
    expect((await read(CLEAN)).faces[0].t).toBeCloseTo(36000 + 58.5 / 60, 9);
  });

  test("time runs on across midnight", async () => {
    const rows = ["23:59:59:58.000", "23:59:59:59.000", "00:00:00:00.000", "00:00:00:03.000"].map((time) => row(time));
    expect((await read(csv([HEADER, ...rows]))).times).toEqual([0, 0.01667, 0.03333, 0.08333]);
  });

  test.each([24, 25, 30])("timecode from outside at %d frames a second is noticed", async (rate) => {
    const rows = Array.from({ length: 100 }, (_, n) => row(`01:00:0${Math.floor(n / rate)}:${n % rate}.000`));
    const { times, warnings } = await read(csv([HEADER, ...rows]));
    expect(times.at(-1)).toBeCloseTo(99 / rate, 4);
    expect(warnings).toEqual([expect.stringContaining(`${rate} frames a second`)]);
  });

  test.each([1, 2, 5, 30])("a take of %d frames a second still counts to 60", async (fps) => {
    const timecode = (n) => `01:00:0${Math.floor(n / fps)}:${(n % fps) * (60 / fps)}.000`;
    const rows = Array.from({ length: 5 * fps + 1 }, (_, n) => row(timecode(n)));
    expect((await read(csv([HEADER, ...rows]))).times).toEqual(rows.map((_, n) => Number((n / fps).toFixed(5))));
  });

  test("a row with a count of 0 is a frame with no face", async () => {
    const padded = ["10:00:01:02.000", "0", ...Array(61).fill("")];
    const { faces } = await read(`${csv([HEADER, ROWS[0], ["10:00:01:01.000", "0"], padded])}10:00:01:03.000,0`);
    expect(faces.map(({ tracked }) => tracked)).toEqual([true, false, false, false]);
  });

  test("a last row that the app never finished is left out, with a warning", async () => {
    const { faces, warnings } = await read(CLEAN.slice(0, -100));
    expect(faces).toHaveLength(2);
    expect(warnings).toEqual([expect.stringMatching(/Line 4.*cut short/)]);
  });

  test("a repeated row is left out, with a warning", async () => {
    const { faces, warnings } = await read(csv([HEADER, ROWS[0], ...ROWS]));
    expect(faces).toHaveLength(3);
    expect(warnings).toEqual([expect.stringContaining("line 3")]);
  });
});

describe("a CSV that went through a spreadsheet or an editor", () => {
  const all = [HEADER, ...ROWS];
  const mapCells = (change) => all.map((cells) => cells.map(change));
  const withCommas = mapCells((cell) => cell.replace(".", ","));

  test.each([
    ["semicolons", csv(all, ";")],
    ["tabs", csv(all, "\t")],
    ["semicolons and decimal commas", csv(withCommas, ";")],
    ["quoted decimal commas", csv(withCommas.map((cells) => cells.map((cell) => `"${cell}"`)))],
    ["a BOM and CRLF", `\uFEFF${csv(all, ",", "\r\n")}`],
    ["returns alone", csv(all, ",", "\r")],
    ["no final line break", CLEAN.trimEnd()],
    ["capitals", CLEAN.toUpperCase()],
    ["headings in words", CLEAN.replace(/([a-z])([A-Z])/g, "$1 $2")],
    ["spaces after the commas", csv(all, ", ")],
    ["blank rows", csv([HEADER, [], ROWS[0], Array(63).fill(""), ROWS[1], ROWS[2], [" "]])],
    ["title rows", `sep=,\nScene 4, "the jaw,,\n\n${CLEAN}`],
    ["an index column and an empty one", csv(all.map((cells, n) => [n ? `${n}` : "", ...cells, ""]))],
    ["exponents", csv(mapCells((cell) => (/^[-\d.]+$/.test(cell) ? Number(cell).toExponential() : cell)))],
    ["the eyes' angles deleted", csv(all.map((cells) => cells.slice(0, -6)))],
  ])("reads the same with %s, in chunks of any size", async (_, text) => {
    expect(await read(text, 7)).toEqual(await read(CLEAN));
  });

  test.each([
    [CLEAN.replace("1.0500000000", "10.500.000.000"), /line 3: JawOpen is "10.500.000.000", not a number/],
    [CLEAN.replace("1.0500000000", "1050"), /line 3: JawOpen is "1050", far outside/],
    [CLEAN.replace("1.0500000000", ""), /line 3: JawOpen is empty/],
    [CLEAN.replace("1.0500000000", '"1.05'), /line 3: a quotation mark/],
    [CLEAN.replace("1.0500000000,", ""), /line 3: it has 62 cells/],
    [CLEAN.replace("1.0500000000", "1,05"), /line 3: it has 64 cells/],
    [CLEAN.replace("10:00:00:59.500", "0.41668"), /line 3: "0.41668" is not a timecode/],
    [CLEAN.replace("10:00:01:00", "09:00:01:00"), /line 4: the time jumps back/],
    [CLEAN.replace("10:00:01:00", "19:00:01:00"), /line 4: the time jumps ahead/],
    [CLEAN.replace("CheekPuff", "jaw_open"), /line 1: the column "jaw_open" appears twice/],
    [csv(ROWS), /no header row/],
    [Buffer.from(CLEAN, "utf16le"), /may be UTF-16/],
    ["x".repeat(1_100_000), /line 1 is over 1000000 characters/],
  ])("a fault is named with its line (%#)", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("the sides of the jaw and mouth", () => {
  const columns = (names, rename = (name) => name) =>
    csv([names.map(rename), ...ROWS.map((cells) => names.map((name) => cells[HEADER.indexOf(name)]))]);
  const unitsOf = async (text) => faceToWeights((await read(text)).faces[0].units);
  const sorted = HEADER.toSorted();
  const camelCase = (name) => name[0].toLowerCase() + name.slice(1);

  test("the app's columns read the same in any order and letter case", async () => {
    const clean = await read(CLEAN);
    const orders = fc.shuffledSubarray(HEADER, { minLength: HEADER.length });
    await fc.assert(
      fc.asyncProperty(orders, fc.constantFrom("toString", "toUpperCase", "toLowerCase"), async (names, casing) => {
        expect(await read(columns(names, (name) => name[casing]()))).toEqual(clean);
      }),
      { examples: [[sorted, "toString"]], numRuns: 30 },
    );
  });

  test.each([
    ["without its count", HEADER.toSpliced(1, 1)],
    ["cut down to the timecode and the shapes", ["Timecode", ...SHAPES]],
    [
      "cut down and moved",
      ["Timecode", "BlendShapeCount", "EyeBlinkRight", "EyeBlinkLeft", "JawRight", "MouthRight", ...ANGLES],
    ],
  ])("the app's file is still recognised %s", async (_, names) => {
    expect(await unitsOf(columns(names))).toEqual({ eyeBlinkLeft: 0.5, mouthLeft: 0.25, jawLeft: 0.125 });
  });

  test("a program that puts the app's four wrong names right is taken at its word", async () => {
    const swap = (name) =>
      name.replace(/^(Jaw|Mouth)(Left|Right)$/, (_, part, side) => part + (side === "Left" ? "Right" : "Left"));
    expect(await read(columns(HEADER, swap))).toEqual(await read(CLEAN));
  });

  test("a header with none of the app's own columns is taken at its word", async () => {
    const text = columns(["Timecode", ...SHAPES.toSorted()]);
    expect(await unitsOf(text)).toEqual({ eyeBlinkLeft: 0.5, mouthRight: 0.25, jawRight: 0.125 });
  });

  test.each([
    ["moved columns without the angles", columns(sorted.filter((name) => !ANGLES.includes(name)))],
    ["moved columns in the spelling of 2022", columns(sorted, camelCase)],
  ])("%s are refused, until they are headed as the hint says", async (_, text) => {
    await expect(read(text)).rejects.toThrow(/line 1: the header is only partly the app's/);
    const mended = text.replace(
      /\b(jaw|mouth)(left|right)\b/gi,
      (_, part, side) => `${part}_${side === "Left" ? "right" : "left"}`,
    );
    expect(await unitsOf(mended)).toEqual({ eyeBlinkLeft: 0.5, mouthLeft: 0.25, jawLeft: 0.125 });
  });
});

describe("another program's CSV", () => {
  test("is read by name", async () => {
    const { faces, times } = await read("mouthRight,time,eyeBlink_L\n0.5,7.0,1\n0,7.04,0\n");
    expect(faceToWeights(faces[0].units)).toEqual({ mouthRight: 0.5, eyeBlinkLeft: 1 });
    expect(times).toEqual([0, 0.04]);
  });

  test("may be in percent, degrees and milliseconds, and each is announced", async () => {
    const { faces, times, warnings } = await read("timestamp,jawOpen,HeadYaw\n1000,1,1\n1033,40,30\n1066,80,20\n");
    expect(faceToWeights(faces[0].units)).toEqual({ jawOpen: 0.01 });
    expect(faces[1].head[1]).toBeCloseTo(Math.sin(Math.PI / 12), 6);
    expect(times).toEqual([0, 0.033, 0.066]);
    expect(warnings.join()).toMatch(/milliseconds.*percentages.*degrees/);
  });

  test("is refused if its times could be seconds or frames", async () => {
    await expect(read("time,jawOpen\n0,0\n1,0\n2,0\n")).rejects.toThrow(/could be seconds or frames/);
  });

  test("with frame numbers alone is taken as 60 a second, and says so", async () => {
    const { times, warnings } = await read("frame,jawOpen\n10,0\n13,0\n");
    expect(times).toEqual([0, 0.05]);
    expect(warnings.join()).toMatch(/60 a second/);
  });
});

test("a damaged file gives finite frames in order of time, or an error in words", async () => {
  const junk = fc.oneof(fc.constantFrom(",", ";", '"', "\n", "\r", ":", "-", "e99", "0", "NaN", ""), fc.string());
  const edit = fc.tuple(fc.nat(CLEAN.length), fc.nat(40), junk);
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { maxLength: 5 }), async (edits) => {
      const text = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), CLEAN);
      const { faces } = await read(text).catch((error) => {
        expect(error).toBeInstanceOf(UserError);
        return { faces: [] };
      });
      faces.forEach(({ t, units, head }, n) => {
        expect([t, ...units, ...(head ?? [])].every(Number.isFinite)).toBe(true);
        expect(t).toBeGreaterThan(faces[n - 1]?.t ?? -Infinity);
      });
    }),
    { numRuns: 500, size: "max" },
  );
});
