import { createModelPose, type ModelData, type ModelPose, poseModel, type Rig } from "@mien/retarget";
import type { Baker, Track } from "./write-animated-glb.ts";

/** A rotation for each node that a rig drives and a translation for those that move, as views of `pose`. */
export function boneTracks(rig: Rig, pose: ModelPose): Track[] {
  return rig.nodes.flatMap(({ node, moves }, index): Track[] => [
    { node, path: "rotation", values: pose.rotations.subarray(4 * index, 4 * index + 4) },
    ...(moves
      ? [{ node, path: "translation", values: pose.positions.subarray(3 * index, 3 * index + 3) } as const]
      : []),
  ]);
}

/** Poses a model as the viewer does. glTF keys all of a mesh's morphs together, so the others keep their weights. */
export function bakeRig(model: ModelData, rig: Rig): Baker {
  const pose = createModelPose(rig);
  const weights = new Map<number, Track>();
  const targets = rig.face.morphs.map(({ mesh, morph }) => {
    const { node, morphs } = model.meshes[mesh];
    const track = weights.get(mesh) ?? { node, path: "weights", values: Float32Array.from(morphs, (m) => m.weight) };
    weights.set(mesh, track);
    return { values: track.values, morph };
  });
  return {
    tracks: [...boneTracks(rig, pose), ...weights.values()],
    pose(frame) {
      poseModel(pose, rig, frame);
      for (let i = 0; i < targets.length; i++) targets[i].values[targets[i].morph] = pose.morphs[i];
    },
  };
}
