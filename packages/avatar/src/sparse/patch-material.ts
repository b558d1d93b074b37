import type { Material, ShaderMaterial } from "three";
import { editShaders } from "../edit-shaders.ts";
import { type PackedMorphs, WIDTH_BITS } from "./pack-morphs.ts";

/** `GLTFExporter` leaves out an attribute whose name starts so. */
export const RANGE_ATTRIBUTE = "morphListRange";

const POSITION_CHUNK = "#include <morphtarget_vertex>";
const NORMAL_CHUNK = "#include <morphnormal_vertex>";

/** Whether each patched material has been compiled with its patch. */
const patched = new WeakMap<Material, boolean>();

export const isPatched = (material: Material): boolean => patched.has(material);

/** False for one that was drawn without it, because its `onBeforeCompile` has been replaced since. */
export const hasUsedPatch = (material: Material): boolean => patched.get(material) === true;

/** Built-in materials and MToon morph through three.js's shader chunks. Node materials have no such text. */
export function canPatch(material: Material): boolean {
  if ("isNodeMaterial" in material || "isRawShaderMaterial" in material) return false;
  return !("vertexShader" in material) || (material as ShaderMaterial).vertexShader.includes(POSITION_CHUNK);
}

/** Makes a material add each vertex's listed morphs wherever three.js adds none. Gives the way back. */
export function patchMaterial(material: Material, packed: PackedMorphs, readWeights: () => Float32Array): () => void {
  const target = material as Material & Partial<Pick<ShaderMaterial, "defaultAttributeValues" | "uniforms">>;
  const { defaultAttributeValues } = target;
  const vectors = readWeights().length / 4;

  // By default a material's key is the text of its own edit, whose place this one takes.
  const key = [material.onBeforeCompile, vectors, packed.hasNormals].join();
  const undoEdit = editShaders(material, key, (shader) => {
    if (isPatched(material)) patched.set(material, true);
    shader.vertexShader = addSparseMorphs(shader.vertexShader, vectors, packed.hasNormals);
    shader.uniforms.sparseMorphs = { value: packed.texture };
    shader.uniforms.sparseMorphSteps = { value: packed.steps };
    // Read as it is drawn, so whatever sets `morphTargetInfluences` works as before.
    shader.uniforms.sparseMorphWeights = {
      get value() {
        return readWeights();
      },
    };
  });
  // A mesh without morphs that shares the material gets an empty list.
  Object.assign(target, { defaultAttributeValues: { ...defaultAttributeValues, [RANGE_ATTRIBUTE]: [0, 0] } });
  patched.set(material, false);

  return () => {
    Object.assign(target, { defaultAttributeValues });
    for (const name of ["sparseMorphs", "sparseMorphSteps", "sparseMorphWeights"]) delete target.uniforms?.[name];
    patched.delete(material);
    undoEdit();
  };
}

function addSparseMorphs(shader: string, vectors: number, hasNormals: boolean): string {
  const start = /* glsl */ `
    attribute vec2 ${RANGE_ATTRIBUTE};
    uniform highp isampler2D sparseMorphs;
    uniform vec2 sparseMorphSteps;
    uniform vec4 sparseMorphWeights[${vectors}];
    void main() {
      vec3 sparsePosition = vec3(0.0);
      vec3 sparseNormal = vec3(0.0);
      #ifndef USE_MORPHTARGETS
      for (int i = int(${RANGE_ATTRIBUTE}.x), end = int(${RANGE_ATTRIBUTE}.y); i < end; i++) {
        ivec4 entry = texelFetch(sparseMorphs, ivec2(i & ${2 ** WIDTH_BITS - 1}, i >> ${WIDTH_BITS}), 0);
        float weight = sparseMorphWeights[entry.w >> 2][entry.w & 3];
        sparsePosition += weight * vec3(entry.xyz${hasNormals ? " >> 16" : ""});
        ${hasNormals ? "sparseNormal += weight * vec3((entry.xyz << 16) >> 16);" : ""}
      }
      #endif
`;
  return shader
    .replace(/void\s+main\s*\(\s*\)\s*\{/, start)
    .replace(NORMAL_CHUNK, `${NORMAL_CHUNK}\nobjectNormal += sparseNormal * sparseMorphSteps.y;`)
    .replace(POSITION_CHUNK, `${POSITION_CHUNK}\ntransformed += sparsePosition * sparseMorphSteps.x;`);
}
