import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";
import { clockFrame, takeOf } from "../support/take-samples.ts";

/** Two frames an hour apart, so that an export at this rate is still under way when the test acts. */
const LONG_EXPORT = "/takes/long/export?format=jsonl&fps=1000";

async function withLongTake(start) {
  const server = await start();
  onTestFinished(() => server.close());
  await takeOf({ frames: [clockFrame(0), clockFrame(3600)] }, { path: join(server.dir, "takes", "long.mcap") });
  return server;
}

const partialsIn = (dir) => readdirSync(dir).filter((name) => name.endsWith(".partial"));
const halfFilesIn = (dir) => partialsIn(dir).flatMap((folder) => readdirSync(join(dir, folder)));

/** Resolves to the id of the process that writes it, which the file's name holds. */
async function untilExporting({ dir }) {
  await expect.poll(() => halfFilesIn(dir)).toHaveLength(1);
  return Number(halfFilesIn(dir)[0].split("-")[1]);
}

test("a server that is killed during an export leaves no half file, and the next one no trace", async () => {
  const server = await withLongTake(spawnServer);
  server.request("GET", LONG_EXPORT).catch(() => {});
  await untilExporting(server);
  await server.close("SIGKILL");
  await expect.poll(() => halfFilesIn(server.dir)).toEqual([]);
  await (await startTestServer({ dir: server.dir })).close();
  expect(partialsIn(server.dir)).toEqual([]);
});

test("a server removes what dead processes left in its workspace, and not what a live one is writing", async () => {
  const dir = temporaryFolder();
  const { pid: dead } = spawnSync(process.execPath, ["--version"]);
  const paths = [
    `.mien-${dead}-0a.partial/.mien-${dead}-0b.partial`,
    `takes/day 1/.mien-${dead}-0c.partial`,
    `takes/.mien-${process.pid}-0d.partial`,
    `takes/.mien-${process.pid}-0e.partial`,
    "takes/mine.partial",
  ].map((name) => join(dir, name));
  for (const path of paths) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "half");
  }
  for (const old of [paths[2], paths[4]]) utimesSync(old, 0, 0);
  await (await startTestServer({ dir })).close();
  expect(paths.map((path) => existsSync(path))).toEqual([false, false, false, true, true]);
});

test("an export whose process dies fails in words, and the server works on", async () => {
  const server = await withLongTake(startTestServer);
  const answer = server.request("GET", LONG_EXPORT);
  process.kill(await untilExporting(server), "SIGKILL");
  expect(await answer).toMatchObject({ status: 500, body: { code: "WORK_STOPPED" } });
  expect(partialsIn(server.dir)).toEqual([]);
  expect((await server.call("GET", "/takes/long")).frameCount).toBe(2);
});

test("an export lets other work through, and ends when its download is given up", async () => {
  const server = await withLongTake(startTestServer);
  const download = new AbortController();
  fetch(`${server.api}${LONG_EXPORT}&token=${server.token}`, download).catch(() => {});
  await untilExporting(server);
  expect((await server.call("GET", "/takes/long/timeline?steps=2")).curves.jaw).toHaveLength(2);
  download.abort();
  await expect.poll(() => partialsIn(server.dir)).toEqual([]);
  expect(server.notices).toEqual([]);
});
