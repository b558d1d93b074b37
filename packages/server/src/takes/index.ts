import type { Feature, ServerContext } from "../context.ts";

export async function startTakes(_context: ServerContext): Promise<Feature> {
  return {};
}
