import type { Feature, ServerContext } from "../context.ts";

export async function startSources(_context: ServerContext): Promise<Feature> {
  return {};
}
