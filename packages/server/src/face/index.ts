import type { Feature, ServerContext } from "../context.ts";

export async function startFace(_context: ServerContext): Promise<Feature> {
  return {};
}
