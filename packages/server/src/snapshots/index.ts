import type { Feature, ServerContext } from "../context.ts";

export async function startSnapshots(_context: ServerContext): Promise<Feature> {
  return {};
}
