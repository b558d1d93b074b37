import * as z from "zod";
import { JOINT_IDS, type Quat } from "../canonical-rig.ts";
import { quote } from "../text.ts";
import { UserError } from "../user-error.ts";
import { parseSmallJson, validate } from "../validate.ts";
import { createPose, POSE_FORMAT_VERSION, type Pose } from "./pose.ts";

const CODE = "POSE_INVALID";
const HINT = 'A pose file looks like {"format_version":1,"name":"nod","joints":{"head":[0.1,0,0,0.995]}}.';

const component = z.number().min(-1e6).max(1e6);

/** `[x,y,z,w]`. One that is clearly not of unit length is made so; one that was only rounded is kept as written. */
export const rotationSchema: z.ZodType<Quat> = z
  .tuple([component, component, component, component], "expected a rotation as [x, y, z, w]")
  .refine((rotation) => Math.hypot(...rotation) > 1e-3, "a rotation cannot be all zeros")
  .overwrite(([x, y, z, w]) => {
    const length = Math.hypot(x, y, z, w);
    return Math.abs(length - 1) < 1e-4 ? [x, y, z, w] : [x / length, y / length, z / length, w / length];
  });

const poseSchema = z.object({
  format_version: z.int().min(1).default(POSE_FORMAT_VERSION),
  name: z.string().default(""),
  description: z.string().default(""),
  tags: z.array(z.string()).default([]),
  joints: z.record(z.string(), rotationSchema),
  height: z.number().min(-1).max(10).nullish(),
});

interface LoadedPose {
  pose: Pose;
  warnings: string[];
}

/** Reads a pose file's text. `subject` names it in errors. */
export function parsePose(text: string, subject = "The pose"): LoadedPose {
  return readPose(parseSmallJson(text, { code: CODE, subject, hint: HINT }), subject);
}

/** Reads a parsed pose file. A newer version and unknown joints are warnings. */
function readPose(document: unknown, subject = "The pose"): LoadedPose {
  const fields = validate(poseSchema, document, { code: CODE, subject, hint: HINT });
  const warnings: string[] = [];
  if (fields.format_version > POSE_FORMAT_VERSION) {
    warnings.push(
      `format_version ${fields.format_version} is newer than ${POSE_FORMAT_VERSION}; what is known of it was read.`,
    );
  }
  const joints: Pose["joints"] = {};
  for (const [name, rotation] of Object.entries<Quat>(fields.joints)) {
    const id = JOINT_IDS.find((id) => id === name.trim().toLowerCase());
    if (id === undefined) warnings.push(`Unknown joint ${quote(name)} was skipped.`);
    else if (id !== "root") joints[id] = rotation;
  }
  if (Object.keys(joints).length === 0) warnings.push("It names no joint, so it changes nothing.");
  return { pose: createPose({ ...fields, joints, height: fields.height ?? undefined }), warnings };
}

/** Writes a pose with a line for each joint. An empty or invalid one is refused. */
export function serializePose(fields: Partial<Pose>): string {
  const { pose } = readPose(createPose(fields));
  if (Object.keys(pose.joints).length === 0) {
    throw new UserError("POSE_EMPTY", "The pose has no joint.", {
      hint: "Choose at least one body part, then save it.",
    });
  }
  const onOneLine = (rotation: string): string => rotation.replace(/\s+/g, "").replaceAll(",", ", ");
  return `${JSON.stringify(pose, null, 4).replace(/\[\n[-+\de.,\s]+\]/g, onOneLine)}\n`;
}
