import { allocateFloats, ease, FACE_UNIT_COUNT, UNIT } from "@mien/core";
import { type FaceCalibration, type FaceSettings, faceSettingsSchema } from "@mien/settings";
import { type MonoTypeOperatorFunction, tap } from "rxjs";
import { Quaternion } from "three";
import { statePer } from "../source.ts";
import type { FaceSample, Step } from "../steps.ts";
import { LidFit, learnLids } from "./lids.ts";
import { applyResponse, compileResponse } from "./response.ts";

const rotation = new Quaternion();

type Adjust = ((sample: FaceSample) => void) | null;

function compile(settings: FaceSettings, calibration: FaceCalibration | null): Adjust {
  const { tuning } = settings;
  if (!calibration && !settings.linkBlinks && Object.keys(tuning).length === 0) return null;
  const response = compileResponse({ calibration, tuning });
  const recentre = calibration?.head && new Quaternion(...calibration.head).normalize().invert();
  return (sample) => {
    const units = sample.calibrated;
    sample.calibrated = allocateFloats(FACE_UNIT_COUNT);
    applyResponse(sample.calibrated, units, response);
    if (settings.linkBlinks) linkBlinks(sample.calibrated);
    if (sample.head && recentre) {
      const { x, y, z, w } = rotation.fromArray(sample.head).premultiply(recentre);
      sample.head = Float32Array.of(x, y, z, w);
    }
  };
}

/** Rescales each unit between its source's rest and peak, tunes it, links blinks and recentres the head. */
export function calibrate(): MonoTypeOperatorFunction<Step> {
  let settings = faceSettingsSchema.parse({});
  const stateOf = statePer(() => ({
    settings: null as FaceSettings | null,
    calibration: null as FaceCalibration | null,
    adjust: null as Adjust,
    lids: null as LidFit | null,
    headCentre: null as HeadCentre | null,
  }));
  return tap((step) => {
    if (step.type === "settings") settings = step.settings.face;
    if (step.type !== "face" || !step.tracked) return;
    const { faceCalibration: calibration, description, memory } = step.channel.source;
    const state = stateOf(step.channel);
    if (state.settings !== settings || state.calibration !== calibration) {
      Object.assign(state, { settings, calibration, adjust: compile(settings, calibration) });
    }
    // The camera fits its own lids, and a voice makes them up.
    if (settings.fitLids && !calibration && (description.kind ?? "phone") === "phone") {
      memory.lids ??= learnLids([step]);
      state.lids ??= new LidFit(memory.lids);
      step.calibrated = state.lids.apply(step.units, step.t);
    }
    state.adjust?.(step);
    step.smoothed = step.calibrated;
    if (!step.headPosition) return;
    const centre = calibration?.headPosition;
    if (centre) step.headPosition = step.headPosition.map((value, axis) => value - centre[axis]);
    else {
      memory.headCentre ??= [...step.headPosition];
      state.headCentre ??= new HeadCentre(memory.headCentre);
      step.headPosition = state.headCentre.recentre(step.headPosition, step.t);
    }
  });
}

/** Lids that differ by less than the first are blinking together, and by more than the second, winking. */
const TOGETHER = 0.25;
const WINKING = 0.5;

/** Makes both lids move as one, in place, unless they differ enough to be a wink. */
function linkBlinks(face: Float32Array): void {
  const left = face[UNIT.eyeBlinkLeft];
  const right = face[UNIT.eyeBlinkRight];
  const mean = (left + right) / 2;
  const most = Math.max(left, right);
  // Open eyes meet in the middle; closing ones follow the further lid, so that a blink still shuts.
  const linked = mean + (most - mean) * most;
  const link = 1 - ease(Math.abs(left - right), TOGETHER, WINKING);
  face[UNIT.eyeBlinkLeft] = left + (linked - left) * link;
  face[UNIT.eyeBlinkRight] = right + (linked - right) * link;
}

/** Long enough for a lean to show, and short enough to forget a chair that was moved. */
const SETTLE_SECONDS = 20;
/** Metres. A head that is further than this from its centre takes the centre along. */
const REACH = 0.25;

/** Guesses where an uncalibrated head rests, since apps measure from the phone or from wherever tracking began. */
class HeadCentre {
  #t: number | null = null;

  /** It moves `centre` in place. */
  constructor(private readonly centre: number[]) {}

  /** Gives the position as measured from the centre. */
  recentre(position: Float32Array, t: number): Float32Array {
    const { centre } = this;
    const distance = Math.hypot(position[0] - centre[0], position[1] - centre[1], position[2] - centre[2]);
    const kept = Math.min(Math.exp(Math.min((this.#t ?? t) - t, 0) / SETTLE_SECONDS), REACH / distance);
    this.#t = t;

    const offset = new Float32Array(3);
    for (let axis = 0; axis < 3; axis++) {
      offset[axis] = (position[axis] - centre[axis]) * kept;
      centre[axis] = position[axis] - offset[axis];
    }
    return offset;
  }
}
