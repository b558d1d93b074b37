import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Playout } from "@mien/client";
import { createBody, FACE_REGIONS, FACE_UNITS, JOINT, restingBody, UNIT } from "@mien/core";
import { writeIngestMessage } from "@mien/protocol";
import { Quaternion } from "three";
import { expect, onTestFinished, test } from "vitest";
import { difference, keepPicture } from "../drawing/stage-page.ts";
import { clipPath, MODELS, makeVideo, startModelHost } from "../support/camera.ts";
import { loadFaceCapture } from "../support/face-captures.ts";
import { describeWith } from "../support/needs.ts";
import { connectSender, every60Hz } from "../support/phones.ts";
import { watchStream } from "../support/stream-client.ts";
import { holdRequests, startServer, useBrowser } from "./studio-page.ts";

const USE_CAMERA = "Use this computer's camera";
/** Should a policy ever fail, a report still has nowhere to go. */
const NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const OF_THE_TRACKER = /vision_wasm|\/worker-|track-video|camera\/models/;

/** A signer with his right hand up and his left arm hanging, there and back so that the loop has no cut. */
const signing = () =>
  makeVideo(
    "camera.y4m",
    ...["-ss", "0.9", "-t", "0.5", "-i", clipPath("no")],
    ...["-filter_complex", "split[a][b];[b]reverse[r];[a][r]concat", "-pix_fmt", "yuv420p"],
  );

const REST = createBody();
restingBody(REST, null, 0);

const turnOf = (rotations, joint) => new Quaternion().fromArray(rotations ?? [0, 0, 0, 1], rotations ? 4 * joint : 0);
const bendOf = ({ body }, side) => turnOf((body ?? REST).rotations, JOINT[`elbow_${side}`]).angleTo(new Quaternion());
const isSigning = (frame) => frame.hands?.right && bendOf(frame, "right") > 1.5 && bendOf(frame, "left") < 1;

/** The largest change from one picture to the next, as a viewer plays the frames at 60 Hz. */
function largestStep(frames, gap) {
  const playout = Object.assign(new Playout(), { delay: 60 });
  for (const frame of frames) playout.push(frame, frame.t);
  const count = Math.floor(60 * (frames.at(-1).t - frames[0].t));
  const shown = Array.from({ length: count }, (_, i) => structuredClone(playout.sample(frames[0].t + 60 + i / 60)));
  return Math.max(...shown.slice(1).map((frame, i) => gap(shown[i], frame)));
}
const elbowGap = (a, b) => Math.abs(bendOf(a, "right") - bendOf(b, "right"));
const headGap = (a, b) => turnOf(a.head, 0).angleTo(turnOf(b.head, 0));
const faceGap = (a, b) =>
  Math.max(...FACE_UNITS.map((name, i) => (name.startsWith("eye") ? 0 : Math.abs(a.face[i] - b.face[i]))));

/** Plays a real capture, which ends on a wide open mouth and holds that. */
async function plugPhone(server) {
  const faces = await loadFaceCapture("speech-with-head");
  const jaw = UNIT.jawOpen;
  const widest = faces.reduce((best, { units }, i) => (units[jaw] > faces[best].units[jaw] ? i : best), 0);
  const { send, socket } = await connectSender(server.ingest, { device: "phone", name: "Phone" });
  let isHeld = false;
  const stop = every60Hz((count) => {
    isHeld = count > 45;
    const frame = { ...faces[Math.min(widest - 30 + count, widest)], t: performance.now() / 1000 };
    send(writeIngestMessage({ type: "face", frame }));
  });
  return {
    isShown: ({ face }) => isHeld && face[jaw] > 0.5,
    unplug() {
      stop();
      socket.terminate();
    },
  };
}

/** Lets a test reach the camera's track, or have the browser refuse it. */
const watchCamera = (page) =>
  page.addInitScript(() => {
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (asked) => {
      if (window.refusal) throw new DOMException("", window.refusal);
      const stream = await open(asked);
      [window.track] = stream.getTracks();
      return stream;
    };
  });

