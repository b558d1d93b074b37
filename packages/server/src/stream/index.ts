import type { Feature, ServerContext } from "../context.ts";

export async function startStream(_context: ServerContext): Promise<Feature> {
  return {};
}
