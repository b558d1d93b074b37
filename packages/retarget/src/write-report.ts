import { FACE_UNITS, type FaceUnit, JOINT_IDS } from "@mien/core";
import { MathUtils, Quaternion } from "three";
import { adviseOn } from "./advice.ts";
import { nameFacing } from "./body/facing.ts";
import { boneEntries, candidateBones } from "./bones/find-bones.ts";
import type { Rig } from "./inspect-model.ts";
import type { AvatarMapping } from "./mapping.ts";
import type { BoneId, ModelData } from "./model.ts";
import type { AvatarReport, AvatarWarning, FaceMethod } from "./report.ts";
import type { RestPose } from "./rest-pose.ts";

export function writeReport(
  model: ModelData,
  rest: RestPose,
  rig: Rig,
  mapping: AvatarMapping,
  warnings: AvatarWarning[],
): AvatarReport {
  const { nodes, meshes, vrm } = model;
  const movers = [
    ...rig.face.drivers,
    ...rig.faceBones.map(({ units, node }) => ({ units, names: [nodes[node].name], method: "bones" as const })),
  ];
  const moversOf = (unit: FaceUnit): typeof movers => movers.filter(({ units }) => units.includes(unit));
  const methodOf = (unit: FaceUnit): FaceMethod | null => moversOf(unit).at(-1)?.method ?? null;
  const shown = FACE_UNITS.filter((unit) => moversOf(unit).length > 0);

  const driven = boneEntries(rig.bones).filter(([, node]) => rig.nodes.some((bone) => bone.node === node));
  const boneJoints = JOINT_IDS.filter((id): id is BoneId & typeof id => id !== "root");
  const missingJoints = boneJoints.filter((id) => rig.bones[id] === undefined);
  const facing = new Quaternion(...rig.facing);
  const distinct = (names: string[]): string[] => [...new Set(names)].filter(Boolean);

  const report: AvatarReport = {
    faceUnits: shown.length,
    // The root is the model's own node, and counts where the model can travel.
    joints: boneJoints.length - missingJoints.length + (rig.body.travel ? 1 : 0),
    units: Object.fromEntries(shown.map((unit) => [unit, distinct(moversOf(unit).flatMap(({ names }) => names))])),
    missingUnits: FACE_UNITS.filter((unit) => !shown.includes(unit)),
    bones: Object.fromEntries(driven.map(([id, node]) => [id, nodes[node].name])),
    missingJoints,
    talks: methodOf("jawOpen"),
    blinks: methodOf("eyeBlinkLeft"),
    looks: methodOf("eyeLookOutLeft"),
    isLoneHead: rig.bones.head === undefined && rig.nodes.some(({ joint }) => joint === "head"),
    facing: nameFacing(facing),
    armDroop: measureDroop(rest, rig, facing),
    scale: rig.body.travel && Number(rig.body.travel.scale.toPrecision(3)),
    vertices: meshes.reduce((sum, { vertices }) => sum + vertices, 0),
    available: {
      morphs: distinct([
        ...meshes.flatMap(({ morphs }) => morphs.flatMap(({ name, centre }) => (centre ? name : []))),
        ...(vrm?.expressions ?? []).map(({ name }) => name),
      ]),
      bones: distinct(candidateBones(model).map((node) => nodes[node].name)),
    },
    warnings,
  };
  warnings.push(...adviseOn(model, rig, report, mapping));
  return report;
}

function measureDroop(rest: RestPose, { bones }: Rig, facing: Quaternion): number | null {
  if (bones.shoulder_left === undefined || bones.elbow_left === undefined) return null;
  const arm = rest.span(bones.shoulder_left, bones.elbow_left).applyQuaternion(facing.clone().invert()).normalize();
  return Math.round(Math.asin(-arm.y) * MathUtils.RAD2DEG) + 0;
}
