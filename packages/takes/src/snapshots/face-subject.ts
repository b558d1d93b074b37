import {
  createExpression,
  FACE_UNIT_COUNT,
  type FacePart,
  type Frame,
  faceMask,
  faceToWeights,
  median,
  UNIT,
} from "@mien/core";
import { describeFace } from "./face-names.ts";
import type { SnapshotOptions, Subject } from "./subject.ts";

/** A unit below this is the tracker's noise. */
const NOISE = 0.03;
/** Lids that are lower than this for most of a second are closed on purpose, and not just following the gaze. */
const HELD_CLOSED = 0.5;
/** Lids this far beyond where they mostly are, are in a blink. */
const BLINKING = 0.15;

const BLINKS = [UNIT.eyeBlinkLeft, UNIT.eyeBlinkRight];
const LIDS = faceMask(["lids"]);
const GAZE = faceMask(["gaze"]);

export function faceSubject(parts: readonly FacePart[], options: SnapshotOptions): Subject {
  // To name the gaze, or a blink, among the parts is to ask for it.
  const gaze = options.gaze || parts.some((part) => part === "gaze" || part.startsWith("eyeLook"));
  const blinks = options.blinks || parts.some((part) => part.startsWith("eyeBlink"));
  const saved = faceMask(parts).map((weight, unit) => (GAZE[unit] && !gaze ? 0 : weight));
  const compared = [...saved.keys()].filter((unit) => saved[unit] && (blinks || !BLINKS.includes(unit)));

  return {
    noun: "face",
    expressive: 0.4,
    features({ face, tracking }) {
      // With no phone, layers may still make a face.
      if (tracking.face === "lost" || (tracking.face === "none" && face.every((weight) => weight === 0))) return null;
      const features = new Float32Array(compared.length);
      for (let i = 0; i < compared.length; i++) features[i] = face[compared[i]];
      return features;
    },
    average(steady, around) {
      const mean = meanFace(steady);
      if (!blinks) removeBlink(mean, steady, around);
      const face = mean.map((weight, unit) => (saved[unit] && weight >= NOISE ? weight : 0));
      if (face.every((weight) => weight === 0)) return null;
      return createExpression({ ...options.credits, ...describeFace(face), face_units: faceToWeights(face) });
    },
  };
}

function meanFace(frames: Frame[]): Float32Array {
  const sums = new Float64Array(FACE_UNIT_COUNT);
  for (const { face } of frames) for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) sums[unit] += face[unit];
  return Float32Array.from(sums, (sum) => sum / frames.length);
}

/** A blink drags squint and wide along, so all of the lids come from the nearest frames without one. */
function removeBlink(face: Float32Array, steady: Frame[], around: Frame[]): void {
  const usual = BLINKS.map((unit) => median(around.map((frame) => frame.face[unit])));
  const isCalm = (frame: Frame): boolean => BLINKS.every((unit, eye) => frame.face[unit] <= usual[eye] + BLINKING);
  const calm = steady.some(isCalm) ? steady.filter(isCalm) : around.filter(isCalm).slice(0, steady.length);
  const lids = calm.length > 0 ? meanFace(calm) : face;
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) if (LIDS[unit]) face[unit] = lids[unit];
  for (const [eye, unit] of BLINKS.entries()) if (Math.min(usual[eye], face[unit]) < HELD_CLOSED) face[unit] = 0;
}
