import { parse } from "node:path";
import type { GLTF } from "@gltf-transform/core";
import { UserError } from "@mien/core";
import { readAvatarFile, splitGlb } from "../avatar/index.ts";
import { bakeRig } from "../gltf/bake-rig.ts";
import { prepareVrma } from "../gltf/vrma.ts";
import { writeAnimatedGlb } from "../gltf/write-animated-glb.ts";
import type { Job } from "./job.ts";

export async function writeGlb(path: string, { motion, options: { avatar }, frames }: Job): Promise<void> {
  if (avatar === undefined) {
    throw new UserError("AVATAR_MISSING", "A GLB needs an avatar to animate.", { hint: "Name one with --avatar." });
  }
  const { glb, model, rig, report } = await readAvatarFile(avatar);
  const baker = bakeRig(model, rig);
  if (baker.tracks.length === 0) {
    throw new UserError("AVATAR_INVALID", `${avatar} has no face shapes or bones that Mien can drive.`, {
      hint: "Run mien check on it to see what is missing.",
    });
  }
  if (report.faceUnits === 0) motion.warnings.add("The avatar has no face shapes, so the GLB has no face animation.");

  const parts = splitGlb(glb, avatar);
  const json = parts.json as GLTF.IGLTF;
  // glTF cannot animate a node that is placed by a matrix.
  for (const { node } of baker.tracks) {
    const placed = json.nodes?.[node];
    if (!placed?.matrix) continue;
    const { position, rotation, scale } = model.nodes[node];
    Object.assign(placed, { matrix: undefined, translation: position, rotation, scale });
  }
  await writeAnimatedGlb(path, { json, binary: parts.binary }, parse(motion.path).name, baker, frames);
}

export async function writeVrma(path: string, { motion, options: { avatar }, frames }: Job): Promise<void> {
  const target = avatar === undefined ? null : await readAvatarFile(avatar);
  const { model, baker } = prepareVrma(target?.model.vrm ? target.rig : null);
  if (target && !target.model.vrm)
    motion.warnings.add("The avatar is no VRM, so the VRMA uses VRM's preset expressions.");
  await writeAnimatedGlb(path, model, parse(motion.path).name, baker, frames);
}
