import { WARNINGS_HEADER } from "@mien/api";
import { type Fault, messageOf, type Problem, quote, UserError } from "@mien/core";
import type { Api } from "@mien/server";
import { type ClientRequestOptions, type ClientResponse, hc } from "hono/client";
import { token } from "../address.ts";
import { capitalised } from "../text.ts";

/** Every route, by the server's own types. Hand its methods to `call`, which encodes their parameters. */
export const api = hc<Api>(new URL("../api", location.href).href, {
  headers: { Authorization: `Bearer ${encodeURIComponent(token)}`, "Mien-Detail": "fault" },
});

export const performerApi = api.performers[":performer"];

export type Method = (input: never, options?: ClientRequestOptions) => Promise<ClientResponse<unknown>>;
export type Input<M extends Method> = NonNullable<Parameters<M>[0]>;
export type Answer<M extends Method> = JsonOf<Awaited<ReturnType<M>>>;
type JsonOf<R> =
  R extends ClientResponse<infer Json, number, infer Format> ? (Format extends "json" ? Json : never) : never;

/** Hono's client puts a parameter into the path as it is, where a `/`, `?`, `#` or `%` would change its meaning. */
export function encodeParams<Names extends Record<string, string>>(names: Names): Record<keyof Names, string> {
  const encoded: Record<keyof Names, string> = { ...names };
  for (const key in names) {
    // These would drop out of the path however they were written, and leave another route.
    if (/^\.{0,2}$/.test(names[key])) {
      throw new UserError("NAME_INVALID", `${quote(names[key])} cannot be a name.`, { hint: "Pick another." });
    }
    encoded[key] = encodeURIComponent(names[key]);
  }
  return encoded;
}

/** As `call`, for an answer that is not JSON. */
export async function send<M extends Method>(method: M, input?: Input<M>, init: RequestInit = {}) {
  const { param = {}, ...rest } = (input ?? {}) as { param?: Record<string, string> };
  const encoded = { ...rest, param: encodeParams(param) };
  const response = await method(encoded as never, { init }).catch(() => null);
  if (response?.ok) return response;
  // A proxy in front of a stopped server answers too, but not in our words.
  const problem = (await response?.json().catch(() => null)) as (Problem & { fault?: Fault }) | null;
  if (!problem?.code) {
    throw new UserError("SERVER_LOST", "Mien does not answer.", { hint: "Check that it is still running." });
  }
  const { code, message, hint, fault } = problem;
  // A refused value is shown beside its field, so its place in the JSON and the pointer to the API's page can go.
  if (!fault?.path || init.body) throw new UserError(code, message, { hint });
  throw new UserError(code, "That was not saved.", { hint: `${capitalised(fault.reason)}.` });
}

/** Sends a request, with a file as its body if there is one. Throws the server's own `UserError`. */
export function call<M extends Method & (() => unknown)>(method: M): Promise<Answer<M>>;
export function call<M extends Method>(method: M, input: Input<M>, file?: Blob | FormData): Promise<Answer<M>>;
export async function call(method: Method, input?: object, file?: Blob | FormData): Promise<unknown> {
  return (await send(method, input as never, file && { body: file })).json();
}

/** An answer that takes longer than this is no use in a show. */
const PROMPT_MS = 3000;

/** Gives up soon, where a network that hangs would keep `call` waiting for minutes. */
export async function callPromptly<M extends Method>(method: M, input: Input<M>): Promise<Answer<M>> {
  return (await send(method, input, { signal: AbortSignal.timeout(PROMPT_MS) })).json() as Promise<Answer<M>>;
}

/**
 * Fetched and not linked to, so that a failure can be told in words and no token lands in the list of downloads. Gives
 * the server's warnings about the file.
 */
export async function download<M extends Method>(fileName: string, method: M, input: Input<M>): Promise<string[]> {
  const response = await send(method, input);
  saveFile(fileName, await response.blob());
  return warningsOf(response);
}

export function saveFile(fileName: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName.replace(/.*\//, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function warningsOf({ headers }: { headers: Headers }): string[] {
  return JSON.parse(decodeURIComponent(headers.get(WARNINGS_HEADER) ?? "[]"));
}

/** For sockets and media, which cannot carry the token in a header. */
export function urlOf(path: string, scheme: "http" | "ws" = "http", query: Record<string, string> = {}): string {
  return new URL(`../api${path}?${new URLSearchParams({ ...query, token })}`, location.href).href.replace(
    "http",
    scheme,
  );
}

export function problemOf(error: unknown): Problem {
  if (error instanceof UserError) return error.toJSON();
  return { code: "INTERNAL", message: messageOf(error), hint: "Reload the page if this goes on." };
}

export function isProblem(error: unknown, code: string): boolean {
  return problemOf(error).code === code;
}
