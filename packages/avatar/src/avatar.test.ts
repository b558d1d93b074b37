import { Avatar } from "@mien/avatar";
import { createFrame, faceFromWeights, JOINTS } from "@mien/core";
import * as THREE from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { expect, onTestFinished, test, vi } from "vitest";

function createModel() {
  const scene = new THREE.Group();
  const bones = JOINTS.map(({ id }) => Object.assign(new THREE.Bone(), { name: id }));
  JOINTS.forEach(({ parent, offset }, joint) => {
    (bones[parent] ?? scene).add(bones[joint]);
    bones[joint].position.fromArray(offset);
  });
  const geometry = new THREE.BoxGeometry();
  const { count } = geometry.attributes.position;
  geometry.setAttribute("skinIndex", new THREE.BufferAttribute(new Uint8Array(4 * count), 4));
  geometry.setAttribute("skinWeight", new THREE.BufferAttribute(new Float32Array(4 * count).fill(0.25), 4));
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = ["jawOpen", "eyeBlinkLeft", "muscular"].map((name) =>
    Object.assign(new THREE.BufferAttribute(new Float32Array(3 * count).fill(0.1, 0, 3), 3), { name }),
  );
  const mesh = Object.assign(new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial()), { name: "skin" });
  mesh.bind(new THREE.Skeleton(bones));
  mesh.morphTargetInfluences[2] = 0.3;
  return { scene: scene.add(mesh), mesh, bone: (id) => scene.getObjectByName(id) };
}

const frame = {
  ...createFrame(),
  face: faceFromWeights({ jawOpen: 0.5, eyeBlinkLeft: 1 }),
  head: Float32Array.of(0, Math.sin(0.25), 0, Math.cos(0.25)),
};

test("drives face and head, and leaves other morphs as they are", () => {
  const { scene, mesh, bone } = createModel();
  new Avatar({ scene }).update(frame);
  expect(mesh.morphTargetInfluences).toEqual([0.5, 1, 0.3]);
  expect(bone("head").getWorldDirection(new THREE.Vector3()).x).toBeCloseTo(Math.sin(0.5));
});

test("an extra moves the morph of its name, and gives it back when it stops, is masked or is disposed", () => {
  const { scene, mesh } = createModel();
  const avatar = new Avatar(scene);
  mesh.morphTargetInfluences[2] = 0.4;
  const show = (extras) => {
    avatar.update({ ...frame, extras });
    return mesh.morphTargetInfluences;
  };
  expect(show({ Muscular: 1, jawOpen: 0.75, hat: 1 })).toEqual([0.75, 1, 1]);
  expect(show(null)).toEqual([0.5, 1, 0.4]);
  avatar.mask = ["jaw"];
  expect(show({ muscular: 1, jawOpen: 0.75 })).toEqual([0.5, 1, 0.4]);
  avatar.mask = ["extras"];
  expect(show({ muscular: 1, jawOpen: 0.25 })).toEqual([0.25, 1, 1]);
  avatar.dispose();
  expect(mesh.morphTargetInfluences).toEqual([0, 0, 0.4]);
});

test("has its arms down before any frame has come", () => {
  const { scene, bone } = createModel();
  new Avatar(scene);
  expect(bone("wrist_left").getWorldPosition(new THREE.Vector3()).y).toBeLessThan(1.05);
});

test("shares a model with a mixer's clip through a mask", () => {
  const { scene, mesh, bone } = createModel();
  const avatar = new Avatar(scene, { mask: ["jaw", "HEAD_NECK"] });
  const raised = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const mixer = new THREE.AnimationMixer(scene);
  const tracks = [
    new THREE.QuaternionKeyframeTrack("shoulder_left.quaternion", [0], raised),
    new THREE.QuaternionKeyframeTrack("head.quaternion", [0], raised),
    new THREE.NumberKeyframeTrack("skin.morphTargetInfluences", [0], [0.25, 0.25, 0.25]),
  ];
  mixer.clipAction(new THREE.AnimationClip("wave", 1, tracks)).play();
  mixer.update(0.1);
  avatar.update(frame);
  expect(bone("shoulder_left").quaternion.z).toBeCloseTo(Math.SQRT1_2);
  expect(bone("head").quaternion.z).toBeCloseTo(0);
  expect(mesh.morphTargetInfluences).toEqual([0.5, 0.25, 0.25]);

  avatar.mask = ["face", "WHOLE"];
  avatar.update(frame);
  expect(bone("shoulder_left").quaternion.z).toBeLessThan(0);
});

test("a lean does not tilt the head on a trunk that is masked out", () => {
  const { scene, bone } = createModel();
  new Avatar(scene, { mask: ["HEAD_NECK"] }).update({ ...createFrame(), headPosition: Float32Array.of(0.1, 0, 0) });
  expect(bone("head").getWorldQuaternion(new THREE.Quaternion()).z).toBeCloseTo(0, 3);
});

test("refuses a VRM that was loaded without its plugin", () => {
  const gltf = { scene: createModel().scene, userData: { gltfExtensions: { VRMC_vrm: {} } } };
  expect(() => new Avatar(gltf)).toThrow("loaded as plain glTF");
});

