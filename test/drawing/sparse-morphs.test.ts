import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { difference, keepPicture, openStagePage } from "./stage-page.ts";

/** Draws a model's face at rest and with every morph set, once by three.js alone and once sparsely. */
async function drawBothWays({ name, light, distance }) {
  const { Avatar, THREE, createPortrait, loadModel } = mien;
  const renderer = new THREE.WebGLRenderer({ alpha: true });
  renderer.setSize(256, 256);
  renderer.shadowMap.enabled = true;
  const pictures = {};
  const gltf = await loadModel(name);
  const meshes = gltf.scene.getObjectsByProperty("isMesh", true);
  const morphed = meshes.filter((mesh) => mesh.morphTargetInfluences);

  for (const sparseMorphs of [true, false]) {
    const avatar = new Avatar(gltf, { sparseMorphs });
    const { scene, camera, sun, head } = createPortrait(avatar, distance);
    const lamp = light === "point" ? new THREE.PointLight(0xffffff, 1.5) : sun;
    lamp.position.set(0.5, 0.3, 0.4).add(head);
    lamp.castShadow = true;
    lamp.shadow.mapSize.set(256, 256);
    lamp.shadow.bias = -0.002;
    Object.assign(lamp.shadow.camera, { near: 0.1, far: 3, left: -0.2, right: 0.2, top: 0.2, bottom: -0.2 });
    scene.add(lamp);
    for (const mesh of meshes) Object.assign(mesh, { receiveShadow: true, castShadow: morphed.includes(mesh) });
    const draw = () => {
      renderer.render(scene, camera);
      return renderer.domElement.toDataURL();
    };

    if (!sparseMorphs) pictures.rest = draw();
    // Morphs that are no face unit are set too, as a clip or the caller would.
    for (const { morphTargetInfluences: weights } of morphed) {
      for (const morph of weights.keys()) weights[morph] = 0.1 + ((morph * 7) % 10) / 20;
    }
    pictures[sparseMorphs ? "sparse" : "stock"] = draw();
    if (sparseMorphs) pictures.stillDense = mien.denseShaders(renderer);
    avatar.dispose();
  }
  renderer.forceContextLoss();
  return {
    ...pictures,
    outlined: morphed.some(({ material }) => [material].flat().some(({ isOutline }) => isOutline)),
  };
}

describeWith(["data", "chromium"], "sparse morphs", () => {
  let browser;
  beforeAll(async () => {
    browser = await openStagePage();
  });
  afterEach(() => expect(browser.errors).toEqual([]));
  afterAll(() => browser.close());

  test.each([
    ["mpfb-assembled.glb", "sun", 0.7, false],
    ["rpm-male.glb", "point", 0.9, false],
    ["valid-aian-f1-casual.glb", "sun", 0.7, false],
    ["vrm0-godette.vrm", "sun", 1.6, true],
  ])("draw %s as stock three.js does, with a %s light's shadows", async (name, light, distance, hasOutline) => {
    const drawn = await browser.page.evaluate(drawBothWays, { name, light, distance });
    const [rest, stock, sparse] = ["rest", "stock", "sparse"].map((kind) =>
      keepPicture(`morphs-${name}-${kind}`, drawn[kind]),
    );
    expect(drawn).toMatchObject({ stillDense: 0, outlined: hasOutline });
    expect(difference(rest, stock, 8).share).toBeGreaterThan(0.02);
    expect(difference(stock, sparse, 8).share).toBeLessThan(0.001);
  });

  test("give way to three.js's own when a mesh gets another material, and leave nothing on the GPU", async () => {
    const result = await browser.page.evaluate(async () => {
      const { Avatar, THREE, createPortrait, loadModel, toFrame } = mien;
      const renderer = new THREE.WebGLRenderer();
      renderer.setSize(96, 96);
      const gltf = await loadModel("vrm1-godette-converted.vrm");
      const held = () => ({ ...renderer.info.memory, programs: renderer.info.programs.length });
      const perform = async (sparseMorphs, change = () => {}) => {
        const avatar = new Avatar(gltf, { sparseMorphs });
        const { scene, camera } = createPortrait(avatar, 1.5);
        change(scene);
        avatar.update(toFrame({ face: { eyeBlinkLeft: 1, jawOpen: 1 } }), 0);
        renderer.render(scene, camera);
        const picture = renderer.domElement.toDataURL();
        avatar.dispose();
        renderer.render(scene, camera);
        return picture;
      };

      await perform(false);
      const before = held();
      for (let round = 0; round < 3; round++) await perform(true);
      const after = held();
      const override = (scene) => Object.assign(scene, { overrideMaterial: new THREE.MeshNormalMaterial() });
      return { before, after, stock: await perform(false, override), sparse: await perform(true, override) };
    });
    expect(result.after).toEqual(result.before);
    expect(result.sparse).toBe(result.stock);
  });

  test("leave a later clone its own face, and a material its later shader edit", async () => {
    const pictures = await browser.page.evaluate(async () => {
      const { Avatar, THREE, clone, createPortrait, loadModel, toFrame } = mien;
      const renderer = new THREE.WebGLRenderer();
      renderer.setSize(96, 96);
      const pictures = [];
      for (const sparseMorphs of [false, true]) {
        const avatar = new Avatar(await loadModel("character.glb"), { sparseMorphs });
        const { scene, camera } = createPortrait(avatar, 0.8);
        const draw = () => {
          renderer.render(scene, camera);
          return renderer.domElement.toDataURL();
        };
        avatar.update(toFrame({ face: { jawOpen: 1 } }), 0);
        const twin = clone(avatar.object);
        avatar.update(toFrame({ face: { eyeBlinkLeft: 1 } }), 0);
        const cloned = scene.remove(avatar.object).add(twin) && draw();

        const edited = new Avatar(await loadModel("character.glb"), { sparseMorphs });
        for (const { material } of edited.object.getObjectsByProperty("isMesh", true))
          material.onBeforeCompile = () => {};
        edited.update(toFrame({ face: { mouthSmileLeft: 1, eyeBlinkRight: 1 } }), 0);
        scene.remove(twin).add(edited.object);
        draw();
        pictures.push([cloned, draw()]);
      }
      return pictures;
    });
    expect(pictures[0][0]).not.toBe(pictures[0][1]);
    expect(pictures[1]).toEqual(pictures[0]);
  });
});
