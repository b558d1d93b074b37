// How well a camera's landmarks are solved: the wrist's place beside Kalidokit, and how often hands come and go.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { createBody, FINGER_JOINT_COUNT, HAND_SIDES, JOINT, restingHand, slerpRotations } from "@mien/core";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { canonicalModel, puppet, realAvatar } from "../avatars/models.ts";
import { dataPath } from "../support/paths.ts";
import { steps } from "../support/performance.ts";
import { performAll, solveAll } from "../support/solved-landmarks.ts";
import { cmuFrames, handShapeFrames, landmarksOf, renderVideo, stockHandCounts } from "./known-videos.ts";
import { report } from "./report.ts";

// Its modules import folders, which only a bundler allows.
const Kalidokit = createRequire(import.meta.url)("kalidokit/dist/kalidokit.umd.js");

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** As Kalidokit's own demo rigs a VRM: the joint, its result, and the share of that which is used. It gives a mirror image. */
const KALIDOKIT_JOINTS = [
  ["pelvis", ({ Hips }) => Hips.rotation, 0.7],
  ["spine_lower", ({ Spine }) => Spine, 0.45],
  ["spine_mid", ({ Spine }) => Spine, 0.25],
  ["shoulder_left", (pose) => pose.RightUpperArm, 1],
  ["elbow_left", (pose) => pose.RightLowerArm, 1],
  ["shoulder_right", (pose) => pose.LeftUpperArm, 1],
  ["elbow_right", (pose) => pose.LeftLowerArm, 1],
];

/** `follow` is how far each frame moves toward the new pose: 0.3 in that demo. */
function kalidokitFrames(pictures, follow) {
  let last = null;
  return pictures.map(({ pose }) => {
    if (!pose) return { body: last };
    const solved = Kalidokit.Pose.solve(pose.world, pose.points, { runtime: "mediapipe" });
    const body = createBody();
    for (const [joint, pick, share] of KALIDOKIT_JOINTS) {
      const angles = pick(solved);
      const { x, y, z, w } = new Quaternion().setFromEuler(
        new Euler(share * angles.x, share * angles.y, share * angles.z),
      );
      body.rotations.set([-x, -y, z, w], 4 * JOINT[joint]);
    }
    if (last) slerpRotations(body.rotations, last.rotations, body.rotations, follow);
    last = body;
    return { body };
  });
}

/** Mien's figure as viewers get it, after the pipeline's smoothing, and Kalidokit's with its smoothing or none, whichever is better. */
function compare(clips, errorsOf) {
  const errorOf = (solve) => mean(clips.flatMap((pictures) => errorsOf(solve(pictures), pictures)));
  const peers = [0.3, 1].map((follow) => errorOf((pictures) => kalidokitFrames(pictures, follow)));
  return { mien: errorOf(performAll), peer: Math.min(...peers) };
}

/** Each wrist from between the shoulders, in metres, and the shoulders' width as seen from the front. */
function wristsOf(model, { body }) {
  model.show({ body });
  const [left, right] = HAND_SIDES.map((side) => model.at(`shoulder_${side}`));
  const wrists = HAND_SIDES.map((side) => model.at(`wrist_${side}`).sub(left.clone().lerp(right, 0.5)));
  return { wrists, width: left.sub(right).setZ(0).length() };
}

const errorsInPicture = (model) => (frames, pictures) =>
  pictures.flatMap(({ pose, width, height }, index) => {
    if (!pose) return [];
    const at = (place) => new Vector3(pose.points[place].x * width, -pose.points[place].y * height, 0);
    const shown = wristsOf(model, frames[index]);
    return shown.wrists.flatMap((wrist, i) => {
      const { visibility, y } = pose.points[15 + i];
      const seen = at(15 + i)
        .sub(at(11).lerp(at(12), 0.5))
        .divideScalar(at(11).distanceTo(at(12)));
      return visibility >= 0.5 && y < 1 ? wrist.setZ(0).divideScalar(shown.width).distanceTo(seen) : [];
    });
  });

