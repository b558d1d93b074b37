import {
  compileMask,
  createFrame,
  type FaceUnit,
  type Frame,
  type HandSide,
  JOINT,
  MASK_PARTS,
  type MaskPart,
  quote,
  UNIT,
  UserError,
} from "@mien/core";
import {
  type AvatarMapping,
  type AvatarReport,
  BINARY_THRESHOLD,
  type BoneId,
  createModelPose,
  hasOverrides,
  inspectModel,
  type ModelPose,
  poseModel,
  type Rig,
} from "@mien/retarget";
import type { VRM, VRMExpression } from "@pixiv/three-vrm";
import { type Object3D, Quaternion, type Vector3 } from "three";
import { type DescribedObject, describeObject, isSkinned } from "./describe-object.ts";
import type { FileNodes } from "./find-rest-pose.ts";
import { useSparseMorphs } from "./sparse/sparse-morphs.ts";
import { VrmSteps } from "./vrm-steps.ts";

/** A `GLTFLoader` result, a VRM, or any object with morphs or bones. */
export type AvatarSource = Object3D | { scene: Object3D };

export type AvatarPart = MaskPart;

export interface AvatarOptions {
  /** The contents of the model's mapping file. */
  mapping?: AvatarMapping | null;
  /** The parts to drive. The rest is left to an `AnimationMixer`, or to you. Default: all. */
  mask?: readonly AvatarPart[];
  /** False leaves morph rendering to three.js, which is slower. */
  sparseMorphs?: boolean;
}

const EVERYTHING: readonly AvatarPart[] = ["face", "WHOLE"];

/** The avatars that have changed each model, and have yet to give it back. */
const holders = new WeakMap<Object3D, Set<Avatar>>();

function releaseModel(object: Object3D): void {
  for (const holder of holders.get(object) ?? []) holder.dispose();
}

/**
 * Drives a model that is already loaded. It owns no renderer, scene or loop.
 *
 * ```ts
 * const avatar = new Avatar(await new GLTFLoader().loadAsync("me.glb"));
 * scene.add(avatar.object);
 * avatar.update(connection.sample()); // Once a frame, after any mixer.
 * ```
 */
export class Avatar {
  /** The model's own root, turned to face +Z unless it had been turned already. */
  readonly object: Object3D;
  readonly report: AvatarReport;
  /** The object behind each canonical joint that was found, and the eyes, jaw and fingers. */
  readonly bones: Partial<Record<BoneId, Object3D>>;

  readonly #described: DescribedObject;
  readonly #rig: Rig;
  readonly #pose: ModelPose;
  readonly #vrm: VRM | null;
  readonly #vrmSteps: VrmSteps | null;
  readonly #sparseMorphs: boolean;
  readonly #asGiven: { object: Object3D; position: Vector3; quaternion: Quaternion }[];
  readonly #undo: (() => void)[] = [];
  /** Puts back what the last frame set for itself alone, such as an extra's morphs. */
  readonly #restore: (() => void)[] = [];
  readonly #idle = createFrame();
  #mask = EVERYTHING;
  #drivesTrunk = true;
  #showsExtras = true;
  #nodes: { place: number; object: Object3D; moves: boolean; hand?: HandSide }[] = [];
  #morphs: { place: number; influences: number[]; morph: number }[] = [];
  #expressions: { place: number; expression: VRMExpression }[] = [];
  #updatedAt: number | null = null;

