import { FACE_UNIT_COUNT, UNIT } from "@mien/core";
import { applyResponse, compileResponse } from "@mien/pipeline";
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { performerSettings, received } from "../server/state.ts";
import { spell } from "../words.ts";
import { plottedUnit, STAGES } from "./tuning.ts";

const CURVE_STEPS = 100;
const HISTORY_MS = 6000;

const point = (x: number, y: number): string => `${(100 * x).toFixed(2)},${(100 * (1 - y)).toFixed(2)}`;

const Grid = (): VNode => <path class="grid" d="M0 25H100M0 50H100M0 75H100" />;

// The signals below are bound to attributes and text, which Preact updates without rendering the component.

/** What calibration and tuning make of each source value, and where the face is on that curve now. */
export function ResponsePlot(): VNode {
  const curve = useComputed(() => {
    const response = compileResponse(performerSettings.value.face);
    const [units, out] = [new Float32Array(FACE_UNIT_COUNT), new Float32Array(FACE_UNIT_COUNT)];
    const unit = UNIT[plottedUnit.value];
    return Array.from({ length: CURVE_STEPS + 1 }, (_, step) => {
      units[unit] = step / CURVE_STEPS;
      applyResponse(out, units, response);
      return point(units[unit], out[unit]);
    }).join(" ");
  });
  const now = useComputed(() => {
    const { source, calibrated } = received.meters.value ?? {};
    const unit = UNIT[plottedUnit.value];
    return source && calibrated ? `M${point(source[unit], calibrated[unit])}h0` : "";
  });
  return (
    <figure class="plot response">
      <figcaption class="caption">Response</figcaption>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Response curve">
        <Grid />
        <path class="grid" d="M25 0V100M50 0V100M75 0V100" />
        <polyline class="calibrated" points={curve} />
        <path class="now" d={now} />
      </svg>
    </figure>
  );
}

function Trace({ stage }: { stage: (typeof STAGES)[number] }): VNode {
  const points = useSignal("");
  const history = useRef<{ at: number; value: number }[]>([]);
  useSignalEffect(() => {
    const value = received.meters.value?.[stage]?.[UNIT[plottedUnit.value]] ?? 0;
    const now = performance.now();
    history.current = [...history.current.filter(({ at }) => now - at <= HISTORY_MS), { at: now, value }];
    points.value = history.current.map((past) => point(1 - (now - past.at) / HISTORY_MS, past.value)).join(" ");
  });
  return <polyline class={stage} points={points} />;
}

function Reading({ stage }: { stage: (typeof STAGES)[number] }): VNode {
  const text = useComputed(() => received.meters.value?.[stage]?.[UNIT[plottedUnit.value]].toFixed(2) ?? "–");
  return (
    <li class={stage}>
      {spell(stage)} <span class="figure">{text}</span>
    </li>
  );
}

/** The last seconds of one unit, at each stage. */
export function LivePlot(): VNode {
  const unit = plottedUnit.value;
  return (
    <figure class="plot live">
      <figcaption>
        <ul class="legend">
          {STAGES.map((stage) => (
            <Reading key={stage} stage={stage} />
          ))}
        </ul>
      </figcaption>
      <svg key={unit} viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={`${unit} over time`}>
        <Grid />
        {STAGES.map((stage) => (
          <Trace key={stage} stage={stage} />
        ))}
      </svg>
    </figure>
  );
}
