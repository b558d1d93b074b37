import { collectExtras, EXTRA_NAME_RULE, type Extras, isExtraName, MAX_EXTRAS, roundExtras } from "./extras.ts";
import { FACE_UNITS, type FaceWeights, faceToWeights, findFaceUnit, isFaceUnit } from "./face-units.ts";
import { quote } from "./text.ts";
import { UserError } from "./user-error.ts";
import { isObject, parseJson } from "./validate.ts";

const EXPRESSION_FORMAT_VERSION = 1;
export const MAX_EXPRESSION_BYTES = 2 ** 20;
const MAX_WARNINGS = 100;

/** An expression in MPFB's file format, under the file's own key names. */
export interface Expression {
  format_version: number;
  name: string;
  description: string;
  tags: string[];
  face_units: FaceWeights;
  /** Mien's own key, which MPFB ignores. Left out when empty. */
  extras?: Extras;
  author: string;
  copyright: string;
  license: string;
  homepage: string;
}

interface LoadedExpression {
  expression: Expression;
  warnings: string[];
}

type Warn = (warning: string) => void;

const HINT = 'An expression file looks like {"format_version":1,"name":"smile","face_units":{"mouthSmileLeft":0.5}}.';

/** Fills in the format's defaults. */
export function createExpression(fields: Partial<Expression>): Expression {
  return {
    format_version: EXPRESSION_FORMAT_VERSION,
    name: fields.name ?? "",
    description: fields.description ?? "",
    tags: fields.tags ?? [],
    face_units: fields.face_units ?? {},
    ...(fields.extras && { extras: fields.extras }),
    author: fields.author ?? "",
    copyright: fields.copyright ?? "",
    license: fields.license ?? "",
    homepage: fields.homepage ?? "",
  };
}

/** Reads an expression file's text. `subject` names it in errors. */
export function parseExpression(text: string, subject = "The expression"): LoadedExpression {
  return readExpression(parseJson(text, { code: "EXPRESSION_INVALID", subject, hint: HINT }), subject);
}

/** Reads a parsed expression file by MPFB's compatibility rules: what is missing or unknown is at most a warning. */
function readExpression(document: unknown, subject: string): LoadedExpression {
  const invalid = (fault: string): UserError =>
    new UserError("EXPRESSION_INVALID", `${subject} ${fault}.`, { hint: HINT });
  if (!isObject(document)) throw invalid("is not a JSON object");
  const units = document.face_units ?? {};
  if (!isObject(units)) throw invalid("has a face_units that is not an object of names and weights");

  const warnings: string[] = [];
  const warn: Warn = (warning) => {
    if (warnings.length <= MAX_WARNINGS) warnings.push(warnings.length < MAX_WARNINGS ? warning : "More is wrong.");
  };
  for (const key of ["format_version", "name", "face_units"]) {
    if (document[key] == null && !(key === "face_units" && document.extras))
      warn(`${key} is missing; its default is used.`);
  }
  const text = (key: string): string => readText(document[key], key, warn);
  const extras = readExtras(document.extras, warn);
  const expression: Expression = {
    format_version: readVersion(document.format_version, warn),
    name: text("name"),
    description: text("description"),
    tags: readTags(document.tags, warn),
    face_units: readUnits(units, warn),
    ...(extras && { extras }),
    author: text("author"),
    copyright: text("copyright"),
    license: text("license"),
    homepage: text("homepage"),
  };
  if (!extras && Object.keys(expression.face_units).length === 0)
    warn("No face unit is above zero, so it changes nothing.");
  return { expression, warnings };
}

/**
 * Writes an expression as MPFB does: all nine keys, sorted, indented by four, with four decimals and no zeros.
 * Keys that only the `earlier` version of its file has, as from a newer MPFB, are kept.
 */
export function serializeExpression(fields: Partial<Expression>, earlier: object = {}): string {
  const expression = createExpression(fields);
  const face_units = faceToWeights(FACE_UNITS.map((unit) => clampWeight(expression.face_units[unit] || 0)));
  const extras = roundExtras(expression.extras) ?? undefined;
  if (!extras && Object.keys(face_units).length === 0) {
    throw new UserError("EXPRESSION_EMPTY", "The expression has no face unit above zero.", {
      hint: "Raise at least one unit, then save it.",
    });
  }
  const sorted = Object.entries({ ...earlier, ...expression, face_units, extras }).sort(([a], [b]) => (a < b ? -1 : 1));
  return `${toAsciiJson(Object.fromEntries(sorted))}\n`;
}

