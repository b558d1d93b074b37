import { type EyeRange, type ModelData, type ModelMesh, measureMesh, type VrmData } from "@mien/retarget";
import type { VRM, VRMExpressionBind, VRMExpressionMorphTargetBind, VRMLookAtBoneApplier } from "@pixiv/three-vrm";
import type { Mesh, Object3D, SkinnedMesh } from "three";
import { readDeltas, toNumbers } from "./attributes.ts";
import { type FileNodes, findRestPose } from "./find-rest-pose.ts";

/** A model as plain data, with the object behind each of its nodes and meshes. */
export interface DescribedObject {
  model: ModelData;
  objects: Object3D[];
  meshes: Mesh[];
}

// By flag rather than by class, so that objects from another copy of three.js work too.
const isMesh = (object: Object3D): object is Mesh => "isMesh" in object;
export const isSkinned = (object: Object3D): object is SkinnedMesh => "isSkinnedMesh" in object;

/** The root itself is no node: its transform stays the caller's. */
export function describeObject(root: Object3D, vrm: VRM | null, file?: FileNodes): DescribedObject {
  const all: Object3D[] = [];
  root.traverse((object) => all.push(object));
  const objects = all.slice(1);
  const places = new Map<Object3D | null, number>(objects.map((object, place) => [object, place]));
  const placeOf = (object: Object3D | null): number => places.get(object) ?? -1;
  const meshes = all.filter(isMesh).filter(({ geometry }) => geometry.attributes.position);
  const skins = meshes.filter(isSkinned);
  const joints = new Set<Object3D>(skins.flatMap(({ skeleton }) => skeleton.bones));
  const rests = findRestPose(root, skins, file);

  const model: ModelData = {
    nodes: objects.map((object, place) => ({
      // GLTFLoader takes the dots and colons out of `name`, and keeps the file's own here.
      name: typeof object.userData.name === "string" ? object.userData.name : object.name,
      parent: placeOf(object.parent),
      ...rests[place],
      isJoint: joints.has(object),
    })),
    meshes: meshes.map((mesh) => describeMesh(mesh, placeOf)),
    vrm: vrm && describeVrm(vrm, meshes, placeOf),
  };
  return { model, objects, meshes };
}

function describeMesh(mesh: Mesh, placeOf: (object: Object3D) => number): ModelMesh {
  const { geometry, morphTargetDictionary = {}, morphTargetInfluences = [] } = mesh;
  const names = new Map(Object.entries(morphTargetDictionary).map(([name, morph]) => [morph, name]));
  const nameOf = (morph: number): string => {
    const name = names.get(morph) ?? String(morph);
    // Older VRM exporters name morphs on the primitive alone, where GLTFLoader does not look.
    return name === String(morph) ? String(geometry.userData.targetNames?.[morph] ?? name) : name;
  };
  const node = placeOf(mesh);
  const hasMorphs = morphTargetInfluences.length > 0;
  return measureMesh({
    node,
    name: mesh.name,
    // A node with several primitives is a group of meshes, and a toon material's outline comes second in a list.
    parts: [
      String(mesh.userData.name ?? (mesh.parent?.type === "Group" ? mesh.parent.userData.name : null) ?? mesh.name),
      [mesh.material].flat()[0]?.name ?? "",
    ],
    morphs: morphTargetInfluences.map((weight, morph) => ({ name: nameOf(morph), weight })),
    primitives: [
      {
        node,
        positions: toNumbers(geometry.attributes.position),
        deltas: (morph) => readDeltas(geometry, "position", morph),
        skin:
          hasMorphs && isSkinned(mesh)
            ? {
                joints: mesh.skeleton.bones.map(placeOf),
                indices: toNumbers(geometry.attributes.skinIndex),
                weights: toNumbers(geometry.attributes.skinWeight),
              }
            : undefined,
      },
    ],
  });
}

const isMorphBind = (bind: VRMExpressionBind): bind is VRMExpressionMorphTargetBind => "primitives" in bind;

/** From three-vrm's objects rather than the file, since its utilities may have merged or renumbered the morphs. */
function describeVrm(vrm: VRM, meshes: Mesh[], placeOf: (object: Object3D) => number): VrmData {
  const bones = Object.entries(vrm.humanoid.rawHumanBones).map(([name, { node }]) => [name, placeOf(node)] as const);
  return {
    bones: Object.fromEntries(bones.filter(([, node]) => node >= 0)),
    expressions: (vrm.expressionManager?.expressions ?? []).map((expression) => ({
      name: expression.expressionName,
      morphs: expression.binds
        .filter(isMorphBind)
        .flatMap(({ primitives, index, weight }) =>
          primitives
            .filter((mesh) => meshes.includes(mesh) && mesh.morphTargetInfluences?.[index] !== undefined)
            .map((mesh) => ({ mesh: meshes.indexOf(mesh), morph: index, weight })),
        ),
      changesMaterials: !expression.binds.every(isMorphBind),
      isBinary: expression.isBinary,
      overrides: {
        blink: expression.overrideBlink,
        lookAt: expression.overrideLookAt,
        mouth: expression.overrideMouth,
      },
    })),
    eyeRange: readEyeRange(vrm),
  };
}

const UNSTATED_RANGE: EyeRange = { inward: 10, outward: 10, up: 10, down: 10 };

function readEyeRange({ lookAt }: VRM): EyeRange | null {
  if (!lookAt) return UNSTATED_RANGE;
  if (!("humanoid" in lookAt.applier)) return null;
  const applier = lookAt.applier as VRMLookAtBoneApplier;
  return {
    inward: applier.rangeMapHorizontalInner.outputScale,
    outward: applier.rangeMapHorizontalOuter.outputScale,
    up: applier.rangeMapVerticalUp.outputScale,
    down: applier.rangeMapVerticalDown.outputScale,
  };
}
