import type { GLTF } from "@gltf-transform/core";
import { partHolds } from "@mien/core";
import { createModelPose, FULL_GAZE, gazePitch, gazeYaw, inspectModel, poseModel, type Rig } from "@mien/retarget";
import { Euler, MathUtils, Quaternion } from "three";
import { boneTracks } from "./bake-rig.ts";
import { createVrmHumanoid, VRM_PRESETS } from "./vrm-humanoid.ts";
import type { Baker, Glb, Track } from "./write-animated-glb.ts";

const angles = new Euler(0, 0, 0, "YXZ");
const turn = new Quaternion();

/**
 * A VRM animation before its keys. The face goes into the expressions that `target` is driven by, or else into the
 * presets. Writing both those and the 52 units would move a perfect-sync face twice.
 */
export function prepareVrma(target: Rig | null): { model: Glb; baker: Baker } {
  const humanoid = createVrmHumanoid();
  const { rig } = inspectModel(humanoid);
  const pose = createModelPose(rig);
  const facePose = target ? createModelPose(target) : pose;
  const nodes: GLTF.INode[] = humanoid.nodes.map(({ name, position }, index) => {
    const children = humanoid.nodes.flatMap(({ parent }, child) => (parent === index ? child : []));
    return { name, translation: [...position], ...(children.length > 0 && { children }) };
  });
  const humanBones = Object.fromEntries(nodes.map(({ name }, node) => [name, { node }]));

  // Gaze has a node of its own, which each model follows in its own way.
  const drivers = (target ?? rig).face.drivers.map(({ expression, units }) =>
    units.some((unit) => partHolds("gaze", unit)) ? undefined : expression?.name,
  );
  const expressions = [...new Set(drivers)]
    .filter((name) => name !== undefined)
    .map((name) => ({
      name,
      drivers: drivers.flatMap((other, driver) => (other === name ? driver : [])),
      track: { node: nodes.push({ name }) - 1, path: "translation", values: new Float32Array(3) } satisfies Track,
    }));
  const gaze: Track = { node: nodes.push({ name: "lookAt" }) - 1, path: "rotation", values: new Float32Array(4) };
  const listed = (preset: boolean): object =>
    Object.fromEntries(
      expressions
        .filter(({ name }) => VRM_PRESETS.includes(name) === preset)
        .map(({ name, track }) => [name, { node: track.node }]),
    );

  const json: GLTF.IGLTF = {
    asset: { version: "2.0", generator: "Mien" },
    scene: 0,
    scenes: [{ nodes: [0, ...expressions.map(({ track }) => track.node), gaze.node] }],
    nodes,
    extensionsUsed: ["VRMC_vrm_animation"],
    extensions: {
      VRMC_vrm_animation: {
        specVersion: "1.0",
        humanoid: { humanBones },
        expressions: { preset: listed(true), custom: listed(false) },
        lookAt: { node: gaze.node },
      },
    },
  };
  const baker: Baker = {
    tracks: [...boneTracks(rig, pose), ...expressions.map(({ track }) => track), gaze],
    pose(frame) {
      poseModel(pose, rig, frame);
      if (target) poseModel(facePose, target, frame);
      for (const { drivers, track } of expressions) {
        let weight = 0;
        for (const driver of drivers) weight += facePose.drivers[driver];
        track.values[0] = MathUtils.clamp(weight, 0, 1);
      }
      const { face } = frame;
      const pitch = (gazePitch(face, "left") + gazePitch(face, "right")) / 2;
      const yaw = (gazeYaw(face, "left") + gazeYaw(face, "right")) / 2;
      turn.setFromEuler(angles.set(pitch * FULL_GAZE, yaw * FULL_GAZE, 0)).toArray(gaze.values);
    },
  };
  return { model: { json, binary: new Uint8Array() }, baker };
}
