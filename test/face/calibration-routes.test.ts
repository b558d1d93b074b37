import { once } from "node:events";
import { faceToWeights } from "@mien/core";
import { afterEach, expect, test } from "vitest";
import { WebSocket } from "ws";
import { startTestServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";

const FACE = "/performers/main/face";
const RESTING = { jawOpen: 0.1, mouthFrownLeft: 0.2 };

const open = [];
afterEach(async () => {
  for (const resource of open.splice(0).reverse()) await resource.close();
});

async function start(options) {
  const server = await startTestServer(options);
  open.push(server);
  return server;
}

/** A phone that sends `await face(index)` as frame after frame of a 60 fps capture, each once the last was built. */
async function connectPhone(server, face) {
  const socket = new WebSocket(server.ingest);
  await once(socket, "open");
  let running = true;
  const sending = (async () => {
    for (let index = 0; running; index++) {
      socket.send(
        JSON.stringify({ type: "face", t: index / 60, blendShapes: await face(index), head: [0, 0.6, 0, 0.8] }),
      );
      await new Promise((resolve) => setTimeout(resolve, 8));
    }
  })();
  const close = async () => {
    running = false;
    await sending;
    socket.terminate();
  };
  open.push({ close });
  return { close };
}

const calibrationOf = async (server) => (await server.call("GET", "/settings")).performers.main.face.calibration;
const capturesOf = async (server) => (await server.call("GET", "/status")).faceCaptures;

test("a neutral capture brings face and head to rest, survives a restart, and can be reset", async () => {
  const first = await startTestServer();
  const phone = await connectPhone(first, () => RESTING);
  const { calibration } = await first.call("POST", `${FACE}/neutral`, { seconds: 0.2 });
  expect(calibration.neutral).toEqual(RESTING);
  await phone.close();
  await first.close();

  const server = await start({ dir: first.dir });
  const viewer = await watchStream(server.stream);
  open.push(viewer);
  await connectPhone(server, () => ({ ...RESTING, jawOpen: 0.55 }));
  const shown = () => faceToWeights(viewer.frames.at(-1)?.face ?? []);
  await expect.poll(shown).toEqual({ jawOpen: expect.closeTo(0.5, 2) });
  expect(viewer.frames.at(-1).head[1]).toBeCloseTo(0, 2);

  await server.call("DELETE", `${FACE}/calibration`);
  await expect.poll(() => shown().mouthFrownLeft).toBeCloseTo(0.2, 2);
});

test("the guided capture finds peaks and swapped sides, and the calibration follows the swap", async () => {
  const server = await start();
  // A mirrored app: asked for the left, it reports the right.
  const answers = {
    eye: { eyeBlinkRight: 0.9 },
    Smile: { mouthSmileRight: 0.6, mouthSmileLeft: 0.5 },
    "mouth wide": { jawOpen: 0.7 },
  };
  await connectPhone(server, async () => {
    const prompt = (await capturesOf(server))[0]?.prompt ?? "";
    const asked = Object.keys(answers).find((words) => new RegExp(`\\b${words}\\b`).test(prompt));
    return { ...RESTING, ...answers[asked] };
  });
  const { calibration, sides, source } = await server.call("POST", `${FACE}/range`, { seconds: 0.4 });
  expect(sides).toBe("swapped");
  expect(calibration.peak).toMatchObject({ jawOpen: 0.7, mouthSmileRight: 0.6, mouthSmileLeft: 0.5 });
  expect(calibration.peak.cheekPuff).toBeUndefined();
  expect(server.notices.map(({ code }) => code)).toContain("SIDES_SWAPPED");

  await server.call("PATCH", `/sources/${encodeURIComponent(source)}`, { swapSides: true });
  await expect.poll(async () => (await calibrationOf(server)).neutral).toEqual({ jawOpen: 0.1, mouthFrownRight: 0.2 });
  const again = await server.call("POST", `${FACE}/neutral`, { seconds: 0.2 });
  expect(again.calibration.peak).toMatchObject({ jawOpen: 0.7, mouthSmileLeft: 0.6 });
});

test("a capture that is refused, cancelled or spoilt says why and changes nothing", async () => {
  const server = await start();
  const codeOf = async (path, body) => (await server.request("POST", path, body)).body.code;
  expect(await codeOf("/performers/nobody/face/neutral")).toBe("PERFORMER_NOT_FOUND");
  expect(await codeOf(`${FACE}/range`, { seconds: 1000 })).toBe("REQUEST_INVALID");
  expect(await codeOf(`${FACE}/neutral`)).toBe("NO_FACE");

  await connectPhone(server, (index) => ({ jawOpen: index % 2 }));
  expect(await codeOf(`${FACE}/neutral`, { seconds: 0.2 })).toBe("FACE_NOT_STILL");
  const running = codeOf(`${FACE}/range`, { seconds: 10 });
  await expect.poll(() => capturesOf(server)).toMatchObject([{ performer: "main", kind: "range" }]);
  expect(await codeOf(`${FACE}/neutral`)).toBe("CALIBRATION_BUSY");
  await server.call("DELETE", `${FACE}/capture`);
  expect(await running).toBe("CALIBRATION_CANCELLED");
  expect([await capturesOf(server), await calibrationOf(server)]).toEqual([[], null]);
});

test("a capture whose source stops says so, though another goes on with the face", async () => {
  const server = await start();
  const first = await connectPhone(server, () => RESTING);
  const refusal = server.request("POST", `${FACE}/neutral`, { seconds: 10 });
  await expect.poll(async () => (await capturesOf(server))[0]?.progress).toBeGreaterThan(0);
  const [{ name }] = server.status().sources;
  await connectPhone(server, () => RESTING);
  await first.close();
  expect((await refusal).body.message).toBe(`"${name}" stopped tracking the face during the calibration.`);
  expect(await calibrationOf(server)).toBeNull();
});

test.each([
  ["talks in its first step", (index) => ({ jawOpen: index % 2 }), "FACE_NOT_STILL", 0],
  ["never moves", () => RESTING, "FACE_NOT_MOVING", 2],
  ["only blinks", (index) => ({ eyeBlinkLeft: Number(index % 6 === 0) }), "FACE_NOT_MOVING", 9],
])("a guided capture of a face that %s is refused as soon as that shows", async (_, face, code, lastStep) => {
  const server = await start();
  let reached = 0;
  await connectPhone(server, (index) => {
    reached = Math.max(reached, server.status().faceCaptures[0]?.step ?? 0);
    return face(index);
  });
  expect((await server.request("POST", `${FACE}/range`, { seconds: 0.25 })).body.code).toBe(code);
  expect([reached, await calibrationOf(server)]).toEqual([lastStep, null]);
});

test("a lowest value cannot be set above the highest", async () => {
  const server = await start();
  const tune = (range) =>
    server.request("PATCH", "/settings", { performers: { main: { face: { tuning: { jaw: { range } } } } } });
  expect((await tune([0.5, 0.5])).status).toBe(200);
  expect((await tune([0.8, 0.2])).body).toMatchObject({
    code: "SETTINGS_INVALID",
    message: expect.stringContaining("jaw"),
  });
});
