import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { CLI, dataPath, sharedPath } from "../support/paths.ts";
import { runMien, spawnServer, temporaryFolder } from "../support/server.ts";

const cwd = temporaryFolder();
const files = {
  "a=b.json": { format_version: 1, name: "a", face_units: { jawOpen: 0.5, cheekPuff: 0.4 }, license: "CC0" },
  "b.json": { format_version: 1, name: "b", face_units: { jawOpen: 0.9 }, license: "CC-BY-4.0" },
  "odd.json": { format_version: 2, name: "odd", face_units: { jawOpen: 2 } },
};
for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), JSON.stringify(content));
writeFileSync(join(cwd, "broken.json"), "{\n");
const jsonLines = (text) => text.trim().split("\n").map(JSON.parse);

test("mix stacks expressions, clamps once at the end and keeps their licences", async () => {
  const { code, stdout, stderr } = await runMien(["mix", "a=b.json=0.5", "b.json"], { cwd });
  expect([code, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toMatchObject({ format_version: 1, license: "CC0; CC-BY-4.0" });
  expect(JSON.parse(stdout).face_units).toEqual({ jawOpen: 1, cheekPuff: 0.2 });
});

test("mix sums extras as it does units, and check counts them", async () => {
  const write = (name, extras) =>
    writeFileSync(join(cwd, name), JSON.stringify({ format_version: 1, face_units: {}, extras }));
  write("shy.json", { blush: 0.8, tears: 0.5 });
  write("hot.json", { blush: 0.9 });
  const { stdout } = await runMien(["mix", "shy.json=0.5", "hot.json"], { cwd });
  expect(JSON.parse(stdout).extras).toEqual({ blush: 1, tears: 0.25 });
  expect((await runMien(["check", "shy.json"], { cwd })).stdout).toContain("0 face units and 2 extras.");
});

test("check reports on each file, and fails if one cannot be read", async () => {
  const { code, stdout } = await runMien(["check", "--json", "b.json", "broken.json", "odd.json"], { cwd });
  expect(code).toBe(1);
  expect(jsonLines(stdout)).toMatchObject([
    { file: "b.json", kind: "expression", ok: true, warnings: [] },
    { file: "broken.json", ok: false, warnings: [], error: { code: "JSON_INVALID" } },
    { file: "odd.json", ok: true, warnings: [expect.stringContaining("newer"), expect.stringContaining("jawOpen")] },
  ]);
});

test("check knows a mix and the settings, and names the line of a slip", async () => {
  writeFileSync(join(cwd, "mix.json"), '[{"asset": "smile.json", "weight": 0.5}]');
  writeFileSync(join(cwd, "settings.json"), '{"cues": {"grin": {"asset": "smile"}}}');
  writeFileSync(join(cwd, "slip.json"), '{\r\n  "name": "a",\r\n  "tags": []\r\n  "face_units": {}\r\n}');
  const { stdout, stderr } = await runMien(["check", "mix.json", "settings.json", "slip.json"], { cwd });
  expect(stdout).toBe(
    "mix.json: mix\n  smile.json at 0.5\nsettings.json: settings\n  1 performer, 1 cue and 0 layers.\n",
  );
  expect(stderr).toContain("on line 4.");
});

test("the commands that read files do not run the server's worker, which listens for messages", async () => {
  const probe = `process.on("exit",()=>console.log(process.listenerCount("message")))`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(probe)}` };
  for (const line of ["check a.glb", "check a.csv", "convert a.csv b.jsonl", "snapshot a.csv --at 0 --out faces"]) {
    const { stdout, stderr } = await runMien(line.split(" "), { env, cwd: temporaryFolder() });
    expect([stdout, stderr], line).toEqual(["0\n", expect.stringMatching(/a\.(glb|csv)/)]);
  }
});

describeWith(["data"], "check on real files", () => {
  test("knows a skeleton, a compressed avatar and a capture", async () => {
    const paths = [
      sharedPath("formats/canonical_rig.json"),
      dataPath("avatars/rpm-xr-draco.glb"),
      dataPath("face/livelink-csv/speech-with-head.csv"),
    ];
    const { code, stdout } = await runMien(["check", "--json", ...paths]);
    expect(code).toBe(0);
    expect(jsonLines(stdout)).toMatchObject([
      { kind: "skeleton", ok: true, warnings: [] },
      { kind: "avatar", ok: true, faceUnits: 52 },
      { kind: "capture", ok: true, frames: 1218 },
    ]);
  });
});

test.each([
  [["mix", "b.json=lots"], "smile.json=0.5"],
  [["mix", "b.json=0"], "no face unit"],
  [["mix", "gone.json"], "gone.json does not exist"],
  [["check", "broken.json"], "not valid JSON"],
  [["chek"], "no command"],
  [["--port", "x"], "whole number"],
  [["--dir", "w", "--port", "0", "--avatar", "gone.glb"], "gone.glb does not exist"],
])("the mistake in mien %j is one line and exit code 1", async (args, cause) => {
  const { code, stdout, stderr } = await runMien(args, { cwd });
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(cause)]);
});

describe("serve", () => {
  test("prints its links and ports as one line of JSON, and stops cleanly", async () => {
    const server = await spawnServer();
    expect(Object.keys(server.udp).sort()).toEqual(["facecap", "ifacialmocap", "livelink", "vmc", "vtubestudio"]);
    for (const page of [server.studio, server.viewer]) expect((await fetch(page)).status).toBe(200);
    await server.close("SIGINT");
    expect([server.child.exitCode, existsSync(join(server.dir, ".lock"))]).toEqual([0, false]);
  });

  test("says what to type into the phone", async () => {
    const child = spawn(process.execPath, [
      CLI,
      "--dir",
      temporaryFolder(),
      "--host",
      "127.0.0.1",
      "--port",
      "0",
      "--no-open",
    ]);
    onTestFinished(() => child.kill() && once(child, "close"));
    let text = "";
    child.stdout.on("data", (chunk) => {
      text += chunk;
    });
    await expect.poll(() => text).toMatch(/Studio +http:/);
    expect(text).toMatch(/Live Link Face +add the target 127\.0\.0\.1, port \d+/);
  });
});
