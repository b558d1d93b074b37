const CHUNK_LENGTH = 1 << 16;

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
