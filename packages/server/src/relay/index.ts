import type { Feature, ServerContext } from "../context.ts";

export interface NatsOptions {
  url: string;
}

export async function startPublisher(_context: ServerContext): Promise<Feature> {
  return {};
}
