import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { faceFromWeights, UNIT } from "@mien/core";
import { CAPTURE_APPS } from "@mien/dialects";
import { PHONE_APPS } from "@mien/settings";
import { describe, expect, onTestFinished, test } from "vitest";
import { DATAGRAMS, degreesApart, headOf, mirroredFaceMessage, WINK_AND_TURN } from "../support/phone-packets.ts";
import { connectSender, every60Hz, openUdp, startAskedPhone, startSendingPhone } from "../support/phones.ts";
import { runMien, spawnServer, temporaryFolder } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";
import { isLive, sourcePath, startRawServer } from "./raw-server.ts";

const tcpPortOf = ({ listeners }) => listeners.find(({ transport }) => transport === "tcp").port;
const jawIs = (weight) => (frame) => isLive(frame) && Math.abs(frame.face[UNIT.jawOpen] - weight) < 0.001;

function expectWinkAndTurn({ face, head }) {
  expect([...face]).toEqual([...faceFromWeights(WINK_AND_TURN.units)].map((weight) => expect.closeTo(weight, 2.9)));
  expect(degreesApart(head, headOf(WINK_AND_TURN))).toBeLessThan(0.1);
}

describe("the same wink and head turn give the same frame", () => {
  test.each(["livelink", "facecap", "vmc"])("from a mock %s phone", async (dialect) => {
    const { server, viewer } = await startRawServer();
    await startSendingPhone(server, dialect);
    expectWinkAndTurn(await viewer.waitForFrame(isLive));
  });

  test.each(PHONE_APPS)("from a mock %s phone that waits to be asked", async (app) => {
    const { server, viewer, status } = await startRawServer();
    const phone = await startAskedPhone(app);
    phone.tcpPort = tcpPortOf(await status());
    await server.call("POST", "/phones", { phone: `${app}://${phone.address}` });
    expectWinkAndTurn(await viewer.waitForFrame(isLive));
    await expect.poll(async () => (await status()).counters.frames).toBeGreaterThan(6);
    expect(await status()).toMatchObject({ counters: { bad: 0 }, phones: [{ source: expect.any(String) }] });
  });

  test("from a WebSocket sender that forwards ARKit's mirror image", async () => {
    const { server, viewer } = await startRawServer();
    const sender = await connectSender(server.ingest, { mirrored: true });
    every60Hz((frame) => sender.send(mirroredFaceMessage(WINK_AND_TURN, frame)));
    expectWinkAndTurn(await viewer.waitForFrame(isLive));
  });
});

