import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { expression, holdFace, startShow } from "../server/live-show.ts";
import { describeWith } from "../support/needs.ts";
import { spawnServer, startTestServer } from "../support/server.ts";
import { ROUTES } from "./routes.ts";

const savedIn = (dir) => JSON.parse(readFileSync(join(dir, "settings.json"), "utf8"));

describeWith(["prlimit"], "on a full disk", () => {
  test("the show goes on, nothing is said to be saved, and the settings are saved once there is room", async () => {
    const server = await spawnServer(["--raw"]);
    onTestFinished(() => server.close());
    const limitFiles = (size) => execFileSync("prlimit", ["--pid", `${server.child.pid}`, `--fsize=${size}:`]);
    const status = () => server.call("GET", "/status");
    await server.call("PUT", "/cues/held", { asset: "wink", behaviour: "hold" });
    await holdFace(server, { jawOpen: 1 });
    limitFiles(10);

    const framing = ["PATCH", "/settings", { stage: { framing: "face" } }];
    for (const [code, ...request] of [
      ["SETTINGS_NOT_SAVED", ...framing],
      ["SETTINGS_NOT_SAVED", ...framing],
      ["SETTINGS_NOT_SAVED", "PUT", "/performers/main/layers/smile"],
      ["DISK_FULL", "PUT", "/expressions/new", expression({ jawOpen: 1 })],
      ["DISK_FULL", "POST", "/tokens/control/rotate"],
    ]) {
      expect(await server.request(...request)).toMatchObject({ status: 507, body: { code } });
    }
    expect((await server.call("POST", "/cues/held")).on).toBe(true);
    await expect.poll(async () => (await status()).performers[0].face.final.jawOpen).toBe(1);
    expect(await status()).toMatchObject({
      unsaved: { code: "SETTINGS_NOT_SAVED" },
      performers: [{ layers: [{ asset: "smile" }, { asset: "wink" }] }],
    });
    expect(server.stderr().match(/not saved.*no room/g)).toHaveLength(1);
    expect(savedIn(server.dir).stage.framing).toBe("bust");
    expect(readdirSync(join(server.dir, "expressions"))).toEqual([]);

    limitFiles("unlimited");
    await expect.poll(async () => (await status()).unsaved).toBeNull();
    expect(savedIn(server.dir)).toMatchObject({ stage: { framing: "face" }, layers: [{ asset: "smile" }] });
  });
});

describe("while the server runs", () => {
  test("a layer follows its file through a folder that is deleted, made again, and replaced", async () => {
    const show = await startShow();
    const folder = join(show.dir, "expressions");
    show.write("expressions/sub/own.json", expression({ jawOpen: 0.25 }));
    await show.call("PUT", "/performers/main/layers/sub%2Fown", { fade: 0 });
    rmSync(folder, { recursive: true });
    expect((await show.call("GET", "/expressions?q=sub/")).entries).toEqual([]);
    await show.expectFace({ jawOpen: 0.25 });

    show.write("expressions/sub/own.json", expression({ jawOpen: 0.5 }));
    await show.expectFace({ jawOpen: 0.5 });
    show.write("other/sub/own.json", expression({ jawOpen: 0.75 }));
    renameSync(folder, join(show.dir, "old"));
    renameSync(join(show.dir, "other"), folder);
    await show.expectFace({ jawOpen: 0.75 });
    show.write("expressions/sub/own.json", expression({ jawOpen: 1 }));
    await show.expectFace({ jawOpen: 1 });
  });

  test("files in the place of the workspace's folders break no route, and built-in expressions still apply", async () => {
    const show = await startShow();
    for (const folder of ["expressions", "poses", "mixes", "avatars", "takes"]) {
      rmSync(join(show.dir, folder), { recursive: true });
      show.write(folder, "a file");
    }
    for (const [method, route] of [...ROUTES, ["GET", "/takes"], ["GET", "/avatars"]])
      expect((await show.request(method, route.replace("*", "smile"))).status, route).toBeLessThan(500);
    const { body } = await show.request("PUT", "/expressions/new", expression({ jawOpen: 1 }));
    expect(body.message).toContain("expressions is a file");
    expect((await show.call("PUT", "/performers/main/layers/smile")).layers).toHaveLength(1);
  });

  test("a workspace that cannot be written says so, and is filled and locked again once it can be", async () => {
    const show = await startShow();
    await show.call("PATCH", "/settings", {});
    rmSync(show.dir, { recursive: true });
    show.write("", "a file");
    await holdFace(show, { jawOpen: 1 });
    expect((await show.request("PATCH", "/settings", { stage: { delay: 1 } })).status).toBe(507);
    await show.expectFace({ jawOpen: 1 });

    rmSync(show.dir);
    await show.call("PATCH", "/settings", {});
    expect(savedIn(show.dir).stage.delay).toBe(1);
    expect(show.notices.map(({ code }) => code)).toEqual(["SETTINGS_NOT_SAVED", "SETTINGS_SAVED"]);
    await expect.poll(() => existsSync(join(show.dir, ".lock"))).toBe(true);
    await expect(startTestServer({ dir: show.dir })).rejects.toMatchObject({ code: "WORKSPACE_IN_USE" });
  });

  test("an edit of the list of layers takes effect", async () => {
    const show = await startShow();
    show.write("expressions/own.json", expression({ jawOpen: 1 }));
    await show.call("PUT", "/performers/main/layers/smile", { fade: 0 });
    show.write("settings.json", { layers: [{ performer: "main", kind: "expression", asset: "own", weight: 0.5 }] });
    await show.expectFace({ jawOpen: 0.5 });
  });
});

test("a layer whose file is unreadable at the start keeps its place, and shows once the file is mended", async () => {
  const first = await startShow();
  first.write("expressions/own.json", expression({ jawOpen: 0.5 }));
  await first.call("PUT", "/performers/main/layers/own", { mode: "override", mask: ["face"], fade: 0 });
  await first.close();
  first.write("expressions/own.json", "{");

  const show = await startShow({ dir: first.dir });
  expect(show.notices).toMatchObject([{ level: "warning", code: "EXPRESSION_INVALID" }]);
  await holdFace(show, { cheekPuff: 1 });
  await show.call("PUT", "/performers/main/layers/smile", { weight: 0 });
  await show.expectFace({ cheekPuff: 1 });
  expect(savedIn(show.dir).layers.map(({ asset }) => asset)).toEqual(["own", "smile"]);
  show.write("expressions/own.json", expression({ jawOpen: 0.5 }));
  await show.expectFace({ jawOpen: 0.5 });
});
