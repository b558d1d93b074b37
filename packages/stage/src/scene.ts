import { LOOK_LIGHTS } from "@mien/settings";
import {
  Color,
  CompressedCubeTexture,
  DataUtils,
  DirectionalLight,
  HalfFloatType,
  HemisphereLight,
  Mesh,
  PlaneGeometry,
  RGBAFormat,
  Scene,
  ShaderMaterial,
  Vector3,
} from "three";
import { offsetOf } from "./camera-rig.ts";

/** A light, in degrees round toward the picture's right and above the level. `glow` is that of its soft box. */
interface Lamp {
  round: number;
  height: number;
  colour: number;
  power: number;
  glow: number;
}

export interface Look {
  key: Omit<Lamp, "round">;
  rims: Lamp[];
  /** A soft box alone, which only materials that reflect their surroundings see. */
  fill: Omit<Lamp, "power">;
  sky: { above: number; below: number; power: number };
  ambient: number;
  /** The width of a shadow's edge in metres, and the share of the key light that it takes away. */
  shadow: { softness: number; depth: number };
}

/** A warm key, a cool fill and a rim. The lamps add up to about π, where MToon shows its own colours. */
export const PLAIN: Look = {
  key: { height: 26, colour: 0xfff6ec, power: 1.7, glow: 0.255 },
  rims: [{ round: -138, height: 26, colour: 0xe8f0ff, power: 0.9, glow: 0.2 }],
  fill: { round: -48, height: 2, colour: 0xe6eeff, glow: 0.22 },
  sky: { above: 0xffffff, below: 0xb8a89c, power: 0.65 },
  ambient: 0.17,
  shadow: { softness: 0.016, depth: 0.8 },
};

/** A soft box's direction, and its colour times its power. */
type Panel = [Vector3, Color];

/** The surroundings as a polished, a satin and a matt surface see them: texels a side, and how tight the panels are. */
const LEVELS = [
  [32, 9],
  [16, 5],
  [8, 1.8],
] as const;

/** The direction through each face of a cube map, with X flipped as three.js reads one. */
const CUBE_FACES: ((u: number, v: number) => [number, number, number])[] = [
  (u, v) => [-1, -v, -u],
  (u, v) => [1, -v, u],
  (u, v) => [-u, 1, v],
  (u, v) => [-u, -1, -v],
  (u, v) => [-u, -v, 1],
  (u, v) => [u, -v, -1],
];

/** A scene and the lights in it. */
export class Lamps {
  readonly scene = new Scene();
  readonly key = new DirectionalLight();
  readonly #sky = new HemisphereLight();
  readonly #rims: DirectionalLight[] = [];

  constructor() {
    this.scene.add(this.key, this.key.target, this.#sky);
    this.set(PLAIN, LOOK_LIGHTS.plain.direction, new Color(1, 1, 1));
  }

  /** `direction` is the key light's, in degrees. The other lamps change sides with it. */
  set({ key, rims, fill, sky, ambient }: Look, direction: number, tint: Color): void {
    const side = direction < 0 ? -1 : 1;
    const panels: Panel[] = [];
    const place = ({ round, height, colour, power, glow }: Lamp, light?: DirectionalLight): void => {
      const toward = offsetOf(new Vector3(), 1, { orbit: side * round, tilt: height });
      panels.push([toward, new Color(colour).multiply(tint).multiplyScalar(glow)]);
      light?.position.copy(toward);
      light?.color.set(colour).multiply(tint).multiplyScalar(power);
    };
    place({ ...key, round: Math.abs(direction) }, this.key);
    place({ ...fill, power: 0 });
    for (const unused of this.#rims.splice(rims.length)) unused.removeFromParent();
    for (const [i, rim] of rims.entries()) {
      this.#rims[i] ??= new DirectionalLight();
      this.scene.add(this.#rims[i]);
      place(rim, this.#rims[i]);
    }
    this.#sky.color.set(sky.above).multiply(tint);
    this.#sky.groundColor.set(sky.below).multiply(tint);
    this.#sky.intensity = sky.power;
    this.scene.environment?.dispose();
    this.scene.environment = paintSurroundings(panels, tint.clone().multiplyScalar(ambient));
  }

  dispose(): void {
    this.key.dispose();
    this.scene.environment?.dispose();
  }
}

/** Painted already blurred: three.js's own prefiltering would hold up the first picture by seconds on a weak GPU. */
function paintSurroundings(panels: Panel[], ambient: Color): CompressedCubeTexture {
  const faces = CUBE_FACES.map((through) => {
    const mipmaps = LEVELS.map(([size, tightness]) => ({
      width: size,
      height: size,
      data: paintFace(through, size, tightness, panels, ambient),
    }));
    return { ...mipmaps[0], mipmaps };
  });
  // This class takes ready-made mip levels, and with RGBA they need not be compressed.
  const texture = new CompressedCubeTexture(faces, RGBAFormat as never, HalfFloatType);
  return Object.assign(texture, { isPMREMTexture: true, needsUpdate: true });
}

function paintFace(
  through: (typeof CUBE_FACES)[number],
  size: number,
  tightness: number,
  panels: Panel[],
  ambient: Color,
): Uint16Array {
  const texels = new Uint16Array(4 * size * size);
  const [direction, light, glow] = [new Vector3(), new Color(), new Color()];
  const across = (place: number): number => (2 * place + 1) / size - 1;
  for (let texel = 0; texel < size * size; texel++) {
    direction.fromArray(through(across(texel % size), across(Math.floor(texel / size)))).normalize();
    light.copy(ambient);
    for (const [toward, colour] of panels) {
      light.add(glow.copy(colour).multiplyScalar(tightness * Math.exp(tightness * (direction.dot(toward) - 1))));
    }
    texels.set([light.r, light.g, light.b, 1].map(DataUtils.toHalfFloat), 4 * texel);
  }
  return texels;
}

const RADIUS = 3;

/** A faint half-metre grid that fades with distance, against which travel and planted feet can be judged. */
export function createFloor(): Mesh {
  const material = new ShaderMaterial({
    transparent: true,
    depthWrite: false,
    vertexShader: /* glsl */ `
      varying vec2 ground;
      varying vec2 fromCentre;
      void main() {
        vec4 world = modelMatrix * vec4(position, 1.0);
        ground = world.xz;
        fromCentre = position.xz;
        gl_Position = projectionMatrix * viewMatrix * world;
      }`,
    fragmentShader: /* glsl */ `
      varying vec2 ground;
      varying vec2 fromCentre;
      void main() {
        vec2 cells = ground * 2.0;
        vec2 toLine = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
        float line = 1.0 - min(min(toLine.x, toLine.y), 1.0);
        float fade = 1.0 - smoothstep(0.0, ${RADIUS.toFixed(1)}, length(fromCentre));
        gl_FragColor = vec4(0.6, 0.63, 0.72, fade * fade * (0.12 + 0.3 * line));
      }`,
  });
  return new Mesh(new PlaneGeometry(2 * RADIUS, 2 * RADIUS).rotateX(-Math.PI / 2), material);
}
