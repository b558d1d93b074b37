/** Any hierarchy of nodes that name their parents, with -1 at the top. It must hold no cycle. */
export type Tree = readonly { parent: number }[];

/** From the top down to the node itself. */
export function lineage(tree: Tree, node: number): number[] {
  const path: number[] = [];
  for (let at = node; at >= 0; at = tree[at].parent) path.push(at);
  return path.reverse();
}

/** True for the ancestor itself too. */
export function isWithin(tree: Tree, node: number, ancestor: number): boolean {
  let at = node;
  while (at >= 0 && at !== ancestor) at = tree[at].parent;
  return at === ancestor;
}

/** The deepest node that holds all of these, or -1. */
export function commonAncestor(tree: Tree, [first, ...others]: number[]): number {
  return lineage(tree, first).findLast((at) => others.every((other) => isWithin(tree, other, at))) ?? -1;
}

/** The way down from just below `ancestor` to `node`; empty if the node is not below it. */
export function pathBelow(tree: Tree, ancestor: number, node: number): number[] {
  const path = lineage(tree, node);
  return path.includes(ancestor) ? path.slice(path.indexOf(ancestor) + 1) : [];
}

export function childLists(tree: Tree): number[][] {
  const children = tree.map((): number[] => []);
  tree.forEach(({ parent }, node) => {
    children[parent]?.push(node);
  });
  return children;
}
