import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { CLI } from "../support/paths.ts";
import { runMien } from "../support/server.ts";
import { convertTo, fileWith, jsonFrames, jsonLines, jsonlFile, linesOf, newPath } from "./files.ts";

const FRAMES = jsonFrames(120, 10, (t) => ({ face: { jawOpen: t / 120 } }));

describe("mien convert", () => {
  test("takes its options as people type them, and reports on standard output", async () => {
    const output = newPath("Szene 1 – Zoë/out.JSONL");
    const run = await runMien([
      "convert",
      jsonlFile(FRAMES),
      output,
      "--from",
      "1:30",
      "--until",
      "91,5",
      "--fps",
      "2",
    ]);
    expect(run).toEqual({ code: 0, stdout: `Wrote ${output}: 4 frames, 1.500 s.\n`, stderr: "" });
    expect(JSON.parse(linesOf(output)[0]).face).toEqual({ jawOpen: 0.75 });
  });

  test("bakes a GLB onto the built-in character unless an avatar is named", async () => {
    const output = newPath("out.glb");
    expect((await runMien(["convert", jsonlFile(FRAMES), output])).code).toBe(0);
    expect(readFileSync(output, "latin1")).toMatch(/^glTF.*"shoulder_left".*"animations"/s);
  });

  test("tells of a wrong avatar once for a whole batch", async () => {
    const inputs = ["a", "b", "c"].map((name) => fileWith(`${name}.jsonl`, jsonLines(FRAMES)));
    const batch = ["--into", newPath("out"), "--format", "glb", "--avatar", "missing.glb"];
    const { code, stderr } = await runMien(["convert", ...inputs, ...batch]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^missing.glb does not exist.*\n3 of 3 files failed.*\n$/),
    ]);
  });

  test("refuses to run without an option that npm start kept for itself", async () => {
    const cwd = dirname(fileWith("package.json", JSON.stringify({ scripts: { start: `node "${CLI}"` } })));
    const start = (...args) =>
      promisify(execFile)("npm", ["start", ...args, "convert", jsonlFile(FRAMES), "out.csv", "--no-life"], { cwd });
    await expect(start()).rejects.toMatchObject({ stderr: expect.stringContaining("npm took --no-life") });
    expect((await start("--")).stdout).toContain("Wrote out.csv");
  });

  test("says when an avatar has no effect", async () => {
    const { warnings } = await convertTo("jsonl", jsonlFile(FRAMES), { avatar: "any.glb" });
    expect(warnings).toEqual([expect.stringContaining("--avatar has no effect")]);
  });

  test("replaces a file only under --force, and never its input", async () => {
    const [input, output] = [jsonlFile(FRAMES), fileWith("out.csv", "precious")];
    expect(await runMien(["convert", input, output])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect(readFileSync(output, "utf8")).toBe("precious");
    expect((await runMien(["convert", input, output, "--force"])).code).toBe(0);
    expect(linesOf(output)).toHaveLength(FRAMES.length + 1);

    const otherName = join(dirname(input), "same.jsonl");
    linkSync(input, otherName);
    expect((await runMien(["convert", input, otherName, "--force"])).stderr).toMatch(/never replaced/);
  });

  test("leaves an existing output as it was when the input proves bad halfway", async () => {
    const output = fileWith("out.glb", "precious");
    const run = await runMien(["convert", fileWith("bad.jsonl", `${jsonLines(FRAMES)}oops\n`), output, "--force"]);
    expect(run).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^[^\n]*line 1202[^\n]*\n$/) });
    expect(readdirSync(dirname(output))).toEqual(["out.glb"]);
    expect(readFileSync(output, "utf8")).toBe("precious");
  });

  test.skipIf(process.platform === "win32")("leaves nothing behind after Ctrl-C", async () => {
    const output = newPath("out.csv");
    const hour = jsonlFile(jsonFrames(3600, 0.1, () => ({})));
    const child = spawn(process.execPath, [CLI, "convert", hour, output, "--fps", "200"]);
    const exited = once(child, "exit");
    await expect.poll(() => readdirSync(dirname(output))).toHaveLength(1);
    child.kill("SIGINT");
    expect((await exited)[0]).toBe(130);
    expect(readdirSync(dirname(output))).toEqual([]);
  });

  test.each([
    [["missing.csv", "out.csv"], /missing.csv does not exist/],
    [["missing.csv", "out.fbx"], /out.fbx does not end in an extension/],
    [[CLI, "out.csv"], /not a kind of motion file/],
    [["in.csv", "out.csv", "--fps", "0"], /"0" is not a frame rate/],
    [["in.csv", "out.csv", "--from", "soon"], /Give seconds/],
  ])("answers a mistake in one line (%#)", async (args, message) => {
    const { code, stderr } = await runMien(["convert", ...args], { cwd: dirname(newPath("x")) });
    expect([code, stderr.trimEnd().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
  });
});

describeWith(["prlimit"], "mien convert with no room to write", () => {
  test.each(["csv", "glb", "mcap"])("says so of a %s, and leaves nothing", async (extension) => {
    const output = newPath(`out.${extension}`);
    const args = ["--fsize=20000", process.execPath, CLI, "convert", jsonlFile(FRAMES), output];
    const { code, stderr } = await promisify(execFile)("prlimit", args).catch((error) => error);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${output} could not be written, as there is no room`)]);
    expect(readdirSync(dirname(output))).toEqual([]);
  });
});