  constructor(source: AvatarSource, { mapping, mask = EVERYTHING, sparseMorphs = true }: AvatarOptions = {}) {
    this.object = "isObject3D" in source ? source : source.scene;
    this.#vrm = findVrm(source);
    this.#vrmSteps = this.#vrm && new VrmSteps(this.#vrm);
    // A model that another avatar holds has its joints posed and its materials patched.
    releaseModel(this.object);
    this.#described = describeObject(this.object, this.#vrm, (source as { parser?: FileNodes }).parser);
    const { model, objects } = this.#described;
    const { rig, report } = inspectModel(model, mapping ?? {});
    this.#rig = rig;
    this.#pose = createModelPose(rig);
    this.report = report;
    this.bones = Object.fromEntries(Object.entries(rig.bones).map(([id, node]) => [id, objects[node]]));
    this.mask = mask;

    this.#sparseMorphs = sparseMorphs;
    this.#asGiven = rig.nodes.map(({ node }) => {
      const { position, quaternion } = objects[node];
      return { object: objects[node], position: position.clone(), quaternion: quaternion.clone() };
    });
    this.update(null, 0);
  }

  get mask(): readonly AvatarPart[] {
    return this.#mask;
  }

  /** Face regions or units, `extras`, `hands`, and Laban parts, sides or roles: `["face", "HEAD_NECK"]`. */
  set mask(parts: readonly AvatarPart[]) {
    const unknown = parts.find((part) => !MASK_PARTS.includes(part));
    if (unknown !== undefined) {
      throw new UserError("MASK_INVALID", `The mask names ${quote(unknown)}, which is no part of a face or body.`, {
        hint: 'Use parts such as "face", "mouth", "jawOpen", "HEAD_NECK" or "ARM_LEFT".',
      });
    }
    const { face, body, hands, extras } = compileMask(parts);
    const shows = (units: FaceUnit[]): boolean => units.some((unit) => face[UNIT[unit]]);
    const { objects, meshes } = this.#described;

    this.#mask = parts;
    this.#drivesTrunk = body[JOINT.spine_mid] > 0;
    this.#showsExtras = extras;
    this.#nodes = this.#rig.nodes.flatMap(({ node, joint, hand, units, moves }, place) => {
      const isDriven = hand ? hands[hand] : joint ? body[JOINT[joint]] : shows(units);
      return isDriven ? { place, object: objects[node], moves, hand } : [];
    });
    this.#morphs = this.#rig.face.morphs.flatMap(({ mesh, morph, units }, place) =>
      shows(units) ? { place, influences: meshes[mesh].morphTargetInfluences ?? [], morph } : [],
    );
    this.#expressions = this.#rig.face.drivers.flatMap(({ expression: bound, units }, place) => {
      const expression =
        bound &&
        (bound.changesMaterials || hasOverrides(bound)) &&
        this.#vrm?.expressionManager?.getExpression(bound.name);
      return expression && shows(units) ? { place, expression } : [];
    });
  }

  /**
   * Shows a frame; with null the avatar stands at rest. For a VRM this takes the place of `vrm.update`.
   * `seconds` since the last call moves spring bones, and is measured if left out; 0 settles them.
   */
  update(frame: Frame | null, seconds = this.#measureStep()): void {
    if (!holders.get(this.object)?.has(this)) this.#hold();
    const pose = this.#pose;
    if (!frame) this.#idle.t += seconds;
    // The neck undoes a lean or a sway, which would tilt the head on a trunk that something else drives.
    let shown =
      (frame?.headPosition || frame?.life) && !this.#drivesTrunk
        ? { ...frame, headPosition: null, life: undefined }
        : frame;
    if (shown?.extras && !this.#showsExtras) shown = { ...shown, extras: null };
    poseModel(pose, this.#rig, shown ?? this.#idle);

    this.#restoreLastFrame();
    for (const { place, expression } of this.#expressions) expression.weight = pose.drivers[place];
    if (pose.hasExtras) this.#showExtraExpressions();
    this.#vrmSteps?.beforePose(seconds);
    for (const { place, object, moves, hand } of this.#nodes) {
      // With no resting curl, fingers are the caller's whenever no hand drives them.
      if (hand && !this.#rig.curlsFingers) {
        if (!frame?.hands?.[hand]) continue;
        const before = object.quaternion.clone();
        this.#restore.push(() => object.quaternion.copy(before));
      }
      object.quaternion.fromArray(pose.rotations, 4 * place);
      if (moves) object.position.fromArray(pose.positions, 3 * place);
    }
    if (pose.hasExtras) this.#showExtraMorphs();
    if (pose.hasExtras) this.#hideMeshes();
    for (const { place, influences, morph } of this.#morphs) influences[morph] = pose.morphs[place];
    this.#vrmSteps?.afterPose(seconds);
  }

  /**
   * Gives the model back as it was, and frees what was made for it. Its own geometry and textures stay yours.
   * A later `update` takes it up again, as React's StrictMode needs.
   */
  dispose(): void {
    if (!holders.get(this.object)?.delete(this)) return;
    const { model, meshes } = this.#described;
    this.#restoreLastFrame();
    for (const { expression } of this.#expressions) expression.weight = 0;
    // Takes the expressions' last weights off the morphs and materials.
    this.#vrm?.expressionManager?.update();
    for (const { object, position, quaternion } of this.#asGiven) {
      object.quaternion.copy(quaternion);
      object.position.copy(position);
    }
    for (const { mesh, morph } of this.#rig.face.morphs) {
      const influences = meshes[mesh].morphTargetInfluences ?? [];
      influences[morph] = model.meshes[mesh].morphs[morph].weight;
    }
    for (const undo of this.#undo.splice(0)) undo();
    // What was undone may have served them too. They take it up again at their next frame.
    releaseModel(this.object);
  }

  /** Makes the changes to the model that last until `dispose`. */
  #hold(): void {
    holders.set(this.object, (holders.get(this.object) ?? new Set<Avatar>()).add(this));
    const { meshes } = this.#described;
    const { facing } = this.#rig;
    const { quaternion } = this.object;
    if (quaternion.w === 1 && facing[3] !== 1) {
      quaternion.copy(new Quaternion(...facing).invert());
      this.#undo.push(() => quaternion.identity());
    }
    // three.js culls a skinned mesh by where it first stood, and a performer walks.
    for (const mesh of meshes.filter((mesh) => isSkinned(mesh) && mesh.frustumCulled)) {
      mesh.frustumCulled = false;
      this.#undo.push(() => Object.assign(mesh, { frustumCulled: true }));
    }
    if (this.#sparseMorphs) this.#undo.push(useSparseMorphs(meshes));
    if (this.#vrmSteps) this.#undo.push(this.#vrmSteps.replaceUpdate());
  }

  /** three-vrm then applies their colours and textures, with its own binary flags and overrides. */
  #showExtraExpressions(): void {
    for (const [place, weight] of this.#pose.extras.entries()) {
      const bound = weight > 0 && this.#rig.extras.shapes[place].expression;
      const expression = bound && this.#vrm?.expressionManager?.getExpression(bound.name);
      if (!expression) continue;
      const before = expression.weight;
      expression.weight = Math.max(before, weight);
      this.#restore.push(() => Object.assign(expression, { weight: before }));
    }
  }

  #showExtraMorphs(): void {
    for (const [place, { mesh, morph, resting }] of this.#rig.extras.morphs.entries()) {
      const weight = this.#pose.extraMorphs[place];
      if (weight === Math.fround(resting)) continue;
      const influences = this.#described.meshes[mesh].morphTargetInfluences ?? [];
      const before = influences[morph];
      influences[morph] = weight;
      this.#restore.push(() => influences.fill(before, morph, morph + 1));
    }
  }

  /** By its layers, since `visible` would also hide whatever hangs from a mesh. */
  #hideMeshes(): void {
    for (const [place, { hides = [] }] of this.#rig.extras.shapes.entries()) {
      if (this.#pose.extras[place] <= BINARY_THRESHOLD) continue;
      for (const mesh of hides) {
        const { layers } = this.#described.meshes[mesh];
        const { mask } = layers;
        layers.disableAll();
        this.#restore.push(() => Object.assign(layers, { mask }));
      }
    }
  }

  #restoreLastFrame(): void {
    while (this.#restore.length > 0) this.#restore.pop()?.();
  }

  #measureStep(): number {
    const before = this.#updatedAt;
    this.#updatedAt = performance.now();
    // Coarse clocks repeat themselves, and a step of 0 would settle the springs.
    return before === null ? 0 : Math.max(this.#updatedAt - before, 0.01) / 1000;
  }
}

/** three-vrm's plugin leaves the VRM in the loader's result. */
function findVrm(source: AvatarSource): VRM | null {
  if ("humanoid" in source) return source as VRM;
  const { vrm, gltfExtensions = {} } = (source as { userData?: { vrm?: VRM; gltfExtensions?: object } }).userData ?? {};
  if (vrm || !("VRM" in gltfExtensions || "VRMC_vrm" in gltfExtensions)) return vrm ?? null;
  throw new UserError("AVATAR_NEEDS_PLUGIN", "This VRM was loaded as plain glTF, so it has no expressions.", {
    hint: "Call `loader.register((parser) => new VRMLoaderPlugin(parser))` first, or pass `gltf.scene` to do without.",
  });
}