describeWith(["chromium", "ffmpeg", "data"], "the camera in the studio", () => {
  const open = useBrowser(() => [NO_NAMES, `--use-file-for-fake-video-capture=${signing()}`]);

  test("a new user clicks once and agrees; the character signs; a phone comes and goes, and the camera goes", async () => {
    const contents = Object.fromEntries(readdirSync(MODELS).map((file) => [file, readFileSync(join(MODELS, file))]));
    const host = await startModelHost(contents);
    const server = await startServer({ modelDownloads: host.downloads });
    const viewer = await watchStream(server.stream);
    onTestFinished(viewer.close);
    const requests = [];
    const prepare = (page) => watchCamera(page.on("request", (request) => requests.push(request.url())));
    const { page, click, find, see, photograph } = await open(server.studio, { prepare });
    await find("button", USE_CAMERA).waitFor();
    expect(requests.filter((url) => OF_THE_TRACKER.test(url))).toEqual([]);
    await photograph("camera-offered");

    await click(USE_CAMERA);
    await see("no picture leaves it");
    expect(host.requests).toEqual([]);
    await click("Download");
    const signed = await viewer.waitForFrame((frame) => isSigning(frame) && frame.tracking.face === "live");
    await see("Looking for your face, hands and body");
    expect(await page.locator("video").count()).toBe(0);
    await photograph("camera");
    await find("switch", "Show my picture").click();
    await page.waitForFunction(() => document.querySelector("video")?.videoWidth > 0);
    await find("switch", "Show my picture").click();

    const drivers = () => server.status().performers[0].drivers;
    const camera = server.status().sources.find(({ kind }) => kind === "camera").id;
    const faceBy = (id) => Object.fromEntries([...FACE_REGIONS, "head"].map((part) => [part, id]));
    const arms = { arm_left: camera, arm_right: camera, hand_right: camera };
    let phone = await plugPhone(server);
    await expect.poll(drivers).toMatchObject({ ...faceBy("websocket:phone"), ...arms });
    await see("Looking for your hands and body");

    // A page behind a game gets no animation frames, and its timers hardly run.
    await page.evaluate(() => {
      window.shown = { setTimeout, setInterval, requestAnimationFrame };
      for (const name in window.shown) window[name] = () => 0;
    });
    /** The frames from when `before` holds, through the act, until `after` has held for a while. */
    async function framesAround(before, act, after) {
      await viewer.waitForFrame(before, viewer.frames.length);
      const first = await viewer.waitForFrame(before, viewer.frames.length);
      await act();
      const { t } = await viewer.waitForFrame(after, viewer.frames.length);
      const last = await viewer.waitForFrame((frame) => frame.t > t + 0.5);
      return viewer.frames.slice(viewer.frames.indexOf(first), viewer.frames.indexOf(last));
    }
    const isCameras = ({ tracking, face }) => tracking.face === "live" && face[UNIT.jawOpen] < 0.25;
    let frames = await framesAround(phone.isShown, phone.unplug, isCameras);
    await expect.poll(drivers).toMatchObject(faceBy(camera));
    // A cut is all of the change at once.
    expect(largestStep(frames, faceGap)).toBeLessThan(faceGap(frames[0], frames.at(-1)) / 4);
    expect(largestStep(frames, headGap)).toBeLessThan(0.1);
    await page.evaluate(() => void Object.assign(window, window.shown));

    phone = await plugPhone(server);
    const hasBoth = (frame) => phone.isShown(frame) && isSigning(frame);
    const unplugCamera = () => page.evaluate(() => window.track.stop());
    frames = await framesAround(hasBoth, unplugCamera, (frame) => !frame.body);
    // From while its last picture is held. Before that, the arm is still signing.
    const lostAt = frames.findLast(({ tracking }) => tracking.body === "live").t;
    frames = frames.filter(({ t, body }) => body && t > lostAt - 0.2);
    expect(elbowGap(frames[0], frames.at(-1))).toBeGreaterThan(0.8);
    expect(largestStep(frames, elbowGap)).toBeLessThan(0.3);
    expect(largestStep(frames, headGap)).toBeLessThan(0.1);
    await see("The camera was unplugged");
    expect(new Set(requests.filter((url) => /^http/.test(url)).map((url) => new URL(url).origin)).size).toBe(1);
    await page.close();

    // The viewer's page, which is slow to draw here, shows the frame that it was sent. His right is its left.
    const { page: stage } = await open(server.viewer, { viewport: { width: 320, height: 240 }, prepare });
    requests.length = 0;
    await stage.waitForFunction(() => document.querySelector("mien-avatar")?.stage?.avatars.size > 0);
    const draw = async (name, { body, hands }) => {
      const picture = await stage.evaluate(
        (parts) => {
          const { stage, connection, shadowRoot } = document.querySelector("mien-avatar");
          const face = new Float32Array(52);
          for (const time of [0, 1])
            stage.step(() => ({ ...connection.sample(), face, head: null, t: 0, ...parts }), time);
          return shadowRoot.querySelector("canvas").toDataURL();
        },
        { body, hands },
      );
      return keepPicture(name, picture);
    };
    const resting = structuredClone(signed);
    for (const joint of ["shoulder", "elbow"].flatMap((name) => [JOINT[`${name}_left`], JOINT[`${name}_right`]]))
      turnOf(REST.rotations, joint).toArray(resting.body.rotations, 4 * joint);
    const moved = difference(await draw("camera-signing", signed), await draw("camera-resting", resting));
    expect(moved.share).toBeGreaterThan(0.01);
    expect(moved.x).toBeLessThan(0.45);
    expect(requests.filter((url) => OF_THE_TRACKER.test(url))).toEqual([]);
  });

  test("the runtime's usage reports are blocked, tracking goes on, and a reload carries on too", async () => {
    const server = await startServer({ models: MODELS });
    const { page, click, see, find } = await open(server.studio);
    const letModelsThrough = await holdRequests(page, /camera\/models\/.+/);
    const [worker] = await Promise.all([page.waitForEvent("worker"), click(USE_CAMERA)]);
    await worker.evaluate(() => {
      self.blocked = [];
      addEventListener("securitypolicyviolation", (event) => self.blocked.push([event.disposition, event.blockedURI]));
      // It reports once a minute.
      const every = setInterval;
      self.setInterval = (act, ms) => every(act, Math.min(ms, 500));
    });
    letModelsThrough();
    await expect
      .poll(() => worker.evaluate(() => self.blocked))
      .toContainEqual(["enforce", "https://odml.pa.googleapis.com/v1/log"]);
    const frames = () => server.status().counters.frames;
    await expect.poll(frames).toBeGreaterThan(frames() + 4);

    const other = await startModelHost({ file: Buffer.alloc(1) });
    const reach = (url) => fetch(url, { mode: "no-cors" }).catch(() => "blocked");
    expect([await page.evaluate(reach, other.downloads[0].url), other.requests]).toEqual(["blocked", []]);

    // As in browsers that lack it.
    await page.addInitScript(() => delete window.MediaStreamTrackProcessor);
    await page.reload();
    await see("Looking for your");
    await expect.poll(() => server.status().sources.map(({ state }) => state)).toEqual(["live"]);
    await click("Stop the camera");
    await find("button", USE_CAMERA).waitFor();
    await expect.poll(() => server.status().sources).toEqual([]);
  });

  test("it can be stopped while the server is gone", async () => {
    const server = await startServer({ models: MODELS });
    const { page, click } = await open(server.studio, { prepare: watchCamera });
    await holdRequests(page, /camera\/models\/.+/);
    // The models are asked for once the worker has loaded. Before that, losing the server stops the camera by itself.
    await Promise.all([page.waitForRequest(/camera\/models\/.+/), click(USE_CAMERA)]);
    await server.close();
    expect(await page.evaluate(() => window.track.readyState)).toBe("live");
    await click("Stop the camera", page.getByRole("alert"));
    await page.waitForFunction(() => window.track.readyState === "ended");
  });

  test("a no, a failed download, a refused or busy camera and a stripped policy each stop it, and say why", async () => {
    const host = await startModelHost({ "face_landmarker.task": Buffer.alloc(1) });
    const server = await startServer({ modelDownloads: host.downloads });
    const { page, click, see } = await open(server.studio, { prepare: watchCamera });
    await click(USE_CAMERA);
    await click("Cancel");
    await click(USE_CAMERA);
    expect([host.requests, await page.evaluate(() => window.track)]).toEqual([[], undefined]);
    const { answer } = host;
    host.answer = (response) => response.destroy();
    await click("Download");
    await see(`in ${join(server.dir, "models")}`);
    host.answer = answer;
    await server.call("POST", "/camera/models", { agree: true });

    for (const [refusal, words] of [
      ["NotAllowedError", "address bar"],
      ["NotReadableError", "another program is using it"],
      ["NotFoundError", "has no camera"],
    ]) {
      await page.evaluate((name) => Object.assign(window, { refusal: name }) && null, refusal);
      await click(USE_CAMERA);
      await see(words);
    }

    await page.evaluate(() => delete window.refusal);
    await page.context().route(/vision_wasm/, (route) => route.abort());
    await page.context().route(/\/worker-/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { "content-type": "text/javascript" } });
    });
    await click(USE_CAMERA);
    await see("Content-Security-Policy");
    expect(await page.evaluate(() => window.track.readyState)).toBe("ended");
  });
});
