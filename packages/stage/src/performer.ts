import { Avatar, type AvatarMapping } from "@mien/avatar";
import type { Frame } from "@mien/core";
import { FRAMINGS, type Framing, type Place } from "@mien/settings";
import { Box3, Group, MathUtils, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { shorterTurn } from "./camera-rig.ts";
import { easing, shotsOf } from "./framing.ts";
import { meshesIn, prepareMouth } from "./materials.ts";
import { type Figure, measureFigure } from "./measure-figure.ts";
import { disposeModel } from "./model-loader.ts";
import { SkeletonOverlay } from "./skeleton-overlay.ts";

/** In metres. A model outside this range was built in other units, and is brought to a person's size. */
const BELIEVABLE_HEIGHT = { from: 0.4, to: 4 };
export const PERSON_HEIGHT = 1.7;
const LONE_HEAD_HEIGHT = 0.3;

const FOLLOW_SECONDS = 0.35;
/** However fast a performer moves, the camera trails by no more than this share of the shot's height. */
const LONGEST_TRAIL = 0.12;
/** A foot needs less room beyond its ankle than a hand beyond its wrist. */
const ANKLE_MARGIN = 0.7;
const REACH_SECONDS = { growing: 0.12, shrinking: 2.5 };
/** The room that a hand needs beyond its wrist, as a share of the full shot's height. */
const HAND_ROOM = 0.13;
/** In a close shot a hand counts as raised, little by little, over this share of the way from the picture's edge to the head's middle. */
const RAISING = { from: 0.25, to: 0.75 };

const AT_REST = new Vector3();
const point = new Vector3();
const extent = new Box3();

/** One avatar on stage, at a person's scale with its feet on the floor, and what the camera should see of it. */
export class Performer {
  /** Its position is the performer's spot. */
  readonly spot = new Group();
  readonly avatar: Avatar;
  readonly overlay: SkeletonOverlay;
  readonly meshes: Mesh[];
  /** At rest, from the spot. */
  readonly head: Box3;
  readonly width: number;
  readonly shots: Record<Framing, Box3>;
  /** How far their place is to the right of their spot in the row. */
  shift = 0;

  readonly #anchors: { bone: Object3D; rest: Vector3; followed: Vector3 }[];
  readonly #extremities: Object3D[];
  readonly #wrists: Object3D[];
  /** Each preset, grown to hold raised arms. */
  readonly #reach: Record<Framing, Box3>;
  readonly #goal = { position: new Vector3(), turn: 0 };
  #from: { position: Vector3; turn: number } | null = null;
  #isPlaced = false;
  #hasBody = false;

  constructor(gltf: GLTF, mapping: AvatarMapping | null) {
    this.meshes = meshesIn(gltf.scene);
    prepareMouth(this.meshes);
    this.avatar = new Avatar(gltf, { mapping });
    const stand = new Group().add(this.avatar.object);
    const figure = measureFigure(this.avatar, this.meshes);
    stand.applyMatrix4(standUp(figure));
    figure.body.applyMatrix4(stand.matrix);
    figure.head.applyMatrix4(stand.matrix);
    this.spot.add(stand);

    this.overlay = new SkeletonOverlay(this.avatar);
    this.head = figure.head;
    this.width = figure.body.max.x - figure.body.min.x;
    this.shots = shotsOf(figure);
    this.#reach = shotsOf(figure);
    const { pelvis, neck_base, head, wrist_left, wrist_right, ankle_left, ankle_right } = this.avatar.bones;
    this.#anchors = [neck_base ?? head ?? stand, pelvis ?? stand].map((bone) => ({
      bone,
      rest: bone.getWorldPosition(new Vector3()),
      followed: new Vector3(),
    }));
    this.#extremities = [head, wrist_left, wrist_right, ankle_left, ankle_right].flatMap((bone) => bone ?? []);
    this.#wrists = [wrist_left, wrist_right].flatMap((bone) => bone ?? []);
  }

  moveTo(inRow: Vector3, { x, z, turn }: Place): void {
    this.#goal.position.set(inRow.x + x, inRow.y, inRow.z + z);
    this.#goal.turn = turn;
    this.shift = x;
  }

  /** Notes where they stand, to move from there while the camera glides. */
  startGlide(): void {
    const { position, rotation } = this.spot;
    this.#from = this.#isPlaced ? { position: position.clone(), turn: MathUtils.radToDeg(rotation.y) } : null;
  }

  /** `left` is the share of the glide that is still to come. */
  stand(left: number): void {
    const [goal, from] = [this.#goal, this.#from ?? this.#goal];
    this.spot.position.lerpVectors(goal.position, from.position, left);
    this.spot.rotation.y = MathUtils.degToRad(goal.turn + left * shorterTurn(goal.turn, from.turn));
    this.#isPlaced = true;
  }

  /** Forgets how far the presets have eased out. */
  settle(): void {
    for (const framing of FRAMINGS) this.#reach[framing].copy(this.shots[framing]);
  }

  /**
   * Close shots follow the neck, and the full one follows the pelvis across the floor. A lean shows in the picture.
   * With `holdsHands`, the box grows to keep raised hands in view.
   */
  follow(out: Box3, framing: Framing, seconds: number, holdsHands: boolean): Box3 {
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
    return out
      .copy(holdsHands ? this.#holdExtremities(framing, followed, seconds) : shot)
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

  #holdExtremities(framing: Framing, followed: Vector3, seconds: number): Box3 {
    const { full, face, [framing]: shot } = this.shots;
    const margin = HAND_ROOM * (full.max.y - full.min.y);
    const headLevel = (face.min.y + face.max.y) / 2;
    const middle = (shot.min.x + shot.max.x) / 2;
    extent.copy(shot);
    for (const bone of framing === "full" ? this.#extremities : this.#wrists) {
      const { x, y } = this.#locate(bone).sub(followed);
      const rise = MathUtils.inverseLerp(shot.min.y - margin / 2, headLevel, y);
      const share = framing === "full" ? 1 : MathUtils.smoothstep(rise, RAISING.from, RAISING.to);
      extent.max.x = Math.max(extent.max.x, MathUtils.lerp(shot.max.x, middle + Math.abs(x - middle) + margin, share));
      extent.max.y = Math.max(extent.max.y, MathUtils.lerp(shot.max.y, y + margin, share));
      if (framing === "full") extent.min.y = Math.min(extent.min.y, y - margin * ANKLE_MARGIN);
    }
    const reach = this.#reach[framing];
    const { min, max } = reach;
    const ease = (growth: number): number =>
      growth * easing(seconds, growth > 0 ? REACH_SECONDS.growing : REACH_SECONDS.shrinking);
    max.x += ease(extent.max.x - max.x);
    max.y += ease(extent.max.y - max.y);
    min.y -= ease(min.y - extent.min.y);
    min.x = 2 * middle - max.x;
    return reach;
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
