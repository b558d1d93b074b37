import { messageOf, type Problem, UserError } from "@mien/core";
import { token } from "../address.ts";

type Method = "GET" | "PUT" | "POST" | "PATCH" | "DELETE";

/** A path in which each name stays one segment, whatever it holds. */
export function route(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

/** For sockets and media, which cannot carry the token in a header. */
export function urlOf(path: string, scheme: "http" | "ws" = "http"): string {
  const url = new URL(`../api${path}`, location.href);
  url.searchParams.set("token", token);
  return url.href.replace("http", scheme);
}

/** A refused value is shown beside its field, so its place in the JSON and the pointer to the API's page can go. */
function forPerformers({ code, message, hint }: Problem): UserError {
  const fault = message.match(/^The (?:request|setting) is wrong at [^:]+: (.+)/)?.[1];
  if (!fault) return new UserError(code, message, { hint });
  return new UserError(code, "That was not saved.", { hint: fault.charAt(0).toUpperCase() + fault.slice(1) });
}

async function send(method: Method, path: string, body?: unknown): Promise<Response> {
  const response = await fetch(`../api${path}`, {
    method,
    headers: { Authorization: `Bearer ${encodeURIComponent(token)}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => null);
  if (response?.ok) return response;
  // A proxy in front of a stopped server answers too, but not in our words.
  const problem: Problem | null = (await response?.json().catch(() => null)) ?? null;
  if (problem?.code) throw forPerformers(problem);
  throw new UserError("SERVER_LOST", "Mien does not answer.", { hint: "Check that it is still running." });
}

/** Throws the server's own `UserError`. */
export async function call<Answer = unknown>(method: Method, path: string, body?: unknown): Promise<Answer> {
  return (await send(method, path, body)).json();
}

/** Fetched and not linked to, so that a failure can be told in words and no token lands in the list of downloads. */
export async function download(path: string, fileName: string): Promise<void> {
  const href = URL.createObjectURL(await (await send("GET", path)).blob());
  Object.assign(document.createElement("a"), { href, download: fileName.replace(/.*\//, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof UserError) return error.toJSON();
  return { code: "INTERNAL", message: messageOf(error), hint: "Reload the page if this goes on." };
}

export function isProblem(error: unknown, code: string): boolean {
  return problemOf(error).code === code;
}
