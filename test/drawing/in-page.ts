// Runs in the browser, as the global `mien` of stage-page.ts.
import { createFrame, faceFromWeights } from "@mien/core";
import { Stage } from "@mien/stage";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export { Avatar } from "@mien/avatar";
export { defineMienAvatar } from "@mien/stage";

export * as SkeletonUtils from "three/addons/utils/SkeletonUtils.js";
export { clone } from "three/addons/utils/SkeletonUtils.js";
export { THREE };

export const urlOf = (name) => new URL(`/avatars/${name}`, location.href).href;

export function toFrame({ face = {}, head = null, headPosition = null, body = null, t = 0 } = {}) {
  return { ...createFrame("main", t), face: faceFromWeights(face), head, headPosition, body };
}

export function loadModel(name) {
  return new GLTFLoader()
    .setDRACOLoader(new DRACOLoader())
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => new VRMLoaderPlugin(parser))
    .loadAsync(urlOf(name));
}

/** A stage of its own, with the errors it has reported. `picture` draws one frame and gives it as a data URL. */
export function createStage(width, height, options = {}) {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.cssText = `width:${width}px;height:${height}px`;
  const errors = [];
  const stage = new Stage(container, { ...options, onError: (error) => errors.push(error.code) });
  return {
    stage,
    container,
    errors,
    wear: (name, mapping) => stage.setPerformers([{ name: "main", url: urlOf(name), mapping }]),
    picture(frame, seconds = 0) {
      stage.step(() => toFrame(frame), seconds);
      return container.querySelector("canvas").toDataURL();
    },
    close() {
      stage.dispose();
      container.remove();
    },
  };
}

/** Lays rows of pictures out on one sheet. */
export function contactSheet(rows) {
  const { width, height } = rows[0][0];
  const sheet = Object.assign(document.createElement("canvas"), {
    width: width * rows[0].length,
    height: height * rows.length,
  });
  const context = sheet.getContext("2d");
  context.fillStyle = "#3a3f4b";
  context.fillRect(0, 0, sheet.width, sheet.height);
  for (const [y, row] of rows.entries()) {
    for (const [x, still] of row.entries()) context.drawImage(still, x * width, y * height);
  }
  return sheet.toDataURL();
}

/** A plain three.js scene around a model, with the camera on its head. */
export function createPortrait(avatar, distance = 0.9) {
  const scene = new THREE.Scene().add(avatar.object, new THREE.AmbientLight(0xffffff, 0.8));
  const head = avatar.bones.head.getWorldPosition(new THREE.Vector3());
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 0.5, 1.5).add(head);
  sun.target.position.copy(head);
  scene.add(sun, sun.target);
  const camera = new THREE.PerspectiveCamera(25, 1, 0.1, 10);
  camera.position.set(0, 0.05, distance).add(head);
  return { scene, camera, sun, head };
}

/** How many of a renderer's shaders morph in three.js's own way. */
export function denseShaders(renderer) {
  const gl = renderer.getContext();
  const sources = renderer.info.programs.map(({ vertexShader }) => gl.getShaderSource(vertexShader));
  return sources.filter((source) => source.includes("#define USE_MORPHTARGETS")).length;
}
