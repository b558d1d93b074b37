import { text as consumeText } from "node:stream/consumers";
import { parseSmallJson, UserError, validate } from "@mien/core";
import { describeSize } from "@mien/files";
import type { Context } from "hono";
import type { z } from "zod";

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

/** Reads and checks a JSON body, whatever its content type says. No body counts as `{}`. */
export async function readJson<T>(request: Context, schema: z.ZodType<T>): Promise<T> {
  const text = await readBodyText(request, MAX_JSON_BYTES);
  return validate(schema, parseSmallJson(text.trim() || "{}", REQUEST), REQUEST);
}

export function readQuery<T>({ req }: Context, schema: z.ZodType<T>): T {
  return validate(schema, req.query(), REQUEST);
}

/** The header that makes a browser save a response under a user's name, which stays text. */
export function attachment(fileName: string): Record<string, string> {
  const encoded = encodeURIComponent(fileName).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return { "Content-Disposition": `attachment; filename*=UTF-8''${encoded}` };
}

export function wantsOverwrite({ req }: Context): boolean {
  return req.query("overwrite") === "true";
}
