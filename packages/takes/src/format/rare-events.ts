import { storedLayerSchema } from "@mien/api";
import { readSkeleton } from "@mien/core";
import type { PerformanceEvent } from "@mien/events";
import {
  partChoicesSchema,
  performerSettingsSchema,
  SOURCE_KINDS,
  SOURCE_PARTS,
  stageStateSchema,
} from "@mien/settings";
import * as z from "zod";

const timed = z.object({ at: z.number(), sinceFace: z.number().min(0).optional() });
const stamped = timed.extend({ performer: z.string() });
const identity = { name: z.string(), owner: z.string().optional() };

const vector = z.array(z.number().min(-1e9).max(1e9)).length(3);
const fraction = z.number().min(0).max(1);
const memorySchema = z
  .object({
    lids: z.object({
      level: fraction,
      height: fraction,
      seconds: z.number(),
      blinks: z.array(z.object({ open: fraction, shut: fraction })).max(100),
    }),
    headCentre: vector,
    body: z.object({
      t: z.number(),
      origin: vector,
      heading: z.number(),
      position: vector,
      front: z.number().nullable(),
      drift: vector,
      ankleTrust: fraction,
    }),
  })
  .partial();

const rareEventSchema = z.discriminatedUnion("type", [
  stamped.extend({ type: z.literal("settings"), settings: performerSettingsSchema.prefault({}) }),
  stamped.extend({
    type: z.literal("source"),
    source: z.string(),
    name: z.string(),
    swapSides: z.boolean(),
    skeleton: z.unknown().transform((document) => (document === null ? null : readSkeleton(document))),
    kind: z.enum(SOURCE_KINDS).optional(),
    parts: partChoicesSchema.optional(),
  }),
  stamped.extend({ type: z.literal("prefer"), source: z.string(), parts: z.array(z.enum(SOURCE_PARTS)).optional() }),
  stamped.extend({ type: z.literal("memory"), source: z.string(), memory: memorySchema }),
  stamped.extend({ type: z.literal("end"), source: z.string(), successor: z.string().optional() }),
  stamped.extend({ type: z.literal("layer"), layer: storedLayerSchema, isAdded: z.boolean().optional() }),
  stamped.extend({ type: z.literal("release"), ...identity, fade: z.number().min(0).nullable() }),
  stamped.extend({ type: z.literal("leave") }),
  timed.extend({ type: z.literal("stage"), state: stageStateSchema }),
]);

const RARE_TYPES = new Set<string>(rareEventSchema.options.flatMap(({ shape }) => [...shape.type.values]));
const MAX_REPAIRS = 8;

/**
 * Reads an event that another release may have written. A field that this one does not know, or no longer allows,
 * gives way to its default; an event that cannot do without it is null, as is one of an unknown type.
 */
export function readRareEvent(type: string, at: number, performer: unknown, json: unknown): PerformanceEvent | null {
  if (!RARE_TYPES.has(type)) return null;
  const stored = { ...JSON.parse(json as string), type, at, performer };
  if (type === "settings") {
    // What was recorded before these existed had them off.
    const { face, body } = stored.settings ?? {};
    stored.settings = { ...stored.settings, face: { fitLids: false, ...face }, body: { life: 0, ...body } };
  }
  for (let repair = 0; repair < MAX_REPAIRS; repair++) {
    const result = rareEventSchema.safeParse(stored);
    if (result.success) return result.data;
    for (const issue of result.error.issues) {
      if (issue.code === "unrecognized_keys") for (const key of issue.keys) remove(stored, [...issue.path, key]);
      else remove(stored, issue.path);
    }
  }
  return null;
}

/** Removes what lies at a path. A list goes whole, and so does an object that lacks the key. */
function remove(holder: Record<PropertyKey, unknown>, [key, ...rest]: PropertyKey[]): void {
  const inner = holder[key];
  const holdsNext =
    rest.length > 0 && inner instanceof Object && !Array.isArray(inner) && Object.hasOwn(inner, rest[0]);
  if (holdsNext) remove(inner as Record<PropertyKey, unknown>, rest);
  else delete holder[key];
}
