import { messageOf, oneLine, UserError, validate } from "@mien/core";
import { type KeyframeTrack, type Object3D, PropertyBinding } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import * as z from "zod";
import { checkGltf } from "../avatar/check-gltf.ts";
import { joinGlb, splitGlb } from "../avatar/glb.ts";
import { gltfSchema, index } from "../avatar/gltf-schema.ts";
import { packGltf } from "../avatar/pack-gltf.ts";
import type { Warn } from "../input.ts";

const CODE = "VRMA_INVALID";
const HINT = "Export or download it again, as a VRM Animation (.vrma).";

const place = z.object({ node: index });
const places = z.record(z.string(), place).default({});
const channel = z.object({ sampler: index, target: z.object({ node: index.optional(), path: z.string() }) });
const sampler = z.object({
  input: index,
  output: index,
  interpolation: z.enum(["LINEAR", "STEP", "CUBICSPLINE"]).optional(),
});
const vrmaSchema = z.object({
  extensions: z.object({
    VRMC_vrm_animation: z.object({
      humanoid: z.object({ humanBones: places }).optional(),
      expressions: z.object({ preset: places, custom: places }).optional(),
      lookAt: place.partial().optional(),
    }),
  }),
  animations: z.array(z.object({ channels: z.array(channel).min(1), samplers: z.array(sampler) })).min(1),
});

/** Products of such numbers still fit a frame's 32 bits. */
const isInRange = (value: number): boolean => Math.abs(value) < 1e9;

/** A node as it rests, and the tracks that move it. */
export interface VrmaNode {
  rest: Object3D;
  quaternion?: KeyframeTrack;
  position?: KeyframeTrack;
}

export interface Vrma {
  /** By their VRM 1.0 names. */
  bones: Map<string, VrmaNode>;
  expressions: Map<string, VrmaNode>;
  lookAt: VrmaNode | undefined;
  tracks: KeyframeTrack[];
}

/** Unpacks a VRMA's first animation with three's loader. */
export async function loadVrma(bytes: Uint8Array, subject: string, warn: Warn): Promise<Vrma> {
  try {
    return await load(bytes, subject, warn);
  } catch (cause) {
    const message = cause instanceof UserError ? cause.message : `${subject} is damaged: ${messageOf(cause)}`;
    throw new UserError(CODE, oneLine(message), { hint: HINT, cause });
  }
}

async function load(bytes: Uint8Array, subject: string, warn: Warn): Promise<Vrma> {
  const description = { code: CODE, subject, hint: HINT };
  const { json, binary } = splitGlb(await packGltf(bytes, {}, subject), subject);
  const { extensions, animations } = validate(vrmaSchema, json, description);
  const gltf = validate(gltfSchema, json, description);
  const parents = checkGltf(gltf, binary.length, subject);
  if (animations.length > 1) warn(`${subject} has ${animations.length} animations, and only the first was read.`);

  // The loader is given no more than the nodes and their keys, so that it fetches and decodes nothing.
  const channels = animations[0].channels.filter(({ target }) => ["rotation", "translation"].includes(target.path));
  const bare = {
    asset: gltf.asset,
    scenes: [{ nodes: parents.flatMap((parent, node) => (parent < 0 ? node : [])) }],
    nodes: gltf.nodes.map(({ mesh: _mesh, skin: _skin, ...node }, name) => ({ ...node, name: String(name) })),
    animations: [{ ...animations[0], channels }],
    accessors: gltf.accessors,
    bufferViews: gltf.bufferViews.map(({ extensions: _extensions, ...view }) => view),
    buffers: [{ byteLength: binary.length }],
  };
  const loaded = await new GLTFLoader().parseAsync(new Uint8Array(joinGlb(bare, [binary])).buffer, "");
  const nodes: VrmaNode[] = [];
  loaded.scene.updateMatrixWorld();
  for (const top of loaded.scene.children) top.traverse((rest) => (nodes[Number(rest.name)] = { rest }));

  if (!nodes.every(({ rest }) => rest.matrixWorld.elements.every(isInRange))) {
    throw new Error("its nodes' places or sizes are far out of range.");
  }

  const { tracks } = loaded.animations[0];
  if (tracks.length === 0) throw new Error("it animates nothing.");
  for (const track of tracks) {
    const { nodeName, propertyName } = PropertyBinding.parseTrackName(track.name);
    const property = propertyName as "quaternion" | "position";
    const { times, values } = track;
    // A cubic spline has two tangents for each value.
    const isWhole = [1, 3].includes(values.length / times.length / (property === "position" ? 3 : 4));
    const isOrdered = times.every((t, key) => t >= (times[key - 1] ?? 0));
    if (!isWhole || !isOrdered || !values.every(isInRange)) {
      throw new Error(`the keys of nodes[${nodeName}] are incomplete, out of order, out of range or not numbers.`);
    }
    nodes[Number(nodeName)][property] = track;
  }

  const named = (listed: z.infer<typeof places> = {}): Map<string, VrmaNode> =>
    new Map(
      Object.entries(listed).map(([name, { node }]) => {
        if (!nodes[node]) throw new Error(`it refers to nodes[${node}], but has only ${nodes.length} nodes.`);
        return [name, nodes[node]];
      }),
    );
  const { humanoid, expressions, lookAt } = extensions.VRMC_vrm_animation;
  return {
    bones: named(humanoid?.humanBones),
    expressions: named({ ...expressions?.custom, ...expressions?.preset }),
    lookAt: nodes[lookAt?.node ?? -1],
    tracks,
  };
}
