import type { GLTF } from "@gltf-transform/core";
import { BINARY_THRESHOLD, HIDE_PREFIX, lineage, type ModelData, type Rig } from "@mien/retarget";
import type { Glb } from "./write-animated-glb.ts";

/** A primitive that extras can hide. */
interface Part {
  /** The places of those extras in `rig.extras.shapes`. */
  extras: number[];
  /** When it is hidden, when it shows again, and so on. */
  changes: number[];
}

/** Follows what `hide:` extras hide. glTF cannot key that, so the animation scales such a part to nothing. */
export class HiddenParts {
  /** By node, in the order of its mesh's primitives. */
  readonly #parts = new Map<number, Part[]>();

  constructor(
    private readonly json: GLTF.IGLTF,
    private readonly model: ModelData,
    { extras }: Rig,
  ) {
    for (const { node } of model.meshes) {
      const partOf = ({ material = -1 }: GLTF.IMeshPrimitive): Part => {
        const names = [model.nodes[node].name, json.materials?.[material]?.name].map((name) => HIDE_PREFIX + name);
        return { extras: extras.shapes.flatMap(({ name }, place) => (names.includes(name) ? place : [])), changes: [] };
      };
      this.#parts.set(node, this.#meshOf(node).primitives.map(partOf));
    }
  }

  /** `weights` are a pose's `extras`. */
  follow(t: number, weights: Float32Array): void {
    for (const parts of this.#parts.values()) {
      for (const { extras, changes } of parts) {
        if (extras.some((place) => weights[place] > BINARY_THRESHOLD) !== (changes.length % 2 === 1)) changes.push(t);
      }
    }
  }

  /** Gives the primitives that hide together a node to scale, and says what the animation needs for that. */
  apply(): Pick<Glb, "switches" | "followers"> {
    const { nodes = [], meshes = [], skins = [], scenes = [], scene = 0 } = this.json;
    const switches: NonNullable<Glb["switches"]> = [];
    const followers: NonNullable<Glb["followers"]> = [];
    const addNode = (node: GLTF.INode, parent: number): number => {
      const added = nodes.push(node) - 1;
      if (parent < 0) scenes[scene].nodes.push(added);
      else nodes[parent].children = [...(nodes[parent].children ?? []), added];
      return added;
    };

    /** A skinned mesh ignores its node's scale, so it gets bones of its own, which move as the others do. */
    const copySkeleton = (skinned: GLTF.INode): number => {
      const skin = skins[skinned.skin ?? 0];
      const copies = new Map([[-1, addNode({}, -1)]]);
      for (const node of new Set(skin.joints.flatMap((joint) => lineage(this.model.nodes, joint)))) {
        const { parent, position, rotation, scale } = this.model.nodes[node];
        const placed = { translation: [...position], rotation: [...rotation], scale: [...scale] };
        const copy = addNode(placed, copies.get(parent) ?? -1);
        copies.set(node, copy);
        followers.push({ node: copy, follows: node, paths: ["rotation", "translation"] });
      }
      const joints = skin.joints.map((joint) => copies.get(joint) ?? joint);
      skinned.skin = skins.push({ inverseBindMatrices: skin.inverseBindMatrices, joints }) - 1;
      return copies.get(-1) ?? -1;
    };

    /** Any other goes under a new node, as its own scale may not be 1. */
    const wrap = (node: number): number => {
      const siblings = [scenes[scene].nodes, ...nodes.map(({ children = [] }) => children)];
      const list = siblings.find((list) => list.includes(node)) ?? [];
      list[list.indexOf(node)] = nodes.length;
      return nodes.push({ children: [node] }) - 1;
    };

    for (const [node, parts] of this.#parts) {
      const timings = new Map(parts.map(({ changes }) => [changes.join(), changes]));
      if (timings.size === 1 && timings.has("")) continue;
      const [owner, mesh] = [nodes[node], this.#meshOf(node)];
      const { name = "mesh", skin, weights, children, mesh: place = 0 } = owner;
      const isShared = nodes.some((other) => other !== owner && other.mesh === place);
      // VRM's expressions name the node or its mesh, so it keeps a part unless hiding that would hide its children.
      const isAlone = skin !== undefined || (timings.size === 1 && !children);
      const kept = isAlone && !timings.has("") ? [...timings.keys()][0] : "";
      owner.mesh = owner.weights = undefined;
      for (const [timing, changes] of timings) {
        const holder = timing === kept ? node : addNode({ name: `${name} part`, skin }, node);
        const index = holder === node && !isShared ? place : meshes.length;
        meshes[index] = { ...mesh, primitives: mesh.primitives.filter((_, i) => parts[i].changes.join() === timing) };
        Object.assign(nodes[holder], { mesh: index, weights });
        if (holder !== node) followers.push({ node: holder, follows: node, paths: ["weights"] });
        if (timing !== "")
          switches.push({ node: skin === undefined ? wrap(holder) : copySkeleton(nodes[holder]), changes });
      }
    }
    return { switches, followers };
  }

  #meshOf(node: number): GLTF.IMesh {
    return this.json.meshes?.[this.json.nodes?.[node].mesh ?? 0] as GLTF.IMesh;
  }
}
