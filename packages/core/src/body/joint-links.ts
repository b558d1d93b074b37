import { Quaternion, type Vector3 } from "three";
import type { RestJoint } from "./rest-pose.ts";
import { parentsFirst, type SkeletonDocument } from "./skeleton.ts";

/** A source joint that lies on the way to a canonical one. */
export interface Link {
  joint: number;
  parent: Link | null;
  /** From the parent, in the parent's axes and in metres. */
  offset: Vector3;
  /** Whether it and its parent stand for one native joint. */
  repeatsParent: boolean;
  /** In the frame that is being mapped. */
  world: Quaternion;
}

/** The matched joints and all above them, parents first. */
export function linkJoints(
  { joints }: SkeletonDocument,
  parents: readonly number[],
  rest: readonly RestJoint[],
  matches: readonly number[],
): Map<number, Link> {
  const needed = new Set<number>();
  for (const match of matches) for (let joint = match; joint >= 0; joint = parents[joint]) needed.add(joint);
  const links = new Map<number, Link>();
  for (const joint of parentsFirst(parents).filter((joint) => needed.has(joint))) {
    const parent = parents[joint];
    const offset = rest[joint].position.clone();
    if (parent >= 0) offset.sub(rest[parent].position).applyQuaternion(rest[parent].rotation.clone().invert());
    // The canonical rig names hips_joint twice. A sender that looks joints up by name repeats its rotation.
    const repeatsParent = joints[parent]?.role === "ROOT" && joints[parent].name === joints[joint].name;
    links.set(joint, { joint, parent: links.get(parent) ?? null, offset, repeatsParent, world: new Quaternion() });
  }
  return links;
}

/** The links from `end` up to just below `start`, or up to the top for a null `start`. Empty if it is not above. */
export function linksBetween(start: Link | null, end: Link | undefined): Link[] {
  const chain: Link[] = [];
  for (let link = end ?? null; link !== start; link = link.parent) {
    if (!link) return [];
    chain.push(link);
  }
  return chain;
}
