import { readdirSync } from "node:fs";
import { join } from "node:path";
import { openTake, summarizeTake } from "@mien/takes";
import { expect, test } from "vitest";
import { expression, startShow } from "../server/live-show.ts";
import { connectSender } from "../support/phones.ts";
import { temporaryFolder } from "../support/server.ts";
import { ROUTES } from "./routes.ts";

const JAW = expression({ jawOpen: 0.5 });

test.each(["constructor", "toString", "Zoë Ann", "顔", "وجه"])(
  "%s works as a performer, an expression, a cue and a device, also after a restart",
  async (name) => {
    const show = await startShow();
    const path = encodeURIComponent(name);
    for (const place of ["/performers/*/layers", "/expressions/*"])
      expect((await show.request("GET", place.replace("*", path))).status).toBe(404);
    expect((await show.request("POST", `/cues/${path}`)).status).toBe(404);

    const phone = await connectSender(show.ingest, { device: name, name, performer: name });
    await show.call("PATCH", `/sources/websocket:${path}`, { performer: name });
    await show.call("PUT", `/expressions/${path}`, JAW);
    await show.call("PUT", `/cues/${path}`, { asset: name, performer: name, group: name, fade: 0 });
    await show.call("POST", `/cues/${path}`);
    phone.send({ type: "face", t: 0, blendShapes: { [name]: 1, cheekPuff: 1 } });
    await expect.poll(() => show.status().performers[1].face.final).toEqual({ cheekPuff: 1, jawOpen: 0.5 });
    await show.close();

    const again = await startShow({ dir: show.dir });
    await expect.poll(() => again.status().performers[1].face.final).toEqual({ jawOpen: 0.5 });
    expect(again.status()).toMatchObject({ cues: [{ name, on: true }], sources: [{ performer: name }] });
  },
);

test.each(["__proto__", "../../x", "C:\\x", "<img src=x>", "=1+1", "100%", "\u001b[2J"])(
  "%j stays text in a device's name and inside the workspace on every route",
  async (name) => {
    const parent = temporaryFolder();
    const show = await startShow({ dir: join(parent, "deep", "workspace") });
    await show.call("POST", "/record/start", { slate: name });
    const phone = await connectSender(show.ingest, { device: name, name });
    phone.send({ type: "face", t: 0, blendShapes: { jawOpen: 1 } });
    await show.expectFace({ jawOpen: 1 });
    const { path } = await show.call("POST", "/record/stop");
    const { sources } = await summarizeTake(await openTake(path));
    expect(sources).toMatchObject([{ name: name.replace("\u001b", "\uFFFD") }]);

    const bodies = { "PUT /expressions/*": JAW, "PUT /cues/*": { asset: "smile" } };
    for (const [method, route] of ROUTES.filter(([, route]) => route.includes("*"))) {
      const { status } = await show.request(
        method,
        route.replace("*", encodeURIComponent(name)),
        bodies[`${method} ${route}`],
      );
      expect([200, 400, 404], `${method} ${route}`).toContain(status);
    }
    expect([readdirSync(parent), readdirSync(join(parent, "deep"))]).toEqual([["deep"], ["workspace"]]);
    expect(show.notices).toEqual([]);
  },
);

test("__proto__ is refused wherever it would be a key of the settings, and serves as an expression's name", async () => {
  const show = await startShow();
  const answers = [
    await show.request("PUT", "/performers/__proto__"),
    await show.request("PUT", "/cues/__proto__", { asset: "smile" }),
    await show.request("PATCH", "/settings", '{"performers":{"__proto__":{"mirror":true}}}'),
  ];
  expect(answers.map(({ body }) => body.code)).toEqual(["NAME_INVALID", "NAME_INVALID", "REQUEST_INVALID"]);
  const { send, replies } = await connectSender(show.ingest);
  send({ type: "hello", performer: "__proto__" });
  await expect.poll(() => replies).toMatchObject([{ code: "MESSAGE_HELLO" }]);

  await show.call("PUT", "/expressions/__proto__", JAW);
  await show.call("PUT", "/performers/main/layers/__proto__", { fade: 0 });
  await show.expectFace({ jawOpen: 0.5 });
});

test("a bad name in the settings is told what a name may be, and main cannot be patched away", async () => {
  const show = await startShow();
  const { body } = await show.request("PATCH", "/settings", { performers: { "a/b": {} } });
  expect(body.message).toContain("1 to 64 letters");
  const { performers } = await show.call("PATCH", "/settings", { performers: { main: null, guest: {} } });
  expect(Object.keys(performers)).toEqual(["main", "guest"]);
});

test("a folder named like a built-in expression's file does not hide it", async () => {
  const show = await startShow();
  show.write("expressions/smile.json/inner.json", JAW);
  expect((await show.call("GET", "/expressions/smile")).builtIn).toBe(true);
});
