import {
  type Body,
  createBody,
  createFrame,
  DEFAULT_PERFORMER,
  type Frame,
  findFaceUnit,
  type InputDescription,
  JOINT_IDS,
  quote,
  TRACKING_STATES,
  UserError,
  validate,
} from "@mien/core";
import * as z from "zod";
import { performerNameSchema } from "../names.ts";

const MAX_COORDINATE = 10_000;

const coordinate = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
const position = z.tuple([coordinate, coordinate, coordinate]);
const rotation = z
  .tuple([coordinate, coordinate, coordinate, coordinate])
  .refine((parts) => Math.hypot(...parts) > 1e-6, "a rotation cannot be all zeros");
const tracking = z.enum(TRACKING_STATES);
const bodySchema = z.object({ position: position.optional(), joints: z.partialRecord(z.enum(JOINT_IDS), rotation) });

const frameSchema = z.object({
  type: z.literal("frame"),
  performer: performerNameSchema.default(DEFAULT_PERFORMER),
  t: z.number(),
  tracking: z.object({ face: tracking.default("none"), body: tracking.default("none") }).optional(),
  face: z.record(z.string(), z.number()).optional(),
  head: rotation.nullish(),
  headPosition: position.nullish(),
  body: bodySchema.nullish(),
});

function normalised(parts: number[]): number[] {
  const length = Math.hypot(...parts);
  return parts.map((part) => part / length);
}

function readBody({ position, joints }: z.infer<typeof bodySchema>): Body {
  const body = createBody();
  if (position) body.position.set(position);
  for (const [joint, id] of JOINT_IDS.entries()) {
    const rotation = joints[id];
    if (rotation) body.rotations.set(normalised(rotation), 4 * joint);
  }
  return body;
}

function readFace(out: Float32Array, weights: Record<string, number>, { code, subject, hint }: InputDescription): void {
  for (const name in weights) {
    const unit = findFaceUnit(name);
    if (unit < 0) throw new UserError(code, `${subject} names ${quote(name)}, which is not a face unit.`, { hint });
    out[unit] = Math.min(1, Math.max(0, weights[name]));
  }
}

/**
 * Checks and reads a parsed JSON frame. Units are clamped to 0..1, rotations are normalised, and a joint that is left
 * out is at rest. `subject` starts the sentence of an error, such as "Line 12 of take.jsonl".
 */
export function frameFromJson(value: unknown, subject = "The frame"): Frame {
  const input = {
    code: "FRAME_INVALID",
    subject,
    hint: 'A frame looks like {"type":"frame","t":1.25,"face":{"jawOpen":0.4}}; see docs/stream-format.md.',
  };
  const json = validate(frameSchema, value, input);
  const frame = createFrame(json.performer, json.t);
  frame.tracking = json.tracking ?? { face: json.face ? "live" : "none", body: json.body ? "live" : "none" };
  if (json.face) readFace(frame.face, json.face, input);
  if (json.head) frame.head = Float32Array.from(normalised(json.head));
  if (json.headPosition) frame.headPosition = Float32Array.from(json.headPosition);
  if (json.body) frame.body = readBody(json.body);
  return frame;
}
