import type { z } from "zod";
import { messageOf, UserError } from "./user-error.ts";

/** How to speak of an input that turns out to be wrong. */
export interface InputDescription {
  code: string;
  /** Starts a sentence: a file name, or "The request". */
  subject: string;
  hint: string;
}

export function parseJson(text: string, { code, subject, hint }: InputDescription): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = messageOf(cause).replace(/\p{Cc}+/gu, " ");
    throw new UserError(code, `${subject} is not valid JSON: ${reason}.`, { hint, cause });
  }
}

/** Checks a value against a schema, and reports the first fault with the path to it. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, { code, subject, hint }: InputDescription): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const place = path.length > 0 ? ` at ${path.map(String).join(".")}` : "";
  throw new UserError(code, `${subject} is wrong${place}: ${message}.`.replace(/\p{Cc}+/gu, " "), { hint });
}
