import { editShaders } from "@mien/avatar";
import { BufferAttribute, type Material, type Mesh, type Object3D } from "three";

/** For each vertex: how deep in the mouth it lies (w), and how much a move along each axis brings it out (xyz). */
export const MOUTH_ATTRIBUTE = "mouthDepth";

export function meshesIn(model: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  model.traverse((object) => "isMesh" in object && meshes.push(object as Mesh));
  return meshes;
}

export const materialsOf = (meshes: Mesh[]): Set<Material> => new Set(meshes.flatMap(({ material }) => material));

/**
 * Lets a model's mouth be darkened, since without shadows every lamp shines straight into it. The depths start at
 * zero and are measured after the first picture, which this way needs no second set of shaders.
 */
export function prepareMouth(meshes: Mesh[]): void {
  for (const { geometry } of meshes) {
    const { count } = geometry.attributes.position;
    geometry.setAttribute(MOUTH_ATTRIBUTE, new BufferAttribute(new Float32Array(4 * count), 4));
  }
  for (const material of materialsOf(meshes)) {
    editShaders(material, "mouth", (shader) => {
      shader.vertexShader =
        `attribute vec4 ${MOUTH_ATTRIBUTE};\nvarying float vMouthDepth;\n${shader.vertexShader}`.replace(
          "#include <skinning_vertex>",
          `vMouthDepth = ${MOUTH_ATTRIBUTE}.w - max(dot(transformed - position, ${MOUTH_ATTRIBUTE}.xyz), 0.0);\n$&`,
        );
      shader.fragmentShader = `varying float vMouthDepth;\n${shader.fragmentShader}`.replace(
        "#include <colorspace_fragment>",
        "gl_FragColor.rgb *= mix(vec3(0.09, 0.035, 0.035), vec3(1.0), exp(-max(vMouthDepth, 0.0)));\n$&",
      );
    });
  }
}