test("refuses a mask that names no part", () => {
  expect(() => new Avatar(createModel().scene, { mask: ["arms"] })).toThrow('The mask names "arms"');
});

test("turns a backward model to the front, unless the caller has turned it", () => {
  const backward = (callersTurn) => {
    const { scene, bone } = createModel();
    bone("root").rotation.y = Math.PI;
    scene.rotation.y = callersTurn;
    new Avatar(scene);
    return bone("wrist_left").getWorldPosition(new THREE.Vector3()).x;
  };
  expect(backward(0)).toBeGreaterThan(0.2);
  expect(backward(Math.PI)).toBeGreaterThan(0.2);
});

test("gives the model back as it was", () => {
  const { scene, mesh } = createModel();
  const snapshot = () => {
    scene.updateMatrixWorld();
    const { geometry, material, customDepthMaterial, onBeforeRender, frustumCulled, morphTargetInfluences } = mesh;
    const matrices = mesh.skeleton.bones.map(({ matrix }) => matrix.toArray());
    const hooks = [material.onBeforeCompile, onBeforeRender];
    return [geometry.id, customDepthMaterial, hooks, frustumCulled, [...morphTargetInfluences], matrices];
  };
  const before = snapshot();
  const avatar = new Avatar(scene);
  avatar.update(frame);
  expect(snapshot()).not.toEqual(before);
  avatar.dispose();
  expect(snapshot()).toEqual(before);
  avatar.update(frame);
  avatar.dispose();
  avatar.dispose();
  expect(snapshot()).toEqual(before);
});

test("under React's StrictMode, which makes two avatars and disposes of one that it then uses, the face moves", () => {
  for (const kept of [0, 1]) {
    const { scene, mesh, bone } = createModel();
    const { geometry } = mesh;
    const avatars = [new Avatar(scene), new Avatar(scene)];
    expect(avatars[1].report).toEqual(avatars[0].report);
    avatars[kept].dispose();
    avatars[kept].update(frame);
    expect(mesh.morphTargetInfluences).toEqual([0.5, 1, 0.3]);
    expect(bone("head").getWorldDirection(new THREE.Vector3()).x).toBeCloseTo(Math.sin(0.5));
    expect(mesh.geometry).not.toBe(geometry);
    avatars[kept].dispose();
    expect(mesh.geometry).toBe(geometry);
  }
});

test("two avatars can each drive a part of one model", () => {
  const { scene, mesh, bone } = createModel();
  const [face, body] = [["face"], ["WHOLE"]].map((mask) => new Avatar(scene, { mask }));
  face.update(frame);
  body.update(frame);
  const { geometry } = mesh;
  face.update(frame);
  expect(mesh.geometry).toBe(geometry);
  expect(mesh.morphTargetInfluences).toEqual([0.5, 1, 0.3]);
  expect(bone("head").getWorldDirection(new THREE.Vector3()).x).toBeCloseTo(Math.sin(0.5));
});

test("clones of one model each keep their own face", () => {
  const { scene, mesh } = createModel();
  const twin = clone(scene);
  new Avatar(scene).update(frame);
  new Avatar(twin).update(null);
  const twinMesh = twin.getObjectByName("skin");
  expect(twinMesh.morphTargetInfluences).toEqual([0, 0, 0.3]);
  expect(twinMesh.material).not.toBe(mesh.material);
});

test("a clone of a model that is driven already can have an avatar of its own", () => {
  const { scene } = createModel();
  new Avatar(scene);
  const twin = clone(scene);
  new Avatar(twin).update(frame);
  expect(twin.getObjectByName("skin").morphTargetInfluences).toEqual([0.5, 1, 0.3]);
});

function createCard() {
  const geometry = new THREE.PlaneGeometry();
  const forward = new THREE.BufferAttribute(
    Float32Array.from({ length: 12 }, (_, i) => Number(i % 3 === 2)),
    3,
  );
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = [Object.assign(forward, { name: "jawOpen" })];
  return new THREE.Mesh(geometry, new THREE.MeshStandardMaterial());
}

test("a ray meets the face where its morphs have moved it", () => {
  const card = createCard();
  new Avatar(card).update(frame);
  const [hit] = new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 5), new THREE.Vector3(0, 0, -1)).intersectObject(card);
  expect(hit.point.z).toBeCloseTo(0.5);
});

test("GLTFExporter writes the same file as without sparse morphs", async () => {
  // Node has no FileReader, which the exporter needs for its buffer.
  vi.stubGlobal(
    "FileReader",
    class {
      async readAsDataURL(blob) {
        this.result = Buffer.from(await blob.arrayBuffer()).toString("base64");
        this.onloadend();
      }
    },
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const [sparse, stock] = await Promise.all(
    [true, false].map((sparseMorphs) => {
      const avatar = new Avatar(createCard(), { sparseMorphs });
      avatar.update(frame);
      return new GLTFExporter().parseAsync(avatar.object);
    }),
  );
  expect(stock.meshes[0]).toMatchObject({
    weights: [0.5],
    primitives: [{ targets: [{ POSITION: expect.any(Number) }] }],
  });
  expect(sparse).toEqual(stock);
});
