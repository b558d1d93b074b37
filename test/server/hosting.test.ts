import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { get } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { createCertificate } from "../support/certificate.ts";
import { describeWith } from "../support/needs.ts";
import { startTestServer, temporaryFolder } from "../support/server.ts";
import { watchMessages } from "../support/stream-client.ts";
import { startShow } from "./live-show.ts";

async function firstMessage(url, options) {
  const viewer = await watchMessages(url, options);
  viewer.socket.terminate();
  return viewer.text[0];
}

test("a public URL goes into the links, and its path works whether or not the proxy takes it off", async () => {
  const show = await startShow({ publicUrl: "https://example.com/shows/mien" });
  expect(show.viewer).toMatch(/^https:\/\/example\.com\/shows\/mien\/viewer\/\?token=/);
  expect(show.stream).toMatch(/^wss:\/\/example\.com\/shows\/mien\/stream\?token=/);
  const { viewer, stream } = show.links().local;
  for (const prefix of ["/", "/shows/mien/"]) {
    const page = viewer.replace("/viewer", `${prefix}viewer`);
    const [, script] = (await (await fetch(page)).text()).match(/src="([^"]+\.js)"/);
    expect(script).toMatch(/^\.\./);
    expect((await fetch(new URL(script, page))).status).toBe(200);
    expect((await firstMessage(stream.replace("/stream", `${prefix}stream`))).type).toBe("stage");
  }
});

test("it shares a program's own HTTP server under a path, and leaves it as it was", async () => {
  const server = createServer((_, response) => response.end("host"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const show = await startShow({ attach: { server, path: "/mien" } });
  const text = async (path) => (await fetch(new URL(path, show.api))).text();
  expect(show.api).toBe(`http://127.0.0.1:${server.address().port}/mien/api`);
  expect((await show.call("GET", "/status")).performers).toHaveLength(1);
  expect((await firstMessage(show.stream)).type).toBe("stage");
  expect(await text("/api/status")).toBe("host");
  await show.close();
  expect(await text("/mien/api/status")).toBe("host");
});

test("a busy port is named, and the workspace is let go", async () => {
  const port = Number(new URL((await startShow()).api).port);
  const dir = temporaryFolder();
  await expect(startTestServer({ dir, port })).rejects.toMatchObject({ code: "PORT_IN_USE" });
  await startShow({ dir });
});

describeWith(["openssl"], "HTTPS", () => {
  test("serves pages and the stream with a certificate, and names one that cannot be used", async () => {
    const { cert, key } = createCertificate();
    const show = await startShow({ cert, key });
    const ca = readFileSync(cert);
    const [response] = await once(get(show.viewer, { ca }), "response");
    expect(response.resume().statusCode).toBe(200);
    expect(show.stream).toMatch(/^wss:/);
    expect((await firstMessage(show.stream, { ca })).type).toBe("stage");
    await expect(startTestServer({ cert, key: cert })).rejects.toMatchObject({ code: "TLS_INVALID" });
  });
});

test("a link without its slash, or without its page, leads on with its token", async () => {
  const server = await startShow();
  const reached = async (link) => (await fetch(link)).url;
  expect(await reached(server.viewer.replace("/?", "?"))).toBe(server.viewer);
  expect(await reached(server.studio.replace("studio/", ""))).toBe(server.studio);
});
