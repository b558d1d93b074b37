interface ShownRow<Row> {
  shown: readonly Row[];
  index: number;
  keyOf(row: Row): unknown;
}

/**
 * Finds a row that the page shows, in the list as it stands by now; undefined if it has gone. An earlier click, another
 * window or a script may have moved it or taken it away, and its index would then be another row's.
 */
function findRow<Row>(current: readonly Row[], { shown, index, keyOf }: ShownRow<Row>): Row | undefined {
  const findBy = (identify: (row: Row) => unknown): Row | undefined => {
    const [before, now] = [shown, current].map((rows) =>
      rows.filter((row) => identify(row) === identify(shown[index])),
    );
    return now.length < before.length ? undefined : now[before.indexOf(shown[index])];
  };
  // By key if it has been edited since; by all of it if one of several with its key has gone.
  return findBy(keyOf) ?? findBy((row) => JSON.stringify(row));
}

/** Has `amend` put `replacement`'s rows in the place of one that the page shows. Gives that row, unless it had gone. */
export async function replaceRow<Row>(
  amend: (change: (current: Row[]) => Row[]) => Promise<unknown>,
  row: ShownRow<Row>,
  replacement: (row: Row) => Row[],
): Promise<Row | undefined> {
  let found: Row | undefined;
  await amend((current) => {
    found = findRow(current, row);
    return current.flatMap((each) => (each === found ? replacement(each) : [each]));
  });
  return found;
}