describe("asking a phone", () => {
  test("a bare address is asked in each dialect, until the phone is removed", async () => {
    const { server, diagnosed, status } = await startRawServer();
    const mute = await openUdp();
    const phone = `127.0.0.1:${mute.port}`;
    await server.call("POST", "/phones", { phone });
    const heard = () => mute.received.map((bytes) => bytes.toString().slice(0, 15));
    await expect.poll(() => heard().length).toBeGreaterThanOrEqual(6);
    expect(new Set(heard())).toEqual(new Set(["iFacialMocap_sa", "FACEMOTION3D_Ot", '{"messageType":']));
    await diagnosed("PHONE_NOT_ANSWERING");
    await server.call("DELETE", `/phones/${encodeURIComponent(phone)}`);
    await expect.poll(heard).toContain("StopStreaming_F");
    expect((await status()).phones).toEqual([]);
  });

  test("VTube Studio is asked again while it sends, and iFacialMocap only once it has stopped", async () => {
    const { server, viewer } = await startRawServer();
    const [studio, mocap] = await Promise.all(["vtubestudio", "ifacialmocap"].map((app) => startAskedPhone(app)));
    await server.call("POST", "/phones", { phone: `ifacialmocap://${mocap.address}` });
    await viewer.waitForFrame(isLive);
    const asked = mocap.requests;
    await server.call("POST", "/phones", { phone: `vtubestudio://${studio.address}` });
    await expect.poll(() => studio.requests).toBeGreaterThan(1);
    expect(mocap.requests).toBe(asked);
    mocap.stop();
    await expect.poll(() => mocap.requests).toBeGreaterThan(asked);
  });

  test("this computer's own address is told from a phone's", async () => {
    const { server, status } = await startRawServer();
    await server.call("POST", "/phones", { phone: `127.0.0.1:${server.udp.ifacialmocap}` });
    await expect.poll(async () => (await status()).phones[0].problem?.code).toBe("PHONE_IS_THIS_COMPUTER");
    expect((await status()).counters.packets).toBe(0);
  });

  test("mien --phone is remembered after a restart", async () => {
    const phone = await startAskedPhone("ifacialmocap");
    const dir = temporaryFolder();
    for (const args of [["--phone", phone.address], []]) {
      const server = await spawnServer(["--raw", ...args], { dir });
      onTestFinished(() => server.close());
      const viewer = await watchStream(server.stream);
      onTestFinished(viewer.close);
      expectWinkAndTurn(await viewer.waitForFrame(isLive));
      await server.close();
      phone.stop();
    }
  });

  test("a mistyped address is refused by the command and by the API", async () => {
    const args = ["--dir", temporaryFolder(), "--host", "127.0.0.1", "--port", "0", "--no-open"];
    const { code, stderr } = await runMien(["serve", ...args, "--phone", "127.0.1"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('"127.0.1"')]);
    const { server } = await startRawServer();
    expect((await server.request("POST", "/phones", { phone: "127.0.1" })).status).toBe(400);
    expect((await server.request("DELETE", "/phones/127.0.0.1")).status).toBe(404);
  });
});

describe("managing sources", () => {
  test("a second phone stands by until it is given a performer, and that is remembered with its side swap", async () => {
    const { server, viewer, source, next, diagnosed } = await startRawServer();
    await startSendingPhone(server, "livelink", { ...WINK_AND_TURN, units: { jawOpen: 0.75 } });
    await viewer.waitForFrame(isLive);
    await startSendingPhone(server, "vtubestudio");
    const id = "vtubestudio:127.0.0.1";
    await diagnosed("PERFORMER_TAKEN");
    expect(viewer.frames.filter(isLive).every(jawIs(0.75))).toBe(true);

    await server.call("PATCH", sourcePath(id), { performer: "guest", swapSides: true });
    const frame = await next((frame) => frame.performer === "guest" && isLive(frame));
    expect([frame.face[UNIT.eyeBlinkLeft], frame.face[UNIT.eyeBlinkRight]]).toEqual([0, 1]);
    const saved = JSON.parse(readFileSync(join(server.dir, "settings.json"), "utf8"));
    expect(saved.sources.known).toEqual([{ id, performer: "guest", swapSides: true, ignored: false }]);

    await server.call("DELETE", "/performers/guest");
    await expect.poll(() => source(id)).toMatchObject({ performerRemoved: true, state: "ignored" });
    await server.call("PATCH", sourcePath(id), { performer: "main" });
    await next((frame) => frame.performer === "main" && jawIs(0.25)(frame));
    await expect.poll(() => source("livelink:127.0.0.1")).toMatchObject({ state: "standby" });
  });

  test("a source can be ignored, accepted again and forgotten, also before it has sent", async () => {
    const { server, source, next } = await startRawServer();
    const id = "vmc:127.0.0.1";
    expect(await server.call("POST", sourcePath(id, "/ignore"))).toMatchObject({ state: "ignored", address: null });
    await startSendingPhone(server, "vmc");
    await expect.poll(async () => (await source(id)).counters.packets).toBeGreaterThan(3);
    expect((await source(id)).counters.frames).toBe(0);
    await server.call("POST", sourcePath(id, "/accept"));
    await next(isLive);
    await server.call("DELETE", sourcePath(id));
    await expect.poll(() => source(id)).toMatchObject({ state: "live", remembered: false });
    expect((await server.request("POST", sourcePath("nobody", "/accept"))).body.code).toBe("SOURCE_NOT_FOUND");
  });
});

