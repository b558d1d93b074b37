import { childOf, type FbxNode } from "./fbx-nodes.ts";

/** A model, a curve or any other thing in an FBX's scene. */
export interface FbxObject {
  node: FbxNode;
  /** Such as `Model` or `AnimationCurve`. */
  kind: string;
  name: string;
  /** Such as `LimbNode` or `Cluster`. */
  type: string;
  /** What is connected to it, and what it is connected to. */
  children: FbxObject[];
  parents: FbxObject[];
  /** The property of another object that it drives, if it does. */
  drives?: { object: FbxObject; property: string };
}

/** An FBX's objects by their ids, joined as its connections say. */
export function readObjects(tree: FbxNode): Map<string, FbxObject> {
  const objects = new Map<string, FbxObject>();
  for (const node of childOf(tree, "Objects")?.children ?? []) {
    const [id, name = "", type = ""] = node.values.map(String);
    objects.set(id, { node, kind: node.name, name, type, children: [], parents: [] });
  }
  for (const { values } of childOf(tree, "Connections")?.children ?? []) {
    const [, from, to, property] = values.map(String);
    const [child, parent] = [objects.get(from), objects.get(to)];
    if (!child || !parent) continue;
    parent.children.push(child);
    child.parents.push(parent);
    if (property !== undefined) child.drives ??= { object: parent, property };
  }
  return objects;
}

export const ofKind = (objects: Iterable<FbxObject>, wanted: string): FbxObject[] =>
  [...objects].filter(({ kind }) => kind === wanted);
