import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

const CHUNK_LENGTH = 1 << 16;
const MAX_UNWRITTEN_BYTES = 1 << 23;

/** Joins the text of many items, as a write for each would take most of the time. */
export async function* inChunks<T>(items: AsyncIterable<T>, textOf: (item: T) => string): AsyncGenerator<string> {
  let chunk = "";
  for await (const item of items) {
    chunk += textOf(item);
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** Adds chunks to a file. Unlike `writeFile`, it makes the next ones while the disk is busy. */
export async function appendChunks(path: string, chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  const file = await open(path, "a");
  await pipeline(chunks, file.createWriteStream({ highWaterMark: MAX_UNWRITTEN_BYTES }));
}
