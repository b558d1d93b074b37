import { FACE_UNITS, findFaceUnit, isObject, parseJson, validate } from "@mien/core";
import * as z from "zod";
import { type AvatarMapping, FACINGS, MAPPING_VERSION } from "./mapping.ts";
import { BONE_IDS } from "./model.ts";

const HINT = 'A mapping file looks like {"version":1,"face":{"jawOpen":"MouthOpen"},"bones":{"head":"Head"}}.';

/** Respells an object's keys before they are checked, since people type these files by hand. */
function withKeys<T extends z.ZodType>(respell: (key: string) => string, schema: T): z.ZodType<z.output<T>> {
  return z.preprocess((value, context) => {
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, entry]) => [respell(key.trim()), entry] as const);
    const seen = new Set<string>();
    for (const [key] of entries) {
      if (seen.has(key)) context.addIssue(`${key} is given twice`);
      seen.add(key);
    }
    return Object.fromEntries(entries);
  }, schema);
}

const spelledAs =
  (names: readonly string[]) =>
  (key: string): string =>
    names.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;

/** People quote numbers when they edit by hand. */
function numeric<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> {
  return z.preprocess((value) => (typeof value === "string" && value.trim() !== "" ? Number(value) : value), schema);
}

const between = (least: number, most: number): z.ZodType<number> => numeric(z.number().min(least).max(most));

const name = z.string().max(256);
const shares = z.union(
  [name, z.record(name, between(-10, 10)), z.null()],
  'expected a morph\'s name, {"name": weight} with weights from -10 to 10, or null',
);

function createSchema(): z.ZodType<AvatarMapping> {
  const fields = {
    version: numeric(z.literal(MAPPING_VERSION, `this release reads version ${MAPPING_VERSION}`)).default(
      MAPPING_VERSION,
    ),
    face: withKeys(
      (key) => FACE_UNITS[findFaceUnit(key)] ?? key,
      z.partialRecord(z.enum(FACE_UNITS), shares),
    ).optional(),
    bones: withKeys(spelledAs(BONE_IDS), z.partialRecord(z.enum(BONE_IDS), name.nullable())).optional(),
    facing: z
      .string()
      .transform((text) => text.toUpperCase().replace(/^(?=[XZ])/, "+"))
      .pipe(z.enum(FACINGS))
      .optional(),
    eyeDegrees: between(0, 90).optional(),
    jawDegrees: between(0, 90).optional(),
    fingerCurl: between(0, 3).optional(),
  };
  return withKeys(spelledAs(Object.keys(fields)), z.strictObject(fields));
}

/** Checks a parsed mapping file. `subject` names it in errors. */
export function readMapping(document: unknown, subject = "The mapping"): AvatarMapping {
  return validate(createSchema(), document, { code: "MAPPING_INVALID", subject, hint: HINT });
}

export function parseMapping(text: string, subject = "The mapping"): AvatarMapping {
  return readMapping(parseJson(text, { code: "MAPPING_INVALID", subject, hint: HINT }), subject);
}
