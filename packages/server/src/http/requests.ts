import { text as consumeText } from "node:stream/consumers";
import { isObject, parseSmallJson, UserError, validate } from "@mien/core";
import { describeSize } from "@mien/files";
import type { Context, Env, MiddlewareHandler } from "hono";
import * as z from "zod";

const MAX_JSON_BYTES = 2 ** 20;
export const REQUEST = {
  code: "REQUEST_INVALID",
  subject: "The request",
  hint: "docs/api.md lists what each request takes.",
};

/** The body's chunks as they arrive, refused as soon as they pass the limit. */
export async function* streamBody({ req }: Context, maxBytes: number): AsyncGenerator<Uint8Array> {
  const tooLarge = (): UserError =>
    new UserError("REQUEST_TOO_LARGE", `The request is over its limit of ${describeSize(maxBytes)}.`, {
      hint: "Send something smaller.",
    });
  if (Number(req.header("content-length")) > maxBytes) throw tooLarge();
  let size = 0;
  for await (const chunk of (req.raw.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    yield chunk;
  }
}

export function readBodyText(request: Context, maxBytes: number): Promise<string> {
  return consumeText(streamBody(request, maxBytes));
}

/** A middleware from whose type Hono's client learns what a request takes. */
export type Input<Target extends "json" | "query", In, Out> = MiddlewareHandler<
  Env,
  string,
  { in: object extends In ? Partial<Record<Target, In>> : Record<Target, In>; out: Record<Target, Out> }
>;

type Query<Values> = { [Key in keyof Values]: unknown extends Values[Key] ? string | number : Values[Key] };

/**
 * Checks the query, or a JSON body whatever its content type says. No body counts as `{}`. The middleware carries its
 * `target` and `schema`, so the route table says what each request takes, and the manual is written from it.
 */
export function validated<Target extends "json" | "query", Out, In>(
  target: Target,
  schema: z.ZodType<Out, In>,
): Input<Target, Target extends "query" ? Query<In> : In, Out> {
  const check: MiddlewareHandler = async (request, next) => {
    const value =
      target === "query"
        ? request.req.query()
        : parseSmallJson((await readBodyText(request, MAX_JSON_BYTES)).trim() || "{}", REQUEST);
    request.req.addValidatedData(target, validate(schema, value, REQUEST) as object);
    await next();
  };
  return Object.assign(check, { target, schema });
}

/** The header that makes a browser save a response under a user's name, which stays text. */
export function attachment(fileName: string): Record<string, string> {
  const encoded = encodeURIComponent(fileName).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return { "Content-Disposition": `attachment; filename*=UTF-8''${encoded}` };
}

export const overwriteQuerySchema = z.object({
  overwrite: z
    .string()
    .optional()
    .transform((text) => text === "true"),
});

export const patchSchema = z.record(z.string(), z.unknown());

/** JSON Merge Patch (RFC 7396): objects merge, null removes a key, and anything else replaces. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}
