import { Matrix4 } from "three";
import * as z from "zod";
import { JOINT_ROLES, JOINT_SIDES, LABAN_PARTS } from "../canonical-rig.ts";
import { quote } from "../text.ts";
import { UserError } from "../user-error.ts";
import { parseJson, validate } from "../validate.ts";
import {
  AXES,
  MAX_SKELETON_JOINTS,
  parentIndices,
  parentsFirst,
  type SkeletonDocument,
  type SkeletonJoint,
} from "./skeleton.ts";

const CODE = "SKELETON_INVALID";
const HINT = "docs/formats.md describes skeleton documents.";
const MAX_METADATA_DEPTH = 16;

const label = z.string().max(256);

const jointSchema = z.object({
  id: label,
  name: label,
  parentId: label.nullable(),
  side: z.enum(JOINT_SIDES),
  role: z.enum(JOINT_ROLES),
  labanPart: z.enum(LABAN_PARTS),
  restTransform: z.array(z.number().min(-1e9).max(1e9)).length(16).nullish(),
  notes: z.string().max(10_000).optional(),
});

const documentSchema = z.object({
  skeletonId: label,
  version: label,
  source: label,
  coordinateSystem: z.object({
    upAxis: z.enum(AXES),
    forwardAxis: z.enum(AXES),
    rightAxis: z.enum(AXES),
    unit: z.enum(["meters", "centimeters", "millimeters"]),
  }),
  joints: z.array(z.unknown()).min(1).max(MAX_SKELETON_JOINTS),
  metadata: z
    .record(z.string(), z.unknown())
    .refine((metadata) => nestsWithin(metadata, MAX_METADATA_DEPTH), `it nests deeper than ${MAX_METADATA_DEPTH}`)
    .optional(),
});

const wrapperSchema = z.object({ exampleSkeleton: z.looseObject({}) });
const identifiedSchema = z.object({ id: z.string() });

type Invalid = (fault: string, hint: string) => UserError;

/** Reads a skeleton file's text. `subject` names it in errors. */
export function parseSkeleton(text: string, subject = "The skeleton"): SkeletonDocument {
  return readSkeleton(parseJson(text, { code: CODE, subject, hint: HINT }), subject);
}

/** Validates a parsed skeleton document, bare or under `exampleSkeleton`. Its joints keep their order. */
export function readSkeleton(value: unknown, subject = "The skeleton"): SkeletonDocument {
  const unwrapped = wrapperSchema.safeParse(value).data?.exampleSkeleton ?? value;
  const document = validate(documentSchema, unwrapped, { code: CODE, subject, hint: HINT });
  const joints = document.joints.map((joint, index) => {
    const id = identifiedSchema.safeParse(joint).data?.id;
    const name = id === undefined ? `number ${index + 1}` : quote(id);
    return validate(jointSchema, joint, { code: CODE, subject: `${subject}: joint ${name}`, hint: HINT });
  });

  const invalid: Invalid = (fault, hint) => new UserError(CODE, `${subject}: ${fault}.`, { hint });
  checkAxes(document.coordinateSystem, invalid);
  checkHierarchy(joints, invalid);
  for (const joint of joints) checkRestTransform(joint, invalid);
  return { ...document, joints };
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => nestsWithin(child, depth - 1));
}

function checkAxes(axes: SkeletonDocument["coordinateSystem"], invalid: Invalid): void {
  const pairs = [
    ["upAxis", "forwardAxis"],
    ["upAxis", "rightAxis"],
    ["forwardAxis", "rightAxis"],
  ] as const;
  for (const [first, second] of pairs) {
    if (axes[first].at(-1) !== axes[second].at(-1)) continue;
    throw invalid(
      `${first} ${axes[first]} and ${second} ${axes[second]} are parallel`,
      "Use each of X, Y and Z once, with or without a minus.",
    );
  }
}

function checkHierarchy(joints: readonly SkeletonJoint[], invalid: Invalid): void {
  const ids = new Set<string>();
  for (const { id } of joints) {
    if (ids.has(id)) throw invalid(`the joint id ${quote(id)} is repeated`, "Give each joint an id of its own.");
    ids.add(id);
  }
  for (const { id, parentId } of joints) {
    if (parentId === null || ids.has(parentId)) continue;
    throw invalid(
      `joint ${quote(id)} has the unknown parent ${quote(parentId)}`,
      "A parentId is another joint's id, or null for the root.",
    );
  }

  const parents = parentIndices(joints);
  const rooted = new Set(parentsFirst(parents));
  let joint = joints.findIndex((_, index) => !rooted.has(index));
  if (joint < 0) return;
  // That joint may only hang from the cycle; climbing far enough ends inside it.
  for (let step = 0; step < joints.length; step++) joint = parents[joint];
  throw invalid(
    `joint ${quote(joints[joint].id)} is its own ancestor, through its parent ${quote(joints[parents[joint]].id)}`,
    "Break the cycle: every chain of parents ends at a joint whose parentId is null.",
  );
}

function checkRestTransform({ id, restTransform }: SkeletonJoint, invalid: Invalid): void {
  if (!restTransform) return;
  const lastRow = [3, 7, 11, 15].map((index) => restTransform[index]);
  if (lastRow.some((value, column) => Math.abs(value - (column === 3 ? 1 : 0)) > 1e-4)) {
    throw invalid(
      `the restTransform of joint ${quote(id)} has the last row ${lastRow.join(", ")}`,
      "Write the matrix column by column, so that it ends with x, y, z, 1.",
    );
  }
  if (!(new Matrix4().fromArray(restTransform).determinant() > 1e-12)) {
    throw invalid(
      `the restTransform of joint ${quote(id)} is flat or mirrored`,
      "Give it a rotation and a positive scale. A left-handed skeleton says so with its rightAxis.",
    );
  }
}
