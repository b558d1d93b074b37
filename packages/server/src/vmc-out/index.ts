import type { Feature, ServerContext } from "../context.ts";

export async function startVmcOut(_context: ServerContext): Promise<Feature> {
  return {};
}
