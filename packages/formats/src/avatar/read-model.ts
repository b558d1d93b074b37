import { messageOf, validate } from "@mien/core";
import type { ModelData, ModelNode } from "@mien/retarget";
import { Matrix4, Quaternion, Vector3 } from "three";
import { brokenAvatar, describeAvatar } from "./broken.ts";
import { checkGltf } from "./check-gltf.ts";
import { splitGlb } from "./glb.ts";
import { type Gltf, gltfSchema } from "./gltf-schema.ts";
import { readMeshes } from "./read-meshes.ts";
import { readVrm } from "./read-vrm.ts";

/** Reads a GLB that needs no side files. Its nodes keep their places in the file. */
export async function readModel(glb: Uint8Array, subject: string): Promise<ModelData> {
  const { json, binary } = splitGlb(glb, subject);
  const gltf = validate(gltfSchema, json, describeAvatar(subject));
  const parents = checkGltf(gltf, binary.length, subject);

  // A set visits what is added to it on the way.
  const shown = new Set(gltf.scenes[gltf.scene]?.nodes);
  for (const node of shown) for (const child of gltf.nodes[node].children) shown.add(child);
  const meshes = await readMeshes(gltf, binary, [...shown]).catch((cause: unknown) => {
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
  return { nodes, meshes, vrm: readVrm(gltf, meshes, subject) };
}

function readTransform(node: Gltf["nodes"][number]): Pick<ModelNode, "position" | "rotation" | "scale"> {
  if (!node.matrix) return { position: node.translation, rotation: node.rotation, scale: node.scale };
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  new Matrix4().fromArray(node.matrix).decompose(position, rotation, scale);
  return { position: position.toArray(), rotation: rotation.toArray(), scale: scale.toArray() };
}
