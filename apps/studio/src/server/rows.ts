interface ShownRow<Row> {
  shown: readonly Row[];
  index: number;
  keyOf(row: Row): unknown;
}

/**
 * Replaces a row that the page shows, in the list as it stands by now. A second click, another window or a script may
 * have moved it or taken it away, and its index would then be another row's.
 */
export function replaceRow<Row>(
  current: readonly Row[],
  { shown, index, keyOf }: ShownRow<Row>,
  replacement: (row: Row) => Row[],
): Row[] {
  const alikeIn = (rows: readonly Row[]): Row[] => rows.filter((row) => keyOf(row) === keyOf(shown[index]));
  const [before, now] = [alikeIn(shown), alikeIn(current)];
  const found = now.length < before.length ? undefined : now[before.indexOf(shown[index])];
  return current.flatMap((row) => (row === found ? replacement(row) : [row]));
}
