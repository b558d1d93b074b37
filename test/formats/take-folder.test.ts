import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "@mien/core";
import { convert } from "@mien/formats";
import fc from "fast-check";
import { zipSync } from "three/addons/libs/fflate.module.js";
import { describe, expect, test } from "vitest";
import { convertTo, fileWith, framesOf, newPath } from "./files.ts";

const capture = (jaw) => `Timecode,JawOpen\n01:00:00:00.000,${jaw}\n01:00:00:01.000,${jaw}\n`;
const EXTRAS = { "take.json": "{}", "frame_log.csv": "V,0,1\n", "Slate_4_Ann.mov": "video" };
const CALIBRATED = {
  ...EXTRAS,
  "Slate_4_Ann_cal.csv": capture(0.25),
  "Slate_4_Ann_raw.csv": capture(0.5),
  "Slate_4_Ann_neutral.csv": capture(0.75),
};

function folderOf(files) {
  const folder = newPath("20270102_Slate_4");
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

function zipBytes(files, options) {
  const entries = Object.entries(files).map(([name, text]) => [`20270102_Slate_4/${name}`, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), options));
}

const zipOf = (files) => fileWith("Take.ZIP", zipBytes(files));
const jawIn = async (path) => (await framesOf(path))[0].face.jawOpen;

describe.each([
  ["folder", folderOf],
  ["zip", zipOf],
])("a Live Link Face take as a %s", (_, pack) => {
  test("gives its CSV of shapes", async () => {
    expect(await jawIn(pack({ ...EXTRAS, "Slate_4_Ann.csv": capture(0.5), "._Slate_4_Ann.csv": "macOS" }))).toBe(0.5);
  });

  test("gives the calibrated one, and says so", async () => {
    expect(await jawIn(pack(CALIBRATED))).toBe(0.25);
    expect((await convertTo("csv", pack(CALIBRATED))).warnings[0]).toContain("_cal.csv");
  });

  test("says which mode to record in when it has none", async () => {
    await expect(jawIn(pack(EXTRAS))).rejects.toMatchObject({ hint: expect.stringContaining("Live Link (ARKit)") });
  });

  test("does not guess between two captures", async () => {
    await expect(jawIn(pack({ "a.csv": capture(0), "b.csv": capture(1) }))).rejects.toThrow(/2 captures/);
  });
});

test("a take's folder is found inside the one that unzipping made", async () => {
  expect(await jawIn(dirname(folderOf(CALIBRATED)))).toBe(0.25);
});

test("the CSV inside a folder is never replaced by its own conversion", async () => {
  const folder = folderOf(CALIBRATED);
  await expect(convert(folder, join(folder, "Slate_4_Ann_cal.csv"), { force: true })).rejects.toThrow(/never replaced/);
});

describe("a bad archive is refused", () => {
  test("if it would unpack to far more than it holds", async () => {
    await expect(jawIn(zipOf({ "a.csv": "\n".repeat(4e6) }))).rejects.toMatchObject({ code: "ARCHIVE_TOO_LARGE" });
  });

  test("if it has too many entries", async () => {
    const files = Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [n, ""]));
    await expect(jawIn(fileWith("many.zip", zipBytes(files, { level: 0 })))).rejects.toThrow(/10001 entries/);
  });

  test("if a digit in it changed on the way", async () => {
    const bytes = zipBytes({ "a.csv": capture(0.25) }, { level: 0 });
    bytes.write("0.75", bytes.indexOf("0.25"));
    await expect(jawIn(fileWith("changed.zip", bytes))).rejects.toThrow(/checksum/);
  });

  test("in words, whichever of its bytes is wrong or missing", async () => {
    const whole = zipBytes({ "a.csv": capture(0.25) });
    const place = fc.nat(whole.length - 1);
    await fc.assert(
      fc.asyncProperty(place, fc.nat(255), fc.option(place), async (at, byte, cut) => {
        const bytes = Buffer.from(whole).fill(byte, at, at + 1);
        await jawIn(fileWith("fuzzed.zip", bytes.subarray(0, at % 4 ? undefined : (cut ?? undefined)))).then(
          (jaw) => expect(jaw).toBe(0.25),
          (error) => expect(error).toBeInstanceOf(UserError),
        );
      }),
      { numRuns: 200 },
    );
  });
});
