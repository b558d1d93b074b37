import { FACE_UNITS, type FaceUnit, JOINT_IDS, listFirst, quote } from "@mien/core";
import { MathUtils, Quaternion } from "three";
import { nameFacing } from "./body/facing.ts";
import { boneEntries, candidateBones } from "./bones/find-bones.ts";
import { unitOfMorph } from "./face/morph-names.ts";
import type { AvatarMapping } from "./mapping.ts";
import type { BoneId, ModelData, ModelMesh } from "./model.ts";
import type { AvatarReport, AvatarWarning, FaceMethod } from "./report.ts";
import type { RestPose } from "./rest-pose.ts";
import type { Rig } from "./rig.ts";
import { lineage } from "./tree.ts";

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

  const unitShapes = new Set(movers.flatMap(({ method, names }) => (method === "arkit" ? names : [])));

  const driven = boneEntries(rig.bones).filter(([, node]) => rig.nodes.some((bone) => bone.node === node));
  const boneJoints = JOINT_IDS.filter((id): id is BoneId & typeof id => id !== "root");
  const missingJoints = boneJoints.filter((id) => rig.bones[id] === undefined);
  const facing = new Quaternion(...rig.facing);
  const distinct = (names: string[]): string[] => [...new Set(names)].filter(Boolean);

  const [talks, blinks] = [methodOf("jawOpen"), methodOf("eyeBlinkLeft")];

  const report: AvatarReport = {
    faceUnits: shown.length,
    // The root is the model's own node, and counts where the model can travel.
    joints: boneJoints.length - missingJoints.length + (rig.body.travel ? 1 : 0),
    fingerJoints: new Set(rig.fingers.map(({ id }) => id)).size,
    extras: rig.extras.shapes.flatMap(({ name, hides }) =>
      hides || unitShapes.has(name) || unitOfMorph(name) >= 0 ? [] : name,
    ),
    units: Object.fromEntries(shown.map((unit) => [unit, distinct(moversOf(unit).flatMap(({ names }) => names))])),
    missingUnits: FACE_UNITS.filter((unit) => !shown.includes(unit)),
    bones: Object.fromEntries(driven.map(([id, node]) => [id, nodes[node].name])),
    missingJoints,
    talks,
    blinks,
    looks: methodOf("eyeLookOutLeft"),
    usesStandIns: [talks, blinks].every((method) => method && method !== "arkit"),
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

const LISTED = 8;
const IN_MAPPING = `with "Mend the mapping" in the studio's Stage panel`;

const list = (names: readonly string[]): string => listFirst(names, LISTED);

/** What a model cannot show, and how to mend it. What its mapping leaves out on purpose is no fault. */
function adviseOn(model: ModelData, rig: Rig, report: AvatarReport, mapping: AvatarMapping): AvatarWarning[] {
  return [...adviseOnUnits(model, report, mapping), ...adviseOnTeeth(model, rig), ...adviseOnBody(report, mapping)];
}

function* adviseOnUnits(model: ModelData, report: AvatarReport, mapping: AvatarMapping): Generator<AvatarWarning> {
  const missing = report.missingUnits.filter((unit) => mapping.face?.[unit] !== null);
  const morphs = model.meshes.flatMap((mesh) => mesh.morphs);
  const unnamed = morphs.length > 0 && morphs.every(({ name }) => /^\d*$/.test(name));
  if (report.faceUnits === 0 && missing.length > 0) {
    yield {
      code: "AVATAR_NO_FACE",
      message: `The face cannot move: the model has ${unnamed ? "morphs without names" : "no ARKit shapes, VRM presets, visemes, or eye or jaw bones"}.`,
      hint:
        morphs.length > 0
          ? `Say which of its morphs shows each unit ${IN_MAPPING}.`
          : "Add ARKit's 52 shape keys, and export with shape keys switched on and modifiers not applied.",
    };
    return;
  }

  const named = new Set(morphs.map(({ name }) => FACE_UNITS[unitOfMorph(name)]));
  const empty = missing.filter((unit) => named.has(unit));
  if (empty.length > 0) {
    yield {
      code: "AVATAR_EMPTY_MORPHS",
      message: `These morphs move nothing, so they count as missing: ${list(empty)}.`,
      hint: "Sculpt those shape keys and export again.",
    };
  }
  const absent = missing.filter((unit) => !named.has(unit));
  if (absent.length > 0 && !report.usesStandIns) {
    yield {
      code: "AVATAR_MISSING_UNITS",
      message: `Nothing shows ${absent.length} of the ${FACE_UNITS.length} face units: ${list(absent)}.`,
      hint: unnamed
        ? `Its morphs have lost their names. Export it again with them, or give the units morphs by number ${IN_MAPPING}.`
        : `Add shape keys with those names, or give the units existing morphs ${IN_MAPPING}.`,
    };
  }

  const essentials = [
    ["talk", "jawOpen", "a jaw bone"],
    ["blink", "eyeBlinkLeft", "a morph called blink"],
    ["look around", "eyeLookOutLeft", "eye bones"],
  ] as const;
  for (const [action, unit, otherWay] of essentials) {
    if (!missing.includes(unit)) continue;
    yield {
      code: "AVATAR_MISSING_ACTION",
      message: `The avatar cannot ${action}.`,
      hint: `Give it ${unit} and its like, or ${otherWay}. If it has them under other names, say so ${IN_MAPPING}.`,
    };
  }
}

function* adviseOnTeeth({ nodes, meshes }: ModelData, { face, faceBones }: Rig): Generator<AvatarWarning> {
  const opening = face.morphs.filter(({ units }) => units.includes("jawOpen")).map(({ mesh }) => meshes[mesh]);
  if (opening.length === 0 || faceBones.some(({ id }) => id === "jaw")) return;
  const nameOf = ({ name, node }: ModelMesh): string =>
    lineage(nodes, node)
      .map((at) => nodes[at].name)
      .findLast(Boolean) ?? name;

  for (const part of [/teeth|tooth/i, /tongue/i]) {
    const parts = meshes.filter((mesh) => part.test(nameOf(mesh)) && !/up|top/i.test(nameOf(mesh)));
    if (parts.length === 0 || parts.some((mesh) => opening.includes(mesh))) continue;
    yield {
      code: "AVATAR_STILL_TEETH",
      message: `The mesh ${quote(nameOf(parts[0]))} lacks jawOpen, so it stays put when the mouth opens.`,
      hint: `Give that mesh a jawOpen shape key too, or name its morph or the jaw bone ${IN_MAPPING}.`,
    };
  }
}

function* adviseOnBody(report: AvatarReport, mapping: AvatarMapping): Generator<AvatarWarning> {
  if (report.joints === 0) {
    yield {
      code: "AVATAR_NO_SKELETON",
      message: `No skeleton was found, so ${report.isLoneHead ? "the whole model turns as a head" : "neither head nor body moves"}.`,
      hint: `For body capture, export the model with its armature, or name its bones ${IN_MAPPING}.`,
    };
    return;
  }
  const needed = report.missingJoints.filter(
    (id) => /^(pelvis|head|hip|knee|ankle|shoulder|elbow|wrist)/.test(id) && mapping.bones?.[id] !== null,
  );
  if (needed.length > 0) {
    yield {
      code: "AVATAR_MISSING_JOINTS",
      message: `No bone was found for ${list(needed)}.`,
      hint: `Name the bones for those joints ${IN_MAPPING}.`,
    };
  }
}
