import { Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";

/** Plays BVH text with three.js's own loader: for each frame, the world position of each joint by name. */
export function playBvh(text) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const tracks = clip.tracks.map((track) => {
    const dot = track.name.lastIndexOf(".");
    return { track, target: skeleton.getBoneByName(track.name.slice(0, dot))[track.name.slice(dot + 1)] };
  });
  return Array.from(clip.tracks[0].times, (_, frame) => {
    for (const { track, target } of tracks) target.fromArray(track.values, frame * track.getValueSize());
    skeleton.bones[0].updateMatrixWorld(true);
    return Object.fromEntries(
      skeleton.bones.map((bone) => [bone.name, new Vector3().setFromMatrixPosition(bone.matrixWorld)]),
    );
  });
}
