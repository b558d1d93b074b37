import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODEL_FILES } from "@mien/api";
import { expect, onTestFinished, test } from "vitest";
import { startModelHost } from "../support/camera.ts";
import { spawnServer, startTestServer, temporaryFolder } from "../support/server.ts";

const FILES = Object.values(MODEL_FILES);
const CONTENTS = Object.fromEntries(FILES.map((file, i) => [file, Buffer.alloc(1000, i)]));
const AGREE = { agree: true };

async function start(options) {
  const host = await startModelHost(CONTENTS);
  const server = await startTestServer({ modelDownloads: host.downloads, ...options });
  onTestFinished(server.close);
  const missing = async () => (await server.call("GET", "/camera/models")).missing.map(({ file }) => file);
  return { host, server, missing, folder: join(server.dir, "models") };
}

test("the models are fetched once, after agreement, with progress, and kept", async () => {
  const { host, server, missing } = await start();
  expect(await missing()).toEqual(FILES);
  expect((await server.request("POST", "/camera/models", {})).status).toBe(400);
  const viewToken = new URL(server.viewer).searchParams.get("token");
  expect((await server.request("POST", "/camera/models", AGREE, viewToken)).status).toBe(401);
  expect(host.requests).toEqual([]);

  let finish;
  host.answer = (response, bytes, file) => {
    if (file !== FILES[1]) return response.end(bytes);
    response.write(bytes.subarray(0, 500));
    finish = () => response.end(bytes.subarray(500));
  };
  const twoStudios = Promise.all([1, 2].map(() => server.call("POST", "/camera/models", AGREE)));
  await expect.poll(() => server.status().modelDownload).toBe(0.5);
  finish();
  expect(await twoStudios).toMatchObject([{ missing: [] }, { missing: [] }]);
  expect([host.requests, server.status().modelDownload]).toEqual([FILES, null]);

  await server.close();
  const again = await start({ dir: server.dir });
  await again.server.call("POST", "/camera/models", AGREE);
  expect(again.host.requests).toEqual([]);
  expect(await again.server.call("GET", `/camera/models/${FILES[2]}`)).toEqual(CONTENTS[FILES[2]]);
  expect((await again.server.request("GET", "/camera/models/..%2Ftokens.json")).body.code).toBe("MODEL_NOT_FOUND");
});

test.each([
  ["other bytes", (response, bytes) => response.end(Buffer.alloc(bytes.length, 9)), "SHA-256"],
  ["more than the file, and no end", (response) => response.write(Buffer.alloc(5000)), "SHA-256"],
  ["an error", (response) => response.writeHead(503).end(), "answered 503"],
  ["a dropped connection", (response) => response.destroy(), "could not be downloaded"],
])("a host that gives %s leaves no file, and the error says which to put where", async (_, answer, cause) => {
  const { host, server, missing, folder } = await start();
  host.answer = (response, bytes, file) => (file === FILES[0] ? response.end(bytes) : answer(response, bytes));
  const { body } = await server.request("POST", "/camera/models", AGREE);
  expect(body).toMatchObject({ code: "MODEL_DOWNLOAD_FAILED", message: expect.stringContaining(cause) });
  for (const text of [folder, host.downloads[1].url, host.downloads[2].url]) expect(body.hint).toContain(text);
  expect(readdirSync(folder)).toEqual([FILES[0]]);

  for (const file of FILES) writeFileSync(join(folder, file), CONTENTS[file]);
  expect(await missing()).toEqual([]);
});

test("a kept model that is damaged is fetched again, alone", async () => {
  const { host, server, missing, folder } = await start();
  await server.call("POST", "/camera/models", AGREE);
  writeFileSync(join(folder, FILES[1]), "cut");
  expect(await missing()).toEqual([FILES[1]]);
  await server.call("POST", "/camera/models", AGREE);
  expect(host.requests).toEqual([...FILES, FILES[1]]);
  expect(readFileSync(join(folder, FILES[1]))).toEqual(CONTENTS[FILES[1]]);
});

test("nothing is downloaded into a folder of the user's, and its files are used as they are", async () => {
  const models = temporaryFolder();
  const { host, server, missing, folder } = await start({ models });
  for (const file of FILES.slice(1)) writeFileSync(join(models, file), "my own");
  const { body } = await server.request("POST", "/camera/models", AGREE);
  expect(body).toMatchObject({ code: "MODELS_NOT_FOUND", message: expect.stringContaining(FILES[0]) });
  writeFileSync(join(models, FILES[0]), "my own");
  expect([await missing(), host.requests, existsSync(folder)]).toEqual([[], [], false]);

  const command = await spawnServer([], { env: { ...process.env, MIEN_MODELS: models } });
  onTestFinished(() => command.close());
  expect(await command.call("GET", "/camera/models")).toEqual({ folder: models, missing: [] });
});
