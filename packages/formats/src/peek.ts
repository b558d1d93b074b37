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