describe("ports", () => {
  test("a busy port disables that source alone, says so, and is taken once it comes free", async () => {
    const squatter = await openUdp();
    const first = await startRawServer();
    await first.server.call("PATCH", "/settings", { sources: { ports: { livelink: squatter.port } } });
    await first.diagnosed("PORT_UNAVAILABLE");
    first.viewer.close();
    await first.server.close();

    const { server, viewer, status } = await startRawServer({ dir: first.server.dir });
    expect(server.udp.livelink).toBeNull();
    expect(server.notices).toMatchObject([
      { code: "PORT_UNAVAILABLE", message: expect.stringContaining(`${squatter.port}`) },
    ]);
    await startSendingPhone(server, "facecap");
    await viewer.waitForFrame(isLive);
    squatter.close();
    await expect.poll(async () => (await status()).listeners[0]).toMatchObject({ port: squatter.port, problem: null });
  });

  test("packets at another app's port, and endless text on TCP, are diagnosed as unreadable", async () => {
    const { server, source, status, diagnosed } = await startRawServer();
    await diagnosed("NO_PACKETS");
    await (await openUdp()).send(server.udp.facecap, DATAGRAMS.vmc(WINK_AND_TURN)[0]);
    await diagnosed("UNREADABLE_PACKETS");
    expect((await source("facecap:127.0.0.1")).lastProblem.message).toContain("/VMC/Ext/Bone/Pos");

    const socket = connect(tcpPortOf(await status()), "127.0.0.1").on("error", () => {});
    socket.write("x".repeat(20_000));
    await new Promise((resolve) => socket.once("close", resolve));
    expect((await source("ifacialmocap:127.0.0.1")).counters.bad).toBe(1);
  });

  test("accepting, ignoring or naming a phone is about the device that has its address now", async () => {
    const { server } = await startRawServer();
    const [accepted, ignored, changed] = ["livelink", "vmc", "facecap"].map((dialect) => `${dialect}:127.0.0.1`);
    const devices = Object.fromEntries([accepted, ignored, changed, "127.0.0.1"].map((key) => [key, "an earlier one"]));
    await server.call("PATCH", "/settings", { sources: { known: [{ id: changed }], devices } });
    await server.call("POST", `/sources/${accepted}/accept`);
    await server.call("POST", `/sources/${ignored}/ignore`);
    await server.call("PATCH", `/sources/${changed}`, { swapSides: true });
    await server.call("POST", "/phones", { phone: `127.0.0.1:${(await openUdp()).port}` });
    expect(Object.keys((await server.call("GET", "/settings")).sources.devices)).toEqual([changed]);
  });

  test("a web page's request to the TCP port drives nothing", async () => {
    const { status } = await startRawServer();
    const body = `${DATAGRAMS.ifacialmocap(WINK_AND_TURN)[0]}___iFacialMocap`.repeat(3);
    const signal = AbortSignal.timeout(2000);
    await fetch(`http://127.0.0.1:${tcpPortOf(await status())}/`, { method: "POST", body, signal }).catch(() => {});
    expect((await status()).counters).toMatchObject({ packets: 0, frames: 0 });
  });

  test("the steps for each app that takes an address give the address and port", () => {
    const target = { address: "192.168.1.9", port: 12345 };
    const apps = CAPTURE_APPS.filter(({ pairing }) => pairing === "enter");
    expect(apps.map(({ dialect }) => dialect)).toEqual(["livelink", "facecap", "vmc"]);
    for (const { steps, summary } of apps) {
      for (const text of [steps(target).join(" "), summary(target)]) expect(text).toMatch(/192\.168\.1\.9.*12345/);
    }
  });
});
