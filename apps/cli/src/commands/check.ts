import { basename } from "node:path";
import {
  countOf,
  JOINT_COUNT,
  JOINT_IDS,
  MAX_EXPRESSION_BYTES,
  matchJoints,
  oneLine,
  parseExpression,
  parseJson,
  parsePose,
  parseSkeleton,
  UserError,
} from "@mien/core";
import { readText } from "@mien/files";
import type { Command } from "commander";
import { printProblem, printWarning, withProgressBar } from "../terminal.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("report on an expression, mix, pose, skeleton, avatar, mapping, capture, take or settings file")
    .argument("<file...>", "the files to report on")
    .option("--json", "print one line of JSON for each file")
    .action(check);
}

async function check(files: string[], { json }: { json?: boolean }): Promise<void> {
  for (const file of files) {
    const findings: Findings = { kind: "unknown", lines: [], warnings: [], facts: {} };
    let error: UserError | undefined;
    try {
      await inspectFile(file, findings);
    } catch (caught) {
      if (!(caught instanceof UserError)) throw caught;
      error = caught;
      process.exitCode = 1;
    }

    const { kind, lines, warnings, facts } = findings;
    if (json) console.log(JSON.stringify({ file, kind, ok: !error, warnings, ...facts, error }));
    else if (!error) {
      console.log([`${file}: ${kind}`, ...lines.map((line) => `  ${line}`)].map(oneLine).join("\n"));
      for (const warning of warnings) printWarning(`${file}: ${warning}`);
    }
    if (error) printProblem(error);
  }
}

/** Filled in as a file is read, so that its kind is known even when reading fails. */
interface Findings {
  kind: string;
  /** For a person. */
  lines: string[];
  warnings: string[];
  /** For `--json`. */
  facts: object;
}

async function inspectFile(path: string, findings: Findings): Promise<void> {
  if (/(?<!\.mien)\.json$/i.test(path)) return inspectDocument(path, findings);
  const { AVATAR_FILE, MAPPING_FILE, ...avatars } = await import("../avatar-files.ts");
  if (MAPPING_FILE.test(path)) {
    findings.kind = "mapping";
    const { face = {}, bones = {} } = await avatars.readMappingFile(path);
    findings.lines = [
      `Maps ${countOf(Object.keys(face).length, "face unit")} and ${countOf(Object.keys(bones).length, "bone")}. Check its avatar to see that the names exist.`,
    ];
  } else if (AVATAR_FILE.test(path)) {
    findings.kind = "avatar";
    const { report } = await avatars.readAvatarFile(path);
    const { faceUnits, joints, missingUnits, missingJoints, available } = report;
    findings.lines = avatars.describeAvatarReport(report);
    findings.warnings = report.warnings.map(({ message, hint }) => `${message} ${hint}`);
    findings.facts = { faceUnits, joints, missingUnits, missingJoints, available };
  } else {
    const { howToConvertModel, ...formats } = await import("../motion-files.ts");
    const motionKind = await formats.motionKindOf(path);
    if (motionKind === null) {
      const ways = howToConvertModel(path) ?? formats.howToConvert(path);
      throw new UserError("KIND_UNKNOWN", `${path} is no kind of file that Mien reads.`, {
        hint: `It reads .json files, avatars as .glb, .gltf or .vrm, and motion. ${ways}`,
      });
    }
    findings.kind = motionKind === "take" ? "take" : "capture";
    const summary = await withProgressBar(`Reading ${basename(path)}`, (onProgress) =>
      formats.summarizeMotion(path, { onProgress }),
    );
    const { kind: format, warnings, ...facts } = summary;
    Object.assign(findings, { lines: formats.describeMotion(summary), warnings, facts: { format, ...facts } });
  }
}

async function inspectDocument(path: string, findings: Findings): Promise<void> {
  findings.kind = "expression";
  const text = await readText(path, MAX_EXPRESSION_BYTES);
  const document = parseJson(text, {
    code: "JSON_INVALID",
    subject: path,
    hint: "Mend it in an editor that shows JSON faults.",
  });
  const { face_units, joints, layers, performers, skeletonId, exampleSkeleton } = Object(document);

  if (!face_units && (performers || basename(path) === "settings.json")) {
    findings.kind = "settings";
    const { parseSettings } = await import("@mien/settings");
    const settings = parseSettings(text, path);
    const [people, cues] = [Object.keys(settings.performers), Object.keys(settings.cues)];
    findings.lines = [
      `${countOf(people.length, "performer")}, ${countOf(cues.length, "cue")} and ${countOf(settings.layers.length, "layer")}.`,
    ];
  } else if (!face_units && (layers || (Array.isArray(document) && document[0]?.asset))) {
    findings.kind = "mix";
    const { parseMix } = await import("@mien/settings");
    const { layers, poses = [] } = parseMix(text, path);
    findings.lines = [...layers, ...poses].map(({ asset, weight }) => `${asset} at ${weight}`);
  } else if (!face_units && (skeletonId || exampleSkeleton || Array.isArray(joints))) {
    findings.kind = "skeleton";
    const skeleton = parseSkeleton(text, path);
    const matches = matchJoints(skeleton);
    const missing = JOINT_IDS.filter((id, joint) => id !== "root" && matches[joint] < 0);
    findings.lines = [
      `${skeleton.skeletonId}: ${countOf(skeleton.joints.length, "joint")}, which drive ${JOINT_COUNT - missing.length} of the ${JOINT_COUNT} canonical ones.`,
    ];
    if (missing.length > 0)
      findings.warnings = [`No joint has the role and side of ${missing.join(", ")}; they stay at rest.`];
  } else if (!face_units && joints) {
    findings.kind = "pose";
    const { pose, warnings } = parsePose(text, path);
    const hands = Object.keys(pose.hands ?? {}).map((side) => ` and the ${side} hand`);
    const sets =
      countOf(Object.keys(pose.joints).length, "joint") + (hands.length > 1 ? " and both hands" : hands.join(""));
    Object.assign(findings, { warnings, lines: [`Sets ${sets}.`] });
  } else {
    const { expression, warnings } = parseExpression(text, path);
    const { name, face_units: units, extras, tags } = expression;
    const tagged = tags.length > 0 ? `, tagged ${tags.join(", ")}` : "";
    const sets =
      countOf(Object.keys(units).length, "face unit") +
      (extras ? ` and ${countOf(Object.keys(extras).length, "extra")}` : "");
    Object.assign(findings, {
      warnings,
      lines: [`${name || basename(path, ".json")}: ${sets}${tagged}.`],
    });
  }
}
