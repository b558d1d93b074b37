import { Avatar, type AvatarMapping } from "@mien/avatar";
import type { Frame } from "@mien/core";
import { Box3, type BufferGeometry, Group, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { easing, type Framing, shotsOf } from "./framing.ts";
import { type Figure, measureFigure } from "./measure-figure.ts";
import { disposeModel } from "./model-loader.ts";
import { SkeletonOverlay } from "./skeleton-overlay.ts";

/** In metres. A model outside this range was built in other units, and is brought to a person's size. */
const BELIEVABLE_HEIGHT = { from: 0.4, to: 4 };
const PERSON_HEIGHT = 1.7;
const LONE_HEAD_HEIGHT = 0.3;

const FOLLOW_SECONDS = 0.35;
/** However fast a performer moves, the camera trails by no more than this share of the shot's height. */
const LONGEST_TRAIL = 0.12;
/** A foot needs less room beyond its ankle than a hand beyond its wrist. */
const ANKLE_MARGIN = 0.7;
const REACH_SECONDS = { growing: 0.12, shrinking: 2.5 };

const AT_REST = new Vector3();
const point = new Vector3();
const extent = new Box3();

/** One avatar on stage, at a person's scale with its feet on the floor, and what the camera should see of it. */
export class Performer {
  /** Its position is the performer's spot. */
  readonly spot = new Group();
  readonly avatar: Avatar;
  readonly overlay: SkeletonOverlay;
  readonly width: number;
  readonly shots: Record<Framing, Box3>;

  readonly #anchors: { bone: Object3D; rest: Vector3; followed: Vector3 }[];
  readonly #extremities: Object3D[];
  /** The full shot, grown to hold raised arms. */
  readonly #reach: Box3;
  #hasBody = false;

  constructor(gltf: GLTF, mapping: AvatarMapping | null) {
    const geometries = new Map<Mesh, BufferGeometry>();
    gltf.scene.traverse((object) => {
      if ("isMesh" in object) geometries.set(object as Mesh, (object as Mesh).geometry);
    });
    this.avatar = new Avatar(gltf, { mapping });
    const stand = new Group().add(this.avatar.object);
    const figure = measureFigure(this.avatar, geometries);
    stand.applyMatrix4(standUp(figure));
    figure.body.applyMatrix4(stand.matrix);
    figure.head.applyMatrix4(stand.matrix);
    this.spot.add(stand);

    this.overlay = new SkeletonOverlay(this.avatar);
    this.width = figure.body.max.x - figure.body.min.x;
    this.shots = shotsOf(figure);
    this.#reach = this.shots.full.clone();
    const { pelvis, neck_base, head, wrist_left, wrist_right, ankle_left, ankle_right } = this.avatar.bones;
    this.#anchors = [neck_base ?? head ?? stand, pelvis ?? stand].map((bone) => ({
      bone,
      rest: bone.getWorldPosition(new Vector3()),
      followed: new Vector3(),
    }));
    this.#extremities = [head, wrist_left, wrist_right, ankle_left, ankle_right].flatMap((bone) => bone ?? []);
  }

  /** Close shots follow the neck, and the full one follows the pelvis across the floor. A lean shows in the picture. */
  follow(out: Box3, framing: Framing, seconds: number): Box3 {
    const shot = this.shots[framing];
    const height = shot.max.y - shot.min.y;
    const { bone, rest, followed } = this.#anchors[Number(framing === "full")];
    const moved = this.#locate(bone).sub(rest);
    if (framing === "full") moved.y = 0;
    followed.lerp(this.#hasBody ? moved : AT_REST, easing(seconds, FOLLOW_SECONDS));
    followed
      .sub(moved)
      .clampLength(0, LONGEST_TRAIL * height)
      .add(moved);
    if (framing === "full") this.#holdExtremities(followed, 0.13 * height, seconds);
    return out
      .copy(framing === "full" ? this.#reach : shot)
      .translate(followed)
      .translate(this.spot.position);
  }

  update(frame: Frame | null, seconds: number): void {
    this.#hasBody = Boolean(frame?.body);
    this.avatar.update(frame, seconds);
    if (this.overlay.visible) this.overlay.update();
  }

  dispose(): void {
    this.avatar.dispose();
    this.overlay.release();
    for (const object of [this.spot, this.overlay]) disposeModel(object.removeFromParent());
  }

  #locate(bone: Object3D): Vector3 {
    return bone.getWorldPosition(point).sub(this.spot.position);
  }

  #holdExtremities(followed: Vector3, margin: number, seconds: number): void {
    extent.copy(this.shots.full);
    for (const bone of this.#extremities) {
      const { x, y } = this.#locate(bone).sub(followed);
      extent.max.x = Math.max(extent.max.x, Math.abs(x) + margin);
      extent.max.y = Math.max(extent.max.y, y + margin);
      extent.min.y = Math.min(extent.min.y, y - margin * ANKLE_MARGIN);
    }
    const { min, max } = this.#reach;
    const ease = (growth: number): number =>
      growth * easing(seconds, growth > 0 ? REACH_SECONDS.growing : REACH_SECONDS.shrinking);
    max.x += ease(extent.max.x - max.x);
    max.y += ease(extent.max.y - max.y);
    min.y -= ease(min.y - extent.min.y);
    min.x = extent.min.x + this.shots.full.max.x - max.x;
  }
}

/** Brings a figure to the origin with its feet on the floor; a head alone floats where a head would be. */
function standUp({ body, head }: Figure): Matrix4 {
  const height = body.max.y - body.min.y;
  const isHead = head.equals(body);
  const isBelievable = height >= BELIEVABLE_HEIGHT.from && height <= BELIEVABLE_HEIGHT.to;
  const scale = isHead ? LONE_HEAD_HEIGHT / height : isBelievable ? 1 : PERSON_HEIGHT / height;
  const base = head.getCenter(new Vector3()).setY(body.min.y).multiplyScalar(-scale);
  if (isHead) base.y += PERSON_HEIGHT - LONE_HEAD_HEIGHT;
  return new Matrix4().makeScale(scale, scale, scale).setPosition(base);
}
