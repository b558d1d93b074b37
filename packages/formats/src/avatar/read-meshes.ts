import { type Accessor, GLB_BUFFER, type GLTF, Logger, NodeIO, Primitive } from "@gltf-transform/core";
import { EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { type ModelMesh, measureMesh } from "@mien/retarget";
import { MathUtils } from "three";
import type { DrawnPrimitive } from "./check-drawn.ts";
import type { Gltf } from "./gltf-schema.ts";

let draco: Promise<unknown> | undefined;

/** Each decoder is loaded only for a file that needs it. */
async function loadDecoders(extensions: string[]): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (extensions.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    draco ??= import("draco3dgltf").then((module) => module.default.createDecoderModule());
    decoders["draco3d.decoder"] = await draco;
  }
  if (extensions.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import("three/addons/libs/meshopt_decoder.module.js");
    await MeshoptDecoder.ready;
    decoders["meshopt.decoder"] = MeshoptDecoder;
  }
  return decoders;
}

/** Unpacks and measures the meshes of these nodes. Textures and animations are not looked at. */
export async function readMeshes(
  gltf: Gltf,
  binary: Uint8Array,
  nodes: number[],
): Promise<{ meshes: ModelMesh[]; drawn: DrawnPrimitive[] }> {
  const { asset, extensionsUsed, buffers, bufferViews, meshes } = gltf;
  const accessors = neededAccessors(gltf);
  const document = await new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression])
    .registerDependencies(await loadDecoders(extensionsUsed))
    .readJSON({
      json: { asset, extensionsUsed, buffers, bufferViews, accessors, meshes } as GLTF.IGLTF,
      resources: { [GLB_BUFFER]: binary as Uint8Array<ArrayBuffer> },
    });
  const decoded = document.getRoot().listMeshes();
  const arrays = document.getRoot().listAccessors();

  const drawn: DrawnPrimitive[] = [];
  const measured = nodes.flatMap((node) => {
    const { mesh, skin, weights } = gltf.nodes[node];
    if (mesh === undefined) return [];
    const { name, extras, primitives } = meshes[mesh];
    // Older VRM exporters name morphs on the primitive alone.
    const names = (extras ?? primitives[0].extras)?.targetNames;
    const { joints, inverseBindMatrices = -1 } = gltf.skins[skin ?? -1] ?? {};
    const own = decoded[mesh].listPrimitives().map((primitive) => ({
      ...readPrimitive(primitive, node, joints),
      name: gltf.nodes[node].name || name || `meshes[${mesh}]`,
      inverseBinds: arrays[inverseBindMatrices]?.getArray() ?? null,
    }));
    drawn.push(...own);
    return measureMesh({
      node,
      name,
      parts: [gltf.nodes[node].name, ...primitives.map(({ material = -1 }) => gltf.materials[material]?.name ?? "")],
      morphs: primitives[0].targets.map((_, morph) => ({
        name: names?.[morph] ?? String(morph),
        weight: (weights ?? meshes[mesh].weights)[morph] ?? 0,
      })),
      primitives: own,
    });
  });
  return { meshes: measured, drawn };
}

/** Empties those that nothing here reads, such as morphs' normals. A sparse one is checked only by unpacking it. */
function neededAccessors({ accessors, meshes, skins }: Gltf): Gltf["accessors"] {
  const needed = new Set(skins.map(({ inverseBindMatrices }) => inverseBindMatrices));
  for (const { attributes, indices, targets } of meshes.flatMap(({ primitives }) => primitives)) {
    for (const place of [...Object.values(attributes), indices, ...targets.map(({ POSITION }) => POSITION)])
      needed.add(place);
  }
  return accessors.map((accessor, place) =>
    needed.has(place) || accessor.sparse ? accessor : { ...accessor, bufferView: undefined, count: 0 },
  );
}

function readPrimitive(
  primitive: Primitive,
  node: number,
  joints: number[] | undefined,
): Omit<DrawnPrimitive, "name" | "inverseBinds"> {
  const targets = primitive.listTargets();
  return {
    node,
    positions: toNumbers(primitive.getAttribute("POSITION")),
    corners: primitive.getIndices()?.getArray() ?? null,
    isTriangles: primitive.getMode() === Primitive.Mode.TRIANGLES,
    floatMorphs: targets
      .map((target) => target.getAttribute("POSITION")?.getArray())
      .filter((array) => array instanceof Float32Array),
    deltas: (morph) => toNumbers(targets[morph]?.getAttribute("POSITION")),
    skin: joints && {
      joints,
      indices: toNumbers(primitive.getAttribute("JOINTS_0")),
      weights: toNumbers(primitive.getAttribute("WEIGHTS_0")),
    },
  };
}

function toNumbers(accessor: Accessor | null | undefined): ArrayLike<number> {
  const array = accessor?.getArray();
  if (!accessor || !array) return [];
  if (!accessor.getNormalized()) return array;
  const scale = MathUtils.denormalize(1, array as Int16Array);
  const numbers = new Float32Array(array);
  for (let i = 0; i < numbers.length; i++) numbers[i] *= scale;
  return numbers;
}
