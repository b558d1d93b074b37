import type { GLTF } from "@gltf-transform/core";
import { type FaceUnit, JOINT, UNIT, UserError } from "@mien/core";
import { createModelPose, type ExtraShape, type ModelData, type ModelPose, poseModel, type Rig } from "@mien/retarget";
import type { FrameMask } from "@mien/takes";
import { splitGlb } from "../avatar/index.ts";
import type { Job } from "../job.ts";
import { KEY_TOLERANCES } from "../motion/key-reducer.ts";
import { listNames } from "../motion/summary.ts";
import { readBatchAvatar } from "./batch-avatar.ts";
import { HiddenParts } from "./hidden-parts.ts";
import { keyedParts } from "./keyed-parts.ts";
import { withoutGeometry } from "./without-geometry.ts";
import { type Baker, type Track, writeAnimatedGlb } from "./write-animated-glb.ts";

export async function writeGlb(path: string, job: Job): Promise<void> {
  const { motion, contents } = job;
  const { avatar, only, animationOnly } = job.options;
  if (avatar === undefined) {
    throw new UserError("AVATAR_MISSING", "A GLB needs an avatar to animate.", { hint: "Name one with --avatar." });
  }
  const { glb, model, rig } = await readBatchAvatar(avatar, job.options.batch);
  const { keyed, frames } = await keyedParts(job);
  const parts = splitGlb(glb, avatar);
  const json = parts.json as GLTF.IGLTF;
  const hidden = new HiddenParts(json, model, rig);
  const baker = bakeRig(model, rig, keyed, hidden);
  if (rig.face.morphs.length === 0) {
    const but = rig.faceBones.length > 0 ? " but for the bones of its eyes or jaw" : "";
    motion.warnings.add(`The avatar has no face shapes, so the GLB has no face animation${but}.`);
  }

  await writeAnimatedGlb(path, { ...job, frames }, baker, () => {
    if (baker.tracks.length === 0) {
      throw new UserError(
        "AVATAR_INVALID",
        `${avatar} has no face shapes or bones that Mien can drive${only ? ` for ${only.join(", ")}` : ""}.`,
        {
          hint: "Run mien check on it to see what is missing.",
        },
      );
    }
    // glTF cannot animate a node that is placed by a matrix.
    for (const { node } of baker.tracks) {
      const placed = json.nodes?.[node];
      if (!placed?.matrix) continue;
      const { position, rotation, scale } = model.nodes[node];
      Object.assign(placed, { matrix: undefined, translation: position, rotation, scale });
    }
    return animationOnly ? withoutGeometry(json) : { json, binary: parts.binary, ...hidden.apply() };
  });

  if (contents.holds.includes("hands") && rig.fingers.length === 0) {
    motion.warnings.add("The avatar has no finger bones, so the GLB has no hand animation.");
  }
  const shapeOf = (name: string): ExtraShape | undefined => rig.extras.shapes[rig.extras.find(name)];
  const hiding = [...contents.extras].filter((name) => shapeOf(name)?.hides);
  if (animationOnly && hiding.length > 0) {
    motion.warnings.add(`An animation alone cannot hide a part of its avatar, so it lacks ${listNames(hiding)}.`);
  }
  const missing = [...contents.extras].filter((name) => !shapeOf(name)?.morphs.length && !hiding.includes(name));
  if (missing.length > 0) {
    motion.warnings.add(`The avatar has no morph for these extras, so the GLB lacks them: ${listNames(missing)}.`);
  }
}

export const keysAny = ({ face }: FrameMask, units: readonly FaceUnit[]): boolean =>
  units.some((unit) => face[UNIT[unit]]);

/** A rotation for each keyed node that a rig drives and a translation for those that move, as views of `pose`. */
export function boneTracks({ nodes }: ModelData, rig: Rig, pose: ModelPose, keyed: FrameMask): Track[] {
  return rig.nodes.flatMap(({ node, moves, hand, joint, units }, index): Track[] => {
    if (!(hand ? keyed.hands[hand] : joint ? keyed.body[JOINT[joint]] : keysAny(keyed, units))) return [];
    const rotation: Track = { node, path: "rotation", values: pose.rotations.subarray(4 * index, 4 * index + 4) };
    if (!moves) return [rotation];
    // A position is in its parent's units, which are often centimetres.
    let tolerance = KEY_TOLERANCES.translation;
    for (let above = nodes[node].parent; above >= 0; above = nodes[above].parent) {
      tolerance /= Math.max(...nodes[above].scale.map(Math.abs));
    }
    const values = pose.positions.subarray(3 * index, 3 * index + 3);
    return [rotation, { node, path: "translation", values, tolerance }];
  });
}

/** Poses a model as the viewer does. glTF keys all of a mesh's morphs together, so the others keep their weights. */
function bakeRig(model: ModelData, rig: Rig, keyed: FrameMask, hidden: HiddenParts): Baker {
  const pose = createModelPose(rig);
  const weights = new Map<number, Track>();
  const targetOf = ({ mesh, morph }: { mesh: number; morph: number }): { track: Track; morph: number } => {
    const { node, morphs } = model.meshes[mesh];
    const earlier = Float32Array.from(morphs, ({ weight }) => weight);
    const track = weights.get(mesh) ?? { node, path: "weights", values: earlier.slice(), earlier };
    weights.set(mesh, track);
    return { track, morph };
  };
  const faceTargets = rig.face.morphs.map(targetOf);
  const tracks = [
    ...boneTracks(model, rig, pose, keyed),
    ...new Set(faceTargets.flatMap(({ track }, i) => (keysAny(keyed, rig.face.morphs[i].units) ? track : []))),
  ];
  const extraTargets = rig.extras.morphs.map(targetOf);
  return {
    tracks,
    pose(frame) {
      const extrasChange = frame.extras || pose.hasExtras;
      poseModel(pose, rig, frame);
      if (extrasChange) hidden.follow(frame.t, pose.extras);
      for (let i = 0; extrasChange && i < extraTargets.length; i++) {
        const { track, morph } = extraTargets[i];
        // A mesh that only extras move is keyed once one does.
        if (track.values[morph] !== pose.extraMorphs[i] && !tracks.includes(track)) tracks.push(track);
        track.values[morph] = pose.extraMorphs[i];
      }
      for (let i = 0; i < faceTargets.length; i++) faceTargets[i].track.values[faceTargets[i].morph] = pose.morphs[i];
    },
  };
}