/** Indented by four. MPFB may open a file in the system's code page, where only ASCII is safe. */
export function toAsciiJson(document: unknown): string {
  const toAscii = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(document, null, 4).replace(/[\u007f-\uffff]/g, toAscii);
}

function clampWeight(weight: number): number {
  return Math.min(Math.max(weight, 0), 1);
}

/** People quote numbers when they edit by hand, and Python's `float` takes those too. */
function toNumber(value: unknown): number {
  if (typeof value === "string" && value.trim() !== "") return Number(value);
  return typeof value === "number" ? value : Number.NaN;
}

function readVersion(value: unknown, warn: Warn): number {
  const version = toNumber(value ?? 1);
  if (!Number.isInteger(version) || version < 1) {
    warn("format_version is not a whole number from 1 up; 1 is used.");
    return 1;
  }
  if (version > EXPRESSION_FORMAT_VERSION) {
    warn(`format_version ${version} is newer than ${EXPRESSION_FORMAT_VERSION}; what is known of it was read.`);
  }
  return version;
}

function readText(value: unknown, key: string, warn: Warn): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (value != null) warn(`${key} is not text and was left empty.`);
  return "";
}

function readTags(value: unknown, warn: Warn): string[] {
  if (value == null) return [];
  if (Array.isArray(value)) return value.map((tag) => readText(tag, "A tag", warn)).filter(Boolean);
  warn('tags should be a list, such as ["happy", "subtle"].');
  return typeof value === "string" ? value.split(",").flatMap((tag) => tag.trim() || []) : [];
}

function readUnits(units: Record<string, unknown>, warn: Warn): FaceWeights {
  const weights: FaceWeights = {};
  for (const [name, value] of Object.entries(units)) {
    if (!isFaceUnit(name)) {
      const meant = FACE_UNITS[findFaceUnit(shapeKeyToFaceUnit(name) ?? name)];
      warn(`Unknown face unit ${quote(name)} was skipped.${meant ? ` The format spells it "${meant}".` : ""}`);
      continue;
    }
    const weight = readWeight(name, value, warn);
    if (weight > 0) weights[name] = weight;
  }
  return weights;
}

function readExtras(extras: unknown, warn: Warn): Extras | null {
  if (!isObject(extras)) {
    if (extras != null) warn('extras was skipped: it should be an object, such as {"blush":1}.');
    return null;
  }
  const weights = Object.entries(extras).flatMap(([name, value]): [string, number][] => {
    if (isExtraName(name)) return [[name, readWeight(quote(name), value, warn)]];
    warn(`${quote(name)} was skipped: ${EXTRA_NAME_RULE}.`);
    return [];
  });
  if (weights.length > MAX_EXTRAS)
    warn(`It has ${weights.length} extras; the first ${MAX_EXTRAS} above zero are used.`);
  return collectExtras(weights);
}

function readWeight(name: string, value: unknown, warn: Warn): number {
  const weight = toNumber(value);
  const clamped = clampWeight(weight || 0);
  if (Number.isNaN(weight)) warn(`${name} was skipped: its weight is not a number such as 0.5.`);
  else if (clamped !== weight) warn(`${name} is ${weight}, outside 0 to 1; ${clamped} is used.`);
  return clamped;
}

const SHAPE_KEY_PREFIX = "!ex-";

/** The name of a face unit's shape key on an MPFB character in Blender. */
export function faceUnitToShapeKey(unit: string): string {
  return SHAPE_KEY_PREFIX + unit;
}

/** The bare unit name of an MPFB shape key, or null if it is no expression key. */
export function shapeKeyToFaceUnit(shapeKey: string): string | null {
  return shapeKey.startsWith(SHAPE_KEY_PREFIX) ? shapeKey.slice(SHAPE_KEY_PREFIX.length) : null;
}
