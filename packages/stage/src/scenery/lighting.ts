import { editShaders } from "@mien/avatar";
import { LOOK_LIGHTS, type StageState } from "@mien/settings";
import { Box3, Color, type Mesh, PCFShadowMap, Sphere, Vector3, type WebGLRenderer } from "three";
import { materialsOf } from "../materials.ts";
import type { Performer } from "../performer.ts";
import type { Lamps } from "../scene.ts";
import { LOOK_LAMPS } from "./looks.ts";

const WARM = new Color(1.17, 0.96, 0.68);
const COOL = new Color(0.8, 1.01, 1.34);
const SHADOW_TEXELS = 1024;
/** How far a performer reaches from their pelvis, as a share of their height. */
const REACH = 0.8;

const box = new Box3();
const point = new Vector3();
const sphere = new Sphere();

/** The colour by which warmth and strength multiply every lamp. */
export function tintOf({ warmth, strength }: StageState["light"]): Color {
  return new Color(1, 1, 1).lerp(warmth > 0 ? WARM : COOL, Math.abs(warmth)).multiplyScalar(strength);
}

/**
 * MToon gives a surface some of every lamp, even of one behind it, so strong rim lights would bleach a VRM. This keeps
 * all but the key light to the surfaces that face them. Gives the way back.
 */
export function narrowRimLights(meshes: Mesh[]): () => void {
  const narrowed = /* glsl */ `$&
    #if UNROLLED_LOOP_INDEX > 0
      directLight.color *= 0.08 + 0.8 * smoothstep(-0.1, 0.6, dot(normal, directLight.direction));
    #endif`;
  const undos = [...materialsOf(meshes)]
    .filter((material) => "isMToonMaterial" in material)
    .map((material) =>
      editShaders(material, "rims", (shader) => {
        shader.fragmentShader = shader.fragmentShader.replace(/getDirectionalLightInfo\(.*;/g, narrowed);
      }),
    );
  return () => {
    for (const undo of undos) undo();
  };
}

/** Sets the lamps by a look, and keeps the key light's shadows on the performers. */
export class Lighting {
  hasShadows = false;
  /** Toward the key light. */
  readonly direction = new Vector3();
  #softness = 0;
  #shown = "";

  constructor(private readonly lamps: Lamps) {
    lamps.key.shadow.mapSize.setScalar(SHADOW_TEXELS);
  }

  set({ look, light }: StageState): void {
    const wanted = JSON.stringify([look, light]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    const { key } = this.lamps;
    const { shadow } = LOOK_LAMPS[look];
    this.lamps.set(LOOK_LAMPS[look], light.direction ?? LOOK_LIGHTS[look].direction, tintOf(light));
    this.direction.copy(key.position);
    key.target.position.set(0, 0, 0);
    this.hasShadows = light.shadows ?? LOOK_LIGHTS[look].shadows;
    key.castShadow = this.hasShadows;
    key.shadow.intensity = shadow.depth;
    this.#softness = shadow.softness;
  }

  /** Blended materials, such as lashes and glass, would cast the shadow of their whole cards. */
  shade(meshes: Mesh[]): void {
    for (const mesh of meshes) {
      mesh.receiveShadow = true;
      mesh.castShadow = [mesh.material].flat().every(({ transparent, alphaTest }) => !transparent || alphaTest > 0);
    }
  }

  update({ shadowMap }: WebGLRenderer, performers: Iterable<Performer>): void {
    shadowMap.enabled = this.hasShadows;
    shadowMap.type = PCFShadowMap;
    if (!this.hasShadows) return;
    box.makeEmpty();
    let reach = 0;
    for (const { avatar, spot, head, shots } of performers) {
      const { pelvis } = avatar.bones;
      box.expandByPoint(pelvis ? pelvis.getWorldPosition(point) : spot.localToWorld(head.getCenter(point)));
      reach = Math.max(reach, REACH * (shots.full.max.y - shots.full.min.y));
    }
    if (box.isEmpty()) return;
    const { center, radius: spread } = box.getBoundingSphere(sphere);
    const radius = spread + reach;
    const { position, target, shadow } = this.lamps.key;
    target.position.copy(center);
    position.copy(center).addScaledVector(this.direction, radius);
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: 0,
      far: 2 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    const texel = (2 * radius) / SHADOW_TEXELS;
    shadow.radius = Math.max(1, this.#softness / texel);
    shadow.normalBias = texel + 0.5 * this.#softness;
    shadow.bias = -(texel + 0.5 * this.#softness) / (2 * radius);
  }
}
