import { createFrame, quote, type SkeletonDocument, UserError } from "@mien/core";
import type { SourceFace } from "@mien/events";
import { unitOfMorph } from "@mien/retarget";
import { type AnimationClip, type KeyframeTrack, Mesh, type Object3D } from "three";
import type { Warn } from "../input.ts";
import { RATE_SAMPLE, steadyFrameRate } from "../motion/frame-rate.ts";
import { curveOf, keyTimes } from "../motion/key-times.ts";
import { setNamedWeights } from "../motion/named-weights.ts";
import { describeSkeleton, SAMPLES } from "../skeleton/describe-skeleton.ts";
import { findHands, type Moment, performedHands, readHands } from "../skeleton/file-hands.ts";
import { invalidFbx } from "./errors.ts";
import { readFbxSkeleton } from "./fbx-skeleton.ts";
import { loadFbx } from "./load-fbx.ts";

export interface FbxMotion {
  /** Null for a face alone. */
  skeleton: SkeletonDocument | null;
  frameCount: number;
  /** With `t` from 0. */
  frameAt(index: number): Moment;
}

const SHAPE_TRACK = /^(.*)\.morphTargetInfluences\[(\d+)\]$/;

/** Reads the body, fingers and blend shape curves of an FBX, at the rate of its keys. */
export async function readFbx(bytes: Uint8Array, subject: string, warn: Warn): Promise<FbxMotion> {
  const scene = loadFbx(bytes, subject, warn);
  const tracks = chooseTracks(scene.animations, subject, warn);
  if (!tracks.every(({ times, values }) => values.length >= times.length && values.every(Number.isFinite))) {
    throw invalidFbx(subject, "has keys that are missing or not numbers");
  }
  // The loader adds keys of its own where an angle wraps round, so its times are not the frames'.
  const times = keyTimes(tracks, subject);
  const fps = steadyFrameRate(times.slice(0, RATE_SAMPLE));
  const frameCount = Math.round((times[times.length - 1] - times[0]) * fps) + 1;
  const timeOf = (index: number): number => times[0] + index / fps;

  const faceAt = faceCurve(scene, tracks);
  const { joints, rests, poseAt } = readFbxSkeleton(scene, tracks, subject);
  const count = Math.min(frameCount, SAMPLES);
  const samples = Array.from({ length: count }, (_, i) => poseAt(timeOf(Math.floor((i * frameCount) / count))));
  if (!samples.every((pose) => [...pose.rotations, ...pose.translations].every((value) => Math.abs(value) < 1e9))) {
    throw invalidFbx(subject, "has bones whose places are far out of range, or not numbers");
  }
  const movesBones = tracks.some((track) => !isShape(track) && (moves(track) || !faceAt));
  const body = movesBones ? describeSkeleton({ subject, format: "FBX", joints, rests, samples }) : null;
  if (!body && !faceAt) {
    throw new UserError("FBX_NOT_HUMANOID", `${subject} animates neither a humanoid skeleton nor blend shapes.`, {
      hint: "Export it with its skeleton, whose joints are best named as Mixamo does (Hips, Spine, LeftArm, ...).",
    });
  }
  if (!body && movesBones) warn(`${subject} has no humanoid skeleton, so only its blend shapes were read.`);
  body?.warnings.forEach(warn);

  const fingers = body ? findHands(joints, body.skeleton, body.rest) : [];
  function* allHands(): Generator<Pick<Moment, "hands">> {
    for (let index = 0; index < frameCount; index++)
      yield { hands: readHands(fingers, poseAt(timeOf(index)).rotations) };
  }
  const hands = await performedHands(fingers, allHands(), frameCount);
  return {
    skeleton: body?.skeleton ?? null,
    frameCount,
    frameAt(index) {
      const [t, pose] = [index / fps, poseAt(timeOf(index))];
      return {
        t,
        body: body?.bodyOf(pose, t),
        hands: readHands(hands, pose.rotations),
        face: faceAt?.(timeOf(index), t),
      };
    },
  };
}

const isShape = ({ name }: KeyframeTrack): boolean => SHAPE_TRACK.test(name);

function moves(track: KeyframeTrack): boolean {
  const size = track.getValueSize();
  return track.values.some((value, at, values) => Math.abs(value - values[at % size]) > 1e-4);
}

/** The animation that moves most. Mixamo adds an empty one, and Blender may give the blend shapes one of their own. */
function chooseTracks(clips: AnimationClip[], subject: string, warn: Warn): KeyframeTrack[] {
  const ranked = clips
    .map(({ name, tracks }) => ({ name, tracks, moving: tracks.filter(moves) }))
    .sort((a, b) => b.moving.length - a.moving.length || b.tracks.length - a.tracks.length);
  if (!ranked[0]?.tracks.length) {
    throw new UserError("MOTION_EMPTY", `${subject} has no animation.`, {
      hint: "Export it with its animation baked. On Mixamo, choose an animation before you download. To wear it as an avatar, drop it on the studio's Stage panel.",
    });
  }
  const main = ranked.find(({ moving }) => !moving.every(isShape)) ?? ranked[0];
  const shapes =
    [main, ...ranked].find(({ moving }) =>
      moving === main.moving ? moving.some(isShape) : moving.length > 0 && moving.every(isShape),
    ) ?? main;
  const others = ranked.filter((clip) => clip !== main && clip !== shapes && clip.moving.length > 0);
  if (others.length > 0) {
    warn(`Only the animation ${quote(main.name)} was read, and not ${others.length} more. Export each by itself.`);
  }
  return [...main.tracks.filter((track) => !isShape(track)), ...shapes.tracks.filter(isShape)];
}

/** Null if no blend shape shows. One that is no face unit and never changes is the model's build, and is left out. */
function faceCurve(scene: Object3D, tracks: KeyframeTrack[]): ((at: number, t: number) => SourceFace) | null {
  const curves = tracks.filter(isShape).flatMap((track) => {
    const [, meshName, place] = SHAPE_TRACK.exec(track.name) ?? [];
    const mesh = scene.getObjectByName(meshName);
    const shapes = Object.entries((mesh instanceof Mesh && mesh.morphTargetDictionary) || {});
    const name = shapes.find(([, index]) => index === Number(place))?.[0];
    const shows = name && (moves(track) || (unitOfMorph(name) >= 0 && track.values[0] > 0));
    return shows ? { name, curve: curveOf(track) } : [];
  });
  if (curves.length === 0) return null;
  return (at, t) => {
    const frame = createFrame();
    setNamedWeights(
      frame,
      curves.map(({ name, curve }) => [name, curve(at)[0]]),
    );
    return { t, tracked: true, units: frame.face, head: null, headPosition: null, extras: frame.extras };
  };
}
