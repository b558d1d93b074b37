import { Avatar } from "@mien/avatar";
import { createBody, createFrame, faceFromWeights } from "@mien/core";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { AnimationClip, AnimationMixer, Euler, Quaternion, QuaternionKeyframeTrack } from "three";
import { expect, test } from "vitest";
import { loadGltf, playAt } from "../formats/gltf-judges.ts";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";

const frame = { ...createFrame(), head: Float32Array.of(0, 0, 0, 1), body: createBody() };
const load = (name) =>
  loadGltf(dataPath("avatars", name), name.endsWith(".vrm") ? (parser) => new VRMLoaderPlugin(parser) : undefined);

function twistEveryBone({ scene }) {
  const twist = new Quaternion().setFromEuler(new Euler(0.2, 0.6, -0.3));
  const tracks = scene
    .getObjectsByProperty("isBone", true)
    .map(
      ({ uuid, quaternion }) =>
        new QuaternionKeyframeTrack(`${uuid}.quaternion`, [0], quaternion.clone().multiply(twist).toArray()),
    );
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(new AnimationClip("twist", 1, tracks)).play();
  mixer.update(0.1);
}

/** The most that two avatars' driven joints differ by, in degrees, while they show one frame. */
function degreesApart(avatars, ids) {
  for (const avatar of avatars) avatar.update(frame, 0);
  const [one, other] = avatars.map(({ bones }) => ids.map((id) => bones[id].quaternion.clone().normalize()));
  return Math.max(...one.map((rotation, i) => (180 / Math.PI) * rotation.angleTo(other[i])));
}

describeWith(["data"], "a model whose clip is playing is bound as if it were at rest", () => {
  const joints = ["pelvis", "head", "shoulder_left", "elbow_right", "knee_left"];

  test.each(["mixamo-cm-assembled.glb", "quaternius-female.glb", "valid-aian-f1-casual.glb", "vrm0-cool-loops.vrm"])(
    "%s, by its file and by its skin",
    async (name) => {
      const [still, posed] = await Promise.all([load(name), load(name)]);
      const atRest = new Avatar(still, { sparseMorphs: false });
      twistEveryBone(posed);
      for (const source of [posed, posed.userData.vrm ?? posed.scene]) {
        const twisted = posed.scene.getObjectByName(atRest.bones.head.name).quaternion.clone();
        const avatar = new Avatar(source, { sparseMorphs: false });
        expect(degreesApart([atRest, avatar], joints)).toBeLessThan(0.1);
        avatar.dispose();
        expect(avatar.bones.head.quaternion.toArray()).toEqual(twisted.toArray());
      }
    },
  );

  test("a head with no skin", async () => {
    const [still, posed] = await Promise.all([load("facecap.glb"), load("facecap.glb")]);
    for (const clip of posed.animations) playAt(posed.scene, clip, 4);
    const avatars = [still, posed].map((gltf) => new Avatar(gltf, { sparseMorphs: false }));
    for (const avatar of avatars) avatar.update({ ...frame, face: faceFromWeights({ eyeLookUpLeft: 1 }) }, 0);
    const [one, other] = avatars.map(({ bones }) => bones.eye_left.quaternion.toArray());
    expect(other).toEqual(one.map((value) => expect.closeTo(value, 4)));
  });
});
