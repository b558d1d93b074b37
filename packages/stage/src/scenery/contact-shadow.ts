import { Mesh, type Object3D, PlaneGeometry, ShaderMaterial, Vector3, Vector4 } from "three";
import { PERSON_HEIGHT, type Performer } from "../performer.ts";

/** The joints that darken the floor: each one's thickness in metres on a person, and how dark it is where it touches. */
const JOINTS = [
  ["pelvis", 0.13, 1.1],
  ["head", 0.12, 0.6],
  ["ankle_left", 0.07, 0.55],
  ["ankle_right", 0.07, 0.55],
  ["toe_left", 0.06, 0.45],
  ["toe_right", 0.06, 0.45],
  ["knee_left", 0.07, 0.4],
  ["knee_right", 0.07, 0.4],
  ["wrist_left", 0.06, 0.6],
  ["wrist_right", 0.06, 0.6],
] as const;
/** Metres that a blot widens for each metre that its joint is off the floor. */
const SPREAD = 0.22;

const point = new Vector3();

/** A soft blot under each joint, which widens and fades as the joint rises. It needs no second drawing of the avatar. */
export class ContactShadow extends Mesh<PlaneGeometry, ShaderMaterial> {
  readonly #performer: Performer;
  readonly #joints: { bone: Object3D; size: number; darkness: number; blot: Vector4 }[];

  constructor(performer: Performer) {
    const blots = JOINTS.map(() => new Vector4(0, 0, 1, 0));
    super(
      new PlaneGeometry(5, 5).rotateX(-Math.PI / 2),
      new ShaderMaterial({
        transparent: true,
        depthWrite: false,
        uniforms: { blots: { value: blots } },
        vertexShader: /* glsl */ `
          varying vec2 ground;
          void main() {
            vec4 world = modelMatrix * vec4(position, 1.0);
            ground = world.xz;
            gl_Position = projectionMatrix * viewMatrix * world;
          }`,
        fragmentShader: /* glsl */ `
          uniform vec4 blots[${JOINTS.length}];
          varying vec2 ground;
          void main() {
            float light = 1.0;
            for (int i = 0; i < ${JOINTS.length}; i++) {
              vec2 away = (ground - blots[i].xy) / blots[i].z;
              light *= 1.0 - blots[i].w * exp(-dot(away, away));
            }
            gl_FragColor = vec4(0.02, 0.02, 0.04, 1.0 - light);
          }`,
      }),
    );
    this.#performer = performer;
    const scale = performer.head.max.y / PERSON_HEIGHT;
    this.#joints = JOINTS.flatMap(([joint, size, darkness], place) => {
      const bone = performer.avatar.bones[joint];
      return bone ? { bone, size: size * scale, darkness, blot: blots[place] } : [];
    });
  }

  /** The floor is the performer's own, since a close shot lifts the shorter ones. */
  update(): void {
    const floor = this.#performer.spot.position.y;
    for (const { bone, size, darkness, blot } of this.#joints) {
      const { x, y, z } = bone.getWorldPosition(point);
      const radius = 1.5 * size + SPREAD * Math.max(0, y - floor - size);
      blot.set(x, z, radius, Math.min(0.7, darkness * ((1.5 * size) / radius) ** 2));
    }
    const [first] = this.#joints;
    if (first) this.position.set(first.blot.x, floor, first.blot.y);
  }
}
