import type { Feature, ServerContext } from "../context.ts";

export async function startBody(_context: ServerContext): Promise<Feature> {
  return {};
}
