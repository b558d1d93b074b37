import {
  type BufferAttribute,
  BufferGeometry,
  type Material,
  type Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  RGBADepthPacking,
} from "three";
import { packMorphs } from "./pack-morphs.ts";
import { canPatch, hasUsedPatch, isPatched, patchMaterial, RANGE_ATTRIBUTE } from "./patch-material.ts";

type Undo = () => void;

const NO_MORPHS = {};

/** The count of weights is compiled into a shader. Rounded up to this, the parts of a face share one. */
const WEIGHTS_STEP = 64;

/**
 * three.js's shader visits each morph at each vertex, though a face unit moves few vertices and often none. This
 * draws the same picture from a short list for each vertex. A mesh's morphs are hidden from three.js only while it is
 * drawn that way, so raycasts, exporters, clones and other materials all find them. Gives the way back.
 */
export function useSparseMorphs(meshes: Mesh[]): Undo {
  const undos = groupByMaterial(meshes.filter(isSuitable)).map(convertGroup);
  return () => {
    for (const undo of undos) undo();
  };
}

const materialsOf = (mesh: Mesh): Material[] =>
  [mesh.material, mesh.customDepthMaterial ?? [], mesh.customDistanceMaterial ?? []].flat();

function isSuitable(mesh: Mesh): boolean {
  const { position, color } = mesh.geometry.morphAttributes;
  return Boolean(position?.length) && !color && !("isInstancedMesh" in mesh) && materialsOf(mesh).every(canPatch);
}

/** Uniforms belong to a material, so meshes that share one must share their lists and weights. */
function groupByMaterial(meshes: Mesh[]): Mesh[][] {
  const groups = new Map<Material, Mesh[]>();
  for (const mesh of meshes) {
    const merged = [...new Set(materialsOf(mesh).flatMap((material) => groups.get(material) ?? [])), mesh];
    for (const material of merged.flatMap(materialsOf)) groups.set(material, merged);
  }
  return [...new Set(groups.values())];
}

function convertGroup(meshes: Mesh[]): Undo {
  const packed = packMorphs(meshes.map(({ geometry }) => geometry));
  if (!packed) return () => {};
  const undos: Undo[] = [() => packed.texture.dispose()];

  const { slots } = packed;
  const weights = new Float32Array(WEIGHTS_STEP * Math.max(1, Math.ceil(slots.length / WEIGHTS_STEP)));
  const readWeights = (): Float32Array => {
    for (let slot = 0; slot < slots.length; slot++) {
      weights[slot] = meshes[slots[slot].geometry].morphTargetInfluences?.[slots[slot].morph] ?? 0;
    }
    return weights;
  };

  /** Sets one of a mesh's properties until the way back is taken, unless the caller has set it again since. */
  const lend = <Key extends keyof Mesh>(mesh: Mesh, key: Key, value: Mesh[Key]): void => {
    const original = mesh[key];
    mesh[key] = value;
    undos.push(() => {
      if (mesh[key] === value) mesh[key] = original;
    });
  };
  const owned = <T extends { dispose(): void }>(resource: T): T => {
    undos.push(() => resource.dispose());
    return resource;
  };

  meshes.forEach((mesh, place) => {
    const geometry = owned(withRanges(mesh.geometry, packed.ranges[place]));
    lend(mesh, "geometry", geometry);
    // Clones of one model share materials, and each needs its own weights.
    if ([mesh.material].flat().some(isPatched)) {
      const copies = [mesh.material].flat().map((material) => owned(material.clone()));
      lend(mesh, "material", Array.isArray(mesh.material) ? copies : copies[0]);
    }
    // Older releases of three.js read shadows in this packing, and newer ones in any.
    if (!mesh.customDepthMaterial)
      lend(mesh, "customDepthMaterial", new MeshDepthMaterial({ depthPacking: RGBADepthPacking }));
    if (!mesh.customDistanceMaterial) lend(mesh, "customDistanceMaterial", new MeshDistanceMaterial());

    const { morphAttributes } = geometry;
    const beforeDraw = (renderer: object, material: Material): void => {
      if (materials.has(material) && "isWebGLRenderer" in renderer) geometry.morphAttributes = NO_MORPHS;
    };
    const afterDraw = (material: Material): void => {
      geometry.morphAttributes = morphAttributes;
      if (!hasUsedPatch(material)) materials.delete(material);
    };
    const { onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow } = mesh;
    lend(mesh, "onBeforeRender", (...draw) => {
      onBeforeRender.apply(mesh, draw);
      beforeDraw(draw[0], draw[4]);
    });
    lend(mesh, "onAfterRender", (...draw) => {
      afterDraw(draw[4]);
      onAfterRender.apply(mesh, draw);
    });
    lend(mesh, "onBeforeShadow", (...draw) => {
      onBeforeShadow.apply(mesh, draw);
      beforeDraw(draw[0], draw[5]);
    });
    lend(mesh, "onAfterShadow", (...draw) => {
      afterDraw(draw[5]);
      onAfterShadow.apply(mesh, draw);
    });
  });
  const materials = new Set(meshes.flatMap(materialsOf));
  for (const material of materials) undos.push(patchMaterial(material, packed, readWeights));
  return () => {
    for (const undo of undos.splice(0).reverse()) undo();
  };
}

/** The same vertices with their lists. The original is left whole, for clones that share it and for the way back. */
function withRanges(original: BufferGeometry, ranges: BufferAttribute): BufferGeometry {
  const { name, index, attributes, groups, drawRange, boundingBox, boundingSphere, userData } = original;
  const { morphAttributes, morphTargetsRelative } = original;
  return Object.assign(new BufferGeometry(), {
    name,
    index,
    attributes: { ...attributes, [RANGE_ATTRIBUTE]: ranges },
    groups,
    drawRange,
    boundingBox,
    boundingSphere,
    userData,
    morphAttributes,
    morphTargetsRelative,
  });
}
