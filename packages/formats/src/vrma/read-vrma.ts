import {
  type Body,
  createBody,
  createFrame,
  createHand,
  DEFAULT_PERFORMER,
  type Frame,
  HAND_SIDES,
  type HandSide,
  JOINT_IDS,
  REST_PELVIS_HEIGHT,
  restingHand,
  storeRotation,
} from "@mien/core";
import { FULL_GAZE, VRM_BONE_NAMES, vrmFingerNames } from "@mien/retarget";
import { Euler, type Interpolant, type KeyframeTrack, Matrix4, Quaternion, Vector3 } from "three";
import type { Warn } from "../input.ts";
import { keyTimes } from "../motion/key-times.ts";
import { faceBoneWeights, setNamedWeights } from "../motion/named-weights.ts";
import { handsDiffer } from "../skeleton/file-hands.ts";
import { loadVrma, type Vrma, type VrmaNode } from "./load-vrma.ts";

type Curve<Value> = (t: number) => Value;

const rotation = new Quaternion();
const angles = new Euler(0, 0, 0, "YXZ");

/** Reads a VRM animation as a player does. Gives when its frames are, and the frame at each such time. */
export async function readVrma(
  bytes: Uint8Array,
  subject: string,
  warn: Warn,
): Promise<{ times: number[]; frameAt: Curve<Frame> }> {
  const vrma = await loadVrma(bytes, subject, warn);
  const times = keyTimes(vrma.tracks, subject);
  const body = bodyCurve(vrma);
  const [left, right] = HAND_SIDES.map((side) => handCurve(vrma, side, times));
  const weights = weightCurve(vrma);
  return {
    times,
    frameAt(t) {
      const frame = createFrame(DEFAULT_PERFORMER, t);
      if (body) [frame.body, frame.tracking.body] = [body(t), "live"];
      if (left || right) frame.hands = { left: left?.(t) ?? null, right: right?.(t) ?? null };
      setNamedWeights(frame, weights(t));
      return frame;
    },
  };
}

/** A track's value at any time, by its own interpolation. The array is used again by the next call. */
function curveOf(track: KeyframeTrack): Curve<ArrayLike<number>> {
  const interpolant = (track as KeyframeTrack & { createInterpolant(): Interpolant }).createInterpolant();
  return (t) => interpolant.evaluate(t);
}

/** Writes the rotations of bones with their own axes taken out. A VRMA rests in the T-pose, so those are canonical. */
function rotationWriter({ bones }: Vrma, names: string[]): ((out: Float32Array, t: number) => void) | null {
  const moving = names.flatMap((name, joint) => {
    const { rest, quaternion } = bones.get(name) ?? {};
    if (!rest?.parent || !quaternion) return [];
    const before = rest.parent.getWorldQuaternion(new Quaternion());
    const after = rest.getWorldQuaternion(new Quaternion()).invert();
    return { joint, before, after, curve: curveOf(quaternion) };
  });
  if (moving.length === 0) return null;
  return (out, t) => {
    for (const { joint, before, after, curve } of moving) {
      storeRotation(out, 4 * joint, rotation.fromArray(curve(t)).premultiply(before).multiply(after).normalize());
    }
  };
}

function bodyCurve(vrma: Vrma): Curve<Body> | null {
  const names: Partial<Record<string, string>> = VRM_BONE_NAMES;
  const turn = rotationWriter(
    vrma,
    JOINT_IDS.map((id) => names[id] ?? ""),
  );
  const travel = travelCurve(vrma.bones);
  if (!turn && !travel) return null;
  return (t) => {
    const body = createBody();
    turn?.(body.rotations, t);
    travel?.(t).toArray(body.position);
    return body;
  };
}

/** The hips travel in proportion to their height at rest. A figure that was left below the floor is lifted onto it. */
function travelCurve(bones: Map<string, VrmaNode>): Curve<Vector3> | null {
  const hips = bones.get("hips");
  if (!hips?.position) return null;
  const heightOf = ({ rest }: VrmaNode): number => rest.getWorldPosition(new Vector3()).y;
  const floor = Math.min(0, ...Array.from(bones.values(), heightOf));
  const height = heightOf(hips) - floor;
  const scale = height > 1e-3 ? REST_PELVIS_HEIGHT / height : 1;
  const toCanonical = new Matrix4()
    .makeScale(scale, scale, scale)
    .setPosition(0, -floor * scale, 0)
    .multiply(hips.rest.parent?.matrixWorld ?? new Matrix4());
  const curve = curveOf(hips.position);
  return (t) => new Vector3().fromArray(curve(t)).applyMatrix4(toCanonical);
}

/** Mien keys a hand that nothing drove as resting throughout, and such a hand is read as not driven. */
function handCurve(vrma: Vrma, side: HandSide, times: number[]): Curve<Float32Array> | null {
  const turn = rotationWriter(vrma, vrmFingerNames(side, 1));
  if (!turn) return null;
  const handAt = (t: number): Float32Array => {
    const hand = createHand();
    turn(hand, t);
    return hand;
  };
  const resting = restingHand(side);
  return times.some((t) => handsDiffer(handAt(t), resting)) ? handAt : null;
}

/** An expression's weight is its node's x. The gaze node's turn is given as the four look presets. */
function weightCurve(vrma: Vrma): Curve<[string, number][]> {
  const { expressions, lookAt } = vrma;
  const [turnJaw, jaw] = [rotationWriter(vrma, ["jaw"]), new Float32Array(4)];
  const curves = [...expressions].flatMap(([name, { position }]) => (position ? { name, at: curveOf(position) } : []));
  const gaze = lookAt?.quaternion && curveOf(lookAt.quaternion);
  return (t) => {
    const weights = curves.map(({ name, at }): [string, number] => [name, at(t)[0]]);
    turnJaw?.(jaw, t);
    if (turnJaw) weights.push(...faceBoneWeights("jaw", rotation.fromArray(jaw)));
    if (!gaze) return weights;
    angles.setFromQuaternion(rotation.fromArray(gaze(t)).normalize());
    const [down, left] = [angles.x / FULL_GAZE, angles.y / FULL_GAZE];
    return [...weights, ["lookDown", down], ["lookUp", -down], ["lookLeft", left], ["lookRight", -left]];
  };
}
