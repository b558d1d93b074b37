import { extname } from "node:path";
import { isVideoFile } from "@mien/api";

const THROUGH_BLENDER = "export it as FBX or BVH";

/** Formats that hold motion and that Mien does not read, with the way to one that it does. */
const CONVERSIONS: [extensions: RegExp, way: string][] = [
  [/^\.(glb|gltf|vrm|dae|usd[acz]?)$/, `To use its animation, import it into Blender and ${THROUGH_BLENDER}.`],
  [/^\.blend$/, `Open it in Blender and ${THROUGH_BLENDER}.`],
  [/^\.(vmd|vpd)$/, `Load it onto an MMD model in Blender with MMD Tools, bake its IK, and ${THROUGH_BLENDER}.`],
  [/^\.anim$/, "In Unity, put it on a character and export that with the FBX Exporter package."],
  [/^\.uasset$/, "In Unreal, choose Asset Actions > Export on the animation, and save it as FBX."],
  [/^\.(imotion|rlmotion|iproject)$/, "Open it in iClone or Character Creator and export it as FBX."],
  [/^\.(duf|pz2)$/, `Open it in Daz Studio or Poser and ${THROUGH_BLENDER}.`],
  [/^\.(ma|mb|max|bip|c4d)$/, "Open it in the program that made it and export it as FBX."],
  [
    /^\.(c3d|trc)$/,
    `It holds markers and no skeleton. Solve it onto one in your capture software, and ${THROUGH_BLENDER}.`,
  ],
  [/^\.(mp3|m4a|aac|ogg|oga|opus|flac|aiff?|wma)$/, "For lip-sync, save it as an uncompressed WAV file."],
  [/^\.(amc|asf)$/, "Convert it to BVH, with a tool such as amc2bvh."],
];

/** What to do with a file that is no motion file of Mien's. */
export function howToConvert(path: string): string {
  if (isVideoFile(path))
    return "Track it into a take first: drop it on the studio, or run mien convert VIDEO TAKE.mcap.";
  return (
    CONVERSIONS.find(([extensions]) => extensions.test(extname(path).toLowerCase()))?.[1] ??
    "Give a take (.mcap or .mien), a Live Link Face .csv, take folder or .zip, a Face Cap .txt, or a .jsonl, .bvh, .fbx, .vrma or .wav. " +
      `For another format, open it in Blender or the program that made it, and ${THROUGH_BLENDER}.`
  );
}
