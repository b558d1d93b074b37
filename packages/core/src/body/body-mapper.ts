import { MathUtils, Quaternion, Vector3 } from "three";
import { JOINT, JOINT_COUNT, JOINTS } from "../canonical-rig.ts";
import type { Body } from "../frame.ts";
import { alignLimbs } from "./align-limbs.ts";
import { ARKIT_SKELETON } from "./built-in-skeletons.ts";
import { LEG_LENGTH } from "./kinematics.ts";
import { matchJoints } from "./match-joints.ts";
import { type RestJoint, restPoseOf } from "./rest-pose.ts";
import { parentIndices, parentsFirst, type SkeletonDocument } from "./skeleton.ts";
import { SourceSpace } from "./source-space.ts";

/** One moment of a skeleton, in its own joints, axes and units. */
export interface SkeletonMotion {
  anchor: ArrayLike<number> | null;
  rotations: ArrayLike<number>;
}

/** A source joint that lies on the way to a canonical one. */
interface Link {
  joint: number;
  parent: Link | null;
  /** From the parent, in the parent's axes, for the joints that carry the pelvis. */
  offset: Vector3 | null;
  /** The parent, where both stand for one native joint. */
  twin: number;
  world: Quaternion;
}

/** Keeps a wild anchor or scale finite in 32 bits. */
const FARTHEST = 1e5;

const anchorRotation = new Quaternion();
const local = new Quaternion();
const twinRotation = new Quaternion();
const position = new Vector3();
const step = new Vector3();
const worlds = JOINTS.map(() => new Quaternion());

/** Maps a skeleton's motion onto the canonical rig through world rotations, so that skipped joints count. */
export class BodyMapper {
  readonly skeleton: SkeletonDocument;
  /** Whether the skeleton says where its floor is. If not, mapped positions are about the source's own origin. */
  readonly knowsFloor: boolean;
  readonly #space: SourceSpace;
  readonly #links: Link[] = [];
  /** For each of `JOINTS`: its source, and what turns that one's world rotation into its own. */
  readonly #targets: ({ link: Link; correction: Quaternion } | null)[];
  readonly #floor: number;
  /** Canonical legs over the source's, which keeps steps from sliding. */
  readonly #scale: number;
  /** From the source's pelvis to the canonical one, such that the hip joints of both coincide. */
  readonly #pelvisShift: Vector3;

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
    this.#links.push(...links.values());

    const positions = matches.map((joint): Vector3 | undefined => rest[joint]?.position);
    const alignments = alignLimbs(positions);
    this.#targets = matches.map((joint, target) => {
      const link = links.get(joint);
      return link ? { link, correction: rest[joint].rotation.clone().invert().multiply(alignments[target]) } : null;
    });
    const legs = measureLegs(positions);
    this.#scale = legs?.scale ?? 1;
    this.#pelvisShift = legs?.pelvisShift ?? new Vector3();
  }

  get jointCount(): number {
    return this.skeleton.joints.length;
  }

  /** `rotations` holds four numbers for each of `jointCount` joints. Allocates nothing. */
  map(out: Body, { anchor, rotations }: SkeletonMotion): void {
    const space = this.#space;
    if (anchor) {
      space.position(position.fromArray(anchor));
      space.rotation(anchorRotation.fromArray(anchor, 3)).normalize();
    } else {
      position.set(0, 0, 0);
      anchorRotation.identity();
    }

    for (const { joint, parent, offset, twin, world } of this.#links) {
      const above = parent ? parent.world : anchorRotation;
      if (offset) position.add(step.copy(offset).applyQuaternion(above));
      local.fromArray(rotations, 4 * joint);
      if (twin >= 0 && local.equals(twinRotation.fromArray(rotations, 4 * twin))) world.copy(above);
      else world.multiplyQuaternions(above, space.rotation(local));
    }

    worlds[JOINT.root].identity().toArray(out.rotations);
    for (let joint = JOINT.pelvis; joint < JOINT_COUNT; joint++) {
      const target = this.#targets[joint];
      const above = worlds[JOINTS[joint].parent];
      if (target) worlds[joint].multiplyQuaternions(target.link.world, target.correction).normalize();
      else worlds[joint].copy(joint === JOINT.pelvis ? anchorRotation : above);
      local.copy(above).conjugate().multiply(worlds[joint]);
      // One sign for each rotation, whichever the sender chose.
      if (local.w < 0) local.set(-local.x, -local.y, -local.z, -local.w);
      local.toArray(out.rotations, 4 * joint);
    }

    position.y -= this.#floor;
    position.multiplyScalar(this.#scale).add(step.copy(this.#pelvisShift).applyQuaternion(worlds[JOINT.pelvis]));
    for (let axis = 0; axis < 3; axis++) {
      out.position[axis] = MathUtils.clamp(position.getComponent(axis) || 0, -FARTHEST, FARTHEST);
    }
  }
}

/** The matched joints and all above them, parents first. */
function linkJoints(
  { joints }: SkeletonDocument,
  parents: readonly number[],
  rest: readonly RestJoint[],
  matches: readonly number[],
): Map<number, Link> {
  const lineOf = (joint: number): number[] => (joint < 0 ? [] : [joint, ...lineOf(parents[joint])]);
  const needed = new Set(matches.flatMap(lineOf));
  const carriers = new Set(lineOf(matches[JOINT.pelvis]));
  const links = new Map<number, Link>();
  for (const joint of parentsFirst(parents).filter((joint) => needed.has(joint))) {
    const parent = parents[joint];
    const offset = carriers.has(joint) ? rest[joint].position.clone() : null;
    if (parent >= 0) offset?.sub(rest[parent].position).applyQuaternion(rest[parent].rotation.clone().invert());
    // The canonical rig names hips_joint twice. A sender that looks joints up by name repeats its rotation.
    const isTwin = joints[parent]?.role === "ROOT" && joints[parent].name === joints[joint].name;
    links.set(joint, {
      joint,
      parent: links.get(parent) ?? null,
      offset,
      twin: isTwin ? parent : -1,
      world: new Quaternion(),
    });
  }
  return links;
}

function measureLegs(positions: readonly (Vector3 | undefined)[]): { scale: number; pelvisShift: Vector3 } | null {
  const distance = (joint: number): number => {
    const above = positions[JOINTS[joint].parent];
    return (above && positions[joint]?.distanceTo(above)) ?? Number.NaN;
  };
  const bones = [JOINT.knee_left, JOINT.ankle_left, JOINT.knee_right, JOINT.ankle_right];
  const length = bones.reduce((sum, joint) => sum + distance(joint), 0) / 2;
  const [pelvis, left, right] = [JOINT.pelvis, JOINT.hip_left, JOINT.hip_right].map((joint) => positions[joint]);
  if (!pelvis || !left || !right || !(length > 1e-6)) return null;
  const scale = LEG_LENGTH / length;
  const canonicalHips = new Vector3(...JOINTS[JOINT.hip_left].offset).setX(0);
  return { scale, pelvisShift: left.clone().lerp(right, 0.5).sub(pelvis).multiplyScalar(scale).sub(canonicalHips) };
}
