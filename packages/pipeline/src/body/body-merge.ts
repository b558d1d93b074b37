import {
  allocateBody,
  type Body,
  compileMask,
  createBody,
  type Frame,
  JOINT,
  lerpValues,
  type MaskPart,
  restingBody,
  slerpRotations,
  storeRotation,
} from "@mien/core";
import type { SourcePart } from "@mien/settings";
import { MathUtils, Quaternion } from "three";
import { type Moment, Part, type PartRules } from "../part.ts";
import type { Source } from "../source.ts";
import type { BodySample, PerformedFrame } from "../steps.ts";

/** A body has further to go than a face. */
const EASE_IN = 0.4;

/** From the ground up. The legs carry the pelvis and its place too. */
const LIMBS = (
  [
    ["legs", ["ROOT", "PELVIS", "HIP", "KNEE", "ANKLE", "TOE_END"]],
    ["trunk", ["SPINE_LOWER", "SPINE_MID", "SPINE_UPPER"]],
    ["head", ["HEAD_NECK"]],
    ["arm_left", ["ARM_LEFT", "HAND_LEFT"]],
    ["arm_right", ["ARM_RIGHT", "HAND_RIGHT"]],
  ] satisfies [SourcePart, MaskPart[]][]
).map(([name, parts]) => ({
  name,
  joints: [...compileMask(parts).body].flatMap((holds, joint) => (holds ? joint : [])),
}));
type Limb = (typeof LIMBS)[number];

/** A tracked body, of which only one limb counts, and how far that has gone over to the resting body. */
interface Posture {
  body: Body | null;
  restShare: number;
  /** How far it is a camera's. Its performer sits before the face tracker, which sees the chest's turn in the head's. */
  cameraShare: number;
}

const rest = createBody();

/** A new body for a frame that has none, as viewers would stand it. */
export function bodyUnderPoses({ head, headPosition, t, life }: Frame): Body {
  const body = allocateBody();
  restingBody(body, head, t, headPosition, life);
  return body;
}

function mixLimb(out: Body, { name, joints }: Limb, from: Body, to: Body, amount: number): Body {
  if (name === "legs") lerpValues(out.position, from.position, to.position, amount);
  for (const joint of joints)
    slerpRotations(out.rotations, from.rotations, to.rotations, amount, 4 * joint, 4 * joint + 4);
  return out;
}

function copyLimb(out: Body, { name, joints }: Limb, { position, rotations }: Body): void {
  if (name === "legs") out.position.set(position);
  for (const joint of joints) for (let i = 4 * joint; i < 4 * joint + 4; i++) out.rotations[i] = rotations[i];
}

function rulesFor(limb: Limb): PartRules<BodySample, Posture> {
  return {
    easeIn: EASE_IN,
    rest: { body: null, restShare: 1, cameraShare: 0 },
    read: ({ body, channel }) => ({
      body,
      restShare: 0,
      cameraShare: Number(channel.source.description.kind === "camera"),
    }),
    mix: (from, to, amount) => ({
      body: from.body && to.body ? mixLimb(allocateBody(), limb, from.body, to.body, amount) : (from.body ?? to.body),
      restShare: from.restShare + (to.restShare - from.restShare) * amount,
      cameraShare: MathUtils.lerp((from.body ? from : to).cameraShare, (to.body ? to : from).cameraShare, amount),
    }),
  };
}

/** The trunk, neck, arms and legs, each from its own source. What nothing tracks stands at rest. */
export class BodyMerge {
  readonly parts: Part<BodySample, Posture>[];
  readonly #raw: boolean;
  #hasWritten = false;
  #awaitsSettled = false;

  constructor(raw: boolean) {
    this.#raw = raw;
    this.parts = LIMBS.map((limb) => new Part(limb.name, rulesFor(limb), raw));
  }

  neckDriver(now: number): Source | undefined {
    return this.parts.find(({ name }) => name === "head")?.driver(now)?.source;
  }

  accept(sample: BodySample): void {
    const { body, phase, channel } = sample;
    let usable = false;
    if (body) {
      // What may be junk is shown only where the performance starts with it, since there is nothing else to show.
      const opens = !this.#hasWritten || (this.#awaitsSettled && phase !== "steady");
      this.#awaitsSettled = opens && phase === "settling";
      usable = opens || phase !== "settling";
      if (opens) sample.phase = "steady";
    }
    if (usable) {
      if (phase !== "steady" || this.#raw) channel.history.samples = [];
      channel.history.add(sample);
    }
    for (const part of this.parts) part.offer(sample, usable);
  }

  /** Gives the frame a body of its own, which the blend alters in place, and the body's tracking state. */
  write(frame: PerformedFrame, moment: Moment, headShare: number): void {
    this.#hasWritten = true;
    const postures = this.parts.map((part) => part.show(moment));
    if (!this.parts.some(({ isHeard }) => isHeard)) return;
    const isLive = this.parts.some((part) => part.isLive(moment.now));
    frame.tracking.body = isLive ? "live" : "lost";
    if (!isLive && postures.every(({ body }) => !body)) return;

    const body = allocateBody();
    if (postures.some(({ restShare }) => restShare > 0))
      restingBody(rest, frame.head, frame.t, frame.headPosition, frame.life);
    for (const [i, { body: tracked, restShare, cameraShare }] of postures.entries()) {
      const limb = LIMBS[i];
      copyLimb(body, limb, tracked ?? rest);
      if (!tracked) continue;
      if (limb.name === "head" && frame.head && headShare > 0)
        turnHead(body, cameraShare > 0 ? headOnChest(body, frame.head, cameraShare) : frame.head, headShare);
      if (restShare > 0) mixLimb(body, limb, body, rest, restShare);
    }
    frame.body = body;
  }
}

const NECK = [JOINT.neck_base, JOINT.neck_top, JOINT.head];

const third = new Quaternion();
const rotation = new Quaternion();

const SPINE = [JOINT.pelvis, JOINT.spine_lower, JOINT.spine_mid, JOINT.spine_upper];
/** A lost head is held for a moment, in which the body may turn further than a neck can. */
const MOST_TURN = MathUtils.degToRad(80);
const chest = new Quaternion();
const onChest = new Float32Array(4);

/** Takes `share` of the chest's own rotation out of a head's. */
function headOnChest({ rotations }: Body, head: Float32Array, share: number): Float32Array {
  chest.identity();
  for (const joint of SPINE) chest.multiply(rotation.fromArray(rotations, 4 * joint));
  chest.invert().multiply(rotation.fromArray(head));
  return storeRotation(onChest, 0, rotation.slerp(third.identity().rotateTowards(chest, MOST_TURN), share));
}

/** Hands `share` of the neck to the face tracker. At 1 the head is turned from the chest by exactly `head`. */
export function turnHead({ rotations }: Body, head: Float32Array, share: number): void {
  third.identity().slerp(rotation.fromArray(head), 1 / NECK.length);
  for (const joint of NECK)
    storeRotation(rotations, 4 * joint, rotation.fromArray(rotations, 4 * joint).slerp(third, share));
}
