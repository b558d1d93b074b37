import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UNIT } from "@mien/core";
import { startRelay } from "@mien/server";
import { filesOf } from "@mien/settings";
import { isCatchUp, StreamEncoder } from "@mien/stream";
import { connect } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { hashToken, numberRecord } from "../../packages/server/src/relay/messages.ts";
import { launchBrowser, watchErrors } from "../support/browser.ts";
import { stageOf } from "../support/fan-out.ts";
import { startNats } from "../support/nats.ts";
import { describeWith } from "../support/needs.ts";
import { DIST, outputPath } from "../support/paths.ts";
import { expectFlow, own, startTestRelay, viewQuery, watchThrough } from "../support/relay.ts";
import { runMien, spawnMien, spawnServer, startTestServer } from "../support/server.ts";
import { boxProp, pictureOf } from "../support/stage-files.ts";
import { watchMessages, watchStream } from "../support/stream-client.ts";
import { gesturingFrame, withinStatedErrors, worstErrors } from "../support/stream-frames.ts";

async function startShow(config) {
  const nats = await own(startNats(config));
  const server = await own(startTestServer({ nats }));
  return { nats, server };
}

const spawnRelay = (nats, port = "0") =>
  own(spawnMien(["relay", "--nats", nats.url, "--host", "127.0.0.1", "--port", port, "--json"]));
const fetchFrom = (relay, path, init) => fetch(new URL(`../${path}`, relay.viewer), init);

/** Moves the jaw with a new phone, and waits for each viewer to show it. */
async function expectJawToReach(server, viewers, jawOpen) {
  const phone = new WebSocket(server.ingest);
  await once(phone, "open");
  const timer = setInterval(() => phone.send(JSON.stringify({ type: "face", blendShapes: { jawOpen } })), 16);
  try {
    for (const viewer of viewers)
      await viewer.waitForFrame(({ face }) => Math.abs(face[UNIT.jawOpen] - jawOpen) < 0.01);
  } finally {
    clearInterval(timer);
    phone.close();
  }
}