const folder = dataPath("camera", "clips");
const videos = readdirSync(folder).map((name) => `${folder}/${name}`);
const clips = [];
const stockCounts = [];
for (const video of videos) {
  clips.push(await landmarksOf(video));
  stockCounts.push(await stockHandCounts(video));
}
const models = {
  "the canonical rig": puppet(canonicalModel()),
  "rpm-male.glb": puppet((await realAvatar("rpm-male.glb")).model),
  "valid-aian-f1-casual.glb": puppet((await realAvatar("valid-aian-f1-casual.glb")).model),
};

for (const [name, model] of Object.entries(models)) {
  const { mien, peer } = compare(clips, errorsInPicture(model));
  report({
    what: `The wrist's place as the camera sees it, on ${name}, over ${clips.flat().length} real frames`,
    mien: `${mien.toFixed(3)} shoulder widths off`,
    peer: `${peer.toFixed(3)} (Kalidokit)`,
    result: `${(peer / mien).toFixed(1)}× less error`,
    target: "≥ 3×",
    met: peer / mien >= 3,
  });
}

const changesOf = (counts) => steps(counts).filter((step) => step !== 0).length;
const sum = (values) => mean(values) * values.length;
// Each hand counts on its own here, so that one which comes as the other goes is two changes. The task's count is kinder.
const trackedOf = (pictures, side) =>
  solveAll(pictures).map((messages) => Number(messages.some((message) => message.side === side && message.tracked)));
const changes = sum(clips.flatMap((pictures) => HAND_SIDES.map((side) => changesOf(trackedOf(pictures, side)))));
const stockChanges = sum(stockCounts.map(changesOf));
report({
  what: "Times that a hand appears or vanishes, in the messages that are sent",
  mien: `${changes}`,
  peer: `${stockChanges} (MediaPipe's hand task)`,
  result: `${(stockChanges / changes).toFixed(1)}× fewer`,
  target: "≥ 4×",
  met: stockChanges / changes >= 4,
});

/** Frames in which a live body is still easing in from rest. */
const EASING_IN = 12;

for (const [title, avatar, truth, view] of [
  [
    "CMU's jump and reach, at 3.1 m",
    "rpm-male.glb",
    await cmuFrames("cmu-14_08-jump-reach.bvh"),
    { distance: 3.1, drop: 0.3 },
  ],
  ["hand shapes, at 1.6 m", "valid-aian-f1-casual.glb", handShapeFrames(), { distance: 1.6, drop: 0.12 }],
  ["hand shapes, at 1 m", "rpm-male.glb", handShapeFrames(), { distance: 1, drop: 0 }],
]) {
  const pictures = await landmarksOf(await renderVideo(avatar, truth, view));
  const trueWrists = truth.map((frame) => wristsOf(models[avatar], frame).wrists);
  const { mien, peer } = compare([pictures], (frames) =>
    frames
      .map((frame, index) =>
        wristsOf(models[avatar], frame).wrists.map((wrist, i) => 100 * wrist.distanceTo(trueWrists[index][i])),
      )
      .slice(EASING_IN)
      .flat(),
  );
  const fingerErrors = performAll(pictures).flatMap(({ hands }, index) => {
    if (!truth[index].isHeld) return [];
    const jointOf = (hand, joint) => new Quaternion().fromArray(hand, 4 * joint);
    const [found, real] = [hands?.right ?? restingHand("right"), truth[index].hands.right];
    return Array.from({ length: FINGER_JOINT_COUNT }, (_, joint) =>
      jointOf(found, joint).angleTo(jointOf(real, joint)),
    );
  });
  const fingers =
    fingerErrors.length > 0 ? `, and a finger joint ${MathUtils.radToDeg(mean(fingerErrors)).toFixed(0)}°` : "";
  report({
    what: `The wrist's place in 3D, on ${avatar} rendered from ${title}`,
    mien: `${mien.toFixed(1)} cm off${fingers}`,
    peer: `${peer.toFixed(1)} cm (Kalidokit)`,
    result: `${(peer / mien).toFixed(1)}× less error`,
  });
}
