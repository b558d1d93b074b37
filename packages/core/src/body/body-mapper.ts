import { MathUtils, Quaternion, Vector3 } from "three";
import { JOINT, JOINT_COUNT, JOINTS } from "../canonical-rig.ts";
import type { Body } from "../frame.ts";
import { alignLimbs, fitLegs, type LegFit } from "./align-limbs.ts";
import { ARKIT_SKELETON } from "./built-in-skeletons.ts";
import { type Link, linkJoints, linksBetween } from "./joint-links.ts";
import { matchJoints } from "./match-joints.ts";
import { restPoseOf } from "./rest-pose.ts";
import { parentIndices, type SkeletonDocument } from "./skeleton.ts";
import { SourceSpace } from "./source-space.ts";
import { storeRotation } from "./store.ts";

/** One moment of a skeleton, in its own joints, axes and units. */
interface SkeletonMotion {
  anchor: ArrayLike<number> | null;
  rotations: ArrayLike<number>;
}

/** How a canonical joint follows its source. */
interface Target {
  link: Link;
  /** Turns the source's world rotation into the canonical one. */
  correction: Quaternion;
  /** Where one canonical bone stands for several, which bend: their links, and their direction at rest in its axes. */
  bend: { links: Link[]; rest: Vector3 } | null;
}

/** Keeps a wild anchor or scale finite in 32 bits. */
const FARTHEST = 1e5;

const anchorRotation = new Quaternion();
const local = new Quaternion();
const above = new Quaternion();
const position = new Vector3();
const span = new Vector3();
const step = new Vector3();
const worlds = JOINTS.map(() => new Quaternion());

/** Maps a skeleton's motion onto the canonical rig through world rotations, so that skipped joints count. */
export class BodyMapper {
  readonly skeleton: SkeletonDocument;
  /** Whether the skeleton says where its floor is. If not, mapped positions are about the source's own origin. */
  readonly knowsFloor: boolean;
  readonly #space: SourceSpace;
  readonly #floor: number;
  readonly #links: Link[];
  readonly #toPelvis: Link[];
  readonly #targets: (Target | null)[];
  readonly #legs: LegFit;

  /** Null is ARKit's 91 joints. Any other skeleton must have passed `readSkeleton`. */
  constructor(declared: SkeletonDocument | null) {
    const skeleton = declared ?? ARKIT_SKELETON;
    const { floorHeight } = skeleton.metadata ?? {};
    this.skeleton = skeleton;
    this.#space = new SourceSpace(skeleton.coordinateSystem);
    this.knowsFloor = Number.isFinite(floorHeight);
    this.#floor = this.knowsFloor ? Number(floorHeight) * this.#space.metres : 0;

    const parents = parentIndices(skeleton.joints);
    const rest = restPoseOf(skeleton, parents, this.#space);
    const matches = matchJoints(skeleton);
    const links = linkJoints(skeleton, parents, rest, matches);
    this.#links = [...links.values()];
    this.#toPelvis = linksBetween(null, links.get(matches[JOINT.pelvis]));

    const positions = matches.map((joint): Vector3 | undefined => rest[joint]?.position);
    const alignments = alignLimbs(positions);
    this.#legs = fitLegs(positions);
    this.#targets = matches.map((source, joint) => {
      const link = links.get(source);
      if (!link) return null;
      const correction = rest[source].rotation.clone().invert().multiply(alignments[joint]);
      const isBone = joint !== JOINT.pelvis && JOINTS[joint + 1]?.parent === joint;
      const chain = isBone ? linksBetween(link, links.get(matches[joint + 1])) : [];
      if (chain.length < 2) return { link, correction, bend: null };
      const direction = rest[chain[0].joint].position.clone().sub(rest[source].position).normalize();
      direction.applyQuaternion(alignments[joint].clone().invert());
      return { link, correction, bend: direction.length() > 0 ? { links: chain, rest: direction } : null };
    });
  }

  get jointCount(): number {
    return this.skeleton.joints.length;
  }

  /** `rotations` holds four numbers for each of `jointCount` joints. Allocates nothing. */
  map(out: Body, motion: SkeletonMotion): void {
    this.#poseSource(motion);
    storeRotation(out.rotations, 0, worlds[JOINT.root].identity());
    for (let joint = JOINT.pelvis; joint < JOINT_COUNT; joint++) {
      const target = this.#targets[joint];
      const parent = worlds[JOINTS[joint].parent];
      if (target) follow(worlds[joint], target);
      else worlds[joint].copy(joint === JOINT.pelvis ? anchorRotation : parent);
      local.copy(parent).conjugate().multiply(worlds[joint]);
      // One sign for each rotation, whichever the sender chose.
      if (local.w < 0) local.set(-local.x, -local.y, -local.z, -local.w);
      storeRotation(out.rotations, 4 * joint, local);
    }

    const { scale, pelvisShift } = this.#legs;
    position.add(spanOf(this.#toPelvis)).y -= this.#floor;
    position.multiplyScalar(scale).add(step.copy(pelvisShift).applyQuaternion(worlds[JOINT.pelvis]));
    for (let axis = 0; axis < 3; axis++) {
      out.position[axis] = MathUtils.clamp(position.getComponent(axis) || 0, -FARTHEST, FARTHEST);
    }
  }

  #poseSource({ anchor, rotations }: SkeletonMotion): void {
    const space = this.#space;
    if (anchor) {
      space.position(position.fromArray(anchor));
      space.rotation(anchorRotation.fromArray(anchor, 3)).normalize();
    } else {
      position.set(0, 0, 0);
      anchorRotation.identity();
    }
    for (const { joint, parent, repeatsParent, world } of this.#links) {
      local.fromArray(rotations, 4 * joint);
      if (parent && repeatsParent && local.equals(above.fromArray(rotations, 4 * parent.joint))) local.identity();
      world.multiplyQuaternions(parent?.world ?? anchorRotation, space.rotation(local));
    }
  }
}

function spanOf(links: readonly Link[]): Vector3 {
  span.set(0, 0, 0);
  for (const { offset, parent } of links) span.add(step.copy(offset).applyQuaternion(parent?.world ?? anchorRotation));
  return span;
}

function follow(world: Quaternion, { link, correction, bend }: Target): void {
  world.multiplyQuaternions(link.world, correction).normalize();
  if (!bend) return;
  const bent = spanOf(bend.links).normalize();
  world.premultiply(local.setFromUnitVectors(step.copy(bend.rest).applyQuaternion(world), bent));
}
