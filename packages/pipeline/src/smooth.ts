import { FACE_UNIT_COUNT } from "@mien/core";
import type { MonoTypeOperatorFunction } from "rxjs";
import { Smoother, UNIT_SMOOTHING } from "./face/smoother.ts";
import { resolveTuning } from "./face/tuning.ts";
import { carve } from "./slab.ts";
import { stage } from "./stage.ts";
import type { Step } from "./steps.ts";

/** Steadies the face's units, by capture time. */
export function smooth(): MonoTypeOperatorFunction<Step> {
  return stage(() => {
    const units = new Smoother(FACE_UNIT_COUNT, UNIT_SMOOTHING);
    let previous = Number.NEGATIVE_INFINITY;
    return (step) => {
      if (step.type === "settings") {
        units.strengths.set(resolveTuning(step.settings.face.tuning).map(({ smoothing }) => smoothing));
      } else if (step.type === "face" && step.tracked) {
        step.smoothed = carve(FACE_UNIT_COUNT);
        units.step(step.smoothed, step.calibrated, step.t - previous);
        previous = step.t;
      }
      return step;
    };
  });
}
