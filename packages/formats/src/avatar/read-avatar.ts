import { basename, dirname, resolve } from "node:path";
import { messageOf, validate } from "@mien/core";
import { describeSize, readBytes, unlessMissing } from "@mien/files";
import {
  type AvatarMapping,
  type AvatarReport,
  type AvatarWarning,
  inspectModel,
  type ModelData,
  type ModelNode,
  type Rig,
} from "@mien/retarget";
import { Matrix4, Quaternion, Vector3 } from "three";
import { checkDrawn } from "./check-drawn.ts";
import { checkGltf } from "./check-gltf.ts";
import { checkImages } from "./check-images.ts";
import { checkLoading } from "./check-loading.ts";
import { brokenAvatar, describeAvatar, MAX_AVATAR_BYTES, oversizedAvatar } from "./errors.ts";
import { splitGlb } from "./glb.ts";
import { type Gltf, gltfSchema } from "./gltf-schema.ts";
import { mappingPathOf, readMappingFile } from "./mapping-file.ts";
import { packGltf, type SideFiles } from "./pack-gltf.ts";
import { readMeshes } from "./read-meshes.ts";
import { readVrm } from "./read-vrm.ts";

export interface AvatarFile {
  /** One GLB or VRM that needs no other file: the file's own bytes, unless it had side files. */
  glb: Uint8Array;
  /** Whether `glb` had to be put together. */
  isPacked: boolean;
  mapping: AvatarMapping | null;
  /** Its nodes are in the order of the GLB's. */
  model: ModelData;
  rig: Rig;
  report: AvatarReport;
}

export interface AvatarOptions extends SideFiles {
  /** Names the avatar in errors. */
  subject: string;
  mapping?: AvatarMapping | null;
}

/**
 * Reads and inspects a GLB, glTF or VRM, with the mapping file beside it if there is one. A mapping that cannot be read
 * is an error, unless `onBadMapping` gives one to use in its place.
 */
export async function readAvatarFile(
  path: string,
  onBadMapping?: (error: unknown) => AvatarMapping | null,
): Promise<AvatarFile> {
  const bytes = await readBytes(path, MAX_AVATAR_BYTES);
  const mapping = await unlessMissing(readMappingFile(mappingPathOf(path))).catch(onBadMapping);
  return readAvatar(bytes, { subject: basename(path), mapping, folder: dirname(resolve(path)) });
}

export async function readAvatar(
  bytes: Uint8Array,
  { subject, mapping = null, ...sides }: AvatarOptions,
): Promise<AvatarFile> {
  if (bytes.length > MAX_AVATAR_BYTES) {
    throw oversizedAvatar(subject, `is ${describeSize(bytes.length)}; the limit is ${describeSize(MAX_AVATAR_BYTES)}`);
  }
  const glb = await packGltf(bytes, sides, subject);
  const { model, warnings } = await readModel(glb, subject);
  const { rig, report } = inspectModel(model, mapping ?? {});
  report.warnings.unshift(...warnings);
  return { glb, isPacked: glb !== bytes, mapping, model, rig, report };
}

/** Reads a GLB that needs no side files. Its nodes keep their places in the file. */
async function readModel(glb: Uint8Array, subject: string): Promise<{ model: ModelData; warnings: AvatarWarning[] }> {
  const { json, binary } = splitGlb(glb, subject);
  const gltf = validate(gltfSchema, json, describeAvatar(subject));
  const parents = checkGltf(gltf, binary.length, subject);

  // A set visits what is added to it on the way.
  const shown = new Set(gltf.scenes[gltf.scene]?.nodes);
  for (const node of shown) for (const child of gltf.nodes[node].children) shown.add(child);
  const { meshes, drawn } = await readMeshes(gltf, binary, [...shown]).catch((cause: unknown) => {
    throw brokenAvatar(subject, `has geometry that cannot be unpacked: ${messageOf(cause).replace(/\.$/, "")}`, cause);
  });
  if (meshes.length === 0) throw brokenAvatar(subject, "has no mesh in its scene, so there is nothing to show");

  const skins = new Set([...shown].flatMap((node) => gltf.skins[gltf.nodes[node].skin ?? -1] ?? []));
  const joints = new Set([...skins].flatMap((skin) => skin.joints));
  const nodes = gltf.nodes.map((node, place) => ({
    name: node.name,
    parent: parents[place],
    isJoint: joints.has(place),
    ...readTransform(node),
  }));
  const vrm = readVrm(gltf, meshes, subject);
  const warnings = [...checkDrawn(nodes, drawn, subject), ...(await checkImages(gltf, binary, subject))];
  await checkLoading(json, gltf, subject);
  return { model: { nodes, meshes, vrm }, warnings };
}

function readTransform(node: Gltf["nodes"][number]): Pick<ModelNode, "position" | "rotation" | "scale"> {
  if (!node.matrix) return { position: node.translation, rotation: node.rotation, scale: node.scale };
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  new Matrix4().fromArray(node.matrix).decompose(position, rotation, scale);
  return { position: position.toArray(), rotation: rotation.toArray(), scale: scale.toArray() };
}