describeWith(["nats-server"], "relays", () => {
  test("two relay commands carry a show, and when one is killed the other goes on and its viewers return", async () => {
    const nats = await own(startNats());
    const server = await own(spawnServer(["--raw", "--nats", nats.url]));
    const relays = await Promise.all([spawnRelay(nats), spawnRelay(nats)]);
    const viewers = [
      await watchThrough(relays[0], server),
      await watchThrough(relays[1], server, { tier: "audience" }),
    ];
    await expectJawToReach(server, viewers, 0.7);
    expect(await server.call("GET", "/status")).toMatchObject({ viewers: 0, nats: { connected: true } });

    await relays[0].close("SIGKILL");
    await expect.poll(() => viewers[0].connection.status).toBe("reconnecting");
    await expectFlow(viewers[1]);
    await spawnRelay(nats, new URL(relays[0].stream).port);
    await expectFlow(viewers[0]);
    expect(viewers.flatMap(({ errors }) => errors)).toEqual([]);
  });

  test("a relay forwards the server's bytes unchanged, and serves JSON too", async () => {
    const { nats, server } = await startShow();
    const direct = await watchMessages(server.stream);
    const relay = await startTestRelay(nats);
    await watchThrough(relay, server);
    const relayed = await watchMessages(relay.stream + viewQuery(server));
    const json = await watchMessages(`${relay.stream}${viewQuery(server)}&format=json`);
    const hex = ({ binary }) =>
      binary.filter((message) => !isCatchUp(message)).map((message) => message.toString("hex"));
    await expect.poll(() => relayed.binary.length).toBeGreaterThan(70);
    const forwarded = hex(relayed).join(" ");
    await expect.poll(() => hex(direct).join(" ")).toContain(forwarded);
    expect(relayed.text[0]).toEqual(direct.text[0]);
    expect(json.text.filter(({ type }) => type === "frame").length).toBeGreaterThan(30);
  });

  test("a relay too makes the first 16 viewers that name no tier live, and gives the next one batches", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    await watchThrough(relay, server, { tier: "live" });
    const viewers = [];
    while (viewers.length < 17) viewers.push(await watchMessages(relay.stream + viewQuery(server)));
    const hasBatch = ({ binary }) => binary.some((message) => message[0] === 0x80);
    await expect.poll(() => hasBatch(viewers[16])).toBe(true);
    expect(viewers.filter(hasBatch)).toHaveLength(1);
  });

  test("viewers stay connected while NATS restarts mid-show, and then see the show and its changes", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    const viewer = await watchThrough(relay, server);
    const statuses = [];
    viewer.connection.on("status", (status) => statuses.push(status));

    await nats.close();
    await expect.poll(async () => (await server.call("GET", "/status")).nats.connected).toBe(false);
    await expect.poll(async () => (await fetchFrom(relay, "health")).status).toBe(503);
    await server.call("PATCH", "/settings", { stage: { framing: "full" } });
    await own(startNats("", nats.port));

    await expect.poll(() => viewer.connection.stage.framing).toBe("full");
    await expectJawToReach(server, [viewer], 0.6);
    expect((await fetchFrom(relay, "health")).status).toBe(200);
    expect(statuses).toEqual([]);
    for (const { notices } of [server, relay]) expect(notices.map(({ code }) => code)).toContain("NATS_LOST");
  });

  test("a relay passes on the shot and the look, and serves a prop or a picture only while it is shown", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    const { connection } = await watchThrough(relay, server);
    const [hat, room] = [await boxProp(), pictureOf(8, 4)];
    await server.call("PUT", "/props/hat.glb", hat);
    await server.call("PUT", "/backgrounds/room.png", room);
    const set = (stage) => server.call("PATCH", "/settings", { stage });
    const props = { hat: { file: "hat.glb", shown: true } };
    await set({ shots: { side: { orbit: 60 } }, framing: "side", look: "night", props, picture: "room.png" });
    await expect.poll(() => filesOf(connection.stage)).toHaveLength(2);
    expect(connection.stage).toMatchObject({ shot: { name: "side", orbit: 60 }, look: "night" });
    const addresses = filesOf(connection.stage);
    const view = (path) => fetchFrom(relay, path + viewQuery(server));
    for (const [i, bytes] of [room, hat].entries()) {
      expect(Buffer.from(await (await view(addresses[i])).arrayBuffer())).toEqual(bytes);
      expect((await fetchFrom(relay, addresses[i])).status).toBe(401);
    }
    for (const path of ["api/props/hat.glb", "api/backgrounds/room.png"]) expect((await view(path)).status).toBe(404);
    await set({ props: { hat: { shown: false } }, picture: null });
    for (const address of addresses) await expect.poll(async () => (await view(address)).status).toBe(404);
  });

  test("a relay serves the page and an avatar far over the payload limit to the view token, and nothing else", async () => {
    const { nats, server } = await startShow("max_payload: 16384");
    const relay = await startTestRelay(nats);
    const { avatar } = (await watchThrough(relay, server)).connection.stage.performers[0];
    const character = readFileSync(join(DIST, "character.glb"));
    expect(character.length).toBeGreaterThan(10 * 16384);
    const served = await (await fetchFrom(relay, avatar.url + viewQuery(server))).arrayBuffer();
    expect(Buffer.from(served).equals(character)).toBe(true);
    expect(await (await fetchFrom(relay, "viewer/")).text()).toMatch(/<!doctype html>/i);

    const others = [
      server.token,
      new URL(server.ingest).searchParams.get("token"),
      hashToken(viewQuery(server).slice(7)),
      "",
    ];
    for (const token of others) {
      expect((await fetchFrom(relay, `${avatar.url}?token=${token}`)).status).toBe(401);
      await expect(watchMessages(`${relay.stream}?token=${token}`)).rejects.toThrow("401");
    }
    for (const path of ["api/status", "studio/", `avatars/${"0".repeat(32)}`]) {
      expect((await fetchFrom(relay, path + viewQuery(server))).status).toBe(404);
    }
    await expect(
      watchMessages(relay.stream.replace(/stream$/, `ingest${new URL(server.ingest).search}`)),
    ).rejects.toThrow("404");
  });

  test("rotating the view token closes viewers of the server and of relays, and no token crosses NATS", async () => {
    const nats = await own(startNats());
    const listener = await own(connect({ servers: nats.address }));
    let traffic = "";
    listener.subscribe(">", {
      callback: (_, message) => {
        traffic += `${message.subject} ${message.string()}\n`;
      },
    });
    await listener.flush();
    const server = await own(startTestServer({ nats }));
    const relay = await startTestRelay(nats);
    await watchThrough(relay, server);
    const viewers = [await watchMessages(server.stream), await watchMessages(relay.stream + viewQuery(server))];

    await server.call("POST", "/tokens/view/rotate");
    await Promise.all(viewers.map(({ closed }) => closed));
    expect(viewers.map(({ text }) => text.at(-1).code)).toEqual(["TOKEN_REVOKED", "TOKEN_REVOKED"]);
    await expect(watchMessages(relay.stream + viewQuery(server))).rejects.toThrow("401");
    const { tokens } = JSON.parse(readFileSync(join(server.dir, "tokens.json"), "utf8"));
    await watchThrough(relay, { stream: `${relay.stream}?token=${tokens.view}` });

    expect(traffic).toContain("mien.stage");
    for (const token of [...Object.values(tokens), viewQuery(server).slice(7)]) expect(traffic).not.toContain(token);
  });

  test("a relay that is cut off serves no token, and after it only the new one", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    const { avatar } = (await watchThrough(relay, server)).connection.stage.performers[0];
    const statusFor = async (query) => (await fetchFrom(relay, avatar.url + query)).status;
    const stayer = await watchMessages(relay.stream + viewQuery(server));
    expect(await statusFor(viewQuery(server))).toBe(200);
    await nats.close();
    await expect.poll(async () => (await fetchFrom(relay, "health")).status).toBe(503);
    const { local } = await server.call("POST", "/tokens/view/rotate");
    expect(await statusFor(viewQuery(server))).toBe(401);
    await expect(watchMessages(relay.stream + viewQuery(server))).rejects.toThrow("401");

    await own(startNats("", nats.port));
    await stayer.closed;
    expect([await statusFor(viewQuery(server)), await statusFor(viewQuery(local))]).toEqual([401, 200]);
  });

  test("a second show on the same subject does not take a relay over, and has its own on another", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    const viewer = await watchThrough(relay, server);
    const second = await own(startTestServer({ nats }));
    await expect.poll(() => relay.notices.map(({ code }) => code)).toEqual(["RELAY_TWO_PUBLISHERS"]);
    await expect(watchMessages(relay.stream + viewQuery(second))).rejects.toThrow("401");
    await expectFlow(viewer);

    const apart = { url: nats.url, subject: "shows.other" };
    const third = await own(startTestServer({ nats: apart }));
    await watchThrough(await startTestRelay(apart), third);
  });

  test("a fault while a relay handles a notice is reported, and the relay carries on", async () => {
    const { nats, server } = await startShow();
    const errors = [];
    const onNotice = ({ level, message }) => {
      if (level === "warning") throw new Error("the log is full");
      errors.push(message);
    };
    const relay = await own(startRelay({ nats, host: "127.0.0.1", port: 0, assets: DIST, onNotice }));
    const viewer = await watchThrough(relay, server);
    await own(startTestServer({ nats }));
    await expect.poll(() => errors).toEqual([expect.stringContaining("the log is full")]);
    await expectFlow(viewer);
  });

  test("a server starts without NATS and joins it later, and relays follow it through a restart", async () => {
    const gone = await startNats();
    await gone.close();
    const server = await own(startTestServer({ nats: gone }));
    await expect.poll(() => server.notices.map(({ code }) => code)).toContain("NATS_UNREACHABLE");
    const viewer = await watchThrough(await startTestRelay(await own(startNats("", gone.port))), server);
    await server.close();
    await expectJawToReach(await own(startTestServer({ nats: gone, dir: server.dir })), [viewer], 0.5);
  });

  test("after a lost or unreadable message a relay shows no wrong frame, and asks for a key frame", async () => {
    const nats = await own(startNats());
    const publisher = await own(connect({ servers: nats.address }));
    const announcement = { version: 1, publisher: "p", feed: "f", viewTokenHash: hashToken("t"), stage: stageOf() };
    let joins = 0;
    publisher.subscribe("mien.ask.join", {
      callback: () => {
        joins++;
        publisher.publish("mien.stage", JSON.stringify(announcement));
      },
    });
    await publisher.flush();
    const relay = await startTestRelay(nats);
    const viewer = await own(watchStream(`${relay.stream}?token=t`));
    await expect.poll(() => joins).toBe(2);

    for (const junk of ["", "null", "{", '{"version":1}', '{"version":2}']) publisher.publish("mien.stage", junk);
    for (const junk of [Buffer.of(), Buffer.of(0, 0, 0, 0), Buffer.of(0, 0, 0, 0, 0x81)])
      publisher.publish("mien.frames.f", junk);
    const encoder = new StreamEncoder();
    const frames = Array.from({ length: 70 }, (_, index) => gesturingFrame(index));
    for (const [index, frame] of frames.entries()) {
      const message = numberRecord(index + 1, encoder.encode(frame));
      if (index !== 10) publisher.publish("mien.frames.f", message);
    }
    await expect.poll(() => viewer.frames.length).toBe(20);
    expect(worstErrors([...frames.slice(0, 10), ...frames.slice(60)], viewer.frames)).toSatisfy(withinStatedErrors);
    await expect.poll(() => joins).toBe(3);
    expect(relay.notices.map(({ code }) => code)).toEqual(["RELAY_MESSAGE_INVALID"]);
  });

  test("the relay command says in one line what is wrong, and never prints a password", async () => {
    const gone = await startNats();
    await gone.close();
    for (const [args, cause] of [
      [[], "No NATS server was given"],
      [["--nats", `http://me:hunter2@${gone.address}`], "cannot be read"],
      [["--nats", `nats://me:hunter2@${gone.address}`], `Cannot connect to NATS at ${gone.address}`],
      [["--nats", gone.url, "--nats-subject", "a.>"], "cannot be a NATS subject"],
    ]) {
      const { code, stderr } = await runMien(["relay", "--host", "127.0.0.1", "--port", "0", ...args]);
      expect({ code, lines: stderr.trim().split("\n") }).toEqual({ code: 1, lines: [expect.stringContaining(cause)] });
      expect(stderr).not.toContain("hunter2");
    }
  });
});

describeWith(["nats-server", "chromium"], "a relay's viewer page", () => {
  test("loads the avatar and follows the performance", async () => {
    const { nats, server } = await startShow();
    const relay = await startTestRelay(nats);
    await watchThrough(relay, server);
    const page = await (await own(launchBrowser())).newPage({ viewport: { width: 240, height: 240 } });
    const errors = watchErrors(page);
    await page.goto(`${relay.viewer}${viewQuery(server)}&tier=audience&fps=2&framing=face&background=334455`);
    await server.call("PUT", "/performers/main/layers/open", { face_units: { jawOpen: 0.75 }, fade: 0 });
    const isShowing = (unit) => {
      const element = document.querySelector("mien-avatar");
      return element?.stage?.avatars.size === 1 && element.connection.sample()?.face[unit] === 0.75;
    };
    await page.waitForFunction(isShowing, UNIT.jawOpen, { polling: 100, timeout: 150_000 });
    await page.screenshot({ path: outputPath("relay-viewer.png"), timeout: 150_000 });
    expect(errors).toEqual([]);
  });
});
