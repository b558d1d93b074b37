import { parseSkeleton } from "@mien/core";
import { measureStanding } from "@mien/pipeline";
import { Vector3 } from "three";
import { expect, onTestFinished, test } from "vitest";
import { bodyMessage, clipEvents, jointPositions, limbDirections, loadArkitClip } from "../support/body-clips.ts";
import { asArkit, bodyWith, degreesBetween, rotationOf, turn } from "../support/body-motion.ts";
import { describeWith } from "../support/needs.ts";
import { performLog, settingsEvent } from "../support/performance.ts";
import { connectSender, every60Hz } from "../support/phones.ts";
import { startTestServer } from "../support/server.ts";
import { watchStream } from "../support/stream-client.ts";

const kneeBends = (body) => {
  const [, , leftThigh, leftShin, , , rightThigh, rightShin] = limbDirections(body);
  return [degreesBetween(leftThigh, leftShin), degreesBetween(rightThigh, rightShin)];
};
const leanOf = (body) => {
  const { head, pelvis } = jointPositions(body);
  return degreesBetween(head.sub(pelvis), new Vector3(0, 1, 0));
};

describeWith(["data"], "the standing calibration on the real squat", () => {
  const performCalibrated = (clip, skeleton) => {
    const calibration = { skeleton, joints: measureStanding(clip.bodies.slice(240, 360)) };
    return performLog([settingsEvent({ body: { calibration } }), ...clipEvents(clip)]).map(({ body }) => body);
  };

  test("it removes the crouch and the lean, and keeps the squat and the planted feet", () => {
    const clip = loadArkitClip("arkit-2020-squat-anchor.json");
    const bodies = performCalibrated(clip, "arkit-body-3d");
    expect(Math.min(...kneeBends(clip.bodies[450]))).toBeGreaterThan(20);
    expect(leanOf(clip.bodies[450])).toBeGreaterThan(6);
    expect(Math.max(...kneeBends(bodies[450]))).toBeLessThan(12);
    expect(leanOf(bodies[450])).toBeLessThan(3);

    const poses = bodies.slice(10).map(jointPositions);
    expect(poses[450].pelvis.y - poses[750].pelvis.y).toBeGreaterThan(0.15);
    for (const id of ["ankle_left", "ankle_right"]) {
      expect(Math.max(...poses.map((pose) => pose[id].distanceTo(poses[0][id])))).toBeLessThan(0.02);
    }
  });

  test("it leaves a source with another skeleton alone", () => {
    const bodies = performCalibrated(loadArkitClip("arkit-2020-squat-anchor.json"), "bvh");
    expect(Math.min(...kneeBends(bodies[450]))).toBeGreaterThan(20);
  });

  test("it refuses someone who moves or sits, and says which", () => {
    const { bodies } = loadArkitClip("arkit-2020-squat-anchor.json");
    expect(() => measureStanding(bodies.slice(520, 640))).toThrow(/The body moved by \d+°/);
    expect(() => measureStanding(bodies.slice(660, 780))).toThrow(/A knee was bent by \d+°/);
  });
});

const STANDING = "/performers/main/body/standing";

async function start() {
  const server = await startTestServer();
  onTestFinished(() => server.close());
  return server;
}

test("a calibration through the API straightens a live phone's body, is saved, and can be removed", async () => {
  const server = await start();
  const bent = { hip_left: turn(-20), hip_right: turn(-20), knee_left: turn(35), knee_right: turn(35) };
  const crouch = bodyWith({ pelvis: turn(8, 40), ...bent });
  const sender = await connectSender(server.ingest);
  every60Hz((frame) => sender.send(bodyMessage(asArkit(crouch, frame / 60))));
  const viewer = await watchStream(server.stream);
  onTestFinished(viewer.close);
  const latest = () => viewer.frames.at(-1)?.body ?? bodyWith();
  const knee = () => kneeBends(latest())[0];
  await expect.poll(knee, { timeout: 10_000 }).toBeCloseTo(35, 0);

  const { calibration } = await server.call("POST", STANDING, { seconds: 1 });
  expect((await server.call("GET", "/settings")).performers.main.body.calibration).toEqual(calibration);
  await expect.poll(knee, { timeout: 10_000 }).toBeCloseTo(6, 0);
  expect(degreesBetween(rotationOf(latest(), "pelvis"), turn(0))).toBeLessThan(1);

  await server.call("DELETE", "/performers/main/body/calibration");
  await expect.poll(knee, { timeout: 10_000 }).toBeCloseTo(35, 0);
});

test("a calibration without a body says so, and one that is waiting shows its countdown and can be cancelled", async () => {
  const server = await start();
  const waiting = server.request("POST", STANDING, { delay: 30 });
  await expect.poll(async () => (await server.call("GET", "/status")).bodyCaptures[0]?.countdown).toBeGreaterThan(1);
  expect(await server.request("POST", STANDING)).toMatchObject({ status: 409, body: { code: "CALIBRATION_BUSY" } });
  await server.call("DELETE", "/performers/main/body/capture");
  expect((await waiting).body.code).toBe("CALIBRATION_CANCELLED");

  expect((await server.request("POST", STANDING, { seconds: 0.5 })).body.code).toBe("BODY_NOT_TRACKED");
  expect((await server.request("POST", "/performers/nobody/body/standing")).status).toBe(404);
  expect((await server.call("GET", "/settings")).performers.main.body.calibration).toBeNull();
});

test("the API serves the canonical skeleton", async () => {
  const skeleton = await (await start()).call("GET", "/skeleton");
  expect(parseSkeleton(JSON.stringify(skeleton)).joints).toHaveLength(24);
});
