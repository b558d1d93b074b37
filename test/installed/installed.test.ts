import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { UNIT } from "@mien/core";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { blending } from "../released/manual.ts";
import { cuesOn, startDesktop, switchOnHotkeys } from "../support/desktop.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath, ROOT } from "../support/paths.ts";
import { runMien, spawnServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";
import { commandIn, env, install, pack, run } from "./project.ts";

/** A real capture with a saved smile, on a real avatar, to a viewer, into a take and out as a GLB. */
async function runMainJob(project) {
  const cli = commandIn(project);
  const avatar = dataPath("avatars", "rpm-xr-draco.glb");
  const server = await spawnServer(["--raw", "--avatar", avatar], { cli, env });
  onTestFinished(() => server.close());
  const viewer = await watchStream(server.stream);
  onTestFinished(viewer.close);
  for (const page of [server.studio, server.viewer]) expect((await fetch(page)).status).toBe(200);

  await server.call("PUT", "/performers/main/layers/smile", { fade: 0 });
  await server.call("POST", "/record/start", { name: "scene" });
  const sent = await runMien(
    ["send", dataPath("face", "livelink-csv", "short-take-60fps.csv"), "--to", server.ingest],
    { cli },
  );
  expect(sent.code, sent.stderr).toBe(0);
  const widest = await viewer.waitForFrame(({ face }) => Math.abs(face[UNIT.jawOpen] - 0.8156621) <= 1 / 2000);
  expect(widest.face[UNIT.mouthSmileLeft]).toBeGreaterThan(0.5);

  const { path } = await server.call("POST", "/record/stop");
  const converted = await runMien(["convert", path, join(project, "scene.glb"), "--avatar", avatar], { cli });
  expect(converted.code, converted.stderr).toBe(0);
  expect(existsSync(join(project, "scene.glb"))).toBe(true);
}

describeWith(["data", "git"], "installed from its git URL", () => {
  test("it runs the main job", { timeout: 600_000 }, async () => {
    await runMainJob(await install(`git+${pathToFileURL(ROOT)}`));
  });
});

describeWith(["data", "Xvfb", "xdotool"], "installed from the packed tarball", () => {
  let project;

  beforeAll(async () => {
    project = await install(await pack());
  }, 600_000);

  test("it runs the main job", () => runMainJob(project));

  test("a system-wide key fires its cue", async () => {
    const desktop = await startDesktop(env);
    const server = await spawnServer([], { cli: commandIn(project), env: desktop.env });
    onTestFinished(() => server.close());
    await server.call("PUT", "/cues/grin", { asset: "smile", hotkey: "F9" });
    await switchOnHotkeys(server);
    await desktop.xdotool("key F9");
    await expect.poll(() => cuesOn(server)).toEqual(["grin"]);
  });

  test("the blending example of release 0.1.0 runs", async () => {
    writeFileSync(join(project, "released.mjs"), blending);
    expect(await run(project, "node", "released.mjs")).toContain("{ mouthSmileLeft: 0.4 }");
  });
});
