import type { Material, WebGLProgramParametersWithUniforms } from "three";

/** Edits a material's shaders after whatever edits them already. `key` tells this edit's programs apart. Gives the way back. */
export function editShaders(
  material: Material,
  key: string,
  edit: (shader: WebGLProgramParametersWithUniforms) => void,
): () => void {
  const { onBeforeCompile, customProgramCacheKey } = material;
  const use = (hooks: Pick<Material, "onBeforeCompile" | "customProgramCacheKey">): void => {
    // `needsUpdate` alone would bring back a cached program along with its old uniforms.
    material.dispose();
    Object.assign(material, hooks, { needsUpdate: true });
  };
  use({
    onBeforeCompile(shader, renderer) {
      onBeforeCompile.call(material, shader, renderer);
      edit(shader);
    },
    customProgramCacheKey: () => `${customProgramCacheKey.call(material)},${key}`,
  });
  return () => use({ onBeforeCompile, customProgramCacheKey });
}
