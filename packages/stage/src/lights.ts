import {
  Color,
  DataTexture,
  DataUtils,
  DirectionalLight,
  EquirectangularReflectionMapping,
  HalfFloatType,
  HemisphereLight,
  LinearFilter,
  RGBAFormat,
  Scene,
  Vector3,
} from "three";

const KEY = new Vector3(0.45, 0.5, 1);
const RIM = new Vector3(-0.8, 0.6, -0.9);

/** Soft boxes for materials that reflect their surroundings: direction, colour, strength. */
const PANELS = [
  [KEY, 0xfff3e4, 1.3],
  [new Vector3(-0.9, 0.05, 0.8), 0xe6eeff, 1.5],
  [RIM, 0xffffff, 0.9],
] as const;

const AMBIENT = 0.2;
const PANEL_TIGHTNESS = 5;

/** A portrait studio: a warm key, a cool fill and a rim. The lamps add up to π, at which MToon shows its own colours. */
export function createLitScene(): Scene {
  const scene = new Scene();
  const key = new DirectionalLight(0xfff6ec, 1.7);
  key.position.copy(KEY);
  const rim = new DirectionalLight(0xe8f0ff, 0.9);
  rim.position.copy(RIM);
  scene.add(key, rim, new HemisphereLight(0xffffff, 0xb8a89c, 0.65));
  scene.environment = paintSurroundings();
  return scene;
}

/** Painted rather than rendered, so that three.js can rebuild it after a lost context, and tiny, since it is all blur. */
function paintSurroundings(): DataTexture {
  const [width, height] = [64, 32];
  const texels = new Uint16Array(4 * width * height);
  const direction = new Vector3();
  for (let texel = 0; texel < width * height; texel++) {
    const longitude = (((texel % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const fromTop = (1 - (Math.floor(texel / width) + 0.5) / height) * Math.PI;
    direction.setFromSphericalCoords(1, fromTop, Math.PI / 2 - longitude);
    const light = new Color().setScalar(AMBIENT);
    for (const [toward, colour, strength] of PANELS) {
      const falloff = Math.exp(PANEL_TIGHTNESS * (Math.cos(direction.angleTo(toward)) - 1));
      light.add(new Color(colour).multiplyScalar(strength * falloff));
    }
    texels.set([...light, 1].map(DataUtils.toHalfFloat), 4 * texel);
  }
  const texture = new DataTexture(texels, width, height, RGBAFormat, HalfFloatType, EquirectangularReflectionMapping);
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}
