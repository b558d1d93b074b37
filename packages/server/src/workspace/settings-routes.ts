import { isObject } from "@mien/core";
import type { Status } from "@mien/protocol";
import { Hono } from "hono";
import * as z from "zod";
import type { Feature, ServerContext } from "../context.ts";
import { readJson } from "../http/requests.ts";

/** JSON Merge Patch (RFC 7396): objects merge, null removes a key, and anything else replaces. */
function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

export function startSettingsRoutes({ settings }: ServerContext): Feature<Pick<Status, "unsaved">> {
  const routes = new Hono()
    .get("/settings", (request) => request.json(settings.current))
    .patch("/settings", async (request) => {
      const patch = await readJson(request, z.record(z.string(), z.unknown()));
      return request.json(settings.replace(mergePatch(settings.current, patch)));
    });
  return { routes, status: () => ({ unsaved: settings.failure?.toJSON() ?? null }) };
}
