import { FACE_UNIT_COUNT, FACE_UNITS, type FaceUnit } from "@mien/core";
import type { FaceSettings } from "@mien/protocol";
import { resolveTuning } from "./tuning.ts";

/** Calibration and tuning together, as one array for each term of `low + span × clamp((x − rest) × gain) ^ curve`. */
export type FaceResponse = Record<"rest" | "gain" | "curve" | "low" | "span", Float32Array>;

/** A narrower span between rest and peak than this would mostly magnify noise. */
const NARROWEST_SPAN = 0.2;

export function compileResponse({ calibration, tuning }: Pick<FaceSettings, "calibration" | "tuning">): FaceResponse {
  const tuned = resolveTuning(tuning);
  const restOf = (unit: FaceUnit): number => calibration?.neutral[unit] ?? 0;
  const spanOf = (unit: FaceUnit): number => Math.max((calibration?.peak[unit] ?? 1) - restOf(unit), NARROWEST_SPAN);
  return {
    rest: Float32Array.from(FACE_UNITS, restOf),
    gain: Float32Array.from(FACE_UNITS, (unit, i) => tuned[i].gain / spanOf(unit === "mouthClose" ? "jawOpen" : unit)),
    curve: Float32Array.from(tuned, ({ curve }) => curve),
    low: Float32Array.from(tuned, ({ mute, range }) => (mute ? 0 : range[0])),
    span: Float32Array.from(tuned, ({ mute, range }) => (mute ? 0 : range[1] - range[0])),
  };
}

/** `out` may be `units`. */
export function applyResponse(out: Float32Array, units: Float32Array, response: FaceResponse): void {
  const { rest, gain, curve, low, span } = response;
  for (let unit = 0; unit < FACE_UNIT_COUNT; unit++) {
    const scaled = (units[unit] - rest[unit]) * gain[unit];
    const shaped = scaled <= 0 ? 0 : scaled >= 1 ? 1 : curve[unit] === 1 ? scaled : scaled ** curve[unit];
    out[unit] = low[unit] + span[unit] * shaped;
  }
}
