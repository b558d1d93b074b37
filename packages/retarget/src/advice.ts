import { FACE_UNITS, listFirst, quote } from "@mien/core";
import { unitOfMorph } from "./face/morph-names.ts";
import type { Rig } from "./inspect-model.ts";
import type { AvatarMapping } from "./mapping.ts";
import type { ModelData, ModelMesh } from "./model.ts";
import type { AvatarReport, AvatarWarning } from "./report.ts";
import { lineage } from "./tree.ts";

const LISTED = 8;
const IN_MAPPING = "in the avatar's mapping file (NAME.mien.json, beside it)";

const list = (names: readonly string[]): string => listFirst(names, LISTED);

/** What a model cannot show, and how to mend it. What its mapping leaves out on purpose is no fault. */
export function adviseOn(model: ModelData, rig: Rig, report: AvatarReport, mapping: AvatarMapping): AvatarWarning[] {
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
  if (absent.length > 0) {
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
