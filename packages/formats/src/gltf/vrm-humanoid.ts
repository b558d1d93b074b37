import { JOINTS, type Vec3 } from "@mien/core";
import { type ModelData, type ModelNode, VRM_BONE_NAMES } from "@mien/retarget";
import { Vector3 } from "three";

// biome-ignore format: grouped by kind
export const VRM_PRESETS = [
  "happy", "angry", "sad", "relaxed", "surprised", "neutral",
  "aa", "ih", "ou", "ee", "oh",
  "blink", "blinkLeft", "blinkRight",
];

/** On the left hand, in metres: where each finger starts from the wrist, and the step to each further joint. */
const FINGERS: [name: string, start: Vec3, step: Vec3][] = [
  ["Thumb", [0.02, -0.01, 0.02], [0.025, 0, 0.025]],
  ["Index", [0.09, 0, 0.025], [0.03, 0, 0]],
  ["Middle", [0.09, 0, 0.005], [0.03, 0, 0]],
  ["Ring", [0.085, 0, -0.015], [0.03, 0, 0]],
  ["Little", [0.08, 0, -0.03], [0.025, 0, 0]],
];

/** The canonical rig as a VRM: in a T-pose, with fingers, every preset but gaze, and no mesh. */
export function createVrmHumanoid(): ModelData {
  const nodes: ModelNode[] = [];
  const bones: Record<string, number> = {};
  const add = (name: string, parent: number, position: Vec3): number => {
    bones[name] = nodes.push({ name, parent, position, rotation: [0, 0, 0, 1], scale: [1, 1, 1], isJoint: true }) - 1;
    return bones[name];
  };

  // A joint that VRM lacks passes its offset on to its children.
  const places: { node: number; carried: Vector3 }[] = [];
  for (const { id, parent, offset } of JOINTS) {
    const above = places[parent] ?? { node: -1, carried: new Vector3() };
    const position = new Vector3(...offset).add(above.carried);
    const name: string | undefined = VRM_BONE_NAMES[id as keyof typeof VRM_BONE_NAMES];
    if (name) places.push({ node: add(name, above.node, position.toArray()), carried: new Vector3() });
    else places.push({ node: above.node, carried: position });
  }

  for (const side of ["left", "right"]) {
    for (const [finger, start, step] of FINGERS) {
      const segments =
        finger === "Thumb" ? ["Metacarpal", "Proximal", "Distal"] : ["Proximal", "Intermediate", "Distal"];
      let parent = bones[`${side}Hand`];
      for (const [index, segment] of segments.entries()) {
        const [x, y, z] = index === 0 ? start : step;
        parent = add(side + finger + segment, parent, [side === "left" ? x : -x, y, z]);
      }
    }
  }

  // Whatever each does on the model that plays it, it must not pass for empty here.
  const shows = { morphs: [], changesMaterials: true, isBinary: false, overridesBlink: false };
  return {
    nodes,
    meshes: [],
    vrm: { bones, expressions: VRM_PRESETS.map((name) => ({ name, ...shows })), eyeRange: null },
  };
}
