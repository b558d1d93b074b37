// Videos of an avatar whose true pose is known, and the landmarks of any video. Both are slow to make, so they are kept.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HAND_SHAPES } from "@mien/character";
import { headingOf, JOINT } from "@mien/core";
import { Quaternion, Vector3 } from "three";
import { openStagePage, plainBody } from "../drawing/stage-page.ts";
import { gestures } from "../support/arm-poses.ts";
import { loadCmuClip } from "../support/body-clips.ts";
import { outputPath, ROOT } from "../support/paths.ts";
import { openTrackerPage } from "../support/tracker-page.ts";
import { median } from "./report.ts";

const hashOf = (...parts) => createHash("sha1").update(parts.join()).digest("hex").slice(0, 12);

/** Every hand shape with the palm to the camera, some from behind and from the edge, and a hand at the chest and the chin. */
export function handShapeFrames() {
  // biome-ignore format: a table
  const steps = [
    ...HAND_SHAPES.map((shape) => ["raised", shape, true]),
    ["back", "peace", true], ["back", "fist", true], ["edge", "point", true],
    ["chest", "open"], ["chin", "open"], ["forward", "open"], ["offer", "open", true], ["wide", "open", true],
  ];
  return gestures(steps, 12);
}

/** Five seconds at 30 frames a second, on the spot, and turned so that it mostly faces the camera. */
export async function cmuFrames(name) {
  const bodies = (await loadCmuClip(name)).bodies.filter((_, frame) => frame % 4 === 1).slice(0, 150);
  const heading = median(bodies.map(({ rotations }) => headingOf(rotations, 4 * JOINT.pelvis)));
  const toFront = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), -heading);
  for (const { position, rotations } of bodies) {
    position.set([0, position[1], 0]);
    new Quaternion()
      .fromArray(rotations, 4 * JOINT.pelvis)
      .premultiply(toFront)
      .toArray(rotations, 4 * JOINT.pelvis);
  }
  return bodies.map((body) => ({ body, hands: null }));
}

async function draw({ avatarName, frames, distance, drop }) {
  const { Avatar, THREE, loadModel, toFrame } = mien;
  const avatar = new Avatar(await loadModel(avatarName));
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(640, 480);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(0.7, 1.2, 1.5);
  const scene = new THREE.Scene().add(avatar.object, sun, new THREE.AmbientLight(0xffffff, 1.1));
  scene.background = new THREE.Color(0xb8bcc0);
  const camera = new THREE.PerspectiveCamera(46, 4 / 3);
  camera.position.set(0, avatar.bones.shoulder_left.getWorldPosition(new THREE.Vector3()).y - drop, distance);
  return frames.map(({ body, hands }) => {
    avatar.update({ ...toFrame({ body }), hands }, 1 / 30);
    renderer.render(scene, camera);
    return renderer.domElement.toDataURL("image/jpeg", 0.95).split(",")[1];
  });
}

/** Gives the path of a video of these frames, from a level camera that is `drop` metres below the shoulders. */
export async function renderVideo(avatarName, frames, view) {
  const plain = frames.map(({ body, hands }) => ({
    body: plainBody(body),
    hands: hands && { left: [...hands.left], right: [...hands.right] },
  }));
  const job = { avatarName, frames: plain, ...view };
  const path = outputPath("camera", `${hashOf(JSON.stringify(job))}.mp4`);
  if (existsSync(path)) return path;
  const { page, close } = await openStagePage();
  const pictures = await page.evaluate(draw, job).finally(close);
  const input = Buffer.concat(pictures.map((picture) => Buffer.from(picture, "base64")));
  const options = "-v error -y -f image2pipe -framerate 30 -i - -pix_fmt yuv420p -crf 18 -f mp4".split(" ");
  execFileSync("ffmpeg", [...options, `${path}.part`], { input });
  renameSync(`${path}.part`, path);
  return path;
}

const TRACKER = join(ROOT, "packages", "camera", "src", "tracking");
const trackerHash = hashOf(...readdirSync(TRACKER).map((file) => readFileSync(join(TRACKER, file), "utf8")));

async function kept(key, find) {
  const path = outputPath("camera", `${hashOf(key, trackerHash)}.json`);
  if (!existsSync(path)) {
    const tracker = await openTrackerPage();
    writeFileSync(path, JSON.stringify(await find(tracker).finally(tracker.close)));
  }
  return JSON.parse(readFileSync(path, "utf8"));
}

/** What Mien's tracker finds in each frame. */
export async function landmarksOf(video) {
  return (await kept(video, (tracker) => tracker.track(video))).map(({ landmarks }) => landmarks);
}

/** How many hands MediaPipe's hand task finds in each frame, as it comes. */
export function stockHandCounts(video) {
  const count = async (path) => {
    const task = await camera.mediapipe.HandLandmarker.createFromOptions(camera.runtime, {
      baseOptions: { modelAssetPath: "/hand_landmarker.task", delegate: "CPU" },
      runningMode: "VIDEO",
      numHands: 2,
    });
    return camera.mapFrames(path, (frame, t) => task.detectForVideo(frame, 1000 * t).landmarks.length);
  };
  return kept(`hands of ${video}`, ({ page }) => page.evaluate(count, video));
}
