import { UserError } from "@mien/core";
import { Hono } from "hono";
import { z } from "zod";
import type { Feature, ServerContext } from "../context.ts";
import { readJson } from "../http/requests.ts";

const MAX_DEPTH = 12;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** JSON Merge Patch (RFC 7396): objects merge, null removes a key, and anything else replaces. */
function mergePatch(target: unknown, patch: unknown, depth: number): unknown {
  if (!isObject(patch)) return patch;
  if (depth > MAX_DEPTH) {
    throw new UserError("REQUEST_INVALID", `The request is nested more than ${MAX_DEPTH} deep.`, {
      hint: "Send part of what GET /api/settings answers.",
    });
  }
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value, depth + 1));
  }
  return Object.fromEntries(merged);
}

export function startSettingsRoutes({ settings }: ServerContext): Feature {
  const routes = new Hono()
    .get("/settings", (request) => request.json(settings.current))
    .patch("/settings", async (request) => {
      const patch = await readJson(request, z.record(z.string(), z.unknown()));
      return request.json(settings.replace(mergePatch(settings.current, patch, 0)));
    });
  return { routes };
}
