import type { EyeRange, VrmData } from "@mien/retarget";
import type { VRM, VRMExpressionBind, VRMExpressionMorphTargetBind, VRMLookAtBoneApplier } from "@pixiv/three-vrm";
import type { Mesh, Object3D } from "three";

const isMorphBind = (bind: VRMExpressionBind): bind is VRMExpressionMorphTargetBind => "primitives" in bind;

/** From three-vrm's objects rather than the file, since its utilities may have merged or renumbered the morphs. */
export function describeVrm(vrm: VRM, meshes: Mesh[], placeOf: (object: Object3D) => number): VrmData {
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
      overridesBlink: expression.overrideBlink !== "none",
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
