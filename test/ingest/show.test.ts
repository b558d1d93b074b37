import { join } from "node:path";
import { UNIT } from "@mien/core";
import { openTake } from "@mien/takes";
import { expect, test } from "vitest";
import { liveLinkPacket, WINK_AND_TURN } from "../support/phone-packets.ts";
import { connectSender, every60Hz, openUdp, startSendingPhone } from "../support/phones.ts";
import { isLive, sourcePath, startRawServer } from "./raw-server.ts";

async function startGuestPhone(server) {
  const phone = await connectSender(server.ingest, { device: "guest-phone", performer: "guest" });
  every60Hz((frame) => phone.send({ type: "face", t: frame / 60, blendShapes: { jawOpen: 1 } }));
  return phone;
}

const namesIn = (server) => server.status().performers.map(({ name }) => name);

/** Waits until the server has heard a good many more packets. */
async function hearMore(server) {
  const { packets } = server.status().counters;
  await expect.poll(() => server.status().counters.packets).toBeGreaterThan(packets + 20);
}

test("a removed performer stays gone while their phones send, drives nobody, and comes back whole after a restart", async () => {
  const first = await startRawServer();
  const phone = await startGuestPhone(first.server);
  await first.server.call("POST", sourcePath("livelink:127.0.0.1", "/accept"), { performer: "guest", parts: ["brow"] });
  await startSendingPhone(first.server, "livelink");
  await first.server.call("PATCH", "/settings", { performers: { guest: { mirror: true, face: { idle: false } } } });
  await first.server.call("PUT", "/performers/guest/layers/smile", { weight: 0.5 });
  await hearMore(first.server);
  const before = await first.server.call("GET", "/settings");

  const { trash } = await first.server.call("DELETE", "/performers/guest");
  await hearMore(first.server);
  expect(namesIn(first.server)).toEqual(["main"]);
  expect(first.viewer.frames.filter((frame) => frame.performer === "main" && isLive(frame))).toEqual([]);
  expect(phone.replies.slice(1).map(({ code }) => code)).toEqual(["PERFORMER_REMOVED"]);
  await first.server.close();

  const { server, status } = await startRawServer({ dir: first.server.dir });
  await startGuestPhone(server);
  await startSendingPhone(server, "livelink");
  await hearMore(server);
  expect(namesIn(server)).toEqual(["main"]);
  expect((await status()).sources).toMatchObject(Array(2).fill({ state: "ignored", performerRemoved: true }));

  expect((await server.call("GET", "/trash")).entries).toMatchObject([
    { id: trash, kind: "performers", name: "guest" },
  ]);
  await server.call("POST", `/trash/${trash}/restore`);
  await expect
    .poll(() => server.status().performers[1])
    .toMatchObject({
      drivers: { brow: "livelink:127.0.0.1", jaw: "websocket:guest-phone" },
      layers: [{ weight: 0.5 }],
    });
  const { performers, layers } = await server.call("GET", "/settings");
  expect([performers, layers]).toEqual([before.performers, before.layers]);
  expect((await server.request("POST", `/trash/${trash}/restore`)).body.code).toBe("TRASH_NOT_FOUND");
});

test("a removed performer is not restored over a new one, and their phone may name another", async () => {
  const { server } = await startRawServer();
  const phone = await startGuestPhone(server);
  await hearMore(server);
  const { trash } = await server.call("DELETE", "/performers/guest");
  phone.send({ type: "hello", version: 1, device: "guest-phone", performer: "host" });
  await expect.poll(() => namesIn(server)).toEqual(["main", "host"]);
  await server.call("PUT", "/performers/guest");
  expect((await server.request("POST", `/trash/${trash}/restore`)).body.code).toBe("PERFORMER_EXISTS");
});

test("a lone phone that disconnects is told of", async () => {
  const { server, diagnosed, next } = await startRawServer();
  const phone = await startGuestPhone(server);
  await next(isLive);
  phone.socket.close();
  await diagnosed("SOURCE_SILENT");
  expect(server.status().diagnoses[0].message).toContain('has disconnected, so nothing drives "guest"');
});

test("a camera that is stopped is no fault and stays listed only for its settings, but one whose page goes is", async () => {
  const { server, diagnosed } = await startRawServer();
  async function useCamera(device, code) {
    const { send, socket, closed } = await connectSender(server.ingest, { device, kind: "camera", performer: device });
    send({ type: "face", t: 0, blendShapes: { jawOpen: 1 } });
    if (device !== "plain") await server.call("PATCH", sourcePath(`websocket:${device}`), { swapSides: true });
    socket.close(code);
    await closed;
  }
  await useCamera("plain", 1000);
  await useCamera("kept", 1000);
  await useCamera("gone", 1000);
  await useCamera("gone", 1001);
  await diagnosed("SOURCE_SILENT");
  const { sources, diagnoses } = server.status();
  expect(sources.map(({ id }) => id).sort()).toEqual(["websocket:gone", "websocket:kept"]);
  expect(diagnoses.map(({ source }) => source)).toEqual(["websocket:gone"]);
});

test("a take has the frames of a sender with shuffled timestamps, in the order in which they came", async () => {
  const { server } = await startRawServer();
  const udp = await openUdp();
  await server.call("POST", "/record/start", { name: "shuffled" });
  const stop = every60Hz((n) => {
    if (n === 100) return stop();
    const packet = liveLinkPacket(
      { ...WINK_AND_TURN, units: { jawOpen: (n + 1) / 100 } },
      ((n * n * 31 + n * 37) % 61) % 60,
    );
    udp.send(server.udp.livelink, packet);
  });
  await expect.poll(() => server.status().counters.frames).toBe(100);
  await server.call("POST", "/record/stop");

  const jaws = [];
  const take = await openTake(join(server.dir, "takes", "shuffled.mcap"));
  for await (const { frames } of take.blocks())
    jaws.push(...frames.filter(isLive).map(({ face }) => Math.round(100 * face[UNIT.jawOpen])));
  // The first few come before the stamps have shown what they are.
  expect([...new Set(jaws.slice(jaws.indexOf(11)))]).toEqual(Array.from({ length: 90 }, (_, n) => n + 11));
});

test("a viewer is left with nothing to show when the view token is rotated", async () => {
  const { server, viewer, next } = await startRawServer();
  const { connection } = viewer;
  await startSendingPhone(server, "livelink");
  await next(isLive);
  const told = new Promise((resolve) => connection.on("error", resolve));
  await server.call("POST", "/tokens/view/rotate");
  expect([(await told).code, connection.stage.performers, connection.sample()]).toEqual(["TOKEN_REVOKED", [], null]);
});
