import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
/** Looks at the first items of a stream without using them up. `all` must then be read, if only in part. */
export async function peek<T>(source: AsyncIterable<T>, count: number): Promise<{ first: T[]; all: AsyncIterable<T> }> {
  const iterator = source[Symbol.asyncIterator]();
  const first: T[] = [];
  while (first.length < count) {
    const { done, value } = await iterator.next();
    if (done) break;
    first.push(value);
  }
  let given = 0;
  const rejoined: AsyncIterator<T> = {
    next: () => (given < first.length ? Promise.resolve({ value: first[given++] }) : iterator.next()),
    return: async () => (await iterator.return?.()) ?? { done: true, value: undefined },
  };
  return { first, all: { [Symbol.asyncIterator]: () => rejoined } };
}

/** The first items of a stream, which is then closed. */
export async function firstOf<T>(source: AsyncIterable<T>, count: number): Promise<T[]> {
  const first: T[] = [];
  for await (const item of source) if (first.push(item) >= count) break;
  return first;
}

interface Link<T> {
  result: IteratorResult<T>;
  next?: Promise<Link<T>>;
}

/**
 * Lets readers that go through a costly stream side by side share one pass of it. One that comes after the first
 * `limit` items gets a pass of its own. Only what lies between the slowest reader and the quickest is held.
 */
export function sharePass<T>(read: () => AsyncGenerator<T>, limit: number): () => AsyncGenerator<T> {
  let joinable: { source: AsyncGenerator<T>; readers: number; start: Pick<Link<T>, "next"> } | null = null;
  return async function* () {
    joinable ??= { source: read(), readers: 0, start: {} };
    const pass = joinable;
    pass.readers++;
    try {
      for (let link = pass.start, count = 0; ; count++) {
        if (count === limit && joinable === pass) [joinable, pass.start] = [null, {}];
        link.next ??= pass.source.next().then((result) => ({ result }));
        const next = await link.next;
        if (next.result.done) return;
        link = next;
        yield next.result.value;
      }
    } finally {
      if (--pass.readers === 0) {
        if (joinable === pass) joinable = null;
        await pass.source.return(undefined);
      }
    }
  };
}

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
