// Puts what a zod schema accepts into a few words.
import * as z from "zod";

/** A longer list of choices, such as the face units, is explained once in the manual. */
const MAX_CHOICES = 16;
/** A bound beyond this only keeps nonsense out. */
const MAX_BOUND = 1e5;

export const toJsonSchema = (schema) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

export const code = (text) => `\`${text}\``;

export const listOf = (items, last = "or") =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1)}` : items.join("");

/** The schema itself, or for one that may be null, its other form. */
export function withoutNull(schema) {
  const forms = schema.anyOf?.filter(({ type }) => type !== "null");
  return forms?.length === 1 ? forms[0] : schema;
}

function describeNumber({ type, minimum, exclusiveMinimum, maximum }) {
  const [low, high] = [minimum ?? exclusiveMinimum, maximum].map((bound) =>
    Math.abs(bound) <= MAX_BOUND ? String(bound).replace("-", "−") : null,
  );
  if (low && high) return `${exclusiveMinimum === undefined ? "" : "over "}${low} to ${high}`;
  return `${type === "integer" ? "a whole number" : "a number"}${low ? ` from ${low}` : ""}`;
}

export function describeValues(schema) {
  return listOf([...new Set([formsOf(schema)].flat(Infinity))]);
}

function formsOf(schema) {
  const forms = schema.anyOf ?? schema.oneOf;
  if (forms) return forms.map(formsOf);
  const choices = schema.enum ?? ("const" in schema ? [schema.const] : null);
  if (choices) return choices.length > MAX_CHOICES ? "a name" : choices.map(code);
  if (Array.isArray(schema.type)) return schema.type.map((type) => formsOf({ ...schema, type }));
  switch (schema.type) {
    case "number":
    case "integer":
      return describeNumber(schema);
    case "boolean":
      return "true or false";
    case "string":
      return "text";
    case "null":
      return "null";
    case "array":
      return schema.prefixItems ? `a list of ${schema.prefixItems.length}` : "a list";
    case "object":
      return schema.properties ? code(`{${Object.keys(schema.properties).join(", ")}}`) : "an object";
    default:
      return "any value";
  }
}

/** Undefined where there is none, or where it is only that there is nothing. */
export function describeDefault(schema) {
  const text = JSON.stringify(schema.default);
  if (text === undefined || ["{}", "[]", '""', "null"].includes(text)) return undefined;
  return code(typeof schema.default === "string" ? schema.default : text);
}
