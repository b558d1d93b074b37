import { editShaders } from "@mien/avatar";
import { BackSide, Color, type Material, type Mesh, Vector3 } from "three";
import { materialsOf } from "../materials.ts";

/** MToon draws its own shade and outlines, and is left as its author made it. */
const isPlain = (material: Material): boolean =>
  "isMeshStandardMaterial" in material || "isMeshBasicMaterial" in material;

/** An unlit material works out a normal only when it is skinned. */
const VIEW_NORMAL = /* glsl */ `
  #if defined(STANDARD) || defined(USE_SKINNING)
    vToonNormal = transformedNormal;
  #else
    vToonNormal = normalMatrix * normal;
  #endif`;

const TWO_TONES = /* glsl */ `
  // The light is taken as nearly level, or the sloping cheeks and chin of an anime face would be blotched.
  vec3 level = vec3(1.0, 0.3, 1.0);
  vec3 toonNormal = (gl_FrontFacing ? 1.0 : -1.0) * vToonNormal * mat3(viewMatrix) * level;
  float facing = length(toonNormal) > 0.0 ? dot(normalize(toonNormal), normalize(toonDirection * level)) : 1.0;
  float edge = max(fwidth(facing), 0.025);
  float lit = smoothstep(0.28 - edge, 0.28 + edge, facing);
  #ifdef STANDARD
    lit *= smoothstep(0.3, 0.7, getShadowMask());
  #endif
  // Shade is a deeper and cooler tone of the colour, as it is painted, and not a grey.
  vec3 hue = diffuseColor.rgb / max(max(diffuseColor.r, diffuseColor.g), max(diffuseColor.b, 0.001));
  vec3 shade = vec3(0.7, 0.62, 0.76) * mix(vec3(1.0), hue, 0.3);
  outgoingLight = diffuseColor.rgb * toonTint * mix(shade, vec3(1.0), lit);
  #ifdef STANDARD
    outgoingLight += totalEmissiveRadiance;
  #endif`;

/** The line is about as wide on the screen at any distance. It lies a little behind, so that lips and lids get none. */
const HULL = /* glsl */ `
  float away = length(mvPosition.xyz);
  if (length(vToonNormal) > 0.0) mvPosition.xyz -= normalize(vToonNormal) * (0.0007 + 0.0006 * away);
  mvPosition.xyz *= 1.0 + 0.012 / away;
  gl_Position = projectionMatrix * mvPosition;`;

/** Draws ordinary materials in two flat tones with an outline. */
export class Toon {
  readonly uniforms = { toonDirection: { value: new Vector3() }, toonTint: { value: new Color() } };

  /** Edits the shaders in place, since an avatar's morphs are drawn by edits of the same materials. Gives the way back. */
  apply(meshes: Mesh[]): () => void {
    const undos = [...materialsOf(meshes)].filter(isPlain).map((material) => this.#flatten(material));
    for (const mesh of meshes) {
      const { material } = mesh;
      if (!Array.isArray(material) && isPlain(material) && !material.transparent) undos.push(outline(mesh, material));
    }
    return () => {
      for (const undo of undos) undo();
    };
  }

  #flatten(material: Material): () => void {
    const { toneMapped } = material;
    material.toneMapped = false;
    const undo = editShaders(material, "toon", (shader) => {
      Object.assign(shader.uniforms, this.uniforms);
      shader.vertexShader = `varying vec3 vToonNormal;\n${shader.vertexShader}`.replace(
        "#include <project_vertex>",
        `${VIEW_NORMAL}\n$&`,
      );
      shader.fragmentShader =
        `varying vec3 vToonNormal;\nuniform vec3 toonDirection, toonTint;\n${shader.fragmentShader}`
          .replace("#include <shadowmap_pars_fragment>", "$&\n#include <shadowmask_pars_fragment>")
          .replace("#include <opaque_fragment>", `${TWO_TONES}\n$&`);
    });
    return () => {
      material.toneMapped = toneMapped;
      undo();
    };
  }
}

type Draw = Parameters<Mesh["onBeforeRender"]>;

const withMaterial = (draw: Draw, material: Material): Draw => draw.with(4, material) as Draw;

/** A slightly larger copy of a mesh, of which only the back shows. */
function outline(mesh: Mesh, material: Material): () => void {
  const { onBeforeCompile, customProgramCacheKey } = material;
  const ink = Object.assign(material.clone(), { side: BackSide, onBeforeCompile, customProgramCacheKey });
  editShaders(ink, "outline", (shader) => {
    // For a back side, three.js has turned the normal round, except where the toon shader works it out itself.
    shader.vertexShader = shader.vertexShader
      .replace("normalMatrix * normal;", "-normalMatrix * normal;")
      .replace("#include <project_vertex>", `$&\n${HULL}`);
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <opaque_fragment>",
      "outgoingLight = diffuseColor.rgb * toonTint * vec3(0.14, 0.08, 0.1);\n$&",
    );
  });
  const { morphTargetInfluences, layers } = mesh;
  const hull = Object.assign(mesh.clone(false), { material: ink, morphTargetInfluences, layers, name: "" });
  hull.castShadow = false;
  // The ink has all of the material's edits, so its morphs are drawn in the same quick way.
  hull.onBeforeRender = (...draw) => mesh.onBeforeRender(...withMaterial(draw, material));
  hull.onAfterRender = (...draw) => mesh.onAfterRender(...withMaterial(draw, material));
  hull.matrix.identity().decompose(hull.position, hull.quaternion, hull.scale);
  mesh.add(hull);
  return () => {
    hull.removeFromParent();
    ink.dispose();
  };
}
